---@type moonlab.Manifest
return {
  uses = { "cli", "commands", "explain", "help", "json", "plot", "prompt", "support" },
}
