---@type moonlab.Manifest
return {
  uses = { "commands", "core", "explain", "support", "system" },
}
