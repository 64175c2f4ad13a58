-- The C structures in which a function's results and a closure's upvalues are passed.
local forms = require("moonlab.compiler.emit.forms")
local types = require("moonlab.compiler.infer.types")

local M = {}

---@param signature moonlab.compiler.Type[]
---@param stem string Of their names, such as "p" for p1 and p2.
---@return string[] declarations Of those that need a variable, which a constant does not.
function M.members(signature, stem)
  local list = {}
  for i, t in ipairs(signature) do
    if not types.is_constant(t) then
      table.insert(list, ("%s %s%d"):format(forms.C_TYPES[forms.of(t)], stem, i))
    end
  end
  return list
end

---@param unit moonlab.compiler.Unit
---@param stem string
---@param members string[]
---@return string name The same for all structures with those members.
function M.define(unit, stem, members)
  local body = members[1] and table.concat(members, "; ") .. ";" or "char none;"
  return unit:name(stem .. body, stem, function(name) unit:add("types", "typedef struct { %s } %s;", body, name) end)
end

---@param unit moonlab.compiler.Unit
---@param callee moonlab.compiler.Callee One that is made while the code runs.
---@return string name
function M.closure(unit, callee)
  return M.define(unit, "closure", { "rt_closure head", table.unpack(M.members(callee.captured, "u")) })
end

---@param unit moonlab.compiler.Unit
---@param instance moonlab.compiler.Instance
---@return string name
function M.results(unit, instance)
  return M.define(unit, "results", M.members(instance.results, "v"))
end

return M
