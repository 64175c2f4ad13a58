---@type moonlab.Manifest
return {
  uses = { "embedded", "support", "system" },
}
