local helper = require("support.helper")

local function run(code)
  return helper.moonlab({ "s.lua" }, { folder = helper.folder({ ["s.lua"] = code }), seconds = 20 })
end

describe("a slip from Python", function()
  for _, slip in ipairs(dofile("tests/fixtures/python_slips.lua")) do
    it("gets the right hint: " .. slip[1]:gsub("\n", " / "), function()
      -- Neither the quoted line nor Lua's own complaint may stand in for the hint.
      local said = run(slip[1]).errors:gsub("\n    %S[^\n]*", "", 1):gsub("\nstack traceback:.*", "")
      assert.matches(slip[2], said:match("\n(.+)") or said:gsub("attempt to.*", ""):gsub(".* near .*", ""), 1, true)
    end)
  end

  for code, misleading in pairs({
    ['print("a != b" 1)'] = "~=",
    ['print("x += 1, if a in b:", )'] = "Lua",
    ["local t = { a = 1 } -- items\nprint(t.items + 1)"] = "pairs",
    ["local length = 1\nprint(len + 1)"] = "#list",
    ["print(sum + 1)"] = "loop",
    ["local a = { n = 1 }\nfunction a.add(this, k) return this.m + k end\na:add(2)"] = "dot",
    ["local a = {}\nfunction a:add(k) return self.m + k end\na.add(a, 2)"] = "colon",
    ["local a = {}\nfunction a.f() return nil + 1 end\na:f()"] = "dot",
    ["local a = {}\nfunction a.cost(this, x) return this.m + x end\na:cost(1)"] = "dot",
    ["for i in 1, 2 print(i) end"] = "set",
    ["local pass = 1\nlocal x = = pass"] = "no pass",
    ["local a, b = true, 1\nprint(a < b or b > 2)"] = "chain",
    ["local table = {}\nprint(table.legs + 1)"] = "hides",
  }) do
    it("is not seen in: " .. code:gsub("\n", " / "), function()
      local failed = run(code)
      assert.equal(1, failed.code)
      assert.is_nil(failed.errors:gsub("\n    %S[^\n]*", "", 1):find(misleading, 1, true), failed.errors)
    end)
  end
end)

