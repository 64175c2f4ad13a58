-- Memory, Ctrl-C and the places where nothing is compiled, for a function given to moonlab.compile.
local helper = require("support.helper")
local process = require("moonlab.native.process")
local programs = require("moonlab.process.programs")
local system = require("moonlab.native.system")

local function run(script, environment)
  local done = helper.moonlab({ "-e", script }, { environment = environment or { "MOONLAB_COMPILE" }, seconds = 100 })
  return done.output, done.errors, done.code
end

-- The script's `compile` is first moonlab.compile, and then changes nothing.
local function both_ways(script)
  local compiled = { run("local compile = moonlab.compile " .. script) }
  assert.same({ run("local compile = assert " .. script) }, compiled)
  return table.unpack(compiled)
end

describe("the memory ceiling", function()
  it("stops a table that grows without end, and output comes once", function()
    assert.matches("^started\nfalse\t.*memory.*\ntrue\n$", (both_ways([[moonlab.memory(20 << 20) local kept = {}
      print(pcall(compile(function() print("started") for i = 1, math.huge do kept[i] = { i } end end)))
      local grew = #kept > 10000 kept = nil print(grew)]])))
  end)

  it("stops a string that grows without end", function()
    assert.matches("^false\t.*memory", (both_ways([[moonlab.memory(20 << 20)
      print(pcall(compile(function() local s = "ab" while true do s = s .. s end end)))]])))
  end)

  it("is caught by a pcall inside", function()
    assert.equal("false\n", (both_ways([[moonlab.memory(20 << 20) print(compile(function()
      return (pcall(function() local t = {} for i = 1, math.huge do t[i] = { i } end end)) end)())]])))
  end)

  it("leaves room for garbage of many times its size", function()
    assert.equal("3000000\ttrue\n", (run([[moonlab.memory(20 << 20)
      local f = moonlab.compile(function()
        local recent = {}
        for i = 1, 3000000 do recent[i % 100 + 1] = { i, i, name = "number " .. i } end
        return recent[1][1]
      end)
      print(f(), moonlab.compiled(f))]])))
  end)
end)

describe("Ctrl-C", function()
  local function interrupted(script)
    local child <close> = process.spawn({ helper.program, "-e", script }, {
      capture = "apart", environment = { "MOONLAB_COMPILE" },
    })
    while child:output() == "" and not child:wait(0.02) do end
    system.sleep(0.2)
    programs.run({ "sh", "-c", "kill -INT " .. child:pid() })
    assert.is_table(child:wait(20))
    return child:output()
  end

  for name, work in pairs({
    ["a loop"] = "while true do count = count + 1 best[1] = count end",
    ["a loop inside pcall"] =
      "while true do pcall(function() while true do count = count + 1 best[1] = count end end) end",
    ["a recursion"] = "local function dive(n) count = count + 1 best[1] = count"
      .. " return n > 0 and dive(n - 1) + dive(n - 1) or 0 end dive(90)",
    ["a loop that makes garbage"] = "while true do count = count + 1 best = { count } end",
  }) do
    it("stops " .. name .. ", and keeps its work", function()
      local output, errors = interrupted(([[local count, best = 0, { 0 }
        local _ <close> = setmetatable({}, { __close = function() print(count > 1000, count - best[1] <= 1) end })
        moonlab.compile(function() print("started") io.stdout:flush() %s end)()]]):format(work))
      assert.equal("started\ntrue\ttrue\n", output)
      assert.matches("nterrupted", errors)
    end)
  end
end)

it("an error that ends the script is reported at the user's line", function()
  local output, errors, code = run([[local function inner(t)
    return t.missing.field
    end
    moonlab.compile(function() print("once") return inner({}) + 1 end)()]])
  assert.same({ "once\n", 1 }, { output, code })
  assert.matches("^[^\n]*%(command line%):2: attempt to index a nil value %(field 'missing'%)", errors)
  assert.is_nil(errors:find("compiler/"))
end)

it("a function runs interpreted, and says why, with no cc or with compiling turned off", function()
  local script = "local f = moonlab.compile(function(n) return n + 1 end) print(f(1), moonlab.compiled(f))"
  assert.equal("2\tfalse\tMOONLAB_COMPILE is off\n", (run(script, { "MOONLAB_COMPILE=off" })))
  assert.matches("^2\tfalse\tthere is no C compiler",
    (run(script, { "MOONLAB_COMPILE", "PATH=" .. helper.folder(), "XDG_CACHE_HOME=" .. helper.folder() })))
end)
