local arguments = require("moonlab.support.arguments")
local options = require("moonlab.support.options")

local command = {
  summary = "Mark submissions, each question in a confined process.",
  usage = [=[
moonlab grade ASSIGNMENT SUBMISSION... [OPTION...]
moonlab grade ASSIGNMENT EXPORT.zip --gradebook EXPORTED.csv --csv FILLED.csv [OPTION...]]=],
  details = [[
A submission is a Lua file, or a folder or zip of them. An export is the zip of a class from Moodle or Canvas,
or its unpacked folder. Marks are kept beside the outputs, so a second run marks only what has changed.
The exit code is 0 whatever the marks, and 1 when a check died or never ended, so that a question is not marked.]],
  options = {
    { name = "csv", value = "FILE", help = "the marks; what you write in it is kept" },
    { name = "gradebook", value = "FILE", help = "Moodle's grading worksheet or Canvas's gradebook, to fill as --csv" },
    { name = "column", value = "NAME", help = "the gradebook's column for the grades, where that is not clear" },
    { name = "overwrite", help = "replace the grades that the gradebook already has" },
    { name = "feedback", value = "DIR", help = "a text file for each student; FILE.zip for Moodle or Canvas" },
    { name = "similarity", value = "FILE", help = "a page of the most alike answers, side by side" },
    { name = "html", value = "FILE", help = "the marks and all feedback, as a page" },
    { name = "json", value = "FILE", help = "for one submission, Gradescope's results.json; else a list of them" },
    { name = "question", value = "NAME", many = true, help = "mark only this question, and keep the other marks" },
    { name = "student", value = "NAME", help = "the name or ID of the student whose lone submission this is" },
    { name = "again", help = "run the checks even where nothing has changed" },
    { name = "seed", value = "N", kind = options.seed, help = "the seed of the hidden questions" },
    { name = "reveal", help = "give full feedback on hidden questions too; not for students' eyes" },
    { name = "jobs", value = "N", kind = options.integer(1, 1024), help = "questions at a time; by default the cores" },
    { name = "unconfined", help = "go without seccomp, for code that you trust" },
  },
}

---@param words string[]
---@return integer
function command.run(words)
  local assignments = require("moonlab.grade.assignment")
  local given, paths = arguments.parse(command, words)
  if #paths < 2 then
    arguments.refuse("grade needs an assignment and a submission: moonlab grade assignment.lua mine.lua")
  end
  local assignment = assignments.locate(table.remove(paths, 1))
  return require("moonlab.grade.session").run(assignment, paths, given) and 0 or 1
end

return command
