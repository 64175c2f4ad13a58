-- Plays the games of a match, in this process or in workers, and gives their records in order.
--
-- A worker lasts for the whole match, so that it keeps the rules that it has compiled. When one fails in any way, the
-- rest is played here, where an error is raised just as it would be with no workers.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")

local M = {}

-- Workers start once a match has lasted as long as a share, which is long enough to be worth a message.
local SECONDS_IN_A_SHARE = 0.01

---@class moonlab.minimax.Fixtures
---@field caller string
---@field count number Of games; it may be math.huge.
---@field workers integer
---@field play fun(number: integer): table? Gives nil when the time is up.

---@class moonlab.minimax.Playing: moonlab.minimax.Fixtures
---@field started number
---@field given integer How many records the caller has had.
---@field dealt integer The last game that a worker has been asked for.
---@field ready table<integer, table|false> Records that wait their turn; false for a game that was too late.
---@field metatables table<any, any> Those of states and actions, by number; and the numbers by them.
---@field pool? moonlab.process.Pool
local Playing = {}
Playing.__index = Playing

function Playing:__close()
  if self.pool then
    self.pool:clear()
  end
  self.pool, self.workers = nil, 1
end

---Gives a table from each table within the record's states and actions that has a metatable, to that metatable.
---@param record table
---@return table<table, table>
local function find_metatables(record)
  local found, seen = {}, {}
  local function visit(value)
    if type(value) == "table" and not seen[value] then
      seen[value], found[value] = true, debug.getmetatable(value)
      for _, item in next, value do
        visit(item)
      end
    end
  end
  visit(record.state)
  visit(record.moves)
  return found
end

---A message carries no metatables. A worker's are copies of ours, so it sends their numbers.
---@package
---@param parent moonlab.process.Parent
function Playing:serve(parent)
  for first, last in parent.receive, parent do
    local records, owners, numbers = {}, {}, {}
    for number = first, last do
      local record = self.play(number)
      table.insert(records, record and setmetatable(record, nil) or false)
      for owner, metatable in next, record and find_metatables(record) or {} do
        table.insert(owners, owner)
        table.insert(numbers, self.metatables[metatable] or errors.raise("a new metatable cannot leave a worker"))
      end
    end
    parent:send(first, records, owners, numbers)
  end
end

---Shares shrink toward the end, so that all workers finish together.
---@package
---@param job moonlab.process.Job
function Playing:deal(job)
  local left, pace = self.count - self.dealt, (core.clock() - self.started) / self.given
  local size = math.ceil(math.min(left / (2 * self.workers), SECONDS_IN_A_SHARE / pace))
  if size > 0 then
    require("moonlab.process.pool").send(job, self.dealt + 1, self.dealt + size)
    self.dealt = self.dealt + size
  end
end

---@package
function Playing:start_workers()
  local function run(parent)
    self:serve(parent)
  end
  self.workers = math.floor(math.min(self.workers, self.count - self.given))
  self.pool, self.dealt = require("moonlab.process.pool").new(self.caller, self.workers), self.given
  for _ = 1, self.workers do
    self:deal(self.pool:add({ run = run }))
  end
end

---@package
function Playing:hear_a_worker()
  local job, values = self.pool:next()
  if not (job and values) then
    return self:__close()
  end
  self:deal(job)
  local first, records, owners, numbers = table.unpack(values)
  for i, owner in ipairs(owners) do
    debug.setmetatable(owner, self.metatables[numbers[i]])
  end
  table.move(records, 1, #records, first, self.ready)
end

---@package
---@param number integer
---@return table? record
function Playing:play_here(number)
  local record = self.play(number)
  if not record or self.workers == 1 then
    return record
  end
  for _, metatable in next, find_metatables(record) do
    if not self.metatables[metatable] then
      table.insert(self.metatables, metatable)
      self.metatables[metatable] = #self.metatables
    end
  end
  return record
end

---@package
---@return table? record
function Playing:next()
  local number = self.given + 1
  if number > self.count then
    return nil
  elseif self.workers > 1 and not self.pool and number > 1 and core.clock() > self.started + SECONDS_IN_A_SHARE then
    self:start_workers()
  end
  while self.pool and self.ready[number] == nil do
    self:hear_a_worker()
  end
  local record = self.ready[number]
  if record == nil then
    record = self:play_here(number) or false
  end
  self.given, self.ready[number] = number, nil
  return record or nil
end

---For a `for` loop, which ends early when the time is up.
---@param fixtures moonlab.minimax.Fixtures
---@return fun(playing: moonlab.minimax.Playing): table?
---@return moonlab.minimax.Playing
---@return nil
---@return moonlab.minimax.Playing
function M.records(fixtures)
  local playing = setmetatable(fixtures, Playing) --[[@as moonlab.minimax.Playing]]
  playing.started, playing.given, playing.ready, playing.metatables = core.clock(), 0, {}, {}
  if playing.workers > 1 and not require("moonlab.process.pool").available then
    playing.workers = 1
  end
  return Playing.next, playing, nil, playing
end

return M
