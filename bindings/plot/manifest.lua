---@type moonlab.Manifest
return {
  exposed = "global",
  uses = { "core", "data", "embedded", "json", "support", "system" },
}
