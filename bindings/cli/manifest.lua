---@type moonlab.Manifest
return {
  uses = { "commands", "explain", "support" },
}
