---@type moonlab.Manifest
return {
  uses = {
    "cli", "core", "data", "eliza", "embedded", "exercises", "grade",
    "help", "lesson", "support", "sweep", "system",
  },
}
