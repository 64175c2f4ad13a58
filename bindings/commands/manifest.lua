---@type moonlab.Manifest
return {
  uses = { "core", "data", "eliza", "embedded", "exercises", "grade", "help", "lesson", "support", "sweep", "system" },
}
