local errors = require("moonlab.support.errors")
local helper = require("support.helper")

local function type_of(body, ...)
  local ok, _, error_type = errors.try(body, ...)
  assert.is_false(ok)
  return error_type
end

describe("the type of an error", function()
  it("leaves results and problems as pcall gives them", function()
    assert.same({ true, 1, nil, 3, n = 4 }, table.pack(errors.try(table.unpack, { 1, nil, 3 }, 1, 3)))
    local problem = {}
    assert.equal(problem, (select(2, errors.try(error, problem))))
    assert.equal("string", type(select(2, pcall(errors.throw, "memory", "full"))))
  end)

  it("does not come from the text", function()
    for _, words in ipairs({ "interrupted!", "out of memory", "stack overflow", "[moonlab]/x.lua:1: no" }) do
      assert.equal("error", type_of(error, words, 0))
      assert.equal("error", type_of(errors.raise, "%s", words))
    end
  end)

  it("knows when the engines' memory ran out", function()
    require("moonlab.native.core").fail_allocation(1)
    assert.equal("memory", type_of(require("moonlab.native.ga").shares, { 1, 2 }, { selection = "rank" }))
  end)

  it("knows when Lua's memory ran out", function()
    local code = [[
      moonlab.memory(64 << 20)
      io.write(select(3, require("moonlab.support.errors").try(string.rep, "x", 100 << 20)))]]
    assert.equal("memory", helper.moonlab({ "-e", code }).output)
  end)

  it("knows both kinds of overflow", function()
    local function deeper()
      return 1 + deeper()
    end
    local function through_c()
      return (("x"):gsub(".", through_c))
    end
    assert.same({ "overflow", "overflow" }, { type_of(deeper), type_of(through_c) })
  end)

  it("tells Lua's complaints about the library from those about a script", function()
    assert.equal("internal", type_of(errors.nearest, "word", { true }))
    assert.equal("internal", type_of(errors.raise, "%d", "text"))
    assert.equal("error", type_of(string.rep))
  end)

  it("stays through a second raise, a coroutine and a yield", function()
    assert.equal("timeout", type_of(function()
      error(select(2, pcall(errors.throw, "timeout", "late")), 0)
    end))
    assert.equal("timeout", type_of(function()
      coroutine.wrap(errors.throw)("timeout", "late")
    end))
    local resume = coroutine.wrap(type_of)
    resume(function()
      coroutine.yield()
      errors.throw("timeout", "late")
    end)
    assert.equal("timeout", resume())
  end)

  it("knows Ctrl-C, which catch lets through, in the program and in stock Lua", function()
    local code = [[
      require "moonlab"
      local errors = require "moonlab.support.errors"
      local _, _, error_type = errors.try(errors.catch, function()
        io.popen("kill -INT " .. require("moonlab.native.system").pid()):read("a")
        while true do end
      end)
      io.write(error_type)]]
    assert.equal("interrupt", helper.moonlab({ "-e", code }).output)
    assert.equal("interrupt", helper.stock_lua(code))
  end)
end)
