local files = require("moonlab.support.files")
local helper = require("support.helper")
local process = require("moonlab.native.process")
local programs = require("moonlab.process.programs")
local sweep = require("moonlab.sweep")
local system = require("moonlab.native.system")

-- Each run also adds a line to the file "calls".
local function experiment(body, fields, others)
  local contents = others or {}
  contents["e.lua"] = ([[
return { %s, run = function(p)
  io.open("calls", "a"):write("x\n"):close()
  %s
end }]]):format(fields or "grid = { a = { 1, 2 } }, seeds = 3", body)
  local folder = helper.folder(contents)
  local self = { folder = folder, out = folder .. "/out" }
  function self.run(...)
    return helper.moonlab({ "sweep", "e.lua", "--out", "out", ... }, { folder = folder })
  end
  function self.start(...)
    return process.spawn(
      { helper.program, "sweep", "e.lua", "--out", "out", ... },
      { folder = folder, capture = "apart" }
    )
  end
  function self.report(...)
    return helper.moonlab({ "report", "out", ... }, { folder = folder }).output
  end
  function self.calls()
    return files.kind(folder .. "/calls") and #files.read(folder .. "/calls") // 2 or 0
  end
  function self.append(name, text)
    files.write(folder .. "/" .. name, files.read(folder .. "/" .. name) .. text)
  end
  return self
end

