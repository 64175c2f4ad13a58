local helper = require("support.helper")
local lesson = require("moonlab.lesson")
local session = require("moonlab.lesson.session")

-- Runs a call as a notebook would, with the replies on a stand-in for stdin. Without replies, nobody is watching.
local function converse(call, given, replies)
  local said, stdin, stdout, real_print = {}, io.stdin, io.stdout, _G.print
  local paused = session.pause
  local function write(file, ...)
    table.insert(said, table.concat({ ... }))
    return file
  end
  rawset(io, "stdin", { read = function() return table.remove(replies, 1) end })
  rawset(io, "stdout", { write = write, flush = function() end })
  rawset(_G, "print", function(line) write(nil, line or "", "\n") end)
  session.pause, session.asks = false, replies ~= nil
  local ok, result = pcall(call, given)
  rawset(io, "stdin", stdin)
  rawset(io, "stdout", stdout)
  rawset(_G, "print", real_print)
  session.pause, session.asks = paused, nil
  assert.is_true(ok, result)
  return result, (table.concat(said):gsub("\27%[[%d;]*m", ""))
end

local function verdict(answer, reply, more)
  local question = more or {}
  question.question, question.answer = "What?", answer
  return (converse(lesson.ask, question, { reply }))
end

describe("lesson.ask", function()
  it("shows the question, the answer and why when nobody watches", function()
    local right, said = converse(lesson.ask, { question = "Sum?", answer = 1250, why = "Add them." })
    assert.is_nil(right)
    assert.equal("Question: Sum?\nAnswer: 1,250\nAdd them.\n\n", said)
  end)

  it("takes an answer however it is spelt", function()
    local spellings = {
      { 1250, "1250", "1,250", " 1 250 ", "1250.", "1.25e3" },
      { 0.75, "3/4", "0,75", "75%", ".75" },
      { 1 / 3, "0.333", "1 / 3" },
      { -2, "−2", "- 2" },
      { true, "y", "Yes", "True" },
      { false, "no" },
      { "Rimnicu Vilcea", "rimnicu  vilcea", '"Rimnicu Vilcea"' },
      { { "S", "A", "G" }, "s a g", "S, A, G", "S -> A -> G" },
      { { 0.5, 2 }, "{1/2, 2}", "(0.5, 2.0)" },
    }
    for _, row in ipairs(spellings) do
      for i = 2, #row do
        assert.is_true(verdict(row[1], row[i]), row[i])
      end
    end
    assert.is_true(verdict(0.54, "0.5", { within = 0.05 }))
  end)

  it("refuses a wrong answer", function()
    for _, row in ipairs({ { 1250, "1251" }, { 1 / 3, "0.3" }, { true, "no" }, { { 1, 2 }, "2 1" }, { "a", "b" } }) do
      assert.is_false(verdict(row[1], row[2]), row[2])
    end
  end)

  it("takes a choice by its letter or its words, and a letter that is a choice as itself", function()
    assert.is_true(verdict("up", "b", { choices = { "down", "up" } }))
    assert.is_true(verdict("up", "UP", { choices = { "down", "up" } }))
    assert.is_false(verdict("up", "a)", { choices = { "down", "up" } }))
    assert.is_true(verdict("A", "a", { choices = { "S", "A" } }))
    assert.is_nil(verdict("A", "b", { choices = { "S", "A" } }))
  end)

  it("gives a second try, and does not count a reply that is no number", function()
    local right, said = converse(lesson.ask, { question = "Sum?", answer = 3 }, { "many", "2", "3" })
    assert.is_true(right)
    assert.matches("Type a number.*Not quite.*Right: 3", said)
    right, said = converse(lesson.ask, { question = "Sum?", answer = 3, why = "Count." }, { "1", "2", "3" })
    assert.is_false(right)
    assert.matches("No, it is: 3\nCount.", said, 1, true)
  end)

  it("checks an attempt without reading", function()
    assert.is_true(verdict(false, "yes", { attempt = false }))
    assert.is_false(verdict(3, "3", { attempt = 4 }))
  end)

  it("tells an author what is missing", function()
    helper.raises(function() lesson.ask({ question = "?" }) end, "answer must be")
    helper.raises(function() lesson.ask({ question = "?", answer = 3, choices = { 1 } }) end, "not one of the choices")
  end)
end)

