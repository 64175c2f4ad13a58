---@type moonlab.Manifest
return {
  uses = { "data", "json", "plot", "support" },
}
