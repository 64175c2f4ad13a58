---@type moonlab.Manifest
return {
  uses = { "cli", "commands", "explain", "json", "plot", "prompt", "support" },
}
