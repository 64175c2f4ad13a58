---@type moonlab.Manifest
return {
  uses = { "model", "support" },
}
