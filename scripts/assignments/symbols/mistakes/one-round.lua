-- Diagnosis: until a round adds nothing
local M = require("solution")

function M.derive(facts, rules)
  local known = moonlab.set(facts)
  local function meet(rule, place, bindings)
    if place > #rule.body then
      return known:add(M.swap(rule.head, bindings))
    end
    for _, fact in ipairs(known:list()) do
      local extended = M.unify(rule.body[place], fact, bindings)
      if extended then
        meet(rule, place + 1, extended)
      end
    end
  end
  for _, rule in ipairs(rules) do
    meet(rule, 1, {})
  end
  return known:list()
end

return M
