local helper = require("support.helper")
local open_terminal = require("support.terminal")

local function typed(lines)
  local run = helper.moonlab({ "-i" }, { input = lines })
  return run.output:gsub("^[^\n]*\n", ""):gsub(">>? ", ""):gsub("\n$", ""), run.errors
end

local function repl(settings)
  local terminal = open_terminal({}, settings)
  terminal:await("\n>")
  return terminal
end

describe("the REPL", function()
  it("explains a slip in a lone call, as it does in a script", function()
    assert.matches("stdin:1: data.load.*`wine` has no value here", select(2, typed("data.load(wine)\n")))
    assert.matches('write "tanh"', select(2, typed("neural.dense(8, tanh)\n")))
    assert.matches("a comment begins with", select(2, typed("# comment\n")))
    assert.matches('no help on nil. Put the name in quotes', (typed("help(bfs)\n")), 1, true)
  end)

  it("does not wait for more after a Python block's head, or a method without brackets", function()
    for line, hint in pairs({ ["for i in range(3):"] = "no colon", ["plan:table"] = "with brackets" }) do
      local output, said = typed(line .. "\n1 + 1\n")
      assert.matches(hint, said)
      assert.matches("2", output)
    end
    assert.matches("if so:", (typed("print([[\nif so:\n]])\n")))
  end)

  it("keeps locals, as the same variables", function()
    local output = typed([[
local count, limit <const> = 1, 4
local function bump() count = count + 1 return count end
bump()
count = 10
bump() + limit
local count = "new"
bump(), count, _G.count
]])
    assert.equal("2\n15\n12\tnew\tnil\n", output)
  end)

  it("waits for the rest of a statement or an expression", function()
    assert.equal("1\n2\n3\n", (typed("for i = 1, 2 do\nprint(i)\nend\n1 +\n2\n")))
  end)

  it("prints long and cyclic values", function()
    local output = typed("t = { a = { 1, 'x' } } t.self = t\nt\nlong = {} for i = 1, 1e5 do long[i] = i end\nlong\n")
    assert.matches('{a = {1, "x"}, self = <cycle>}', output, 1, true)
    assert.matches("... 99,900 more", output, 1, true)
  end)

  it("goes on after an error", function()
    local output, errors = typed("local kept = 5\nerror('bad')\nx = = 1\nkept\n")
    assert.equal("5\n", output)
    assert.matches("^stdin:1: bad\nstdin:1: unexpected symbol", errors)
  end)

  it("explains a function, a module and a result", function()
    local output = typed("help(search.astar)\nhelp 'search'\nhelp(moonlab.heap())\nhelp 'search.astr'\n")
    for _, fragment in ipairs({ "search.astar(problem", "max_nodes", ".bfs(", ":pop()", '"search.astar"?' }) do
      assert.matches(fragment, output, 1, true)
    end
  end)
end)

