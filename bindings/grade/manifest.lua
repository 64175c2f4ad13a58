---@type moonlab.Manifest
return {
  uses = {
    "cli", "confine", "core", "data", "embedded", "json", "minimax",
    "plot", "process", "rules", "search", "support", "system",
  },
}
