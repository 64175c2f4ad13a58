---@type moonlab.Manifest
return {
  exposed = "global",
  uses = { "compiler", "core", "plot", "process", "rules", "support" },
}
