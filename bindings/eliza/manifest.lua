---@type moonlab.Manifest
return {
  for_submissions = true,
  exposed = "required",
  uses = { "core", "support", "system" },
}
