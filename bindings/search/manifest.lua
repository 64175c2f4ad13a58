---@type moonlab.Manifest
return {
  exposed = "global",
  uses = { "core", "plot", "rules", "support" },
}
