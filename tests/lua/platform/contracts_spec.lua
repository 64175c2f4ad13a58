-- What every platform with processes promises, although each keeps the promise in its own way.
local core = require("moonlab.native.core")
local helper = require("support.helper")
local process = require("moonlab.native.process")
local programs = require("moonlab.process.programs")
local system = require("moonlab.native.system")

local PATIENCE = 30

local function answer_of_child(body)
  local child <close> = process.fork(function(parent)
    parent:send(tostring(body()))
  end, {})
  return child:receive(PATIENCE)
end

local function is_free(path, byte)
  return answer_of_child(function()
    return system.lock(path, byte) ~= false
  end) == "true"
end

describe("a lock", function()
  it("excludes this process too, unless both are shared", function()
    local path = helper.folder() .. "/lock"
    local _ <close> = assert(system.lock(path, 0))
    local _ <close> = assert(system.lock(path, 1, true))
    local _ <close> = assert(system.lock(path, 1, true))
    assert.same({ false, false, false }, { system.lock(path, 0), system.lock(path, 0, true), system.lock(path, 1) })
  end)

  it("outlasts the end of other locks on its file, and of a child that inherited it", function()
    local path = helper.folder() .. "/lock"
    do
      local kept <close> = assert(system.lock(path, 0, true))
      do
        local _ <close> = assert(system.lock(path, 0, true))
        local _ <close> = assert(system.lock(path, 1))
      end
      local answer = answer_of_child(function()
        local _ <close> = kept
        return "released"
      end)
      assert.equal("released", answer)
      assert.same({ false, true }, { is_free(path, 0), is_free(path, 1) })
    end
    assert.is_true(is_free(path, 0))
  end)
end)

describe("a child", function()
  it("dies when its parent is killed", function()
    local path = helper.folder() .. "/lock"
    local middle <close> = process.fork(function(parent)
      local child <close> = process.fork(function(own_parent)
        local _ <close> = assert(system.lock(path))
        own_parent:send("locked")
        system.sleep(2 * PATIENCE)
      end, {})
      parent:send(child:receive())
      system.sleep(2 * PATIENCE)
    end, {})
    assert.equal("locked", middle:receive(PATIENCE))
    assert.is_false(is_free(path))
    middle:kill()
    local deadline = core.clock() + PATIENCE
    while not is_free(path) and core.clock() < deadline do
      system.sleep(0.01)
    end
    assert.is_true(is_free(path))
  end)

  it("reads an open file from a position of its own", function()
    local file <close> = assert(io.open(helper.file("letters", "abcdef")))
    file:setvbuf("no")
    local function next_two()
      return file:read(2)
    end
    local read = { next_two(), answer_of_child(next_two), answer_of_child(next_two), next_two() }
    assert.same({ "ab", "cd", "cd", "cd" }, read)
  end)

  it("tells its memory while it runs", function()
    local child <close> = process.fork(function(parent)
      local held = ("x"):rep(64 << 20)
      parent:send("")
      parent:receive()
      return held
    end, {})
    assert(child:receive(PATIENCE))
    assert.is_true(child:memory() >= 64 << 20)
    assert.is_true(child:kill().memory >= 64 << 20)
    assert.is_nil(child:memory())
  end)

  it("that runs a program inherits none of our files", function()
    local _ <close> = assert(io.open(helper.file("private", "")))
    local listing = programs.run({ "ls", "-l", "/dev/fd/" })
    assert.equal(0, listing.code)
    assert.is_nil(listing.output:find("private"))
  end)
end)

it("the program knows its own path when it was found through PATH", function()
  local run = programs.run({ "moonlab", "-e", "print(require('moonlab.native.system').program())" }, {
    environment = { "PATH=/nowhere:" .. helper.program:match("(.*)/") },
    folder = "/",
  })
  assert.equal(helper.program .. "\n", run.output)
end)

it("coroutines behave as in stock Lua, although the program follows them for Ctrl-C", function()
  local code = [[
    local function show(...) print(select("#", ...), ...) end
    local f = coroutine.wrap(function(...) return coroutine.yield(...) end)
    show(f(1, nil)) show(f()) show(pcall(f))
    show(pcall(function()
      coroutine.wrap(function()
        local _ <close> = setmetatable({}, { __close = function(_, e) error("then " .. e, 0) end })
        error("first")
      end)()
    end))
    show(pcall(coroutine.wrap(error), 42))
    show(coroutine.resume(coroutine.running()))
    show(pcall(coroutine.resume, 1)) show(pcall(coroutine.wrap, 1))]]
  assert.equal(helper.stock_lua(code), helper.moonlab({ "-e", code }).output)
end)

it("a module's loader is made when it is asked for, and only for its exact name", function()
  assert.is_nil(rawget(package.preload, "moonlab.tree"))
  assert.is_function(package.preload["moonlab.tree"])
  for _, name in ipairs({ "moonlab.tre", "moonlab.tree\0", "", 1, true }) do
    assert.is_nil(package.preload[name])
  end
end)
