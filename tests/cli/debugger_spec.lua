local helper = require("support.helper")
local open_terminal = require("support.terminal")

local SUMS = [[
local unused = "outer"
local function square(n)
  local product = n * n
  return product
end
local function twice(n)
  return square(n + n)
end
local total = 0
for i = 1, 3 do
  total = total + square(i)
end
print("total", total, twice(1), ...)
]]

local JUMPS = [[
local problem = { start = 0, goal = 9 }
function problem.actions() return { 1, 2 } end
function problem.result(state, jump)
  local landing = state + jump
  HERE
  return landing
end
print("cost", search.bfs(problem, { compile = COMPILE }).cost)
]]

local function jumps(statement, compile)
  return (JUMPS:gsub("HERE", statement):gsub("COMPILE", tostring(compile)))
end

-- What was printed, with each prompt as a bar.
local function session(words, source, typed, others)
  others = others or {}
  others["s.lua"] = source
  local input = typed:gsub(";", "\n") .. "\n"
  local run = helper.moonlab(words, { folder = helper.folder(others), input = input, seconds = 60 })
  return (run.output .. run.errors):gsub("%(debug%) ", "|"), run.code
end

local function debugged(source, typed, others)
  return session({ "debug", "s.lua" }, source, typed, others)
end

local function stops(output)
  local lines = {}
  for line in output:gmatch("> s.lua:(%d+)") do
    table.insert(lines, line)
  end
  return table.concat(lines, " ")
end

local function holds(output, ...)
  for _, part in ipairs({ ... }) do
    assert.matches(part, output, 1, true)
  end
end

