---@type moonlab.Manifest
return {
  uses = {
    "data", "debugger", "eliza", "exercises", "grade", "help", "jupyter", "lesson", "process", "support", "sweep",
  },
}
