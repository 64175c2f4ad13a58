local files = require("moonlab.support.files")
local helper = require("support.helper")
local process = require("moonlab.native.process")
local system = require("moonlab.native.system")

local JOB = [[
local function job(compile, size)
  return ga.evolve(ga.load("onemax", { size = 300 }), { compile = compile, seed = 1, generations = size or 2 })
end
]]

local function run(code, cache, more)
  local environment = { "XDG_CACHE_HOME=" .. cache, "MOONLAB_COMPILE", table.unpack(more or {}) }
  local done = helper.moonlab({ "-e", JOB .. code }, { environment = environment, seconds = 60 })
  assert.same({ 0, "" }, { done.code, done.errors })
  return done.output
end

local function builds(cache)
  return files.list(cache .. "/moonlab/rules")
end

describe("by default", function()
  it("a short job starts no compiler", function()
    local cache = helper.folder()
    assert.equal("false\tthe job was over before compiling could pay\n",
      run("local r = job() print(r.compiled, r.why)", cache))
    assert.same({}, files.list(cache))
  end)

  it("a long job changes to compiled code on its way, with the same result", function()
    assert.equal("true\n", run([[
      local game, deep = minimax.load("connect4"), nil
      repeat deep = minimax.alphabeta(game, { depth = 7 }) until deep.compiled
      local plain = minimax.alphabeta(game, { depth = 7, compile = false })
      print(moonlab.equal({ deep.value, deep.nodes, deep.line }, { plain.value, plain.nodes, plain.line }))
    ]], helper.folder()))
  end)

  it("rules that cannot be compiled say why", function()
    assert.matches("^%(command line%):5: os.getenv is not compiled", run([[local calls, r = 0, nil
      local problem = { genome = ga.bits(9), fitness = function() calls = calls + 1 return #os.getenv("PATH") end }
      repeat r = ga.evolve(problem, { generations = 500 }) until not r.why:find("the job was over")
      print(r.why)
    ]], helper.folder()))
  end)

  it("everything runs with no cc, or with compiling turned off", function()
    local code = 'local r repeat r = job(nil, 200) until not r.why:find("the job was over") print(r.why)'
    assert.matches("^there is no C compiler", run(code, helper.folder(), { "PATH=" .. helper.folder() }))
    assert.equal("MOONLAB_COMPILE is off\n", run(code, helper.folder(), { "MOONLAB_COMPILE=off" }))
    assert.equal("an exam\n", run('require("moonlab.rules").disable("an exam") ' .. code, helper.folder()))
  end)
end)

describe("the cache", function()
  local COMPILE = "print(job(true).compiled)"

  it("is private, serves with no cc, and is mended when damaged", function()
    local cache = helper.folder()
    assert.equal("true\n", run(COMPILE, cache))
    assert.equal(tonumber("700", 8), system.stat(cache .. "/moonlab/rules").mode)
    assert.equal("true\n", run(COMPILE, cache, { "PATH=" .. helper.folder() }))
    assert.equal(2, #builds(cache))
    for _, name in ipairs(builds(cache)) do
      local path = cache .. "/moonlab/rules/" .. name
      local whole = files.read(path)
      files.write(path, whole:sub(1, 5000))
      assert.equal("true\n", run(COMPILE, cache))
      assert.equal(#whole, #files.read(path))
    end
  end)

  it("spares a later run the analysis, until the code, a constant or the form of the data changes", function()
    local cache = helper.folder()
    local function total(operator, factor, list)
      return run(([[local FACTOR = %s
        local f = moonlab.compile(function(list) return (list[1] %s list[2]) * FACTOR end)
        print(f(%s), moonlab.compiled(f), package.loaded["moonlab.compiler.infer"] and "analysed" or "recalled")
      ]]):format(factor, operator, list), cache)
    end
    assert.equal("6\ttrue\tanalysed\n", total("+", 2, "{ 1, 2 }"))
    assert.equal("14\ttrue\trecalled\n", total("+", 2, "{ 3, 4 }"))
    assert.equal("21\ttrue\tanalysed\n", total("+", 3, "{ 3, 4 }"))
    assert.equal("-3\ttrue\tanalysed\n", total("-", 3, "{ 3, 4 }"))
    assert.equal("-1.5\ttrue\tanalysed\n", total("-", 3, "{ 3.5, 4.0 }"))
    assert.equal("-1.5\ttrue\tanalysed\n", total("-", 3, "{ 3.5, 4.0 }"))
    assert.equal("-1.5\ttrue\trecalled\n", total("-", 3, "{ 3.5, 4.0 }"))
  end)

  it("is asked for the same C by every run, whatever the order of next", function()
    local code = [[local steps = {}
      for name in ("north south east west up down"):gmatch("%a+") do steps[name] = function() return #name end end
      moonlab.compile(function(all, name) return all[1][name]() end)({ steps }, "up")
      print(require("moonlab.native.system").hash(require("moonlab.rules").source()))]]
    assert.equal(run(code, helper.folder()), run(code, helper.folder()))
  end)

  it("is passed over when others can write to it", function()
    local cache, scratch = helper.folder(), helper.folder()
    files.make_folder(cache .. "/moonlab/rules")
    system.set_mode(cache .. "/moonlab/rules", tonumber("777", 8))
    assert.equal("true\n", run(COMPILE, cache, { "TMPDIR=" .. scratch }))
    assert.same({ {}, {} }, { builds(cache), files.list(scratch) })
  end)

  it("is bounded, and shared by processes that build at once", function()
    local cache, children = helper.folder(), {}
    files.make_folder(cache .. "/moonlab/rules", tonumber("700", 8))
    for i = 1, 450 do files.write(("%s/moonlab/rules/%d.so"):format(cache, i), "old") end
    for i = 1, 3 do
      children[i] = process.spawn({ helper.program, "-e", JOB .. COMPILE },
        { capture = "together", environment = { "XDG_CACHE_HOME=" .. cache, "MOONLAB_COMPILE" } })
    end
    for _, child in ipairs(children) do
      assert.same({ 0, "true\n" }, { child:wait(100).code, (child:output()) })
    end
    assert.is_true(#builds(cache) <= 400)
  end)
end)

-- Presses Ctrl-C a moment after the script has first printed, and gives all that it printed.
local function interrupted(script)
  local child <close> = process.spawn({ helper.program, "-e", script }, { capture = "apart" })
  while child:output() == "" and not child:wait(0.02) do end
  system.sleep(0.2)
  require("moonlab.process.programs").run({ "sh", "-c", "kill -INT " .. child:pid() })
  assert.is_table(child:wait(10))
  local output, errors = child:output()
  assert.matches("nterrupted", errors)
  return output
end

it("Ctrl-C stops an endless compiled fitness, on any thread", function()
  assert.equal("true\n", interrupted([[
    local function spin(g)
      local total = 0
      for i = 1, 1000 do total = total + math.sin(i * g[1]) end
      while g[1] == 0 do total = total + 1 end
      return total
    end
    local problem = { genome = ga.integers(1, 0, 500), fitness = spin }
    print(ga.evolve(problem, { compile = true, initial = { { 1 }, { 2 } }, generations = 0 }).compiled)
    io.stdout:flush()
    ga.evolve(problem, { compile = true, population = 5000, threads = 2, seed = 1 })
  ]]))
end)

it("Ctrl-C stops an endless compiled rule, and leaves what the calls before it counted", function()
  assert.equal("true\n1000\n", interrupted([[
    local calls = 0
    local function result(state)
      while calls == 1000 do state = state ~ 1 end
      calls = calls + 1
      return state + 1
    end
    local problem = { start = 0, goal = -1, actions = function() return { 1 } end, result = result }
    local _ <close> = setmetatable({}, { __close = function() print(calls) end })
    print(search.bfs(problem, { compile = true, max_nodes = 5 }).compiled)
    io.stdout:flush()
    search.bfs(problem, { compile = true })
  ]]))
end)

it("stock Lua compiles too, but not its own pairs", function()
  assert.matches("^true\n.*this pairs has no fixed order", helper.stock_lua([[
    local ga = require("moonlab.ga")
    print(ga.evolve(ga.load("onemax"), { compile = true, generations = 2 }).compiled)
    local function count(genes) local n = 0 for _, gene in pairs(genes) do n = n + gene end return n end
    print(select(2, pcall(ga.evolve, { genome = ga.bits(4), fitness = count }, { compile = true })))
  ]]))
end)

it("a function with no names or lines compiles", function()
  local fitness = load(string.dump(function(genes) return genes[1] + genes[2] end, true))
  assert.is_true(ga.evolve({ genome = ga.bits(2), fitness = fitness }, { compile = true, generations = 1 }).compiled)
end)
