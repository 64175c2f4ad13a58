---@type moonlab.Manifest
return {
  exposed = "global",
  uses = { "json", "process", "support" },
}
