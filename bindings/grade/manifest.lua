---@type moonlab.Manifest
return {
  uses = {
    "archive", "confine", "core", "data", "embedded", "explain", "json", "minimax",
    "plot", "process", "rules", "search", "support", "system",
  },
}
