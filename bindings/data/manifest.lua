---@type moonlab.Manifest
return {
  exposed = "global",
  uses = { "archive", "support" },
}
