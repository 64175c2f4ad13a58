---@type moonlab.Manifest
return {
  exposed = "global",
  uses = { "core", "embedded", "plot", "rules", "support" },
}
