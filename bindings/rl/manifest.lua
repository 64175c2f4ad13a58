---@type moonlab.Manifest
return {
  exposed = "global",
  uses = { "core", "data", "plot", "support" },
}
