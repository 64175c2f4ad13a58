---@type moonlab.Manifest
return {
  uses = { "process", "support" },
}
