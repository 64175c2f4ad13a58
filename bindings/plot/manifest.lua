---@type moonlab.Manifest
return {
  exposed = "global",
  uses = { "core", "data", "embedded", "json", "learn", "support", "system" },
}
