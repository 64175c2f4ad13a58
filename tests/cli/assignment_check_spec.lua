local files = require("moonlab.support.files")
local grading = require("support.grading")
local helper = require("support.helper")

local SOLUTION = [[
local M = {}
function M.steps(from, to)
  local count = 0
  while from < to do
    from = from + 1
    count = count + 1
  end
  return count
end
return M
]]

local function master(hidden_check, others)
  local contents = others or {}
  contents["solution.lua"] = SOLUTION
  contents["assignment.lua"] = ([[
return { submission = "x.lua", seconds = 600, questions = {
  { name = "public", check = function(s, t)
    t.equal(s.steps(1, 4), 3, { mistakes = { reversed = -3, sum = 5, ["one more than the end"] = 5 } })
    t.equal(s.steps(2, 4), 2)
  end },
  { name = "secret", hidden = true, check = function(s, t) %s end },
} }]]):format(hidden_check)
  return helper.folder(contents)
end

local function check(folder, ...)
  local words = { "assignment", "check", ".", ... }
  if grading.unconfined then
    table.insert(words, grading.unconfined)
  end
  local run = helper.moonlab(words, { folder = folder })
  return run.code, run.output .. run.errors
end

describe("moonlab assignment check", function()
  it("lists a slip that loses nothing, and soon stops those that loop for ever", function()
    local code, report = check(master(""), "--seeds=2")
    assert.equal(1, code)
    assert.matches("solution.lua:2, in M.steps: to is ignored, and taken as 4. It loses nothing.", report, 1, true)
    assert.matches(" 1 missed", report)
  end)

  it("tells a slip that some seeds catch from one that all do", function()
    local _, report = check(master("local to = math.random(4, 5); t.equal(s.steps(0, to), to)"))
    assert.matches('marks in "secret" with %-%-seed %d+, but none with %-%-seed %d', report)
    assert.equal(0, (check(master("t.equal(s.steps(0, 9), 9)"), "--seeds=2")))
  end)

  it("takes a harmless slip only with a reason, and only while it fits", function()
    local function with(fields)
      return check(master("", { ["harmless.lua"] = ("return { { %s } }"):format(fields) }), "--seeds=1")
    end
    assert.equal(0, (with('code = "(from, to)", reason = "It is always 4."')))
    assert.matches("1 had only a whole function's excuse", select(2, with('within = "M.steps", reason = "Any."')))
    assert.matches("give the reason", select(2, with('code = "(from, to)"')))
    assert.matches("entry 1 .*no slip.* 1 missed", select(2, with('code = "return count", reason = "No."')))
  end)

  it("reports a variant that loses marks, and a mistake that is missed or misnamed", function()
    local function answer(value)
      return ("return { steps = function(from, to) return %s end }"):format(value)
    end
    local folder = master("t.equal(s.steps(5, 4), 0)", {
      ["variants/minus.lua"] = answer("to - from"),
      ["mistakes/missed.lua"] = answer("4 - from"),
      ["mistakes/misnamed.lua"] = answer("-3"),
      ["mistakes/unclear.lua"] = "-- Diagnosis: sum\n" .. answer("from + to"),
    })
    local code, report = check(folder, "--seeds=2", "--slips=0")
    assert.equal(1, code)
    assert.matches('minus.lua should be right, but loses marks in "secret", with --seed 1, 2', report, 1, true)
    assert.matches("missed.lua loses nothing", report, 1, true)
    assert.matches('misnamed.lua is told by "public" that reversed', report, 1, true)
    -- Two mistakes give 5, so neither is named.
    assert.matches('unclear.lua loses marks, but no public question says "sum"', report, 1, true)
  end)

  it("does not take a mistake that fails to load for one that is caught", function()
    for _, source in ipairs({ 'return require("solutoin")', 'local M = require("solution")' }) do
      local code, report = check(master("", { ["mistakes/broken.lua"] = source }), "--seeds=1", "--slips=0")
      assert.are_not.equal(0, code)
      assert.matches("mistakes/broken.lua does not load", report, 1, true)
    end
  end)

  it("lets a variant require the solution when submissions have that name too", function()
    local folder = master("", { ["variants/same.lua"] = 'return (require("solution"))' })
    grading.edit(folder .. "/assignment.lua", '"x.lua"', '"solution.lua"')
    assert.matches("Right answers: 2 of 2", select(2, check(folder, "--seeds=1", "--slips=0")))
  end)

  it("keeps variants, mistakes and harmless slips out of a handout", function()
    for _, name in ipairs({ "variants/a.lua", "./mistakes/a.lua", "harmless.lua", "Solution_2.lua" }) do
      local folder = master("", { [name] = "return {}" })
      grading.edit(folder .. "/assignment.lua", "return {", ("return { handout = { %q },"):format(name))
      assert.matches("cannot list", helper.moonlab({ "assignment", "handout", ".", "out" }, { folder = folder }).errors)
      assert.is_nil(files.kind(folder .. "/out"))
    end
  end)
end)
