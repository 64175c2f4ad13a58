---@type moonlab.Manifest
return {
  uses = {
    "confine", "core", "data", "embedded", "explain", "json", "minimax",
    "plot", "process", "rules", "search", "support", "system",
  },
}
