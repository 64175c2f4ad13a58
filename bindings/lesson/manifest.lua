---@type moonlab.Manifest
return {
  exposed = "required",
  uses = { "embedded", "plot", "support", "system" },
}
