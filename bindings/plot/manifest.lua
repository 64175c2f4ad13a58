---@type moonlab.Manifest
return {
  exposed = "global",
  uses = { "core", "data", "embedded", "json", "process", "support", "system" },
}
