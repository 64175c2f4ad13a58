---@type moonlab.Manifest
return {
  exposed = "global",
  uses = { "core", "data", "learn", "plot", "support" },
}