describe("a beginner's slip", function()
  local function hint_of(code)
    return run(code).errors:gsub("\n    %S[^\n]*", "", 1):gsub("\nstack traceback:.*", ""):match("\n(.+)") or ""
  end

  for code, hint in pairs({
    ["local function goal(s)\n  return s.big = 4\nend"] = "To compare, write ==.",
    ["local function goal(s)\n  s.big == 4\nend"] = "Is a `return` missing?",
    ["if 1 => 2 then end"] = '"at least" is >=',
    ["if 1 =< 2 then end"] = '"at most" is <=',
    ["x = {\n  f = function()\n    if a then else if b then end\n  end,\n}"] = "Is an `end` missing above?",
    ['print("7" < 5)'] = "tonumber(text)",
    ["moonlab first.lua"] = "a command for the terminal",
    ["moonlab lesson"] = "a command for the terminal",
    ["search.astar?"] = "help(search.astar)",
    ["local jugs = {}\nsearch.bfs(jug, { trace = true })"] = '`jug` has no value here. Did you mean "jugs"?',
    ["data.load(iris)"] = "text that needs quotes",
    ["help search"] = "help is a function",
    ["local plan = {}\nprint(plan:table)"] = "A method is called with brackets",
    ["local jugs = {}\nplot.save(jugs, jugs.svg)"] = 'it needs quotes: "jugs.svg"',
    ["data.read(marks.csv)"] = 'it needs quotes: "marks.csv"',
    ["local a, b = {}, {}\na = a + b"] = "To join two lists",
    ["local M = {}\nfunction M.match() match() end\nM.match()"] = "call it as M.match(...)",
    ["local t = { {} }\nfor rule in ipairs(t) do\n  print(rule.rank)\nend"] = "for i, rule in ipairs(t) do",
    ["local p = search.load('jugs')\np.goal = function() end\nr = search.bfs(p)\nprint(#r.actions)"] = "this time",
    ["plot.show(plan)"] = "`plan` has no value here",
    ['local t = {}\nprint(table.concat(lists, ", "))'] = "`lists` has no value here",
  }) do
    it("gets the right hint: " .. code:gsub("\n", " / "), function()
      assert.matches(hint, hint_of(code), 1, true)
    end)
  end

  for _, code in ipairs({
    "search.bfs(nil)",
    "local t, options = {}, {}\nsearch.bfs(t.jugs, options)",
    "local function f(problem)\n  local options = {}\n  search.bfs(nil, options)\nend\nerror(select(2, pcall(f)), 0)",
    "search.bfs(nil, { heuristic = function(state) return 0 end })",
  }) do
    it("is not blamed on a variable that has a value: " .. code:gsub("\n", " / "), function()
      assert.equal("", hint_of(code))
    end)
  end

  it("is told of its own object, when a method lacks its colon", function()
    assert.matches("write iris:split(...)", run('local iris = data.load("iris")\niris.split(0.7)').errors, 1, true)
  end)

  it("is not told the same twice", function()
    assert.equal("moonlab: s.lua:1: not written yet\n", run('error("not written yet")').errors)
    local said = run("local function f(n)\n  return 1 + f(n)\nend\nf(1)").errors
    assert.matches("traceback:\n\ts.lua:2: in function 'f', which called itself\n$", said)
  end)

  for code, message in pairs({
    ["neural.dense(8, tanh)"] = 's.lua:1: neural.dense: the activation needs quotes: write "tanh".',
    ["search.astar(search.load('romania'), {\n  ties = lifo,\n})"] = 'search.astar: ties needs quotes: write "lifo".',
    ["plot.show(tree.c45(data.load('moons')), { view = regions })"] = 'view needs quotes: write "regions".',
  }) do
    it("is caught when a choice lacks its quotes: " .. code:gsub("\n", " / "), function()
      assert.matches(message, run(code).errors, 1, true)
    end)
  end

  for _, code in ipairs({
    "neural.dense(8, activation)",
    "local tanh\nneural.dense(8, tanh)",
    "if arg[1] then tanh = 'tanh' end\nneural.dense(8, tanh)",
    "print(tanh)\nneural.dense(8) -- not neural.dense(8, tanh)",
    "search.astar(search.load('romania'), { ties = ties, seconds = lifo })",
  }) do
    it("is not seen in a nil that is passed on purpose: " .. code:gsub("\n", " / "), function()
      assert.equal("", run(code).errors)
    end)
  end

  it("is offered no private field of a model", function()
    local hint = hint_of('local model = learn.knn(data.load("iris"))\nmodel:zzz()')
    assert.matches("predict", hint)
    assert.is_nil(hint:find(" _"))
  end)

  it("is pointed to the script when its ending is left out", function()
    local refused = helper.moonlab({ "first" }, { folder = helper.folder({ ["first.lua"] = "" }) })
    assert.matches('Did you mean "first.lua"?', refused.errors, 1, true)
  end)
end)

describe("print", function()
  it("shows a plain table's contents, and leaves the rest to Lua", function()
    local printed = run([[
      print({ 1, 2 }, { a = "x" }, "text", 1.5, nil, true)
      print(search.bfs(search.load("romania")).actions)
      print(setmetatable({}, { __tostring = function() return "mine" end }), setmetatable({ 1 }, {}), search)
      print()
      print(tostring({}):match("^table: "), "a\0b")]]).output
    local lines = {
      '{1, 2}\t{a = "x"}\ttext\t1.5\tnil\ttrue',
      '{"Sibiu", "Fagaras", "Bucharest"}',
      "mine\t{1}\tthe module search",
      "",
      "table: \ta\0b\n",
    }
    assert.equal(table.concat(lines, "\n"), printed)
  end)

  it("cuts a long table, and ends on a cycle", function()
    local printed = run("local t = {} for i = 1, 1e5 do t[i] = i end print(t) t = {} t.me = t print(t)").output
    assert.matches("%.%.%. 99,900 more,\n}\n{me = <cycle>}\n$", printed)
  end)
end)

describe("print of a large dictionary", function()
  it("shows the first keys, and counts the rest", function()
    local printed = run([[
      local t = { "first" }
      for i = 10000, 59999 do t["k" .. i], t[-i] = 0, 0 end
      print(t)
      t = {}
      for i = 10000, 59999 do t["k" .. i] = 0 end
      print(t)]]).output
    assert.matches('^{\n  "first",\n  %[%-59999%] = 0,.*%[%-59901%] = 0,\n  %.%.%. 99,901 more,\n}', printed)
    assert.matches("{\n  k10000 = 0,.*k10099 = 0,\n  %.%.%. 49,900 more,\n}\n$", printed)
  end)
end)

