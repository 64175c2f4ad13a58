---@type moonlab.Manifest
return {
  uses = { "csp", "data", "ga", "logic", "minimax", "neural", "plot", "prob", "rl", "search", "support", "tree" },
}