describe("moonlab debug", function()
  it("steps over, into and out of calls", function()
    assert.equal("11 10 11 10", stops(debugged(SUMS, "tbreak 11;c;n;;n;q")):sub(3))
    local output = debugged(SUMS, "tbreak 11;c;s;n;r;q")
    assert.equal("1 11 3 4 10", stops(output))
    holds(output, "returned 1\n")
    assert.equal("1 11 13", stops(debugged(SUMS, "tbreak 11;c;until;q")))
  end)

  it("steps over a call that follows return", function()
    local output = debugged(SUMS, "b twice;c;n")
    assert.equal("1 7", stops(output))
    holds(output, "returned 4\n", "The script has ended.")
  end)

  it("evaluates and changes variables, of callers and of the file too", function()
    local output = debugged(SUMS, "b 4, n == 2;c;p n;n + 100;unused;product = 40;up;i;total = 1000;local k = 7;k;cl;c")
    holds(output, "|2\n|102\n|outer\n", "|2\n|||7\n", "total\t1049\t4")
    holds(debugged(SUMS, "tbreak 11;c;total = 100;c"), "total\t114")
  end)

  it("lists lines, calls, variables and breakpoints", function()
    local output = debugged(SUMS, "b square;c;ll;w;a;n;locals;b;display product * 2;c;n;q")
    holds(output, "   3 B->   local product = n * n\n", "  s.lua:11 in the main chunk\n> s.lua:3 in square\n")
    holds(output, "|n = 1\n|", "|n = 1\nproduct = 1\n", "Breakpoint 1 at s.lua:3 (hit 1 time)", "product * 2 = 8\n")
  end)

  it("changes a breakpoint's test, lets it pass, and switches it off and on", function()
    holds(debugged(SUMS, "b 11;condition 1 i == 3;c;i;q"), "at s.lua:11, if i == 3\n", "|3\n")
    holds(debugged(SUMS, "b 11, i == 3;condition 1;c;i;q"), "|1\n")
    holds(debugged(SUMS, "b 11;ignore 1 2;c;i;b;q"), "ignoring 2 more hits", "|3\n", "s.lua:11 (hit 3 times)")
    holds(debugged(SUMS, "tbreak 11, i > 1;ignore 1 1;c;i;b;q"), "|3\n", "There are no breakpoints.")
    holds(debugged(SUMS, "b 11;ignore 1 2;ignore 1 0;c;i;q"), "|1\n")
    assert.equal("1 13 3", stops(debugged(SUMS, "b 3;b 11;b 13;disable 1 2;c;enable 1;c;c")))
    assert.equal("1 13", stops(debugged(SUMS, "b 3;b 11;b 13;clear 1 2;c;c")))
    local output = debugged(SUMS, "b 11;disable;enable 4;ignore 1 x;condition 1 i ==;c;i;q")
    holds(output, "give a breakpoint's number", "no breakpoint 4", "whole number", "|1\n")
  end)

  it("answers mistakes, and stays", function()
    local output = debugged(SUMS, "b 99;b nothing;b 3, n ==;down;b 13;c;totl + 1;total != 1;cl 7;l x;b print;c")
    holds(output, "no code at line 99", "no line and no function", "innermost", 'Did you mean "total"?', "~=")
    holds(output, "no breakpoint 7", "whole number", "Lua's own", "total\t14")
  end)

  it("passes arguments, and gives the exit code", function()
    local output, code = session({ "debug", "s.lua", "--help", "x" }, SUMS, "c")
    holds(output, "total\t14\t4\t--help\tx")
    assert.equal(0, code)
    assert.equal(1, select(2, debugged("error('no')", "c;q")))
    assert.equal(2, select(2, session({ "debug" }, "", "")))
  end)

  it("stops in another file, and in a coroutine from before the breakpoint", function()
    local other = { ["lib.lua"] = "return coroutine.wrap(function(x)\n  return x + 1\nend)" }
    local output = debugged('local f = require("lib")\nmoonlab.pause()\nprint(f(5))', "c;b lib.lua:2;c;x;w;c", other)
    holds(output, "|5\n", "  s.lua:3 in the main chunk\n", "|6\n")
  end)

  it("stops in a rule that asks to be compiled", function()
    holds(debugged(jumps("", true), "b 6, landing == 7;c;state, jump;cl;c"), "|5\t2\n", "cost\t5")
  end)

  it("stops in a fitness that was running compiled", function()
    local source = [[
      local function fitness(genes)
        return genes[1] + genes[2]
      end
      local function callback() if not paused then paused = true moonlab.pause() end end
      ga.evolve({ genome = ga.bits(8), fitness = fitness }, { compile = true, generations = 3, callback = callback })]]
    holds(session({ "s.lua" }, source, "b fitness;c;#genes;q"), "s.lua:2 in fitness", "|8\n")
  end)

  it("looks around after an error in a rule", function()
    for _, compile in ipairs({ "nil", "true" }) do
      local output = debugged(jumps("if landing == 6 then error('too far') end", compile), "c;state, jump;up;q")
      holds(output, "s.lua:5: too far", "> s.lua:5 in problem.result", "|4\t2\n", "> s.lua:8 in the main chunk")
    end
  end)
end)

describe("moonlab.pause", function()
  for _, compile in ipairs({ "nil", "true" }) do
    it("stops in a rule, with compile = " .. compile, function()
      local source = jumps("if landing == 9 then moonlab.pause() end", compile)
      holds(session({ "s.lua" }, source, "state, jump;c;c;c"), "> s.lua:5 in problem.result", "|7\t2\n", "cost\t5")
    end)
  end

  it("is not taken for an endless loop by a call with a time limit", function()
    local source = jumps("if landing == 1 then moonlab.pause() end", "false, seconds = 1")
    local output, code = session({ "s.lua" }, source, 'require("moonlab.native.system").sleep(1.5);n;c')
    holds(output, "> s.lua:6 in problem.result", "cost\t")
    assert.equal(0, code)
  end)

  it("ends the run at quit, and at the end of the input", function()
    for _, typed in ipairs({ "q", "1" }) do
      local output, code = session({ "s.lua" }, "moonlab.pause()\nprint('after')", typed)
      assert.is_nil(output:find("after"))
      assert.equal(1, code)
    end
  end)

  it("does nothing in work that is being marked", function()
    local question = "{ name = 'one', check = function(student, t) t.equal(student.one(), 1) end }"
    local others = { ["a.lua"] = ("return { title = 'One', questions = { %s } }"):format(question) }
    local source = "return { one = function() moonlab.pause() return 1 end }"
    local words = { "grade", "a.lua", "s.lua", require("support.grading").unconfined }
    assert.matches("1 ?/ ?1", (session(words, source, "", others)))
  end)

  it("says that it cannot stop in a worker, and goes on", function()
    local source = [[
      local function fitness(genes) moonlab.pause() return genes[1] end
      print(ga.evolve({ genome = ga.bits(4), fitness = fitness }, { workers = 2, generations = 2 }).fitness)]]
    holds(session({ "s.lua" }, source, ("c;"):rep(200)), "cannot stop in a worker")
  end)
end)

