-- From a world and checked options to the engine's settings, and on to a result. Planning needs no more than that.
local core = require("moonlab.native.core")
local native = require("moonlab.native.rl")
local options = require("moonlab.support.options")
local results = require("moonlab.rl.result")
local worlds = require("moonlab.rl.world")

local M = {}

M.MOST_STATES, M.LONGEST_HISTORY = 2000000000, 10000000

---@param method string
---@param world moonlab.rl.World
---@param chosen table
---@return table settings The world's rules, and the options.
function M.prepare(method, world, chosen)
  local settings = options.merge(worlds.check("rl." .. method, world), chosen, { method = method, world = world })
  settings.max_states = math.min(settings.max_states or math.huge, M.MOST_STATES)
  settings.events = settings.trace and {} or nil
  return settings
end

---Adds what every result has to the engine's.
---@param result table
---@param settings table
function M.complete(result, settings)
  result.method, result.world = settings.method, settings.world
  result.discount, result.trace = settings.discount, settings.events
  if result.timed_out then
    result.status, result.reason = "limit", "seconds"
  end
  result.timed_out = nil
end

---@param settings table
---@return any[] states Those to plan from.
local function roots_of(settings)
  local roots = { native.start(settings) }
  if settings.states then
    table.move(settings.states, 1, #settings.states, 2, roots)
  elseif type(settings.start) == "function" then
    for i = 2, settings.samples do
      roots[i] = native.start(settings)
    end
  end
  return roots
end

---@param method string
---@param world moonlab.rl.World
---@param chosen table
---@return moonlab.rl.Result
function M.plan(method, world, chosen)
  local settings = M.prepare(method, world, chosen)
  local draws = type(settings.start) == "function" or not settings.transitions
  local _ <close> = draws and worlds.seeded(settings.seed or core.random(0))
  settings.roots = roots_of(settings)
  settings.sweeps = math.tointeger(settings.sweeps) or math.maxinteger
  local result, lists = native[method](settings)
  M.complete(result, settings)
  if not settings.transitions then
    result.samples = settings.samples
  end
  if result.converged then
    result.status, result.reason = "done", "converged"
  elseif not result.reason then
    result.status, result.reason = "limit", "sweeps"
  end
  return results.new(result, lists)
end

return M
