-- The confined process. It starts with nothing of the assignment in its memory, is sent the submission,
-- and serves the grader's calls until it is killed.
local confine = require("moonlab.native.confine")
local core = require("moonlab.native.core")
local environments = require("moonlab.grade.environment")
local host = require("moonlab.host")
local outputs = require("moonlab.grade.runner.output")
local process = require("moonlab.native.process")
local runners = require("moonlab.grade.runner")
local messages = require("moonlab.process.message")

-- The program's own code and stacks, beside what the submission may allocate.
local ADDRESS_ROOM = 256 << 20
local LARGEST_FILE = 1 << 20

---@class moonlab.grade.Setup
---@field files table<string, string> The submission's sources by path.
---@field withhold string[]
---@field allow string[]
---@field filter? string The seccomp program.
---@field lua_bytes integer
---@field engine_bytes integer
---@field output? integer
---@field work? integer

---@param setup moonlab.grade.Setup
local function enter_confinement(setup)
  core.threads(1)
  core.memory(setup.engine_bytes)
  host.limit_heap(setup.lua_bytes)
  assert(process.limit("core", 0) and process.limit("file_size", LARGEST_FILE))
  assert(confine.sanitized or process.limit("memory", setup.lua_bytes + setup.engine_bytes + ADDRESS_ROOM))
  if setup.filter then
    confine.enter(setup.filter)
    assert(not io.open("/dev/null"), "the filter does not stop files from being opened")
  end
end

---Lua counts no instructions in a finaliser, and counts afresh in each coroutine.
---@param globals table
local function count_all_work(globals)
  globals.setmetatable = confine.set_metatable
  for _, name in ipairs({ "create", "wrap" }) do
    globals.coroutine[name] = function(body)
      confine.charge()
      return coroutine[name](body)
    end
  end
end

local parent = process.parent()
local setup = messages.decode(parent:receive())[1] --[[@as moonlab.grade.Setup]]
local confined, reason = pcall(enter_confinement, setup)
parent:send(confined and "" or tostring(reason))
if not confined then
  os.exit(1)
end

local link = runners.student_link(setup.files, {
  send = function(bytes)
    parent:send(bytes)
  end,
  receive = function()
    return parent:receive() or os.exit(0)
  end,
  broken = function()
    os.exit(1)
  end,
})

local stdout = io.stdout
stdout:setvbuf("no")
local output = outputs.new(function(bytes)
  stdout:write(bytes)
end, setup.output, function()
  link:send("output", core.where())
  os.exit(1)
end)
-- What moonlab's own functions print for the submission is cut too.
_G.print, io.write, io.stdout, io.stderr = output.print, output.write, output.file, output.file -- luacheck: ignore 122

local environment = environments.new(setup.files, setup, output)
if setup.work then
  count_all_work(environment.globals)
  confine.budget(setup.work, function(place)
    link:send("work", place)
  end)
end
link:send("return", false, environment.run)
link:await()
