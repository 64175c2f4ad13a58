---@type moonlab.Manifest
return {
  runs_by_name = { "compare" },
  exposed = "global",
  uses = { "compiler", "plot", "process", "rules", "support" },
}
