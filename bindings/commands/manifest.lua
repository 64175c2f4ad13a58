---@type moonlab.Manifest
return {
  uses = { "data", "eliza", "exercises", "grade", "help", "jupyter", "lesson", "process", "support", "sweep" },
}
