-- Finding, loading and checking an assignment.
local errors = require("moonlab.support.errors")
local files = require("moonlab.support.files")
local options = require("moonlab.support.options")
local programs = require("moonlab.process.programs")
local refuse = require("moonlab.support.arguments").refuse
local system = require("moonlab.native.system")

local M = {}

---The checkout, or the installed copy of it that holds the masters.
---@return string?
function M.teaching_root()
  local above = files.folder_of(files.folder_of(programs.moonlab()))
  for _, root in ipairs({ above .. "/share/moonlab/teaching", above }) do
    if files.kind(root .. "/scripts/assignments") == "folder" then
      return root
    end
  end
  return nil
end

---The folders of the ready assignments, by name.
---@return table<string, string>
function M.masters()
  local root, masters = M.teaching_root(), {}
  for _, name in ipairs(root and files.list(root .. "/scripts/assignments") or {}) do
    local folder = root .. "/scripts/assignments/" .. name
    masters[name] = files.kind(folder .. "/assignment.lua") and folder
  end
  return masters
end

---@param name string A file, a folder that holds assignment.lua, or a ready assignment.
---@return string path
function M.locate(name)
  if files.kind(name) == "file" then
    return name
  elseif files.kind(name .. "/assignment.lua") then
    return name .. "/assignment.lua"
  elseif files.kind(name .. ".lua") == "file" and not M.masters()[name] then
    refuse('there is no assignment "%s". Did you mean "%s.lua"?', name, name)
  elseif name:find("%.lua$") then
    refuse("there is no file %s here. Go to the assignment's folder with cd, or give the file's path.", name)
  end
  local masters = M.masters()
  local advice = next(masters) and errors.suggest(name, errors.names(masters)) or "The ready ones are not installed."
  return (masters[name] or refuse('there is no assignment "%s". %s', name, advice)) .. "/assignment.lua"
end

local NAMES = options.list(options.string())
local LIMITS = {
  seconds = options.number(0.001, 3600),
  megabytes = options.number(8, 1e6),
  output = options.integer(0, 1 << 30),
  work = options.integer(1),
  withhold = NAMES,
  allow = NAMES,
}
M.DEFAULT_LIMITS = { seconds = 5, megabytes = 512, withhold = {}, allow = {} }

local FIELDS = options.merge(LIMITS, {
  title = options.string("Assignment"),
  questions = options.list(options.table()),
  submission = options.string(),
  seed = options.seed,
  handout = options.list(options.string(), {}),
})

local QUESTION = options.merge(LIMITS, {
  name = options.string(),
  points = options.number(0, 1e6, 1),
  hidden = options.boolean(false),
  check = options.func(),
})

---A slip here would withhold nothing, so each name must exist.
---@param caller string
---@param names string[]
function M.check_withheld(caller, names)
  local modules = errors.names(require("moonlab.grade.environment").modules)
  for _, name in ipairs(names) do
    local module, member = name:match("^([^.]*)%.?(.*)$")
    options.argument(caller, "a withheld or allowed module", module, options.choice(modules))
    local exports = member ~= "" and require(require("moonlab.support.modules").full_name(module))
    if exports and exports[member] == nil then
      errors.raise("%s: there is no %s. %s", caller, name, errors.suggest(member, errors.names(exports)))
    end
  end
end

---@class moonlab.grade.Question: moonlab.grade.Limits
---@field name string
---@field points number
---@field hidden boolean
---@field check fun(student: table, t: table)

---@class moonlab.grade.Assignment
---@field path string
---@field title string
---@field questions moonlab.grade.Question[]
---@field points number
---@field submission? string The name of the file that students hand in.
---@field seed? integer
---@field handout string[] Other files for the students.

---@param path string
---@return moonlab.grade.Assignment
function M.load(path)
  -- An assignment runs unconfined, so a submission that is named first by a slip must not be run to find that out.
  local returned = files.read(path):find("%f[%w_]questions%f[^%w_]") and require("moonlab.support.scripts").load(path)()
  if type(returned) ~= "table" or returned.questions == nil then
    local order = "The assignment is named first, as in: moonlab grade assignment.lua mine.lua"
    refuse("%s is no assignment: it must return { title = ..., questions = { ... } }.\n%s", path, order)
  end
  local assignment, questions, seen = options.check(path, returned, FIELDS), {}, {}
  assignment.path, assignment.points = path, 0
  for i, given in ipairs(assignment.questions) do
    local caller = ("%s, question %d"):format(path, i)
    local question = options.check(caller, given, QUESTION)
    options.argument(caller, "check", question.check, QUESTION.check)
    question.name = question.name or ("question " .. i)
    if seen[question.name] then
      errors.raise('%s: another question is called "%s" too.', caller, question.name)
    end
    for name in next, LIMITS do
      question[name] = question[name] or assignment[name] or M.DEFAULT_LIMITS[name]
    end
    M.check_withheld(caller, question.withhold)
    M.check_withheld(caller, question.allow)
    questions[i], seen[question.name], assignment.points = question, true, assignment.points + question.points
  end
  assignment.questions = questions
  return assignment
end

---The seed of the hidden questions: the assignment's, or else one that is made once for this user.
---@param assignment { seed: integer? }
---@return integer
function M.seed(assignment)
  if assignment.seed then
    return assignment.seed
  end
  local folder = files.user_folder("state") or refuse("hidden questions need a seed. Give one with --seed.")
  files.make_folder(folder, tonumber("700", 8))
  if not files.kind(folder .. "/grading-seed") then
    files.write(folder .. "/grading-seed", (system.entropy() >> 11) .. "\n", true)
  end
  return math.tointeger(tonumber(files.read(folder .. "/grading-seed")))
    or refuse("%s/grading-seed holds no whole number.", folder)
end

return M
