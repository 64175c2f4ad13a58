---@type moonlab.Manifest
return {
  uses = { "cli", "commands", "debugger", "explain", "json", "plot", "prompt", "support" },
}
