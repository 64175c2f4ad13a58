---@type moonlab.Manifest
return {
  uses = { "core", "embedded", "process", "rules", "support", "system" },
}
