---@type moonlab.Manifest
return {
  runs_by_name = { "steps", "compare" },
  exposed = "global",
  uses = { "plot", "rules", "support" },
}
