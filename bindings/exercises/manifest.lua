---@type moonlab.Manifest
return {
  uses = { "data", "ga", "minimax", "neural", "plot", "search", "support", "tree" },
}
