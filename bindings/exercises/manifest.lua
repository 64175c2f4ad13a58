---@type moonlab.Manifest
return {
  uses = { "data", "ga", "minimax", "neural", "plot", "rl", "search", "support", "tree" },
}
