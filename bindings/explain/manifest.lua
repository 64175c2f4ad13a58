---@type moonlab.Manifest
return {
  uses = { "help", "support" },
}
