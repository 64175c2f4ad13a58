---@type moonlab.Manifest
return {
  exposed = "required",
  uses = { "json", "plot", "support" },
}
