local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local helper = require("support.helper")
local message = require("moonlab.process.message")
local pools = require("moonlab.process.pool")
local system = require("moonlab.native.system")

local function run_alone(job)
  local pool <close> = pools.new("test", 1)
  pool:add(job)
  return (pool:next())
end

describe("a message", function()
  it("keeps subtypes, holes, sharing, cycles and great depth", function()
    local ring, chain = { 1.0, 2, [true] = "\0" }, nil
    ring.self = ring
    for _ = 1, 1e4 do
      chain = { chain }
    end
    local back = message.decode((message.encode(table.pack(nil, ring, ring, false, chain))))
    assert.same({ 5, nil, false }, { back.n, back[1], back[4] })
    assert.is_true(back[2] == back[3] and back[2].self == back[2])
    assert.same({ "float", "integer", "\0" }, { math.type(back[2][1]), math.type(back[2][2]), back[2][true] })
    assert.equal(message.encode({ chain, n = 1 }), (message.encode({ back[5], n = 1 })))
  end)

  it("is refused when it is cut short or runs on, and survives any change of a byte", function()
    local bytes = message.encode(table.pack("return", { 1, { x = 2.5 } }))
    for length = 0, #bytes - 1 do
      assert.is_false((pcall(message.decode, bytes:sub(1, length))))
      for _, byte in ipairs({ "\0", "\6", "\7", "\255" }) do
        local ok, outcome = pcall(message.decode, bytes:sub(1, length) .. byte .. bytes:sub(length + 2))
        assert.equal(ok and "table" or "string", type(outcome))
      end
    end
    assert.is_false((pcall(message.decode, bytes .. "\0")))
  end)

  it("carries a function only as a handle", function()
    helper.raises(function()
      message.encode(table.pack({ print }))
    end, "a function cannot be sent")
    local handles = {
      origin = function(value)
        return value == pcall and 3 or nil
      end,
      export = function(value)
        return value == print and 7 or nil, "print"
      end,
      import = function(handle, description)
        return description .. handle
      end,
      own = tostring,
    }
    local bytes = message.encode(table.pack({ print, pcall }), handles)
    assert.same({ "print7", "3" }, message.decode(bytes, handles)[1])
    assert.is_false((pcall(message.decode, bytes)))
  end)
end)

describe("the pool", function()
  it("says that memory has run out, whichever allocation fails while it reads an answer", function()
    helper.fail_each_allocation(function()
      return #run_alone({ run = function() return ("x"):rep(200000) end }).values[1]
    end, function(size) assert.equal(200000, size) end)
  end)

  it("gives values, and errors with their type", function()
    assert.same({ 1, nil, { 2 }, n = 3 }, run_alone({ run = load("return 1, nil, { 2 }") }).values)
    local job = run_alone({
      run = function()
        errors.throw("memory", "full")
      end,
    })
    assert.same({ "full", "memory" }, { job.problem, job.error_type })
    assert.matches("a function cannot be sent", run_alone({ run = load("return print") }).problem)
    job = run_alone({ run = load("print('bye') os.exit(3)"), capture = true })
    assert.same({ "died", "exited with code 3", "bye\n" }, { job.error_type, pools.describe_ending(job), job.output })
  end)

  it("ends a job that is out of time", function()
    assert.equal("timeout", run_alone({ run = load("while true do end"), seconds = 0.01 }).error_type)
  end)

  it("talks to a running job", function()
    local pool <close> = pools.new("test", 1)
    local job = pool:add({
      run = function(parent)
        parent:send(parent:receive() + 1)
      end,
    })
    pools.send(job, 41)
    assert.same({ 42, n = 1 }, select(2, pool:next()))
    assert.equal(job, pool:next())
    assert.is_true(pool:is_idle())
  end)

  it("maps in order, and raises the first error", function()
    local function square(index)
      return index * index
    end
    for _, count in ipairs({ 0, 1, 2, 37 }) do
      assert.same(pools.map("test", count, 1, square), pools.map("test", count, 3, square))
    end
    local _, problem, error_type = errors.try(pools.map, "test", 8, 4, function(index)
      system.sleep(index == 2 and 0.05 or 0)
      return index > 1 and errors.throw("timeout", "at " .. index)
    end)
    assert.same({ "at 2", "timeout" }, { problem, error_type })
  end)

  it("divides the memory ceiling among its workers", function()
    local total = 0
    for _, ceiling in ipairs(pools.map("test", 4, 4, load("return select(2, moonlab.memory())"))) do
      total = total + ceiling
    end
    assert.is_true(total <= select(2, core.memory()))
  end)

  it("runs a job again, beside fewer others, when it outgrows its share", function()
    local run = helper.moonlab({ "-e", [[
      moonlab.memory(64 << 20)
      local function work(index)
        return index == 3 and #("x"):rep(20 << 20) or index
      end
      print(table.unpack(require("moonlab.process.pool").map("test", 8, 8, work)))]] })
    assert.equal("1\t2\t20971520\t4\t5\t6\t7\t8\n", run.output .. run.errors)
  end)

  it("works in this process, or says that it cannot, where there are no processes", function()
    pools.available = false
    finally(function()
      pools.available = true
    end)
    assert.same({ system.pid(), system.pid() }, pools.map("test", 2, 2, system.pid))
    local pool <close> = pools.new("test", 2, true)
    pool:add({ run = system.pid })
    assert.equal(system.pid(), pool:next().values[1])
    helper.raises(function()
      pools.new("moonlab sweep", 2)
    end, "moonlab sweep needs separate processes")
  end)
end)
