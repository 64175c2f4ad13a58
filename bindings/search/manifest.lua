---@type moonlab.Manifest
return {
  runs_by_name = { "steps", "compare" },
  exposed = "global",
  uses = { "core", "plot", "rules", "support" },
}
