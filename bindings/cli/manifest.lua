---@type moonlab.Manifest
return {
  uses = { "commands", "explain", "model", "support" },
}
