local helper = require("support.helper")
local programs = require("moonlab.process.programs")

local function failure(source)
  local run = helper.moonlab({ "mine.lua" }, { folder = helper.folder({ ["mine.lua"] = source }) })
  assert.equal(1, run.code)
  return run.errors
end

describe("the command line", function()
  local folder = helper.folder({
    ["args.lua"] = "#!/usr/bin/env moonlab\nprint(#arg, arg[0], arg[1], arg[-1] == 'x=1', ...)",
    ["helper.lua"] = "return { answer = 42 }",
    ["exit.lua"] = "local _ <close> = setmetatable({}, { __close = function() print('closed') end }) os.exit(7, true)",
  })

  for _, case in ipairs({
    { "args.lua", "a", "-e", "b c" },
    { "-e", "x=1", "args.lua" },
    { "-ex=1", "-e", "print(x, #arg)" },
    { "-l", "helper", "-lh=helper", "-e", "print(helper.answer, h.answer)" },
    { "-", "p", "q", input = "print(arg[0], ...)" },
    { input = "print(1 + 1)" },
    { "--", "args.lua", "--" },
    { "exit.lua" },
    { "-e", "error('x')" },
    { "-e", "error({})" },
    { "-e", "return 3" },
    { "missing.lua" },
    { "-e", "print(first)", environment = { "LUA_INIT=first = 5" } },
    { "-E", "-e", "print(first)", environment = { "LUA_INIT=first = 5" } },
  }) do
    it("agrees with lua5.4 on: " .. table.concat(case, " "), function()
      local options = { folder = folder, input = case.input, environment = case.environment }
      local ours, stock = helper.moonlab(case, options), programs.run({ "lua5.4", table.unpack(case) }, options)
      assert.same({ stock.code, stock.output }, { ours.code, ours.output })
    end)
  end

  it("prints warnings once they are on", function()
    assert.equal("Lua warning: ab\n", helper.moonlab({ "-e", "warn('no')", "-W", "-e", "warn('a', 'b')" }).errors)
  end)

  it("finds the file beside a script from any folder", function()
    local beside = helper.folder({ ["main.lua"] = "print((require 'near'))", ["near.lua"] = "return 'found'" })
    assert.equal("found\n", helper.moonlab({ beside .. "/main.lua" }, { folder = "/" }).output)
  end)

  it("offers the nearest command and option", function()
    local run = helper.moonlab({ "swep" })
    assert.equal(2, run.code)
    assert.matches('Did you mean "sweep"?', run.errors, 1, true)
    assert.matches('Did you mean "jobs"?', helper.moonlab({ "sweep", "--job", "2" }).errors, 1, true)
  end)

  it("has --help for each command", function()
    for name in pairs(require("moonlab.commands").commands()) do
      local run = helper.moonlab({ name, "--help" })
      assert.same({ 0, "Usage: moonlab " .. name }, { run.code, run.output:match("^%S+ %S+ %w+") })
      assert.matches("\n  " .. name .. " ", helper.moonlab({ "--help" }).output, 1, true)
    end
  end)
end)

describe("runs", function()
  local script = [[
    for key in pairs{ pear = 1, fig = 1, apple = 1, lime = 1, [2.5] = 1, [true] = 1, [false] = 1, 1, [-3] = 1 } do
      io.write(tostring(key), " ")
    end
    print(math.random(1e9))]]

  it("repeat", function()
    local first = helper.moonlab({ "-e", script }).output
    assert.matches("^%-3 1 2.5 apple fig lime pear false true %d+\n$", first)
    for _ = 1, 10 do
      assert.equal(first, helper.moonlab({ "-e", script }).output)
    end
  end)

  it("follow --seed, and a random seed can be given again", function()
    local random = helper.moonlab({ "--seed", "random", "-e", script })
    local seed = random.errors:match("%-%-seed (%d+)")
    assert.equal(random.output, helper.moonlab({ "--seed=" .. seed, "-e", script }).output)
    assert.equal(random.output, helper.moonlab({ "-e", "moonlab.seed(" .. seed .. ")", "-e", script }).output)
    assert.not_equal(random.output, helper.moonlab({ "-e", script }).output)
  end)

  it("survive endless allocation", function()
    local run = helper.moonlab({
      "-e",
      [[
      moonlab.memory(64e6)
      print(pcall(function() local chain; while true do chain = { chain } end end))
      collectgarbage()
      print(#("x"):rep(2e7))]],
    })
    assert.equal("false\tnot enough memory\n20000000\n", run.output)
  end)
end)

describe("an error", function()
  for source, advice in pairs({
    ["local total = 1\nprint(totl + 1)"] = 'Did you mean "total"?',
    ["\nsearch.astr({})"] = 'search has no "astr". Did you mean "astar"?',
    ["\nprint(len({}))"] = "In Lua, len is written: #list",
    ["\nif 1 != 2 then end"] = '"not equal" is ~=',
    ["local t = {}\nt:append(1)"] = "table.insert(t, item)",
    ["local t = { {} }\nprint(t[0][1])"] = "Lists start at 1",
    ["data = data.load('weather')\nerror('any')"] = 'data = require "moonlab.data"',
    ["local tree = {}\ntree.id3()"] = "The module `tree` was overwritten",
    ["\nmoonlab.seed('x')"] = 'the seed must be a whole number, got "x"',
  }) do
    it("gives the line and says: " .. advice, function()
      local message = failure(source)
      assert.matches("^moonlab: mine.lua:2: ", message)
      assert.matches(advice, message, 1, true)
    end)
  end

  it("shows the user's frames alone", function()
    local message = failure("local function inner()\n  moonlab.seed({})\nend\ninner()")
    assert.matches("mine.lua:2: in function 'inner'\n\tmine.lua:4: in main chunk\n$", message)
  end)

  it("survives endless recursion", function()
    assert.matches("Check its base case", failure("local function f() return 1 + f() end f()"), 1, true)
  end)
end)

describe("a beginner's slip", function()
  for code, advice in pairs({
    ["x =\u{A0}1"] = "no-break space",
    ["print(“hi”)"] = "curly quotes",
    ["x = {a: 1}"] = "name = 1",
    ["if x\nprint(x)\nend"] = "followed by `then`",
    ["for i = 1, 2 do continue end"] = "no continue",
    ["local t = {2, 1}\nt:sort()"] = "table.sort(t, ...)",
    ['print(("%d"):format(1.5))'] = "%g",
    ['search:bfs(search.load("jugs"))'] = "search.bfs\n",
    ['print("it is " .. search.bfs(search.load("jugs")))'] = "tostring",
    ["\nerror({ code = 1 })"] = "s.lua:2: {code = 1}",
    ["local f = coroutine.wrap(function() return #nothing end)\nf()"] = "    local f =",
    ['learn.cross_validate(data.load("iris"), learn.knn)'] = "got <moonlab.Dataset>.",
  }) do
    it("gets a next step: " .. advice, function()
      local errors = helper.moonlab({ helper.file("s.lua", code) }).errors
      assert.truthy(errors:find(advice, 1, true), errors)
    end)
  end
end)

describe("help by name", function()
  it("finds a method under any owner, and an option, among what is public", function()
    assert.matches("^Dataset:split%(", helper.moonlab({ "help", "d:split" }).output)
    assert.matches("search.CompareOptions\n  The most expansions", helper.moonlab({ "help", "max_nodes" }).output)
  end)
end)
