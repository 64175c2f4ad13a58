---@type moonlab.Manifest
return {
  uses = { "commands", "core", "embedded", "help", "support", "system" },
}
