---@type moonlab.Manifest
return {
  runs_by_name = { "agent" },
  exposed = "global",
  uses = { "core", "data", "model", "plot", "support" },
}
