---@type moonlab.Manifest
return {
  uses = { "core", "data", "embedded", "ga", "minimax", "neural", "plot", "search", "support", "system", "tree" },
}
