---@type moonlab.Manifest
return {
  exposed = "required",
  uses = { "explain", "json", "plot", "support" },
}
