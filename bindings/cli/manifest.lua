---@type moonlab.Manifest
return {
  uses = { "commands", "debugger", "explain", "prompt", "support" },
}
