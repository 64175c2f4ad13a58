---@type moonlab.Manifest
return {
  uses = { "explain", "help", "lesson", "plot", "process", "prompt", "support" },
}
