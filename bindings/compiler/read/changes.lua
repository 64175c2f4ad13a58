-- Compares the rules with those of an earlier build, to find what the next build should not take for constant.
local world = require("moonlab.compiler.read.world")

local M = {}

---@class moonlab.compiler.Difference
---@field look string
---@field object integer
---@field key any
---@field before any
---@field now any

---Goes on past the facts that no longer hold.
---@param facts table
---@param root table
---@return any[] objects
---@return moonlab.compiler.Difference[]
local function compare(facts, root)
  local objects, differences = { root }, {}
  for i = 1, facts.n, world.FACT_SIZE do
    local look, number, key, before = table.unpack(facts, i, i + 3)
    if objects[number] ~= nil and type(key) ~= "table" then
      local now = world.peek(look, objects[number], key)
      if type(before) == "table" and type(now) == before[2] then
        objects[before[1]] = objects[before[1]] or now
      elseif not world.same(before, now) then
        table.insert(differences, { look = look, object = number, key = key, before = before, now = now })
      end
    end
  end
  return objects, differences
end

---A float that changes is a weight or a rate. An integer is as often the size of a board, for which a build of its own
---is much faster: it gets one, until a third is needed.
---@param differences moonlab.compiler.Difference[]
---@param builds integer
---@return boolean
local function are_parameters(differences, builds)
  local has_float = false
  for _, difference in ipairs(differences) do
    local before, now = difference.before, difference.now
    local is_read = difference.look == "field" or difference.look == "upvalue"
    if not is_read or type(before) ~= type(now) or not world.is_scalar(now) then
      return false
    end
    has_float = has_float or math.type(before) == "float" or math.type(now) == "float"
  end
  return has_float or builds > 1
end

---@param live moonlab.compiler.Live
local function add_variable(live, look, holder, key)
  if look == "upvalue" then
    live.cells[debug.upvalueid(holder, key)] = true
  elseif type(key) == "string" then
    live.fields[holder] = live.fields[holder] or {}
    live.fields[holder][key] = true
  else
    live.tables[holder] = true
  end
end

---@param order moonlab.compiler.Order
---@return moonlab.compiler.Live
function M.live(order)
  local live, latest = { tables = {}, fields = {}, cells = {}, logs = order.logs }, order.earlier[1]
  if not (latest and latest.parameters) then
    return live
  end
  local objects, differences = compare(latest.facts, order.root)
  for _, difference in ipairs(differences) do
    live.logs = live.logs or latest.suspects[difference.object]
  end
  if are_parameters(differences, #order.earlier) then
    for _, list in ipairs({ latest.parameters, differences }) do
      for _, edge in ipairs(list) do
        local holder = objects[edge.object]
        if holder and holder ~= order.root then
          add_variable(live, edge.look, holder, edge.key)
        end
      end
    end
  end
  return live
end

return M
