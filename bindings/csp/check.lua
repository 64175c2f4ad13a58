-- Which constraints an assignment breaks.
local errors = require("moonlab.support.errors")
local models = require("moonlab.csp.model")

local M = {}

---@param constraint moonlab.csp.Constraint
---@param keys number[] Of the members; nil for one with no value.
---@param culprits table<moonlab.csp.Name, true> Gains the members that clash.
---@return boolean
local function are_different(constraint, keys, culprits)
  local holders, holds = {}, true
  for i, name in ipairs(constraint) do
    if keys[i] then
      local key = keys[i] + (constraint.offsets and constraint.offsets[i] or 0)
      if holders[key] then
        holds, culprits[name], culprits[holders[key]] = false, true, true
      end
      holders[key] = name
    end
  end
  return holds
end

---@param details table
---@param keys number[]
---@return boolean
local function adds_up(details, keys)
  local total = 0.0
  for i, key in ipairs(keys) do
    total = total + details.amounts[i] * key
  end
  return total >= (details.least or -math.huge) and total <= (details.most or math.huge)
end

---A sum or a test is not broken while one of its variables has no value.
---@param model moonlab.csp.Model
---@param places integer[]
---@return moonlab.csp.Constraint[] broken
---@return table<moonlab.csp.Name, true> culprits The variables in conflict.
function M.broken(model, places)
  local broken, culprits, before = {}, {}, 0
  for index, constraint in ipairs(model.constraints) do
    local size, details, keys, values, is_whole = model.sizes[index], model.details[index], {}, {}, true
    for i = 1, size do
      local variable = model.members[before + i]
      local domain = models.domain_of(model, variable)
      keys[i], values[i] = domain.keys[places[variable]], domain.values[places[variable]]
      is_whole = is_whole and keys[i] ~= nil
    end
    local holds = true ---@type any
    if constraint.kind == "different" then
      holds = are_different(constraint, keys, culprits)
    elseif is_whole and constraint.kind == "sum" then
      holds = adds_up(details, keys)
    elseif is_whole then
      holds = constraint.test(table.unpack(values, 1, size))
    end
    if type(holds) == "number" then
      local advice = "It must return true or false: in Lua, 0 counts as true."
      errors.raise("%s: the test of constraint %d returned %s.\n%s", model.caller, index, holds, advice)
    elseif not holds then
      table.insert(broken, constraint)
    end
    if not holds and constraint.kind ~= "different" then
      for i = before + 1, before + size do
        culprits[model.names[model.members[i]]] = true
      end
    end
    before = before + size
  end
  return broken, culprits
end

return M