describe("lesson.write", function()
  local function task(attempt)
    return {
      task = "Scale x.",
      name = "scale",
      given = { factor = 2 },
      solution = [[
        function scale(x)
          return factor * x
        end]],
      check = function(scale) return scale(4) == 8, "scale(4) should be 8." end,
      why = "It multiplies.",
      attempt = attempt,
    }
  end

  it("shows the solution and gives it when nobody watches", function()
    local scale, said = converse(lesson.write, task())
    assert.equal(6, scale(3))
    local source = "  function scale(x)\n    return factor * x\n  end\n"
    assert.equal("Task: Scale x.\nA solution:\n" .. source .. "It multiplies.\n\n", said)
    assert.is_nil(rawget(_G, "scale"))
  end)

  it("gives the reader's function, in any usual form", function()
    for _, lines in ipairs({
      { "function scale(x)", "return x + 4", "end" },
      { "local function scale(x) return x + 4 end" },
      { "function(x)", "return x + factor * 2 end" },
      { "scale = function(x) return x + 4 end -- mine" },
    }) do
      assert.equal(5, converse(lesson.write, task(), lines)(1))
    end
  end)

  it("explains each failure, and lets the reader try again or give up", function()
    local lines = { "function scale(x) return x end", "function scale(x) return y * x end", "x = 1", "def f(x):", "" }
    local scale, said = converse(lesson.write, task(), lines)
    assert.matches("should be 8.*your scale:1:.*global%s'y'.*does not define.*your scale:1:.*A solution", said)
    assert.equal(2, scale(1))
  end)

  it("checks an attempt, and keeps the solution back while it is wrong", function()
    local function mine(x) return x + x end
    assert.equal(mine, (converse(lesson.write, task(mine))))
    local scale, said = converse(lesson.write, task(math.abs), {})
    assert.equal(8, scale(4))
    assert.matches("Not yet. scale(4) should be 8.", said, 1, true)
    assert.not_matches("factor", said)
  end)

  it("shows the solution when a wrong attempt is checked again, and never takes it for the reader's", function()
    local function wrong(x) return x end
    local stand_in = converse(lesson.write, task(wrong), {})
    for _, attempt in ipairs({ wrong, stand_in }) do
      local _, said = converse(lesson.write, task(attempt), {})
      assert.matches("Not yet. scale(4) should be 8.\nA solution:\n  function scale", said, 1, true)
    end
  end)

  it("shows the solution after a wrong attempt when nobody watches", function()
    assert.matches("A solution:", (select(2, converse(lesson.write, task(function() return 0 end)))))
  end)

  it("names a forgotten return, also when the check stumbles over it", function()
    local given = task(function() end)
    given.check = function(scale) return scale(4) - 8 == 0 end
    assert.matches("Not yet. scale gives nothing back.", select(2, converse(lesson.write, given, {})), 1, true)
  end)

  it("explains a typed mistake as it would in a script", function()
    for line, hint in pairs({ ["return abs(x)"] = "math.abs", ["return x != 2"] = "~=" }) do
      local _, said = converse(lesson.write, task(), { "function scale(x)", line .. " end" })
      assert.matches("your scale:2: [^\n]*\n    " .. line:gsub("%p", "%%%0") .. " end\n[^\n]*" .. hint, said)
      assert.not_matches("traceback", said)
    end
  end)

  it("has a test of nearness that only a close number passes", function()
    assert.is_true(lesson.near(0.1 + 0.2, 0.3))
    assert.is_true(lesson.near(1.4, 1, 0.5))
    for _, got in ipairs({ 0 / 0, math.huge, 0.3001, "0.3", {}, false }) do
      assert.is_false(lesson.near(got, 0.3))
    end
  end)

  it("refuses a solution that fails its own check", function()
    local broken = task()
    broken.given.factor = 3
    helper.raises(function() lesson.write(broken) end, "does not pass its own check. scale(4) should be 8.")
  end)
end)

it("writes and compares an answer that holds itself", function()
  local answers, cycle = require("moonlab.lesson.answers"), {}
  cycle[1] = cycle
  assert.equal("1, 2, 3", answers.written({ { 1, 2 }, 3 }))
  assert.is_true(#answers.written(cycle) < 200)
  assert.is_false(answers.matches("1", cycle))
end)
