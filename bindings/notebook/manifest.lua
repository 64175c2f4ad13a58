---@type moonlab.Manifest
return {
  uses = { "debugger", "explain", "help", "lesson", "plot", "process", "prompt", "support" },
}
