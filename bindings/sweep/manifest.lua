---@type moonlab.Manifest
return {
  exposed = "required",
  uses = { "data", "explain", "json", "plot", "process", "support" },
}
