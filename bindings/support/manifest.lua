---@type moonlab.Manifest
return {
  uses = {},
}
