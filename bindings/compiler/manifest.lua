---@type moonlab.Manifest
return {
  uses = { "core", "embedded", "process", "support", "system" },
}
