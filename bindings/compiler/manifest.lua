---@type moonlab.Manifest
return {
  uses = { "neural", "process", "support" },
}
