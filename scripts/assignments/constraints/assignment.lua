-- The questions of "Constraint satisfaction". To mark your work: moonlab grade assignment.lua solver.lua

local TRIALS = 40

local function filter(list, keeps)
  local kept = {}
  for _, item in ipairs(list) do
    if keeps(item) then
      table.insert(kept, item)
    end
  end
  return kept
end

local function add_variable(problem, x, values)
  table.insert(problem.variables, x)
  problem.domains[x], problem.neighbours[x] = values, {}
end

local function join(problem, x, y)
  table.insert(problem.neighbours[x], y)
  table.insert(problem.neighbours[y], x)
end

---Some of the numbers 1 to 4, and at least one.
local function some_values()
  local surely = math.random(4)
  return filter({ 1, 2, 3, 4 }, function(value) return value == surely or math.random(4) > 1 end)
end

local function some_domains(problem)
  local domains = {}
  for _, x in ipairs(problem.variables) do
    domains[x] = some_values()
  end
  return domains
end

-- The first of these is not the same in both directions.
local RELATIONS = {
  function(a, b) return a < b end,
  function(a, b) return a ~= b end,
  function(a, b) return a + b ~= 5 and a ~= b end,
}

---A problem for the student, and the same constraints as moonlab takes them.
local function random_problem(size, t)
  local problem, relations, constraints = { variables = {}, domains = {}, neighbours = {} }, {}, {}
  for i = 1, size do
    local x = string.char(("Z"):byte() + 1 - i)
    add_variable(problem, x, some_values())
    for _, y in ipairs(problem.variables) do
      if y ~= x and math.random() < 3 / size then
        local holds = RELATIONS[math.random(#RELATIONS)]
        relations[x .. y], relations[y .. x] = holds, function(b, a) return holds(a, b) end
        join(problem, x, y)
        table.insert(constraints, { x, y, test = holds })
      end
    end
  end
  function problem.allows(x, a, y, b)
    local holds = relations[tostring(x) .. tostring(y)]
    if not (holds and math.type(a) and math.type(b)) then
      local call = ("allows(%s, %s, %s, %s)"):format(moonlab.show(x), moonlab.show(a), moonlab.show(y), moonlab.show(b))
      t.fail(call .. " is not about two neighbours and a value for each.")
    end
    return holds(a, b)
  end
  return problem, constraints
end

local function some_assignment(problem)
  local assignment = {}
  for _, x in ipairs(problem.variables) do
    assignment[x] = math.random(2) == 1 and math.random(4) or nil
  end
  return assignment
end

local function pick(list)
  return list[math.random(#list)]
end

local function check_consistent(student, t, size)
  for _ = 1, TRIALS do
    local problem = random_problem(size, t)
    local assignment, x, a = some_assignment(problem), pick(problem.variables), math.random(4)
    assignment[x] = nil
    local clashes = filter(problem.neighbours[x], function(y)
      return assignment[y] and not problem.allows(x, a, y, assignment[y])
    end)
    t.equal(student.consistent(problem, assignment, x, a), #clashes == 0)
    t.unchanged(assignment)
  end
end

---The first of the variables with the least score.
local function least(variables, score)
  local best
  for _, x in ipairs(variables) do
    best = (not best or score(x) < score(best)) and x or best
  end
  return best
end

local function check_choose(student, t, size)
  for _ = 1, 4 * TRIALS do
    local problem = random_problem(size, t)
    local domains, assignment = some_domains(problem), some_assignment(problem)
    local function is_open(x)
      return assignment[x] == nil
    end
    local open = filter(problem.variables, is_open)
    local expected = least(open, function(x) return 100 * #domains[x] - #filter(problem.neighbours[x], is_open) end)
    local by_all = least(open, function(x) return 100 * #domains[x] - #problem.neighbours[x] end)
    local by_order = least(open, function(x) return #domains[x] end)
    local mistakes = { ["neighbours that have a value count towards the degree"] = by_all }
    mistakes["ties are not broken by degree"] = by_order
    t.equal(student.choose(problem, domains, assignment), expected, { mistakes = mistakes })
    t.unchanged(domains)
    t.unchanged(assignment)
    for _, x in ipairs(open) do
      assignment[x] = 1
    end
    t.equal(student.choose(problem, domains, assignment), nil)
  end
end

local function supported(problem, domains, x, y)
  return filter(domains[x], function(a)
    return #filter(domains[y], function(b) return problem.allows(x, a, y, b) end) > 0
  end)
end

local function unless_empty(domains)
  for _, values in pairs(domains) do
    if #values == 0 then
      return nil
    end
  end
  return domains
end

local function check_forward(student, t, size)
  for _ = 1, TRIALS do
    local problem = random_problem(size, t)
    local domains, x = some_domains(problem), pick(problem.variables)
    local a, left = pick(domains[x]), moonlab.copy(domains)
    left[x] = { a }
    for _, y in ipairs(problem.neighbours[x]) do
      left[y] = supported(problem, left, y, x)
    end
    local mistakes = { ["an empty domain is not noticed"] = not unless_empty(left) and left or nil }
    local answer = student.forward_check(problem, domains, x, a)
    t.unchanged(domains)
    t.equal(answer, unless_empty(left), { mistakes = mistakes })
  end
end

local function check_revise(student, t, size)
  for _ = 1, TRIALS do
    local problem, constraints = random_problem(size, t)
    local domains = some_domains(problem)
    for _, constraint in ipairs(constraints) do
      local x, y = constraint[1], constraint[2]
      local with_all = filter(domains[x], function(a)
        return #filter(domains[y], function(b) return problem.allows(x, a, y, b) end) == #domains[y]
      end)
      local mistakes = { ["a value must go with all the other's values, and not with just one"] = with_all }
      t.equal(student.revise(problem, domains, x, y), supported(problem, domains, x, y), { mistakes = mistakes })
      t.unchanged(domains)
    end
  end
end

local function check_ac3(student, t, size)
  for _ = 1, TRIALS do
    local problem, constraints = random_problem(size, t)
    local domains = some_domains(problem)
    local answer = student.ac3(problem, domains)
    t.unchanged(domains)
    local result = csp.ac3({ domains = domains, constraints = constraints })
    local expected = result.consistent and result.domains or nil
    if type(answer) == "table" and not moonlab.equal(answer, expected) then
      local read, again = pcall(csp.ac3, { domains = answer, constraints = constraints })
      local is_unfinished = read and unless_empty(answer) and not moonlab.equal(again.domains, answer)
      local message = "Some of these values still have no partner in a neighbour: " .. moonlab.show(answer)
      t.ok(not is_unfinished, message, "arcs are not revised again after a domain shrinks")
    end
    t.equal(answer, expected)
  end
end

local function check_solution(problem, answer, t)
  t.ok(type(answer) == "table", "There is a solution, but you return " .. moonlab.show(answer) .. ".")
  for _, x in ipairs(problem.variables) do
    local is_listed = #filter(problem.domains[x], function(a) return a == answer[x] end) == 1
    t.ok(is_listed, ("%s is %s, which is not in its domain."):format(x, moonlab.show(answer[x])))
  end
  for _, x in ipairs(problem.variables) do
    for _, y in ipairs(problem.neighbours[x]) do
      local clash = ("%s = %s does not go with %s = %s."):format(x, answer[x], y, answer[y])
      t.ok(problem.allows(x, answer[x], y, answer[y]), clash)
    end
  end
end

---A ring of regions with plenty of colours. The first region also borders a triangle that is listed last, and that
---needs all three of its colours. So the first region must take its fourth.
local function trap(size)
  local map = { variables = {}, domains = {}, neighbours = {} }
  for i = 1, size do
    add_variable(map, "R" .. i, { 1, 2, 3, 4 })
  end
  for i = 1, size do
    join(map, "R" .. i, "R" .. i % size + 1)
  end
  for i = 1, 3 do
    add_variable(map, "T" .. i, { 1, 2, 3 })
    join(map, "T" .. i, "R1")
  end
  for i = 1, 3 do
    join(map, "T" .. i, "T" .. i % 3 + 1)
  end
  return map
end

local MOST_CALLS = 20000

local function check_solve(student, t, size)
  local is_right = t.part(0.5, function()
    for _ = 1, TRIALS do
      local problem, constraints = random_problem(size, t)
      local answer = student.solve(problem)
      t.unchanged(problem)
      if csp.solve({ domains = problem.domains, constraints = constraints }).solution then
        check_solution(problem, answer, t)
      else
        t.equal(answer, nil, "This problem has no solution.")
      end
    end
  end)
  if is_right then
    t.part(0.5, function()
      local map, calls = trap(4 * size), 0
      function map.allows(_, a, _, b)
        calls = calls + 1
        t.ok(calls <= MOST_CALLS, "The map with a trap takes more than 20,000 calls of allows.")
        return a ~= b
      end
      local answer = student.solve(map)
      calls = 0
      check_solution(map, answer, t)
    end)
  end
end

---A check on problems of so many variables.
local function at(check, size)
  return function(student, t)
    check(student, t, size)
  end
end

return {
  title = "Constraint satisfaction",
  submission = "solver.lua",
  withhold = { "csp" },
  work = 2e8,
  seconds = 20,
  questions = {
    { name = "consistent", check = at(check_consistent, 5) },
    { name = "choose", points = 2, check = at(check_choose, 6) },
    { name = "forward checking", points = 2, check = at(check_forward, 4) },
    { name = "revise", check = at(check_revise, 3) },
    { name = "AC-3", points = 2, check = at(check_ac3, 5) },
    { name = "solve", points = 2, check = at(check_solve, 6) },
    -- BEGIN HIDDEN
    { name = "consistent, in other problems", hidden = true, check = at(check_consistent, 8) },
    { name = "choose, in other problems", points = 2, hidden = true, check = at(check_choose, 9) },
    { name = "forward checking, in other problems", points = 2, hidden = true, check = at(check_forward, 7) },
    { name = "revise, in other problems", hidden = true, check = at(check_revise, 4) },
    { name = "AC-3, on other problems", points = 2, hidden = true, check = at(check_ac3, 7) },
    { name = "solve, other problems", points = 2, hidden = true, check = at(check_solve, 7) },
    -- END HIDDEN
  },
}
