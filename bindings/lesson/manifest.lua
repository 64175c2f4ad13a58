---@type moonlab.Manifest
return {
  exposed = "required",
  uses = { "plot", "support" },
}
