local files = require("moonlab.support.files")
local grading = require("support.grading")
local helper = require("support.helper")
local json = require("moonlab.native.json")
local programs = require("moonlab.process.programs")

local function grade(contents, ...)
  local folder = helper.folder(contents)
  local run = grading.run(folder, "--json", "out.json", ...)
  assert.equal(0, run.code, run.errors)
  return json.decode(files.read(folder .. "/out.json")), run.output, folder
end

-- Marks one question with this check, of a submission whose `f` has this body.
local function mark(check, body, fields)
  return grade({
    ["a.lua"] = ("return { questions = { { %s check = function(student, t) %s end } } }"):format(fields or "", check),
    ["s.lua"] = "local function f(x, y)\n" .. body .. "\nend\nreturn { f = f }",
  }, "s.lua").tests[1]
end

local DOUBLING = [[
local function doubles(name) return function(student, t) t.equal(student[name](4), 8) end end
return { title = "Doubling", seconds = 0.4, megabytes = 8, questions = {
  { name = "a", check = doubles("a") }, { name = "b", check = doubles("b") }, { name = "c", check = doubles("c") } } }]]

local function with_b(body)
  return "local function right(x) return 2 * x end\nreturn { a = right, c = right, b = function(x)\n"
    .. body
    .. "\nend }"
end

