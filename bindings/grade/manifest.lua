---@type moonlab.Manifest
return {
  uses = {
    "archive", "confine", "data", "explain", "json", "minimax", "plot",
    "process", "rules", "search", "support", "sweep",
  },
}
