---@type moonlab.Manifest
return {
  uses = {
    "csp",
    "data",
    "ga",
    "learn",
    "logic",
    "minimax",
    "neural",
    "plot",
    "prob",
    "rl",
    "search",
    "support",
    "tree",
  },
}
