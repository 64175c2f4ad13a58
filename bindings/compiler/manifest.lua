---@type moonlab.Manifest
return {
  uses = { "model", "neural", "process", "support" },
}