describe("a rule of a graph that is called with a colon", function()
  for _, rule in ipairs({ "actions", "result", "cost", "goal", "heuristic" }) do
    it("is refused: " .. rule, function()
      assert.matches("with a dot", run(('local p = search.load("romania") p:%s("Arad", "Sibiu")'):format(rule)).errors)
    end)
  end
end)

describe("a global that does not exist", function()
  it("is nil, in compiled rules too", function()
    local code = [[
      local function result(n) if DEBUG then return 0 end return n + 1 end
      local problem = { start = 0, goal = 5, actions = function() return { 1 } end, result = result }
      print(nothing, search.bfs(problem, { compile = true }).cost)]]
    assert.equal("nil\t5\n", run(code).output)
  end)

  it("may be given one of Python's names", function()
    assert.equal("true\n", run("True = true print(True)").output)
  end)
end)

describe("a global with one of Lua's own names", function()
  it("spoils neither print, the modules, compiled rules nor messages", function()
    local failed = run([[
      table, string, math, type, next, error, select, pairs, ipairs, load, debug = { 1, 2 }, "s", 1, "cat", 2, 0.5
      print(table, { type = type })
      print(search.astar(search.load("pantry"), { compile = true }).cost, #data.load("iris"))
      print(nothing.here)]])
    assert.matches('{1, 2}\t{type = "cat"}\n16\t150', failed.output, 1, true)
    assert.matches("Nothing is called nothing here", failed.errors, 1, true)
  end)
end)

describe("plain lists where they do not fit", function()
  local lists = "local X, y = {}, {} for i = 1, 99 do X[i], y[i] = { math.random(), math.random() }, i % 2 end "
  for call, advice in pairs({
    ["learn.kmeans(X, 3)"] = "{ k = 3 }",
    ["learn.knn(X, y):predict(X)"] = "data.table{ rows = rows }",
    ["learn.knn(X, y):score(X, y)"] = "data.table{ rows = rows }",
    ["neural.train(neural.net{ inputs = 2, layers = { neural.dense(1) } }, X, y)"] = "net:train",
  }) do
    it("are refused briefly, with the call that works: " .. call, function()
      local said = run(lists .. call).errors
      assert.matches(advice, said, 1, true)
      assert.is_true(select(2, said:gsub("0%.%d+", "")) <= 6, said)
    end)
  end

  it("train a net", function()
    local call = "print(#neural.net{ inputs = 2, layers = { neural.dense(1) } }:train(X, y, { epochs = 2 }).history)"
    assert.equal("2\n", run(lists .. call).output)
  end)
end)

describe("the prompt", function()
  it("keeps the last result in _, unless the name is taken", function()
    local typed = helper.moonlab({ "-i" }, { input = "6 * 7\nx = 1\nnil\n_ + 1\n_ = 'mine'\n5\n_\n" })
    assert.matches("42\nnil\n43\n5\nmine\n", (typed.output:gsub("> ", "")), 1, true)
  end)

  it("completes columns, the choices of an option, and a configured learner's options", function()
    local complete, session = require("moonlab.prompt.complete"), require("moonlab.prompt.session").new()
    local d = data.parse("age,hair colour,height\n1,red,3\n2,fair,5\n")
    session:declare("d", d)
    session:declare("model", learn.knn(d, { k = 1, task = "regress" }))
    session:declare("stump", tree.cart({ depth = 1 }))
    local function offered(line)
      return complete(session, line, line:match("[%w_.]*$"))
    end
    assert.same({ "hair", "height" }, { offered('d:column("h')[1]:match("%a+"), offered('d:column("h')[2] })
    assert.same({ "colour" }, offered('d:select("age", "hair c'))
    assert.same({ "age" }, offered("plot.scatter(d, { x = 'a"))
    assert.same({ "row.height" }, offered("d:filter(function(row) return row.h"))
    assert.same({ "age" }, offered("model:predict{ ag"))
    assert.same({ "sgd" }, offered('neural.train(d, { optimizer = "s'))
    assert.same({ "seconds" }, offered("stump(d, { seco"))
    assert.is_nil(offered('d:write("a'))
    assert.is_nil(offered('data.read("a'))
  end)

  it("explains a configured learner", function()
    local page = run("help(tree.cart{ depth = 2 })").output
    assert.matches("^The learner tree.cart, with these options built in: {depth = 2}\n.*Options", page)
  end)
end)