describe("the REPL on a terminal", function()
  it("completes names, fields and methods", function()
    local terminal <close> = repl()
    terminal:enter("local waiting = moonlab.queue{ 77 }")
    terminal:type("print(wait\t:pe\t(), minim\t.alph\t ~= nil)\r")
    terminal:await("print%(waiting:peek%(%), minimax.alphabeta ~= nil%)\n77%s+true")
  end)

  it("completes the names of a call's options", function()
    local complete, session = require("moonlab.prompt.complete"), require("moonlab.prompt.session").new()
    local function offered(line)
      return complete(session, line, line:match("[%w_.]*$"))
    end
    assert.same({ "max_nodes" }, offered('search.astar(search.load("romania", { a = 1 }), { max_n'))
    assert.same({ "seconds" }, offered("print(search.bfs(p, { trace = f(1, 2), sec"))
    assert.same({}, offered("search.bfs(p, { seconds = 1, seco"))
    assert.same({}, offered("search.bfs({ max_n"))
    assert.same({ "depth" }, offered("tree.cart(d, { dep"))
    assert.same({ "depth" }, offered("learn.cross_validate(tree.cart{ dep"))
    assert.same({ "title" }, offered("plot.line(xs, ys, { tit"))
    assert.same({ "math" }, offered("search.bfs(p, { max_nodes = mat"))
  end)

  it("shows progress through many short jobs, and wipes no line but its own", function()
    local terminal <close> = repl()
    terminal:enter('io.write("be", "gun "):flush() print(learn.kmeans({ 1, 2, 9 }, { k = 2, restarts = 1 }).inertia)')
    terminal:await("\nbegun 0.5\n")
    terminal:enter('learn.kmeans(data.load("iris"), { k = 3, restarts = 1e9 })')
    terminal:await("%d of 1000000000 starts")
    terminal:press("C-c")
  end)

  it("runs a pasted block", function()
    local terminal <close> = repl()
    terminal:paste('local word = ("ab")\n\t:rep(2)\nlocal function f()\n\treturn #word\nend\nf() * 1000')
    terminal:press("Enter")
    terminal:await("\n4000\n")
  end)

  it("ends each pasted statement where a script would", function()
    local terminal <close> = repl()
    terminal:paste('local v = 10\n  - 2\n  -- a note\n\n  + 4\nlocal big = v\n  > 11\nstring.format("%d %s", v, big)')
    terminal:press("Enter")
    terminal:await("\n12 true\n")
  end)

  it("answers a module's name, an open quote and exit", function()
    local terminal <close> = repl()
    terminal:type('plot\rprint("abc\rexit\r')
    terminal:await('help "plot".*unfinished string.*\nCtrl%-D leaves')
  end)

  it("remembers entries across runs, a block as one", function()
    local state = { "XDG_STATE_HOME=" .. helper.folder() }
    do
      local terminal <close> = repl(state)
      terminal:type("for i = 6, 6 do\rprint(i * 7)\rend\r")
      terminal:await("\n42\n>")
      terminal:press("C-d")
      terminal:await("ended with 0")
    end
    local terminal <close> = repl(state)
    terminal:press("Up", "Enter")
    terminal:await("\n42\n")
  end)

  it("has colour unless NO_COLOR is set", function()
    for setting, coloured in pairs({ ["NO_COLOR="] = true, ["NO_COLOR=1"] = false }) do
      local terminal <close> = repl({ setting })
      assert.equal(coloured, terminal:tmux("capture-pane", "-p", "-e"):find("\27%[") ~= nil)
    end
  end)

  it("stops any loop at Ctrl-C, and keeps its variables", function()
    local terminal <close> = repl()
    terminal:enter("local kept, spin = 100, function() while true do end end")
    terminal:enter("local endless = { start = 0, actions = function() return { 1 } end, goal = -1 }")
    terminal:enter("endless.result = function(s) return s + 1 end")
    for i, loop in ipairs({
      "spin()",
      "while true do pcall(spin) end",
      "while true do xpcall(pcall, tostring, spin) end",
      "while true do coroutine.resume(coroutine.create(spin)) end",
      "coroutine.wrap(function() while true do pcall(coroutine.wrap(spin)) end end)()",
      "search.bfs(endless, { max_nodes = 1e9 })",
      "io.read()",
    }) do
      terminal:enter(("print('loop ' .. %d) %s"):format(i, loop))
      terminal:await("loop " .. i)
      terminal:press("C-c")
      terminal:await("loop " .. i .. ".*interrupted.*\n>")
      terminal:enter("kept + " .. i)
      terminal:await("\n" .. 100 + i .. "\n")
    end
    terminal:type("half a line")
    terminal:await("half a line")
    terminal:press("C-c")
    terminal:await("half a line%^C\n>")
    terminal:enter("kept * 2")
    terminal:await("\n200\n")
  end)
end)

describe("Ctrl-C in a script", function()
  it("runs close handlers and exits with 130", function()
    local terminal <close> = open_terminal({
      "-e",
      [[
      local _ <close> = setmetatable({}, { __close = function() print("cleaned up") end })
      print("ready") while true do end]],
    })
    terminal:await("ready")
    terminal:press("C-c")
    terminal:await("cleaned up.*interrupted.*ended with 130")
  end)

  it("names the line once when it stops a coroutine", function()
    local terminal <close> = open_terminal({ "-e", "coroutine.wrap(function() print('ready') repeat until nil end)()" })
    terminal:await("ready")
    terminal:press("C-c")
    terminal:await("moonlab: %(command line%):1: interrupted")
  end)

  for name, code in pairs({
    finaliser = "setmetatable({}, { __gc = function() print('ready') while true do end end }) collectgarbage()",
    ["pattern match"] = "string.find(('a'):rep(99), print('ready') or ('a*'):rep(40) .. 'b')",
  }) do
    it("ends a " .. name .. " the second time", function()
      local terminal <close> = open_terminal({ "-e", code })
      terminal:await("ready")
      terminal:press("C-c")
      terminal:await("%^C")
      terminal:press("C-c")
      -- On a busy machine both may come before the program has run, and the system then delivers just one.
      if not pcall(terminal.await, terminal, "ended with 130") then
        terminal:press("C-c")
      end
      terminal:await("ended with 130")
    end)
  end
end)
