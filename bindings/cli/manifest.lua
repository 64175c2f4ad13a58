---@type moonlab.Manifest
return {
  uses = { "commands", "core", "explain", "model", "support", "system" },
}
