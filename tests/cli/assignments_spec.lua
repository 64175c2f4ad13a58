local files = require("moonlab.support.files")
local helper = require("support.helper")
local json = require("moonlab.native.json")

local FULL_MARKS, PUBLIC_MARKS = 20, 10

local function run(folder, ...)
  local outcome = helper.moonlab({ ... }, { folder = folder })
  assert.equal(0, outcome.code, outcome.errors)
  return outcome.output
end

local function grade(folder, ...)
  local output = run(folder, "grade", "--json", "marks.json", "--reveal", ...)
  return json.decode(files.read(folder .. "/marks.json")), output
end

local function questions_of(path)
  return assert(load(files.read(path), "@" .. path))().questions
end

it("lists the six assignments", function()
  local listed = run(helper.folder(), "assignment", "list")
  assert.matches("games +Games\ngenetic .*\nneural .*\nqlearning .*\nsearch .*\ntrees +Decision trees\n$", listed)
end)

for _, name in ipairs(files.list("scripts/assignments")) do
  describe("the assignment " .. name, function()
    local master, fixtures = helper.root .. "/scripts/assignments/" .. name, "tests/fixtures/submissions/" .. name
    local solution, starter = master .. "/solution.lua", master .. "/starter.lua"
    local submission = files.read(master .. "/assignment.lua"):match('submission = "(.-)"')

    -- A fixture changes a part of the solution.
    local function class_of(fixture)
      return helper.folder({
        ["student/solution.lua"] = files.read(solution),
        ["student/" .. submission] = files.read(fixtures .. "/" .. fixture),
      })
    end

    local function hidden_only(...)
      local words = { ... }
      for _, question in ipairs(questions_of(master .. "/assignment.lua")) do
        words[#words + 1] = question.hidden and "--question=" .. question.name or nil
      end
      return table.unpack(words)
    end

    it("gives its solution all the hidden points, whatever the seed", function()
      for seed = 1, helper.sanitized and 1 or 3 do
        local marks, output = grade(helper.folder(), hidden_only(name, solution, "--seed=" .. seed))
        assert.equal(FULL_MARKS - PUBLIC_MARKS, marks.score, output)
      end
    end)

    it("gives its starter nothing", function()
      local marks, output = grade(helper.folder(), name, starter, "--seed=1")
      assert.same({ 0, FULL_MARKS }, { marks.score, marks.extra_data.max_score }, output)
      for _, test in ipairs(marks.tests) do
        assert.matches("is not written yet", test.output, 1, true)
      end
    end)

    for _, fixture in ipairs(files.list(fixtures)) do
      local source = files.read(fixtures .. "/" .. fixture)
      local question, diagnosis = source:match("^%-%- Question: (.-)\n%-%- Diagnosis: (.-)\n")
      it(diagnosis and "tells " .. fixture .. " that " .. diagnosis or "accepts " .. fixture, function()
        if diagnosis then
          local marks, output = grade(class_of(fixture), name, "student", "--question", question)
          assert.is_true(marks.score < marks.extra_data.max_score)
          assert.equal(1, #marks.tests[1].extra_data.mistakes, output)
          assert.matches(diagnosis, marks.tests[1].extra_data.mistakes[1], 1, true)
        else
          local marks, output = grade(class_of(fixture), hidden_only(name, "student", "--seed=4"))
          assert.equal(FULL_MARKS - PUBLIC_MARKS, marks.score, output)
        end
      end)
    end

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
