---@type moonlab.Manifest
return {
  uses = { "compiler", "support" },
}
