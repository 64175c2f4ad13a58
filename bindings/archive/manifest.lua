---@type moonlab.Manifest
return {
  uses = { "support" },
}
