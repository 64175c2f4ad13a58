---@type moonlab.Manifest
return {
  uses = { "core", "embedded", "system" },
}
