---@type moonlab.Manifest
return {
  uses = { "core", "data", "json", "plot", "support" },
}
