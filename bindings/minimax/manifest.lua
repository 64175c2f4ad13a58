---@type moonlab.Manifest
return {
  runs_by_name = { "player", "play", "match", "tournament" },
  exposed = "global",
  uses = { "plot", "process", "rules", "support" },
}
