---@type moonlab.Manifest
return {
  uses = { "commands", "explain", "prompt", "support" },
}
