---@type moonlab.Manifest
return {
  uses = { "core", "support" },
}
