local arguments = require("moonlab.support.arguments")
local options = require("moonlab.support.options")

local command = {
  summary = "Mark submissions, each question in a confined process.",
  usage = "moonlab grade ASSIGNMENT SUBMISSION... [OPTION...]",
  details = "A submission is a Lua file, or a folder of them. The exit code is 0 whatever the marks,\n"
    .. "and 1 when a check died or never ended, so that a question is not marked.",
  options = {
    { name = "json", value = "FILE", help = "for one submission, Gradescope's results.json; else a list of them" },
    { name = "csv", value = "FILE", help = "the gradebook" },
    { name = "html", value = "FILE", help = "the gradebook and all feedback, as a page" },
    { name = "feedback", value = "DIR", help = "a text file for each student" },
    { name = "question", value = "NAME", many = true, help = "mark only this question" },
    { name = "seed", value = "N", kind = options.seed, help = "the seed of the hidden questions" },
    { name = "reveal", help = "give full feedback on hidden questions too; not for students' eyes" },
    { name = "jobs", value = "N", kind = options.integer(1, 1024), help = "questions at a time; by default the cores" },
    { name = "unconfined", help = "go without seccomp, for code that you trust" },
  },
}

---@param assignment moonlab.grade.Assignment
---@param names string[]
local function keep_only(assignment, names)
  local errors, by_name = require("moonlab.support.errors"), {}
  for _, question in ipairs(assignment.questions) do
    by_name[question.name] = question
  end
  assignment.questions, assignment.points = {}, 0
  for i, name in ipairs(names) do
    assignment.questions[i] = by_name[name]
      or arguments.refuse('there is no question "%s". %s', name, errors.suggest(name, errors.names(by_name)))
    assignment.points = assignment.points + by_name[name].points
  end
end

---@param given table
---@param title string
---@param results moonlab.grade.Marked[]
local function report(given, title, results)
  local files, reports = require("moonlab.support.files"), require("moonlab.grade.reports")
  for _, format in ipairs({ "json", "csv", "html" }) do
    if given[format] then
      files.write(given[format], reports[format](results, title))
    end
  end
  for _, marked in ipairs(results) do
    if given.feedback then
      local name = marked.name:gsub("[%%/]", { ["%"] = "%25", ["/"] = "%2F" })
      files.write(("%s/%s.txt"):format(given.feedback, name), reports.feedback(title, marked) .. "\n")
    else
      print(reports.feedback(title, marked) .. (#results > 1 and "\n" or ""))
    end
  end
  if #results > 1 or given.feedback then
    print(require("moonlab.support.text").table(reports.gradebook(results)))
  end
end

---Tells the lecturer of the zeros that may be no fault of the students'.
---@param results moonlab.grade.Marked[]
---@return boolean complete Whether every question was marked.
local function warn_of_checks(results)
  local complete = true
  for _, marked in ipairs(results) do
    for _, entry in ipairs(marked.questions) do
      complete = complete and not entry.lost
      if entry.lost or (entry.doubtful and (entry.hidden or #results > 1)) then
        local trouble = entry.lost and "not marked" or "the check itself raised an error, which --reveal shows"
        io.stderr:write(('moonlab: %s, "%s": %s.\n'):format(marked.name, entry.name, trouble))
      end
    end
  end
  return complete
end

---Before the work, so that none of it is lost to a path that cannot be written.
---@param given table
local function prepare_outputs(given)
  local files = require("moonlab.support.files")
  for _, format in ipairs({ "json", "csv", "html" }) do
    local path = given[format]
    -- As in `--csv class/*`, where the name was forgotten.
    if path and (path:lower():find("%.lua$") or files.kind(path) == "folder") then
      arguments.refuse("--%s would overwrite %s. Name a file, as in --%s marks.%s", format, path, format, format)
    elseif path then
      files.make_folder(files.folder_of(path))
    end
  end
  if given.feedback then
    files.make_folder(given.feedback)
  end
end

---@param words string[]
function command.run(words)
  local assignments = require("moonlab.grade.assignment")
  local given, paths = arguments.parse(command, words)
  if #paths < 2 then
    arguments.refuse("grade needs an assignment and a submission: moonlab grade assignment.lua mine.lua")
  end
  local assignment = assignments.load(assignments.locate(table.remove(paths, 1)))
  local class = require("moonlab.grade.submission").named(paths)
  if given.question[1] then
    keep_only(assignment, given.question)
  end
  for _, question in ipairs(assignment.questions) do
    given.seed = given.seed or (question.hidden and assignments.seed(assignment) or nil)
  end
  given.filter = require("moonlab.grade.cell").filter(given.unconfined)
  given.jobs = given.jobs or require("moonlab").threads()
  prepare_outputs(given)
  local results = require("moonlab.grade.marking").run(assignment, class, given)
  report(given, assignment.title, results)
  return warn_of_checks(results) and 0 or 1
end

return command
