---@type moonlab.Manifest
return {
  runs_by_name = { "agent" },
  exposed = "global",
  uses = { "data", "model", "neural", "plot", "rules", "support" },
}
