-- One run of `moonlab grade`: from the students' files, through what is kept of earlier runs, to the outputs.
local assignments = require("moonlab.grade.assignment")
local errors = require("moonlab.support.errors")
local marking = require("moonlab.grade.marking")
local options = require("moonlab.support.options")
local outputs = require("moonlab.grade.outputs")
local pools = require("moonlab.process.pool")
local refuse = require("moonlab.support.arguments").refuse
local summaries = require("moonlab.grade.summary")

local M = {}

---@param assignment moonlab.grade.Assignment
---@param names string[] None stands for all.
---@param also string[]? Names that need not exist any more.
---@return moonlab.grade.Question[]
local function questions_named(assignment, names, also)
  local by_name, is_wanted, questions = {}, {}, {}
  for _, question in ipairs(assignment.questions) do
    by_name[question.name] = question
  end
  for _, name in ipairs(names) do
    is_wanted[name] = by_name[name]
      or refuse('there is no question "%s". %s', name, errors.suggest(name, errors.names(by_name)))
  end
  for _, name in ipairs(also or {}) do
    is_wanted[name] = true
  end
  for _, question in ipairs(assignment.questions) do
    if is_wanted[question.name] or not names[1] then
      table.insert(questions, question)
    end
  end
  return questions
end

---@param run moonlab.grade.Run
local function read_gradebook(run)
  local given = run.given
  if not given.gradebook then
    if given.column or given.overwrite then
      refuse("--column and --overwrite go with --gradebook.")
    end
    return
  elseif not given.csv then
    refuse("name the filled copy of the gradebook too: --gradebook %s --csv filled.csv", given.gradebook)
  end
  run.gradebook = require("moonlab.grade.gradebook").read(given.gradebook, run.assignment.title, given.column)
end

---A gradebook of another class or system would be left empty, after all the work.
---@param book moonlab.grade.Gradebook
---@param class moonlab.grade.Submission[]
local function check_gradebook_fits(book, class)
  for _, submission in ipairs(class) do
    if book:lists(submission) then
      return
    end
  end
  local advice = "Give the export as %s made it, or say whose a lone submission is with --student."
  refuse("none of the submissions has a row in %s. " .. advice, book.path, book.system.title)
end

---Finds the students that the outputs already hold, and which of them this run's submissions are.
---@param run moonlab.grade.Run
---@param home string
local function recall_class(run, home)
  local remarking, store = require("moonlab.grade.remarking"), assert(run.store)
  local written = require("moonlab.support.files").kind(home) and store.written[1]
  if written and written.has_gradebook and not run.gradebook then
    refuse("%s is a filled gradebook. Give --gradebook again, or name another file.", home)
  elseif written and run.gradebook and not written.has_gradebook then
    refuse("%s is a table of marks, which the gradebook would replace. Name another file.", home)
  end
  for _, key in ipairs(written and written.students or {}) do
    local earlier = store:load(key)
    if earlier then
      table.insert(run.known, earlier)
    end
  end
  if run.given.student then
    remarking.assign(run.class[1], run.known, run.given.student, run.gradebook)
  else
    remarking.recognise(run.class, run.known, run.assignment.submission)
  end
  run.questions = questions_named(run.assignment, run.given.question, written and written.questions or nil)
end

---Gives the submissions their kept marks, and has each new mark kept as it comes.
---@param run moonlab.grade.Run
---@param asked moonlab.grade.Question[]
---@param settings moonlab.grade.Settings
---@return integer unchanged How many submissions need no marking.
local function keep_marks(run, asked, settings)
  local remarking, store = require("moonlab.grade.remarking"), assert(run.store)
  local basis, is_asked, unchanged = remarking.basis(run.assignment, assert(run.sources), settings.seed), {}, 0
  for _, question in ipairs(asked) do
    is_asked[question.name] = true
  end
  for _, earlier in ipairs(run.known) do
    remarking.note_if_outdated(earlier, basis)
  end
  for _, submission in ipairs(run.class) do
    local earlier, is_complete = store:load(submission.key), true
    remarking.reuse(submission, earlier, basis, is_asked)
    for _, question in ipairs(submission.fault and {} or run.questions) do
      if run.given.again and is_asked[question.name] then
        submission.marks[question.name] = nil
      end
      is_complete = is_complete and submission.marks[question.name] ~= nil
    end
    remarking.note_if_outdated(submission, basis)
    if is_complete then
      unchanged = unchanged + (earlier and earlier.hash == submission.hash and 1 or 0)
      store:save(submission)
    end
  end
  function settings.on_marked(submission)
    for name, mark in next, submission.marks do
      mark.stamp = mark.stamp or basis.stamps[name]
    end
    store:save(submission)
  end
  return unchanged
end

---@param run moonlab.grade.Run
---@return moonlab.grade.Settings
local function settings_for(run)
  local given = run.given
  local settings = { seed = given.seed, jobs = given.jobs, sources = run.sources }
  if not pools.available then
    if #run.class > 1 then
      refuse("a class needs separate processes, which this build of moonlab cannot start. Mark one file of your own.")
    end
    return settings
  end
  for _, question in ipairs(run.questions) do
    if question.hidden and not settings.seed then
      settings.seed = assignments.seed(run.assignment)
    end
  end
  settings.filter = require("moonlab.grade.runner.confined").filter(given.unconfined)
  return settings
end

---Where marks may be kept, it also notes each file that the assignment reads, since the marks depend on them.
---@param path string
---@param given table
---@return moonlab.grade.Assignment
---@return moonlab.sweep.Sources?
local function load_assignment(path, given)
  if not outputs.are_asked_for(given) then
    return assignments.load(path)
  end
  local sources = require("moonlab.sweep.sources").new(path)
  sources:start_watching()
  local assignment = assignments.load(path)
  sources.loaded = options.merge(sources.loaded, sources:stop_watching())
  return assignment, sources
end

---@param assignment_path string
---@param paths string[]
---@param given table The command's options.
---@return boolean complete Whether every check came to a verdict.
function M.run(assignment_path, paths, given)
  local assignment, sources = load_assignment(assignment_path, given)
  local asked = questions_named(assignment, given.question)
  local run = { given = given, assignment = assignment, questions = asked, known = {}, sources = sources }
  read_gradebook(run)
  local class, passed_over = require("moonlab.grade.class").read(paths, assignment.submission)
  if not class[1] then
    refuse("there is nothing to mark:\n%s", table.concat(passed_over, "\n"))
  elseif given.student and class[2] then
    refuse("--student says whose one submission is, and there are %d.", #class)
  end
  run.class = class

  outputs.prepare(given, paths)
  local home = outputs.home(given, #class)
  local store <close> = home and require("moonlab.grade.store").open(home, assignment)
  if home then
    run.store = store
    recall_class(run, home)
  elseif given.student then
    class[1].name = given.student
  end
  if run.gradebook then
    run.questions = assignment.questions
    check_gradebook_fits(run.gradebook, class)
  end

  local settings = settings_for(run)
  local unchanged = home and keep_marks(run, asked, settings) or 0
  do
    local progress <close> = summaries.progress()
    settings.on_progress = progress.show
    marking.run(run.questions, class, settings)
  end

  local summary = { title = assignment.title, unchanged = unchanged, passed_over = passed_over }
  summary.has_feedback_files = given.feedback ~= nil
  summary.own, summary.class, summary.remarks = outputs.write(run)
  summaries.print(summary)
  return summaries.warn_of_checks(summary.own)
end

return M
