---@type moonlab.Manifest
return {
  exposed = "global",
  uses = { "core", "plot", "process", "rules", "support" },
}
