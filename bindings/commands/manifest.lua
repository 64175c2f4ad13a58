---@type moonlab.Manifest
return {
  uses = { "data", "eliza", "exercises", "grade", "help", "lesson", "support", "sweep" },
}
