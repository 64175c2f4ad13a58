---@type moonlab.Manifest
return {
  exposed = "global",
  uses = { "plot", "support" },
}
