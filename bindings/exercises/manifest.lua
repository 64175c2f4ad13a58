---@type moonlab.Manifest
return {
  uses = { "data", "ga", "logic", "minimax", "neural", "plot", "rl", "search", "support", "tree" },
}
