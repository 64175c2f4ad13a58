---@type moonlab.Manifest
return {
  exposed = "global",
  uses = { "data", "plot", "support" },
}
