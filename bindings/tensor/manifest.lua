---@type moonlab.Manifest
return {
  exposed = "global",
  uses = { "data", "model", "plot", "support" },
}
