---@type moonlab.Manifest
return {
  uses = { "csp", "data", "ga", "logic", "minimax", "neural", "plot", "rl", "search", "support", "tree" },
}
