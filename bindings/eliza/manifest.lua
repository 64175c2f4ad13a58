---@type moonlab.Manifest
return {
  for_submissions = true,
  exposed = "required",
  uses = { "support" },
}
