---@type moonlab.Manifest
return {
  runs_by_name = { "compare" },
  exposed = "global",
  uses = { "data", "plot", "rules", "support" },
}
