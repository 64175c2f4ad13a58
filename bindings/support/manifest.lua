---@type moonlab.Manifest
return {
  uses = { "core", "data", "embedded", "process", "system" },
}
