-- It keeps the facts in a plain list, and uses each new one at once.
local M = require("solution")

local function add(known, fact)
  for _, other in ipairs(known) do
    if moonlab.equal(other, fact) then
      return
    end
  end
  table.insert(known, fact)
end

local function meet(known, rule, place, bindings)
  if place > #rule.body then
    return add(known, M.swap(rule.head, bindings))
  end
  for _, fact in ipairs(known) do
    local extended = M.unify(rule.body[place], fact, bindings)
    if extended then
      meet(known, rule, place + 1, extended)
    end
  end
end

function M.derive(facts, rules)
  local known, count = moonlab.copy(facts), nil
  while count ~= #known do
    count = #known
    for i = #rules, 1, -1 do
      meet(known, rules[i], 1, {})
    end
  end
  return known
end

return M
