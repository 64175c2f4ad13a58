---@type moonlab.Manifest
return {
  exposed = "required",
  uses = { "core", "data", "explain", "json", "plot", "process", "support", "system" },
}
