---@type moonlab.Manifest
return {
  uses = { "cli", "commands", "core", "explain", "help", "json", "plot", "support" },
}
