-- DPLL on random formulas. Clauses are copied at every step, and the assignment is a linked list.
local function simplify(clauses, literal)
  local left = {}
  for _, clause in ipairs(clauses) do
    local shorter = {}
    for _, other in ipairs(clause) do
      if other == literal then goto satisfied end
      if other ~= -literal then shorter[#shorter + 1] = other end
    end
    if #shorter == 0 then return nil end
    left[#left + 1] = shorter
    ::satisfied::
  end
  return left
end

local function solve(clauses, chosen, effort)
  effort.calls = effort.calls + 1
  if not clauses then return false end
  if #clauses == 0 then return true, chosen end
  local shortest = clauses[1]
  for i = 2, #clauses do
    if #clauses[i] < #shortest then shortest = clauses[i] end
  end
  local literal = shortest[1]
  local found, model = solve(simplify(clauses, literal), { literal = literal, rest = chosen }, effort)
  if found or #shortest == 1 then return found, model end
  return solve(simplify(clauses, -literal), { literal = -literal, rest = chosen }, effort)
end

return function(formulas)
  local effort, models = { calls = 0 }, {}
  for number = 1, formulas do
    local clauses = {}
    for i = 1, 128 do
      clauses[i] = {}
      for j = 1, 3 do clauses[i][j] = math.random(30) * (math.random(2) == 1 and 1 or -1) end
    end
    local found, link = solve(clauses, nil, effort)
    models[number] = found and {}
    while link do
      models[number][math.abs(link.literal)] = link.literal > 0
      link = link.rest
    end
  end
  return effort.calls, models
end
