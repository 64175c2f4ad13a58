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

---@param imports moonlab.compiler.Imports
local function add_variable(imports, look, holder, key)
  if look == "upvalue" then
    imports.cells[debug.upvalueid(holder, key)] = true
  elseif type(key) == "string" then
    imports.fields[holder] = imports.fields[holder] or {}
    imports.fields[holder][key] = true
  else
    imports.tables[holder] = true
  end
end

---@param order moonlab.compiler.Order
---@return moonlab.compiler.Imports
function M.imports(order)
  local imports, latest = { tables = {}, fields = {}, cells = {}, logs = order.logs }, order.earlier[1]
  if not (latest and latest.parameters) then
    return imports
  end
  local objects, differences = compare(latest.facts, order.root)
  for _, difference in ipairs(differences) do
    imports.logs = imports.logs or latest.suspects[difference.object]
  end
  if are_parameters(differences, #order.earlier) then
    for _, list in ipairs({ latest.parameters, differences }) do
      for _, edge in ipairs(list) do
        local holder = objects[edge.object]
        if holder and holder ~= order.root then
          add_variable(imports, edge.look, holder, edge.key)
        end
      end
    end
  end
  return imports
end

return M
