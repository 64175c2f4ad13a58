-- The confined process. It starts with nothing of the assignment in its memory, is sent the submission,
-- and serves the grader's calls until it is killed.
local confine = require("moonlab.native.confine")
local core = require("moonlab.native.core")
local environments = require("moonlab.grade.environment")
local errors = require("moonlab.support.errors")
local host = require("moonlab.host")
local links = require("moonlab.grade.link")
local process = require("moonlab.native.process")
local wire = require("moonlab.grade.wire")

-- The program's own code and stacks, beside what the submission may allocate.
local ADDRESS_ROOM = 256 << 20

---@class moonlab.grade.Setup
---@field files table<string, string> The submission's sources by path.
---@field withhold string[]
---@field allow string[]
---@field filter? string The seccomp program.
---@field bytes integer Of memory.
---@field output integer Bytes.
---@field work? integer

---@param setup moonlab.grade.Setup
local function lock_in(setup)
  core.threads(1)
  core.memory(setup.bytes)
  host.limit_heap(setup.bytes)
  assert(process.limit("core", 0) and process.limit("file_size", setup.output))
  assert(confine.sanitized or process.limit("memory", 2 * setup.bytes + ADDRESS_ROOM))
  if setup.filter then
    confine.enter(setup.filter)
  end
end

local parent = process.parent()
local setup = wire.decode(parent:receive())[1] --[[@as moonlab.grade.Setup]]
local confined, reason = pcall(lock_in, setup)
parent:send(confined and "" or tostring(reason))
if not confined then
  os.exit(1)
end

---@param problem any
---@return string
local function explained(problem)
  local explain = require("moonlab.explain")
  explain.sources = setup.files
  return (tostring(explain.error(problem, 2)):gsub("\n\t%(command line%)[^\n]*$", ""))
end

io.stdout:setvbuf("no")
local link = links.new({
  is_student = true,
  send = function(bytes)
    parent:send(bytes)
  end,
  receive = function()
    return parent:receive() or os.exit(0)
  end,
  protect = function(body, ...)
    return errors.try_with(explained, body, ...)
  end,
  broken = function()
    os.exit(1)
  end,
})
local _, run = environments.new(setup)
if setup.work then
  confine.budget(setup.work, function(place)
    link:send("work", place)
  end)
end
link:send("return", false, run)
link:await()