describe("the debugger on a terminal", function()
  it("completes, survives Ctrl-C, and shows where an endless loop was", function()
    local script = helper.file("spin.lua", "local turns = 0\nprint('spin' .. 'ning')\nwhile true do turns = 1 end")
    local terminal <close> = open_terminal({ "debug", script })
    terminal:await("%(debug%)")
    terminal:enter("n")
    terminal:await("spin.lua:2")
    terminal:type("tur\t + 41\r")
    terminal:await("turns %+ 41\n41\n")
    terminal:enter("print('lo' .. 'oping') while true do end")
    terminal:await("looping")
    terminal:press("C-c")
    terminal:await("%*%*%* interrupted.*%(debug%)")
    terminal:enter("c")
    terminal:await("spinning")
    terminal:press("C-c")
    terminal:await("spin.lua:%d: interrupted.*as they were.*%(debug%)")
    terminal:enter("type(turns)")
    terminal:await("\nnumber\n")
    terminal:press("C-d")
    terminal:await("ended with 1")
  end)

  it("looks around after an error in the REPL, and leaves the next entry alone", function()
    local terminal <close> = open_terminal({})
    terminal:await("\n>")
    terminal:enter("function half(n) local twice = n * 2 return twice .. {} end")
    terminal:enter("half(21)")
    terminal:await("moonlab.debug%(%) looks")
    terminal:enter("moonlab.debug()")
    terminal:await("%-> function half%(n%).*%(debug%)")
    terminal:enter("twice")
    terminal:await("\n42\n")
    terminal:enter("q")
    terminal:enter("moonlab.pause() x = 1")
    terminal:await("Stopped.*%(debug%)")
    terminal:enter("s")
    terminal:enter("7 * 11")
    terminal:await("\n> 7 %* 11\n77\n")
  end)
end)

describe("the debugger in a host that waits by yielding", function()
  local PAGE = [[
    local json = require("moonlab.native.json")
    local obey = require("moonlab.web")(function(_, message) print(message) end)
    local report = json.decode(obey(json.encode({ kind = "job", job = { kind = "command", words = { WORDS } } })))
    for line in ("TYPED"):gmatch("[^;]+") do
      assert(report.kind == "waiting")
      report = json.decode(obey(json.encode({ kind = "line", line = line })))
    end
    print(report.kind, report.outcome)]]

  local function in_page(words, source, typed)
    return (session({ "-e", (PAGE:gsub("WORDS", words):gsub("TYPED", typed)) }, source, ""))
  end

  it("steps, and changes variables", function()
    local output = in_page('"debug", "s.lua"', SUMS, "tbreak 11;c;s;n;product;product = 100;c")
    assert.equal("1 11 3 4", stops(output))
    holds(output, "|1\n", "total\t113", "done\tfinished")
  end)

  it("pauses, and quits before the next line does anything", function()
    local output = in_page('"s.lua"', "moonlab.pause()\nprint('af' .. 'ter')", "n;q")
    assert.is_nil(output:find("after"))
    holds(output, "done\tstopped")
  end)

  it("keeps the variables of a rule in which it cannot wait", function()
    holds(in_page('"debug", "s.lua"', jumps("", nil), "b 6, landing == 7;c;state, jump;q"), "cannot wait", "|5\t2\n")
  end)
end)
