---@type moonlab.Manifest
return {
  uses = { "compiler", "explain", "process", "prompt", "support" },
}