describe("a sweep", function()
  it("pairs seeds, and gives the same for any --jobs", function()
    local body = "return { drawn = math.random(1e9), sum = p.a + p.seed }"
    local one, many = experiment(body), experiment(body)
    assert.same({ 0, 0 }, { one.run("--jobs", "1").code, many.run("--jobs=4").code })
    assert.equal(one.report(), many.report())
    local groups = sweep.summary(one.out).groups
    moonlab.seed(2)
    local second = math.random(1e9)
    assert.same({ second, second }, { groups[1].runs[2].results.drawn, groups[2].runs[2].results.drawn })
    local sum = groups[2].estimates.sum
    assert.same({ 3, 4, 1 }, { sum.n, sum.mean, sum.deviation })
    assert.near(4 + 4.302653 / math.sqrt(3), sum.high, 1e-6)
    assert.matches("\n2 +3 +0 +4 +1 +1.516 to 6.484", one.report())
  end)

  it("does only what is left, and grows without an edit", function()
    local e = experiment("return { y = p.a }")
    assert.matches("a = 2, seed = 3\n6 runs to do, 0 done", e.run("--dry-run").output, 1, true)
    assert.is_nil(files.kind(e.out))
    for _, step in ipairs({ { 6 }, { 6 }, { 8, "--seeds", "4" }, { 11, "--set", "a=2.0,7" } }) do
      assert.equal(0, e.run(table.unpack(step, 2)).code)
      assert.equal(step[1], e.calls())
    end
    assert.equal(3, #sweep.summary(e.out).groups)
  end)

  it("combines listed configurations with samples that only grow", function()
    local e = experiment("", "configurations = { { net = { 4, 2 } }, {} }, samples = 2, grid = { r = math.random }")
    assert.same({ 0, 4 }, { e.run().code, e.calls() })
    assert.same({ 0, 6 }, { e.run("--samples", "3").code, e.calls() })
    assert.matches("{4, 2}", e.report(), 1, true)
  end)

  it("keeps output, files, series, NaN and infinity", function()
    local e = experiment(
      [[print("said") io.open(p.folder .. "/kept", "w"):write("it"):close()
      return { curve = { 1, 0 / 0, 1 / 0 }, word = "=1+1", exact = 0.1 + 0.2 }]],
      "seeds = 1"
    )
    e.run()
    local run = sweep.runs(e.out)[1]
    local own, curve = e.out .. "/runs/" .. run.id, run.results.curve
    assert.same({ "said\n", "it" }, { files.read(own .. "/output.txt"), files.read(own .. "/kept") })
    assert.same({ true, math.huge, 0.1 + 0.2 }, { curve[2] ~= curve[2], curve[3], run.results.exact })
    assert.matches(
      "^seed,curve,exact,word,status,run_seconds\r?\n1,[^,]+,0.30000000000000004,\"?'=1",
      e.report("--csv")
    )
    assert.matches("\n1,curve,1,1\r?\n", e.report("--series"))
    assert.equal("=1+1", sweep.load(e.out):row(1).word)
  end)

  it("records each way of failing, goes on, and tries those again", function()
    local e = experiment(
      [[
      if p.a == 1 then error("broken") end
      while p.a == 2 do pcall(math.abs, 1) end
      if p.a == 3 then os.exit(0) end
      local grown = {}
      while p.a == 4 do grown[#grown + 1] = ("x"):rep(1e6) end
      if p.a == 5 then string.find(("a"):rep(99), ("a*"):rep(40) .. "b") end
      return p.a == 6 and { f = print } or {}]],
      "grid = { a = { 1, 2, 3, 4, 5, 6, 7 } }"
    )
    assert.equal(1, e.run("--seconds", "0.5", "--set", "a=2,5", "--jobs", "2").code)
    assert.equal(1, e.run("--megabytes", "150", "--set", "a=1,3,4,6,7").code)
    local groups = sweep.summary(e.out).groups
    for a, expected in ipairs({
      { "failed", "e.lua:3: broken" },
      { "timeout", "longer than 0.5 s\ne.lua:4: interrupted" },
      { "failed", "ended before run(p) returned (exit 0)" },
      { "failed", "more than 150 MB" },
      { "timeout", "had to be killed" },
      { "failed", "Save anything else in a file" },
    }) do
      assert.equal(expected[1], groups[a].runs[1].status)
      assert.matches(expected[2], groups[a].runs[1].error, 1, true)
    end
    assert.matches("7 runs of 7 configurations, 6 failed", e.report(), 1, true)
    assert.same({ 1, 8 }, { e.run("--set", "a=1,7").code, e.calls() })
  end)

  it("stops when the script or a module changes", function()
    local modules = { ["early.lua"] = "return 1", ["late.lua"] = "return 2" }
    local e = experiment("return { y = require 'late' }", "seeds = require 'early'", modules)
    e.run()
    for _, name in ipairs({ "e.lua", "early.lua", "late.lua" }) do
      e.append(name, " -- edited")
      local refused = e.run()
      assert.equal(2, refused.code)
      assert.matches("^moonlab: " .. name .. " changed.*%-%-keep.*%-%-fresh", refused.errors)
      assert.same({ 0, 0, 1 }, { e.run("--keep").code, e.run().code, e.calls() })
    end
    assert.same({ 0, 0, 3 }, { e.run("--fresh").code, e.run("--fresh").code, e.calls() })
    assert.same({ 1, 1 }, { #sweep.runs(e.out .. "/previous/1"), #sweep.runs(e.out .. "/previous/2") })
  end)

  for reading, size in pairs({
    ['#data.read("d.csv")'] = 2,
    ['#io.open("d.csv"):read("a")'] = 12,
    ['#io.lines("d.csv")()'] = 3,
  }) do
    for place, fields in pairs({ top = "seeds = 1, title = tostring(%s)", run = "seeds = 1" }) do
      it(("stops when the data changes: %s in the %s"):format(reading, place), function()
        local body = ("return { y = %s }"):format(place == "run" and reading or size)
        local e = experiment(body, fields:format(reading), { ["d.csv"] = "x,y\n1,2\n3,4\n" })
        assert.same({ 0, 0, size }, { e.run().code, e.run().code, sweep.runs(e.out)[1].results.y })
        e.append("d.csv", "5,6\n")
        local refused = e.run("--seeds", "2")
        assert.same({ 2, 1 }, { refused.code, e.calls() })
        assert.matches("^moonlab: d.csv changed", refused.errors)
        assert.same({ 0, 0, 2 }, { e.run("--seeds", "2", "--keep").code, e.run().code, e.calls() })
      end)
    end
  end

  it("stops when the data changes while it runs", function()
    local body = 'local d = data.read("d.csv"); os.execute("echo 5,6 >>d.csv"); return { y = #d }'
    local e = experiment("if p.seed == 1 then return { y = #data.read('d.csv') } end " .. body, "seeds = 4", {
      ["d.csv"] = "x,y\n1,2\n3,4\n",
    })
    assert.matches("d.csv changed", e.run("--jobs", "1").errors)
    assert.equal(2, #sweep.runs(e.out))
  end)

  it("stops when the same path means other data in another working folder", function()
    local e = experiment('return { y = #data.read("d.csv") }', "seeds = 1", { ["d.csv"] = "x,y\n1,2\n" })
    e.run()
    local words = { "sweep", e.folder .. "/e.lua", "--out", e.out, "--seeds=2" }
    assert.equal(2, helper.moonlab(words, { folder = helper.folder({ ["d.csv"] = "x,y\n7,8\n" }) }).code)
    assert.equal(0, helper.moonlab(words, { folder = helper.folder({ ["d.csv"] = "x,y\n1,2\n" }) }).code)
  end)

  for place, fields in pairs({ top = "seeds = 1, title = tostring(%s)", run = "seeds = 1" }) do
    local function reading(expression)
      return experiment(("return { y = %s }"):format(place == "run" and expression or 1), fields:format(expression))
    end

    it("stops when a variable changes that is read in the " .. place, function()
      local e = reading('tostring(os.getenv("SWEEP_RATE")) .. tostring(os.getenv("SLURM_JOB_ID"))')
      local function run(environment, ...)
        local words = { "sweep", "e.lua", "--out", "out", ... }
        return helper.moonlab(words, { folder = e.folder, environment = environment })
      end
      assert.equal(0, run({ "SWEEP_RATE=a secret", "SLURM_JOB_ID=1" }).code)
      assert.equal(0, run({ "SWEEP_RATE=a secret", "SLURM_JOB_ID=2" }, "--seeds=2").code)
      assert.matches('"%(variable SWEEP_RATE%)": "%x%x%x%x%x%x%x%x"', files.read(e.out .. "/sweep.json"))
      assert.matches("the environment variable SWEEP_RATE changed", run({ "SWEEP_RATE=2" }, "--seeds=3").errors)
      assert.same({ 2, 0, 2 }, { run({}).code, run({}, "--keep").code, run({ "SWEEP_RATE=" }).code })
      assert.equal(2, e.calls())
    end)

    it("stops when a link is pointed at other data that is read in the " .. place, function()
      local versions = helper.folder({ ["1.csv"] = "x,y\n1,2\n", ["2.csv"] = "x,y\n1,2\n3,4\n" })
      local e = reading(("#data.read(%q)"):format(versions .. "/latest.csv"))
      programs.run({ "ln", "-s", "1.csv", versions .. "/latest.csv" })
      assert.same({ 0, 0 }, { e.run().code, e.run().code })
      programs.run({ "ln", "-sf", "2.csv", versions .. "/latest.csv" })
      assert.matches("latest.csv changed", e.run("--seeds=2").errors)
    end)

    it("stops when a file appears that was looked for in the " .. place, function()
      local e = reading('io.open("settings.txt") ~= nil')
      assert.same({ 0, 0, 0 }, { e.run().code, e.run().code, e.run("--seeds=2").code })
      files.write(e.folder .. "/settings.txt", "")
      assert.matches("^moonlab: settings.txt changed", e.run("--seeds=3").errors)
    end)

    it("goes on with a cache that is made in the " .. place, function()
      local e = reading('io.open("cache") ~= nil or io.open("cache", "w"):close()')
      assert.same({ 0, 0, 0 }, { e.run().code, e.run("--seeds=2").code, e.run("--seeds=3").code })
    end)
  end

  it("stops when an optional file is taken away", function()
    local e = experiment('return { y = io.open("settings.txt") ~= nil }', "seeds = 1", { ["settings.txt"] = "" })
    e.run()
    os.remove(e.folder .. "/settings.txt")
    assert.matches("^moonlab: settings.txt changed", e.run("--seeds=2").errors)
    assert.same({ 0, 0, 3 }, { e.run("--seeds=2", "--keep").code, e.run("--seeds=3").code, e.calls() })
  end)

  it("does not start on other data beside a sweep that has stored nothing yet", function()
    local body = "while p.seed == 1 do require('moonlab.native.system').sleep(0.1) end"
    local e = experiment(body, 'title = io.open("d.txt"):read("a")', { ["d.txt"] = "old" })
    local first <close> = e.start()
    while e.calls() < 1 do
      assert.is_nil(first:wait(0.01))
    end
    files.write(e.folder .. "/d.txt", "new")
    local second <close> = e.start("--seeds=2")
    assert.equal(2, second:wait(20).code)
    assert.matches("another sweep is running", select(2, second:output()))
  end)

  for _, in_manifest in ipairs({ '"moonlab": "0.0.9",', "" }) do
    it("reads the runs of another version, and asks before it adds to them: " .. in_manifest, function()
      local e = experiment("return { y = 1 }", "seeds = 1")
      e.run()
      local function set_version(path, field)
        files.write(path, (files.read(path):gsub('"moonlab": "[^"]*",', field)))
      end
      set_version(e.out .. "/sweep.json", in_manifest)
      set_version(("%s/runs/%s.json"):format(e.out, sweep.runs(e.out)[1].id), '"moonlab": "0.0.9",')
      assert.same({ 0, 1 }, { e.run().code, sweep.summary(e.out).count })
      assert.matches("version of moonlab has changed", e.run("--seeds=2", "--dry-run").output)
      local refusal = ("moonlab (0.0.9 then, %s now) changed"):format(moonlab.version)
      assert.matches(refusal, e.run("--seeds=2").errors, 1, true)
      assert.same({ 0, 0, 3 }, { e.run("--seeds=2", "--keep").code, e.run("--seeds=3").code, e.calls() })
    end)
  end

  it("takes no file that the script itself writes for data", function()
    local e = experiment([[
      io.open("calls"):read("a")
      data.parse("x,y\n1," .. p.seed):write("own.csv")
      os.execute(("echo %d >told"):format(p.seed))
      io.open(p.folder .. "/note", "w"):close()
      return { y = data.read("own.csv"):row(1).y + io.open("told"):read("n"), z = io.open("/proc/uptime") ~= nil }]])
    assert.same({ 0, 0, 8 }, { e.run("--jobs=1").code, e.run("--jobs=1", "--seeds=4").code, e.calls() })
  end)

  it("keeps its runs within one memory ceiling, and gives all of it to a run that needs it", function()
    local body = [[
      local endless = { start = 0, actions = function() return { 1, 2 } end,
        result = function(n, a) return 2 * n + a end, goal = function() return false end }
      local ceiling = select(2, moonlab.memory())
      local found = p.seed == 1 and search.bfs(endless, { max_nodes = math.huge, compile = false }).expanded
      return { expanded = found, ceiling = ceiling }]]
    local fields = "seeds = 4, title = tostring(moonlab.memory(16 << 20))"
    local one, many = experiment(body, fields), experiment(body, fields)
    assert.same({ 0, 0 }, { one.run("--jobs=1").code, many.run("--jobs=4").code })
    local alone, shared = sweep.summary(one.out).groups[1].runs, sweep.summary(many.out).groups[1].runs
    assert.equal(16 << 20, shared[1].results.ceiling)
    assert.near(1, shared[1].results.expanded / alone[1].results.expanded, 0.01)
    assert.is_true(shared[2].results.ceiling <= (16 << 20) // 4)
  end)

  it("gives the same runs twice in stock Lua", function()
    local e = experiment("return { y = math.random(1000) }", "samples = 2, grid = { r = math.random }")
    files.write(e.folder .. "/e.lua", (files.read(e.folder .. "/e.lua"):gsub('io.open%("calls"[^\n]*', "")))
    local code = "require 'moonlab' print(require('moonlab.sweep').run(%q, %q))"
    assert.matches("2 done now", helper.stock_lua(code:format(e.folder .. "/e.lua", e.out)))
    assert.matches("2 done before", helper.stock_lua(code:format(e.folder .. "/e.lua", e.out)))
  end)

  it("resumes a folder of format 1", function()
    local e = experiment("return { score = 0 }")
    local out = e.folder .. "/old"
    programs.run({ "cp", "-r", "tests/fixtures/sweep-1", out })
    local before = sweep.summary(out).groups[1].runs[1]
    files.write(e.folder .. "/e.lua", ("return { configurations = { %s }, seeds = 3, run = function() end }"):format(
      moonlab.show(before.parameters)
    ))
    local result = sweep.run(e.folder .. "/e.lua", out, { keep = true })
    assert.same({ "done", 2, 1 }, { result.status, result.done_before, result.done })
    assert.same(before, sweep.summary(out).groups[1].runs[1])
    e.append("e.lua", " ")
    helper.raises(function()
      sweep.run(e.folder .. "/e.lua", out)
    end, "e.lua changed", "keep = true")
  end)

  for _, way in ipairs({ "interrupt", "kill" }) do
    it("loses nothing to: " .. way, function()
      local e = experiment("while p.seed == 3 and not io.open('go') do end return { y = 1 }", "seeds = 5")
      local child <close> = e.start("--jobs", "1")
      while e.calls() < 3 do
        assert.is_nil(child:wait(0.01))
      end
      child[way](child)
      assert.not_equal(0, child:wait().code)
      assert.equal(2, #sweep.runs(e.out))
      files.write(e.folder .. "/go", "")
      assert.same({ 0, 6 }, { e.run().code, e.calls() })
    end)
  end

  it("stores whole runs only when the disk is full, and mends a damaged one", function()
    local e = experiment("return { y = ('x'):rep(p.seed == 3 and 9000 or 1) }", "seeds = 4")
    local limited = 'trap "" XFSZ; ulimit -f 4; exec "$0" sweep e.lua --out out --jobs 1'
    local run = programs.run({ "sh", "-c", limited, helper.program }, { folder = e.folder })
    assert.matches("cannot write out/runs/", run.errors, 1, true)
    assert.equal(2, #files.list(e.out .. "/runs"))
    files.write(e.out .. "/runs/" .. sweep.runs(e.out)[1].id .. ".json", '{"seed":')
    assert.same({ 0, 6, 4 }, { e.run().code, e.calls(), #sweep.runs(e.out) })
  end)

  it("shares a folder with another", function()
    local e = experiment("require('moonlab.native.system').sleep(0.005) return { y = p.seed }", "seeds = 60")
    local first <close> = e.start()
    local second <close> = e.start()
    assert.same({ 0, 0 }, { first:wait().code, second:wait().code })
    assert.same({ 60, 60 }, { e.calls(), #sweep.runs(e.out) })
    local _ <close> = assert(system.lock(e.out .. "/lock", 0, true))
    assert.matches("another sweep is running", e.run("--fresh").errors, 1, true)
  end)

  for fields, message in pairs({
    ["grids = {}"] = 'Did you mean "grid"?',
    ["grid = { a = 3 }"] = "grid.a must be a list of values",
    ["grid = { seed = { 1 } }"] = "cannot name a parameter",
    ["grid = { f = { print } }"] = "cannot be stored",
    ["grid = { a = { 1, 2 } }, seeds = 1e6"] = "at most 1,000,000",
  }) do
    it("refuses " .. fields, function()
      assert.matches(message, experiment("", fields).run().errors, 1, true)
    end)
  end
end)

describe("a report", function()
  it("opens format 1, and refuses a later one", function()
    local summary = sweep.summary("tests/fixtures/sweep-1")
    assert.same({ 4, 1, 1.5 }, { summary.count, #summary.failures, summary.groups[1].estimates.score.mean })
    assert.same({ 1, math.huge }, summary.groups[1].runs[1].results.curve)
    helper.raises(function()
      sweep.runs(helper.folder({ ["sweep.json"] = '{"format": "moonlab sweep", "version": 2}' }))
    end, "is in format 2")
  end)

  it("is a page with plots, in which users' text stays text", function()
    local e =
      experiment("return { ['<i>'] = p.seed, curve = { 1, p.seed } }", "seeds = 2, grid = { a = { '<script>' } }")
    e.run()
    e.report("--html")
    local page = files.read(e.out .. "/report.html")
    assert.equal(2, select(2, page:gsub("<svg", "")))
    assert.matches("&lt;script&gt;", page, 1, true)
    assert.is_nil(page:find("<script>", 1, true) or page:find("<i>", 1, true))
  end)

  it("has Student's intervals", function()
    for n, t in pairs({ [2] = 12.706205, [5] = 2.776445, [10] = 2.262157, [101] = 1.983972 }) do
      local values = {}
      for i = 1, n do
        values[i] = i
      end
      local estimate = require("moonlab.support.statistics").estimate(values)
      assert.near(t, (estimate.high - estimate.mean) * math.sqrt(n) / estimate.deviation, 1e-6)
    end
  end)
end)

describe("a sweep as people type it", function()
  it("keeps every value of --set, and refuses a name that the script never reads", function()
    local e = experiment("return { b = p.b or 5 }", "grid = { a = { 1 } }")
    local listed = e.run("--dry-run", "--set", 'a="x y",tanh,{relu}', "--set", "b=false").output
    assert.matches('a = "x y", b = false.*a = "tanh".*a = {"relu"}.*3 runs', listed)
    assert.matches('no parameter "learning_rate"', e.run("--set", "learning_rate=1").errors)
    assert.matches("cannot read %[4,8%]", e.run("--set", "a=[4,8]").errors)
    assert.matches("no spaces", e.run("--set", "a=1,", "2").errors)
    assert.matches("%-%-set needs a value", e.run("--set", "--jobs", "2").errors)
    assert.equal(0, e.calls())
  end)

  it("refuses parameters that would not come back from the folder", function()
    assert.matches("not UTF%-8", experiment("", [[grid = { a = { "caf\xe9", "caf\xe8" } }]]).run().errors)
  end)

  it("gives each run its own place in a file that was opened at the top", function()
    local fields = 'seeds = 4, title = (function() INPUT = io.open("in.txt"); return INPUT:read("l") end)()'
    local e = experiment('return { line = INPUT:read("l") }', fields, { ["in.txt"] = "a\nb\nc\n" })
    e.run()
    assert.same({ b = 4 }, sweep.summary(e.out).groups[1].tallies.line)
  end)

  it("counts a run once when its file was copied", function()
    local e = experiment("return { x = 1 }")
    e.run()
    local path = ("%s/runs/%s"):format(e.out, sweep.runs(e.out)[1].id)
    files.write(path .. " (copy).json", files.read(path .. ".json"))
    assert.equal(6, sweep.summary(e.out).count)
  end)

  it("loads the file in the same way whatever the command line", function()
    local e = experiment("return { top = TOP }", "title = (function() TOP = arg[0] .. math.random(1e9) end)()")
    e.run()
    helper.moonlab({ "--seed", "5", "sweep", "e.lua", "--out", "out", "--seeds", "2" }, { folder = e.folder })
    local runs = sweep.runs(e.out)
    assert.matches("^e%.lua", runs[1].results.top)
    assert.equal(runs[1].results.top, runs[2].results.top)
  end)

  it("orders lists by their items, and loads infinite results and columns", function()
    local body = 'return { loss = 1 / (p.a[1] - 4), y = data.load("and"):column("y") }'
    local e = experiment(body, "grid = { a = { { 16 }, { 4, 4 }, { 4 } } }")
    assert.equal(0, e.run().code)
    local d = sweep.load(e.out)
    assert.same({ "{4}", "{4, 4}", "{16}", n = 3 }, d:column("a"))
    assert.same({ nil, nil, 1 / 12, n = 3 }, d:column("loss"))
    assert.same({ 0, 0, 0, 1 }, sweep.runs(e.out)[1].results.y)
  end)
end)
