---@type moonlab.Manifest
return {
  uses = { "explain", "model", "support" },
}
