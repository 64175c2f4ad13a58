---@type moonlab.Manifest
return {
  exposed = "global",
  uses = { "core", "data", "model", "plot", "support" },
}
