local arguments = require("moonlab.support.arguments")
local options = require("moonlab.support.options")

local command = {
  summary = "List the ready assignments, copy one out, test one, or build a handout or a Gradescope zip.",
  usage = [[
moonlab assignment list
moonlab assignment copy NAME [DIR]
moonlab assignment check ASSIGNMENT [OPTION...]
moonlab assignment handout ASSIGNMENT DIR
moonlab assignment gradescope ASSIGNMENT FILE.zip]],
  details = [[
A copy is yours to edit, and has a secret seed of its own. A handout holds the brief, the starter and the
public questions. ASSIGNMENT is a file, a folder with assignment.lua, or a ready one's name.
A check marks the master's solution, variants and mistakes, and then small slips that it makes in the solution.
It lists what the questions get wrong, and then its exit code is 1. The options are all for a check.]],
  options = {
    { name = "seeds", value = "N", kind = options.integer(1, 100000), help = "how many seeds to try; by default 20" },
    { name = "slips", value = "N", kind = options.integer(0), help = "try only so many slips, the same each time" },
    { name = "all", help = "list the slips that are caught too, with the question and the mistake that it names" },
    { name = "jobs", value = "N", kind = options.integer(1, 1024), help = "questions at a time; by default the cores" },
    { name = "unconfined", help = "go without seccomp" },
  },
}

---@type table<string, fun(name: string, target: string?, given: table): integer?>
local ACTIONS = {}

function ACTIONS.list()
  local assignments, rows = require("moonlab.grade.assignment"), {}
  for name, folder in require("moonlab.native.core").pairs(assignments.masters()) do
    local source = require("moonlab.support.files").read(folder .. "/assignment.lua")
    table.insert(rows, { name, source:match('\n%s*title = "(.-)"') })
  end
  if #rows == 0 then
    arguments.refuse("the assignments hold their solutions, so they install apart: see moonlab-teaching in the manual.")
  end
  print(require("moonlab.support.text").table({ "name", "title" }, rows))
end

function ACTIONS.copy(name, folder)
  local files, handouts = require("moonlab.support.files"), require("moonlab.grade.handout")
  local path = require("moonlab.grade.assignment").locate(name)
  folder = folder or files.name_of(files.folder_of(path))
  handouts.require_empty(folder)
  handouts.copy_folder(files.folder_of(path), folder)
  local seed = "\n  -- BEGIN HIDDEN\n  seed = %d,\n  -- END HIDDEN"
  local source = files.read(path)
  if not source:find("\n  seed =") then
    source = source:gsub("\n  title =", seed:format(require("moonlab.native.system").entropy() >> 11) .. "%0", 1)
  end
  files.write(folder .. "/assignment.lua", source)
  print(("Copied to %s. It holds the solution and your seed: keep it from students."):format(folder))
end

function ACTIONS.check(name, _, given)
  local assignments = require("moonlab.grade.assignment")
  local findings = require("moonlab.grade.audit").run(assignments.load(assignments.locate(name)), given)
  local report, is_clean = require("moonlab.grade.audit.report").of(findings, given.all)
  print(report)
  return is_clean and 0 or 1
end

function ACTIONS.handout(name, folder)
  local assignments = require("moonlab.grade.assignment")
  local names =
    require("moonlab.grade.handout").handout(assignments.load(assignments.locate(name)), folder or "handout")
  print(("Wrote %s: %s"):format(folder or "handout", table.concat(names, ", ")))
end

function ACTIONS.gradescope(name, path)
  local assignments = require("moonlab.grade.assignment")
  require("moonlab.grade.gradescope").write(assignments.load(assignments.locate(name)), path or "autograder.zip")
  print("Wrote " .. (path or "autograder.zip"))
end

---@param words string[]
---@return integer?
function command.run(words)
  local errors = require("moonlab.support.errors")
  local given, operands = arguments.parse(command, words)
  local action = operands[1] or "list"
  if not ACTIONS[action] then
    arguments.refuse('there is no "assignment %s". %s', action, errors.suggest(action, errors.names(ACTIONS)))
  elseif #operands > (action == "check" and 2 or 3) or (action ~= "list" and not operands[2]) then
    arguments.refuse("%s", arguments.help(command))
  elseif action ~= "check" and next(given) then
    arguments.refuse('--%s is an option of "assignment check" only.', (next(given)))
  end
  return ACTIONS[action](operands[2], operands[3], given)
end

return command
