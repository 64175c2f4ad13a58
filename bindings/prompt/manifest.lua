---@type moonlab.Manifest
return {
  uses = { "explain", "help", "model", "support" },
}
