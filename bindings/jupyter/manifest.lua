---@type moonlab.Manifest
return {
  uses = { "json", "process", "support" },
}
