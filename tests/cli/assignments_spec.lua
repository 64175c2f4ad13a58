local files = require("moonlab.support.files")
local grading = require("support.grading")
local helper = require("support.helper")
local json = require("moonlab.native.json")

local FULL_MARKS, PUBLIC_MARKS = 20, 10

local function run(folder, ...)
  local outcome = helper.moonlab({ ... }, { folder = folder })
  assert.equal(0, outcome.code, outcome.errors)
  return outcome.output
end

local function grade(folder, ...)
  local output = run(folder, "grade", "--json", "marks.json", grading.unconfined or "--reveal", "--reveal", ...)
  return json.decode(files.read(folder .. "/marks.json")), output
end

local function questions_of(path)
  return assert(load(files.read(path), "@" .. path))().questions
end

it("lists the assignments", function()
  local listed = run(helper.folder(), "assignment", "list")
  assert.matches("games +Games\ngenetic .*\nlogic .*\nneighbours .*\nneural .*\npantry .*\n", listed)
  assert.matches("\nprobability .*\nqlearning .*\nregression .*\nsearch .*\nsymbols .*\ntrees ", listed)
end)

it("lays out a course whose weeks have their own lessons, exercises and assignment, and use them all", function()
  local function names_in(cell)
    local names = {}
    for name in cell:gmatch("`(%w+)`") do
      table.insert(names, name)
    end
    return names
  end
  local parts, topics, assignments = {}, {}, { "pantry" }
  local row = "\n| %d+%. ([^|]-) |[^|]*|([^|]*)|([^|]*)| `(%w+)` |"
  for title, lessons, exercises, assignment in files.read("docs/teaching.md"):gmatch(row) do
    table.insert(parts, { title = title, table.unpack(names_in(lessons)) })
    table.move(names_in(exercises), 1, 2, #topics + 1, topics)
    table.insert(assignments, assignment)
    assert.matches("`", exercises)
  end
  table.sort(assignments)
  assert.equal(13, #parts)
  assert.same(require("moonlab.lesson.course").PARTS, parts)
  assert.same(require("moonlab.exercises.sheet").TOPICS, topics)
  assert.same(files.list("scripts/assignments"), assignments)
end)

it("gives the neural solution full marks under a seed that once left a part of the ring unseen", function()
  local solution = helper.root .. "/scripts/assignments/neural/solution.lua"
  local question = "a net of your own, on other points"
  assert.equal(2, grade(helper.folder(), "neural", solution, "--seed=103", "--question", question).score)
end)

for _, name in ipairs(files.list("scripts/assignments")) do
  describe("the assignment " .. name, function()
    local master = helper.root .. "/scripts/assignments/" .. name
    local solution, starter = master .. "/solution.lua", master .. "/starter.lua"
    local submission = files.read(master .. "/assignment.lua"):match('submission = "(.-)"')

    it("is fair to its variants, and catches its mistakes and a sample of slips", function()
      local report = run(helper.folder(), "assignment", "check", name, "--seeds=1", "--slips=6", grading.unconfined)
      assert.matches("Right answers: 4 of 4 .*Slips: 6 tried .* 0 missed", report)
    end)

    it("gives its starter nothing", function()
      local marks, output = grade(helper.folder(), name, starter, "--seed=1")
      assert.same({ 0, FULL_MARKS }, { marks.score, marks.extra_data.max_score }, output)
      for _, test in ipairs(marks.tests) do
        assert.matches("is not written yet", test.output, 1, true)
      end
    end)

    it("makes a handout that holds nothing hidden, and marks the solution in full", function()
      local folder = helper.folder()
      run(folder, "assignment", "copy", name, "mine")
      run(folder, "assignment", "handout", "mine", "out")
      local seed = files.read(folder .. "/mine/assignment.lua"):match("\n  seed = (%d+),")
      local public, handed = files.read(folder .. "/out/assignment.lua"), files.list(folder .. "/out")
      assert.same({ 3, files.read(starter) }, { #handed, files.read(folder .. "/out/" .. submission) })
      assert.is_nil(public:find(seed) or public:find("HIDDEN") or public:find("hidden = "))
      for _, question in ipairs(questions_of(master .. "/assignment.lua")) do
        assert.equal(not question.hidden, public:find('"' .. question.name .. '"', 1, true) ~= nil)
      end
      local marks, output = grade(folder .. "/out", "assignment.lua", solution)
      assert.same({ PUBLIC_MARKS, PUBLIC_MARKS }, { marks.score, marks.extra_data.max_score }, output)

      files.write(folder .. "/out/" .. submission, files.read(solution))
      files.write(folder .. "/out/try.lua", files.read(master .. "/brief.md"):match("```lua\n(.-)```"))
      run(folder .. "/out", "try.lua")
    end)
  end)
end
