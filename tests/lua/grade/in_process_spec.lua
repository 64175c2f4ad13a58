local assignments = require("moonlab.grade.assignment")
local files = require("moonlab.support.files")
local grading = require("support.grading")
local helper = require("support.helper")
local marking = require("moonlab.grade.marking")

local filter = require("moonlab.grade.runner.confined").filter(grading.unconfined ~= nil)

describe("a submission in the grader's own process", function()
  local ASSIGNMENT = [[
    return { work = 1e5, withhold = { "search.bfs" }, questions = { { check = function(student, t) %s end } } }]]

  for _, case in ipairs({
    { "local l = { 1 } t.equal(student.f(l), 2) t.unchanged(l)", "x[1] = 2 print(x) return 2" },
    { "t.equal(student.f(function(g) return g(2) end), 4)", "return x(function(v) return 2 * v end)" },
    { "t.equal({ student.f(), math.random(99), student.f(), math.random(99) }, {})", "return math.random(99)" },
    { "student.f()", "local function g() return x.y end return (g())" },
    { "student.f()", "search.steps()" },
    { "student.f()", "pcall(os.exit)" },
    { "student.f()", "while true do pcall(function() while true do end end) end" },
    { "student.f()", "coroutine.wrap(function() while true do end end)()" },
    { "student.f(8e4)", "for _ = 1, x do end" },
    { "t.part(0.5, function() student.f(t.fail) end) t.part(0.5, student.f)", "return x and pcall(x, 'no')" },
    { "t.equal(student.f(), 'aa')", "function string.twice(s) return s .. s end return ('a'):twice()" },
  }) do
    it("is marked as in its own: " .. case[2], function()
      local assignment = assignments.load(helper.file("a.lua", ASSIGNMENT:format(case[1])))
      local answers = { { source = "return { f = function(x)\n" .. case[2] .. "\nend }" } }
      local here = marking.mark_sources(assignment, answers, { in_process = true })[1]
      assert.same(marking.mark_sources(assignment, answers, { filter = filter })[1].questions, here.questions)
      assert.same({ "function" }, { type(string.dump), ("").twice, (debug.gethook()) })
    end)
  end

  it("gets the public marks of a ready assignment, and no hidden question", function()
    local assignment = assignments.load("scripts/assignments/trees/assignment.lua")
    local answers = { { source = files.read("scripts/assignments/trees/solution.lua") } }
    for _, entry in ipairs(marking.mark_sources(assignment, answers, { in_process = true })[1].questions) do
      assert.equal(not entry.hidden and entry.points or nil, entry.score, entry.feedback)
    end
  end)
end)
