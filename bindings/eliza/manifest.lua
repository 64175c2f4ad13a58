---@type moonlab.Manifest
return {
  exposed = "required",
  uses = { "core", "support", "system" },
}
