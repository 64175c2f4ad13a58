---@type moonlab.Manifest
return {
  exposed = "global",
  uses = { "data", "learn", "model", "plot", "support" },
}
