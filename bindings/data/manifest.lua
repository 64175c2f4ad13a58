---@type moonlab.Manifest
return {
  exposed = "global",
  uses = { "core", "support" },
}
