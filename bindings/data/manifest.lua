---@type moonlab.Manifest
return {
  exposed = "global",
  uses = { "archive", "core", "support" },
}
