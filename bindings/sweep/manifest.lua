---@type moonlab.Manifest
return {
  exposed = "required",
  uses = { "cli", "core", "data", "json", "plot", "process", "support", "system" },
}
