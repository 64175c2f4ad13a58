local helper = require("support.helper")
local json = require("moonlab.native.json")
local process = require("moonlab.native.process")
local programs = require("moonlab.process.programs")

describe("child processes", function()
  it("exchange messages of any size", function()
    local child <close> = process.fork(function(parent)
      while true do
        parent:send(parent:receive():reverse())
      end
    end, {})
    for _, message in ipairs({ "", "ab", ("xyz"):rep(400000) }) do
      assert(child:send(message))
      assert.equal(1, process.ready({ child }))
      assert.is_true(child:receive() == message:reverse())
    end
    assert.same({ nil, "timeout" }, { child:receive(0.01) })
    assert.equal(9, child:kill().signal)
    assert.same({ nil, "closed" }, { child:receive() })
  end)

  it("run a program with no shell", function()
    local run = programs.run({ "cat", "-", "$(no file)" }, { input = "text" })
    assert.same({ 1, "text" }, { run.code, run.output })
    assert.matches("$(no file)", run.errors, 1, true)
    assert.equal(127, programs.run({ "no such program" }).code)
    assert.equal(9, programs.run({ "sleep", "60" }, { seconds = 0.01 }).signal)
  end)
end)

describe("JSON", function()
  it("keeps every digit, NaN and infinity", function()
    local value = { a = { 0.1 + 0.2, 1, 1.0, math.huge, -math.huge }, b = "\0é" }
    local back = json.decode(json.encode(value))
    assert.same(value, back)
    assert.same({ "integer", "float" }, { math.type(back.a[2]), math.type(back.a[3]) })
    local nan = json.decode(json.encode(0 / 0))
    assert.is_true(nan ~= nan)
  end)

  it("refuses what it cannot hold", function()
    helper.raises(function()
      json.encode({ f = print })
    end, "process_spec.lua:", "a function cannot be written")
  end)
end)

it("the core runs in stock Lua", function()
  assert.equal("{1, a = {}}\n", helper.stock_lua([[local m = require "moonlab" print(m.show(m.copy{ 1, a = {} }))]]))
end)