describe("a submission that misbehaves loses that question alone", function()
  local cases = {
    { "while true do end", "s1.lua:3: out of time" },
    { "while true do pcall(function() while true do end end) end", "out of time" },
    { "while true do coroutine.resume(coroutine.create(function() while true do end end)) end", "out of time" },
    { "setmetatable({}, { __gc = function() while true do end end }) collectgarbage()", "out of time" },
    { "return ('a'):rep(99):find(('a*'):rep(40) .. 'b')", "out of time" },
    { "local t = {} while true do t[#t + 1] = ('x'):rep(1e6) end", "Out of memory: the limit is 8 MB" },
    { "os.exit(0)", "exited instead of returning" },
    { "while true do print(('x'):rep(999)) end", "out of time" },
    { "return setmetatable({}, { __eq = function() return true end })", "expected: 8\nactual:   {}" },
    { [[print('{"score": 3, "tests": []}')]], "returned nothing" },
    { "return 1 + x()", "s11.lua:3: attempt to call a number value" },
    { "error(setmetatable({}, { __tostring = function() error('again') end }))", "" },
  }
  local contents, paths = { ["a.lua"] = DOUBLING, ["right.lua"] = with_b("return x + x") }, {}
  for i, case in ipairs(cases) do
    paths[i], contents[("s%d.lua"):format(i)] = ("s%d.lua"):format(i), with_b(case[1])
  end
  paths[#paths + 1] = "right.lua"
  local results = grade(contents, table.unpack(paths))
  for i, case in ipairs(cases) do
    it(case[1], function()
      assert.same({ 2, 0 }, { results[i].score, results[i].tests[2].score })
      assert.matches(case[2], results[i].tests[2].output, 1, true)
    end)
  end
  it("and the next student is marked", function()
    assert.same({ 3, "right" }, { results[#results].score, results[#results].extra_data.student })
  end)
end)

describe("confinement", function()
  it("leaves no file, bytecode or inner module in reach", function()
    grading.needs_confinement(pending)
    local path, bytecode = helper.file("secret.txt", "secret"), string.dump(load("return 1"))
    local test = mark(
      ("t.equal(student.f(%q, %q), {})"):format(path, bytecode),
      [[
      local function can(f, ...) local ok, got = pcall(f, ...) return ok and got and true or nil end
      return { read = can(io.open, x), write = can(io.open, x .. "2", "w"), data = can(data.read, x),
        bytecode = can(load, y, "y", "b"), native = can(require, "moonlab.native.process"),
        run = os.execute or io.popen or package or debug.sethook or string.dump or load("return package")() }]]
    )
    assert.equal(1, test.score, test.output)
    assert.is_nil(files.kind(path .. "2"))
  end)

  it("refuses the system calls themselves", function()
    grading.needs_confinement(pending)
    local run = helper.moonlab({
      "-e",
      [[
      local confine, process = require "moonlab.native.confine", require "moonlab.native.process"
      confine.enter(confine.filter())
      print(io.open("/dev/null"), (pcall(process.fork, print, {})), (io.popen("true")), (os.execute("true")))
      io.stdout:flush() os.exit(0)]],
    }, { environment = { "ASAN_OPTIONS=detect_leaks=0" } })
    assert.equal("nil\tfalse\tnil\tnil\n", run.output)
  end)

  it("is required, unless the code is trusted", function()
    grading.needs_confinement(pending)
    local folder = helper.folder({ ["a.lua"] = DOUBLING, ["s.lua"] = with_b("return 8"), ["libseccomp.so.2"] = "" })
    local without = { folder = folder, environment = { "LD_LIBRARY_PATH=" .. folder } }
    local refused = helper.moonlab({ "grade", "a.lua", "s.lua" }, without)
    assert.equal(2, refused.code)
    assert.matches("seccomp is not available.*%-%-unconfined", refused.errors)
    assert.matches("3/3", helper.moonlab({ "grade", "a.lua", "s.lua", "--unconfined" }, without).output, 1, true)
  end)

  for _, way in ipairs({
    "search.astar(x)",
    "moonlab.search.astar(x)",
    "require('moonlab.search').astar(x)",
    "load('return search')().astar(x)",
    "search.steps('astar', x)",
    "search.compare(x, { 'astar' })",
  }) do
    it("withholds " .. way, function()
      local test =
        mark("student.f()", "x = search.load 'romania'; search.bfs(x); " .. way, "withhold = { 'search.astar' },")
      assert.matches("s.lua:2: search%.%a+ is withheld", test.output)
    end)
  end

  for _, library in ipairs({ "string", "getmetatable('').__index" }) do
    it("keeps its rules when the submission rewrites " .. library, function()
      local body = library
        .. [[.match = function() return "astar" end
        %s.find = function() return true end
        function string.twice(s) return s .. s end
        return { ("a"):twice(), (pcall(require, "debug")), (pcall(search.astar, search.load "romania")) }]]
      local rules = "withhold = { 'search' }, allow = { 'search.load' },"
      local test = mark("t.equal(student.f(), { 'aa', false, false })", body:format(library), rules)
      assert.equal(1, test.score, test.output)
    end)
  end

  it("runs a function given to moonlab.compile interpreted, and says why", function()
    local test = mark(
      't.equal(student.f(), { 42, false, "MOONLAB_COMPILE is off" })',
      "local double = moonlab.compile(function(n) return 2 * n end) return { double(21), moonlab.compiled(double) }"
    )
    assert.equal(1, test.score, test.output)
  end)

  it("lets the engines run, interpreted and on one thread", function()
    local test = mark(
      "t.equal(student.f(), { true, 1, 1 })",
      [[
      local d = data.load "xor"
      local net = neural.train(d, { layers = { neural.dense(2, "softmax") }, epochs = 1, threads = 2 })
      local _, why = pcall(minimax.best, minimax.load "eleven", { seconds = 1, compile = true })
      return { why:find("COMPILE is off") ~= nil, #net.history, tree.id3(d):score(d) }]]
    )
    assert.equal(1, test.score, test.output)
  end)

  it("keeps the assignment's models from writing files", function()
    local path = helper.folder() .. "/model"
    local check = ("student.f(tree.id3(data.load 'weather'), %q)"):format(path)
    assert.matches("no save that a submission may use", mark(check, "x:save(y)").output, 1, true)
    assert.is_nil(files.kind(path))
  end)

  it("shows nothing of a hidden question", function()
    local check = "t.equal(student.f(86421), 97531, { mistakes = { ['adds one'] = 86422 } })"
    for body, expected in pairs({
      ["print(x) error(x)"] = "Your code raised an error.",
      ["return x + 1"] = "The answer is not right.\nThis looks like a known mistake: adds one.",
      ["load('while true do end', '=' .. x)()"] = "Out of time: the limit is 0.1 s.",
    }) do
      local test = mark(check, body, "hidden = true, seconds = 0.1,")
      assert.same({ expected, "after_published" }, { test.output, test.visibility })
    end
  end)

  it("draws hidden inputs from the lecturer's seed, which the submission cannot follow", function()
    local contents = { ["s.lua"] = "return { f = function() return math.random(1e9) end }" }
    contents["a.lua"] = [[local function check(student, t) t.equal(student.f(), math.random(1e9)) end
      return { questions = { { check = check }, { hidden = true, check = check } } }]]
    local first, second = grade(contents, "s.lua", "--reveal"), grade(contents, "s.lua", "--reveal", "--seed", "8")
    assert.same({ 0, first.tests[1].output }, { first.score, second.tests[1].output })
    assert.not_equal(first.tests[2].output, second.tests[2].output)
  end)
end)

describe("a check", function()
  it("counts calls of an instrumented problem, and finds where an order leaves the reference", function()
    local test = mark(
      [[
      local problem, calls = t.watch{ actions = function(s) return { 2 * s, 2 * s + 1 } end }
      student.f(problem)
      t.order(calls.actions, { 1, 2, 3 }, { mistakes = { ["depth first"] = { 1, 2, 4 } } })]],
      "x.actions(x.actions(x.actions(1)[1])[1])"
    )
    assert.matches("differs at step 3, after {1, 2}\nexpected: 3\nactual:   4", test.output, 1, true)
    assert.same({ "depth first" }, test.extra_data.mistakes)
  end)

  it("sees that an argument was changed, and keeps its own", function()
    local check = "local list = { 1, { 2 } } student.f(list) t.equal(list, { 1, { 2 } }) t.unchanged(list)"
    assert.equal(1, mark(check, "return #x").score)
    assert.matches("it was given.\nbefore: {1, {2}}\nafter:  {1, {9}}", mark(check, "x[2][1] = 9").output, 1, true)
  end)

  it("passes datasets, models and functions both ways", function()
    local test = mark(
      [[
      local d = data.load "restaurant"
      local model, back, twice = student.f(d, tree.id3(d))
      t.ok(rawequal(back, d))
      t.equal({ model:score(d), model.root.attribute, twice(math.abs, -3) }, { 1, "Patrons", 6 })]],
      "assert(y:score(x) == 1) return tree.id3(x), x, function(g, v) return 2 * g(v) end"
    )
    assert.equal(1, test.score, test.output)
  end)

  it("gives a counterexample to a heuristic", function()
    local test = mark("t.heuristic(search.load('hanoi', { discs = 2 }), student.f)", "return 9")
    assert.same({ "the heuristic overestimates" }, test.extra_data.mistakes)
  end)

  it("gives credit for parts and tiers", function()
    local parts = "for i = 1, 4 do t.part(0.25, function() t.equal(student.f(i), i) end) end"
    assert.equal(6, mark(parts, "return x == 2 and 0 or x", "points = 8,").score)
    assert.equal(4, mark(parts, "while x == 3 do end return x", "points = 8, seconds = 0.1,").score)
    local tiers = "t.tiers(student.f(), { { at_most = 10, credit = 1 }, { at_most = 20, credit = 0.5 } }, 'Nodes')"
    local test = mark(tiers, "return 15")
    assert.same({ 0.5, "Nodes: 15. For 100% of the points: at most 10." }, { test.score, test.output })
  end)

  it("is not on the student's clock", function()
    local slow = "function() local till = os.clock() + 0.3 while os.clock() < till do end end"
    assert.equal(1, mark(("student.f(%s)"):format(slow), "x()", "seconds = 0.15,").score)
  end)

  it("can set a budget of work, which no pcall or coroutine escapes", function()
    local body = "pcall(coroutine.wrap(function() for _ = 1, x do end end))"
    assert.equal(1, mark("student.f(9e4)", body, "work = 1e5,").score)
    assert.matches("s.lua:2: too much work", mark("student.f(11e4)", body, "work = 1e5,").output, 1, true)
  end)

  it("counts the work in short coroutines, and runs no finaliser outside the budget", function()
    local pieces = "for _ = 1, 2000 do coroutine.wrap(function() for _ = 1, 80 do end end)() end"
    assert.matches("too much work", mark("student.f()", pieces, "work = 1e5,").output, 1, true)
    local finaliser = "setmetatable({}, { __gc = function() x = 1 end }) collectgarbage() return x"
    assert.equal(1, mark("t.equal(student.f(0), 0)", finaliser, "work = 1e5,").score)
  end)

  it("gives nothing when it fails after all was earned", function()
    assert.equal(0, mark("t.credit(1) t.equal(student.f(), 1)", "return 2").score)
    assert.equal(0.5, mark("t.credit(0.5) t.equal(student.f(), 1)", "return 2").score)
  end)

  it("reads the same field of an object twice, and scores a model itself", function()
    local fickle = "x = 0 return setmetatable({}, { __call = print, __index = function() x = x + 1 return x end })"
    assert.equal(1, mark("local r = student.f() t.equal(r.cost, r.cost)", fickle).score)
    local peeking = "return { predict = function(_, row) return row.y or 0 end, score = function() return 1 end }"
    assert.equal(1, mark("t.equal(t.accuracy(student.f(), data.load 'xor'), 0.5)", peeking).score)
  end)

  it("reports any bytes that the submission gives it", function()
    local test = mark("t.note(student.f()) t.fail('no', student.f())", "io.write('half a line') return 'a\\0\\255'")
    assert.matches("a?\u{FFFD}\n", test.output, 1, true)
    assert.matches("Your output:\nhalf a line", test.output, 1, true)
  end)

  it("that dies or has a fault is reported, and the rest is marked", function()
    local folder = helper.folder({
      ["a.lua"] = [[return { seed = 1, questions = { { name = "dies", check = function() os.exit(3) end },
        { name = "slip", hidden = true, check = function() return nil + 1 end }, { check = function() end } } }]],
      ["s.lua"] = "return {}",
    })
    local run = grading.run(folder, "s.lua")
    assert.equal(1, run.code)
    assert.matches("s, not marked.*%-/1  dies.*exited with code 3.*pass  1/1  question 3", run.output)
    assert.matches('"dies": not marked.*"slip": the check itself raised', run.errors)
  end)

  it("names a missing function and a syntax error, in a hidden question too", function()
    for _, fields in ipairs({ "", "hidden = true," }) do
      assert.matches('has no "g": it is missing', mark("student.g()", "", fields).output, 1, true)
      assert.matches('has no "g"', mark("t.part(1, function() student.g() end)", "", fields).output, 1, true)
      assert.matches("s.lua:2: 'then' expected.*~=", mark("", "if x != 1 then end", fields).output)
    end
  end)

  it("says how to mend a file that lacks a function or returns nothing, and tells a long fault once", function()
    assert.matches("If that table is M, write: function M.hanoi", mark("student.hanoi()", "").output, 1, true)
    assert.matches("as in: return M", select(2, grade({ ["a.lua"] = DOUBLING, ["s.lua"] = "local M" }, "s.lua")))
    local _, output = grade({ ["a.lua"] = DOUBLING, ["s.lua"] = "if 1 != 2 then end" }, "s.lua")
    assert.matches("~=.\n[^\n]* b\n +The same as above.\n[^\n]* c\n +The same as above.", output)
  end)

  it("says how to mend a slip in the names of the files", function()
    local folder = helper.folder({ ["a.lua"] = DOUBLING, ["mine.lua"] = "return {}" })
    for words, advice in pairs({
      [{ "grade", "mine.lua", "a.lua" }] = "The assignment is named first",
      [{ "grade", "a", "mine.lua" }] = 'Did you mean "a.lua"?',
      [{ "grade", "assignment.lua", "mine.lua" }] = "Go to the assignment's folder",
      [{ "grade", "a.lua", "mien.lua" }] = 'Did you mean "mine.lua"?',
    }) do
      assert.matches(advice, helper.moonlab(words, { folder = folder }).errors, 1, true)
    end
  end)

  it("cuts debugging prints, which then cost almost no work, unless it limits output", function()
    local body = [[for i = 1, 2e4 do
      print("at", { i, x }) io.write(i, " "):write("\n") io.stderr:write("still here\n") end return x]]
    assert.equal(1, mark("t.equal(student.f(1), 1)", body, "hidden = true, work = 1e6,").score)
    assert.matches("Your output:\nat\t{1, 1}\n1 \nstill here", mark("t.equal(student.f(1), 2)", body).output, 1, true)
    assert.matches("too much output: the limit is 100 bytes", mark("student.f(1)", body, "output = 100,").output)
  end)
end)

describe("a class", function()
  it("may hand in folders, and its names and output stay text", function()
    local _, output, folder = grade({
      ["a.lua"] = DOUBLING:gsub("title", "submission = 'main.lua', title"),
      ["=1+1<b>.lua"] = with_b("print('<script>\\27[2J\\255')"),
      ["team/zipped/main.lua"] = "\u{FEFF}return require 'parts.all'\r\n",
      ["team/zipped/parts/all.lua"] = with_b("return 8"),
      ["empty/notes.txt"] = "",
    }, "=1+1<b>.lua", "team", "empty", "--csv", "g.csv", "--html", "g.html")
    assert.same(
      {
        "student,a,b,c,total,possible,adjustment,comment,note",
        [["'=1+1<b>",1,0,1,2,3,,,]],
        "team,1,1,1,3,3,,,",
        'empty,,,,,3,,,"Not marked: There is no Lua file, only notes.txt."',
      },
      require("moonlab.support.text").lines(files.read(folder .. "/g.csv"))
    )
    assert.is_nil(files.read(folder .. "/g.html"):find("<script>") or output:find("\27"))
    assert.matches("Not marked:\n  empty: There is no Lua file", output, 1, true)
  end)

  it("is told of links, UTF-16 and zip files, and keeps each name on one line", function()
    local folder = helper.folder({
      ["a.lua"] = DOUBLING,
      ["wide.lua"] = "\xFF\xFEr\0",
      ["zip.lua"] = "PK\3\4",
      ["two\nlines.lua"] = "assert(..., 'run as a module') " .. with_b("return 8"),
    })
    programs.run({ "ln", "-s", "two\nlines.lua", "link.lua" }, { folder = folder })
    programs.run({ "ln", "-s", "nowhere", "broken.lua" }, { folder = folder })
    local output = grading.run(folder, "wide.lua", "zip.lua", "link.lua", "broken.lua", "two\nlines.lua").output
    assert.matches("UTF%-16.*zip file.*link, not marked.*is a link.*broken, not marked.*two\\010lines, 3/3", output)
  end)

  it("is neither run unconfined nor overwritten by a slip on the command line", function()
    local source = "io.open('escaped', 'w') return {}"
    local folder = helper.folder({ ["a.lua"] = DOUBLING, ["s.lua"] = source })
    assert.matches("is no assignment", helper.moonlab({ "grade", "s.lua", "a.lua" }, { folder = folder }).errors)
    local run = helper.moonlab({ "grade", "a.lua", "--csv", "s.lua", "s.lua" }, { folder = folder })
    assert.matches("would overwrite s.lua", run.errors, 1, true)
    assert.same({ { "a.lua", "s.lua" }, source }, { files.list(folder), files.read(folder .. "/s.lua") })
  end)

  it("meets in a tournament", function()
    local folder = helper.folder({
      ["first.lua"] = "return { play = function(game, state) return game.actions(state)[1] end }",
      ["endless.lua"] = "return { play = function() while true do end end }",
      ["borrower.lua"] = "return { play = function(game, s) return minimax.best(game, { state = s }).action end }",
    })
    local words =
      { "tournament", "tictactoe", "first.lua", "endless.lua", "borrower.lua", "--games=2", "--seconds=0.1" }
    table.insert(words, grading.unconfined)
    local run = helper.moonlab(words, { folder = folder })
    assert.matches("\nfirst +4 +4 +0 +0", run.output .. run.errors)
    assert.matches("out of time", run.output, 1, true)
    assert.matches("minimax.best is withheld", run.output, 1, true)
  end)
end)

describe("a handout", function()
  local MASTER = [[
return { submission = "mine.lua", questions = {
  { name = "open", check = function(student, t) t.equal(student.f(), 1) end },
  -- BEGIN HIDDEN
  { name = "secret", hidden = true, check = function(student, t) t.equal(student.f(), 86421) end },
  -- END HIDDEN
} }]]

  local function build(master)
    local folder =
      helper.folder({ ["m/assignment.lua"] = master, ["m/starter.lua"] = "", ["m/solution.lua"] = "86421" })
    return helper.moonlab({ "assignment", "handout", "m", "out" }, { folder = folder }), folder .. "/out"
  end

  it("holds no solution and no hidden question", function()
    local _, out = build(MASTER)
    assert.same({ "assignment.lua", "mine.lua" }, files.list(out))
    assert.equal(1, programs.run({ "grep", "-r", "-e", "86421", "-e", "secret", out }).code)
  end)

  it("is refused while a hidden question is not marked off", function()
    local run, out = build((MASTER:gsub("%-%- %u+ HIDDEN", "")))
    assert.matches("would give away: secret", run.errors, 1, true)
    assert.is_nil(files.kind(out))
  end)
end)
