---@type moonlab.Manifest
return {
  exposed = "global",
  uses = { "core", "data", "learn", "model", "plot", "support" },
}
