-- Random constraint problems, and the textbook's algorithms written plainly, to compare the engines with.
local csp = require("moonlab.csp")
local core = require("moonlab.native.core")

local M = {}

-- Ranges, ranges with gaps, scattered numbers, quarters, and words.
local POOLS = {
  { 1, 2, 3, 4 },
  { -2, 0, 1, 3, 4 },
  { 60, 63, 64, 65, 130 },
  { -1000, 7, 2000, 90000 },
  { 0.25, 0.5, 1, 1.75 },
  { "a", "b", "c", "d" },
}
local WHOLE_POOLS, NUMBER_POOLS = 4, 5

local function sample(random, list, count, keeps_order)
  local places, picked = {}, {}
  for i = 1, #list do
    table.insert(places, random(i), i)
  end
  places = { table.unpack(places, 1, count) }
  if keeps_order then
    table.sort(places)
  end
  for i, place in ipairs(places) do
    picked[i] = list[place]
  end
  return picked
end

local function draws(random, count, least, most)
  local list = {}
  for i = 1, count do
    list[i] = random(least, most)
  end
  return list
end

local function random_test(random, names)
  local salt, strictness = random(1000), random(2, 6)
  names.test = function(...)
    local hash = salt
    for _, byte in ipairs({ table.concat({ ... }, " "):byte(1, -1) }) do
      hash = (hash * 31 + byte) % 1009
    end
    return hash % strictness ~= 0
  end
  return names
end

local function random_sum(random, names, domains)
  local weights, total = draws(random, #names, -3, 3), 0
  for i, name in ipairs(names) do
    total = total + weights[i] * domains[name][random(#domains[name])]
  end
  return csp.sum(names, ({ "==", "==", "<=", ">=", "<", ">" })[random(6)], total, { weights = weights })
end

function M.random_problem(seed)
  local random = core.generator(seed)
  local pool_number = random(2) == 1 and 1 or random(#POOLS)
  local pool, only_different = POOLS[pool_number], random(4) == 1
  local problem = { variables = csp.range(1, random(2, 6)), domains = {}, constraints = {} }
  local is_shared, keeps_order = random(3) == 1, random(3) > 1
  for name in ipairs(problem.variables) do
    local size = math.max(random(#pool), random(#pool))
    problem.domains[name] = is_shared and problem.domains[1] or sample(random, pool, size, keeps_order)
  end
  for i = 1, random(6) do
    local size = math.min(#problem.variables, random(random(2) * 2, 4) - random(0, 1))
    local names = sample(random, problem.variables, size)
    local kind = only_different and 1 or random(4)
    if kind == 2 and pool_number <= WHOLE_POOLS then
      problem.constraints[i] = csp.different(names, { offsets = draws(random, #names, -2, 2) })
    elseif kind == 3 and pool_number <= NUMBER_POOLS then
      problem.constraints[i] = random_sum(random, names, problem.domains)
    else
      problem.constraints[i] = kind == 4 and random_test(random, names) or csp.different(names)
    end
  end
  return problem
end

local COMPARE = {
  ["=="] = function(a, b) return a == b end,
  ["<="] = function(a, b) return a <= b end,
  [">="] = function(a, b) return a >= b end,
  ["<"] = function(a, b) return a < b end,
  [">"] = function(a, b) return a > b end,
}

-- Every constraint as a test. An all-different is one for each pair.
function M.as_tests(problem)
  local tests = {}
  for _, c in ipairs(problem.constraints) do
    if c.kind == "different" then
      for i = 1, #c do
        for j = i + 1, #c do
          local function test(a, b)
            return c.offsets and a + c.offsets[i] ~= b + c.offsets[j] or not c.offsets and a ~= b
          end
          table.insert(tests, { c[i], c[j], test = test })
        end
      end
    else
      local test = { table.unpack(c) }
      test.test = c.test or function(...)
        local total = 0
        for i, value in ipairs({ ... }) do
          total = total + c.weights[i] * value
        end
        return COMPARE[c.relation](total, c.total)
      end
      table.insert(tests, test)
    end
  end
  return tests
end

-- Whether no test is broken whose variables all have values.
function M.consistent(tests, assignment)
  for _, test in ipairs(tests) do
    local values = {}
    for i, name in ipairs(test) do
      values[i] = assignment[name]
      if values[i] == nil then
        values = nil
        break
      end
    end
    if values and not test.test(table.unpack(values)) then
      return false
    end
  end
  return true
end

-- All solutions in the listed order, by trying every combination.
function M.brute_force(problem)
  local tests, assignment, solutions = M.as_tests(problem), {}, {}
  local function extend(name)
    for _, value in ipairs(problem.domains[name] or {}) do
      assignment[name] = value
      extend(name + 1)
    end
    if not problem.domains[name] and M.consistent(tests, assignment) then
      table.insert(solutions, table.concat(assignment, " "))
    end
  end
  extend(1)
  return solutions
end

local function filter(list, keeps)
  local kept = {}
  for _, item in ipairs(list) do
    if keeps(item) then
      table.insert(kept, item)
    end
  end
  return kept
end

local function has_support(test, domains, fixed, value, values)
  if #values == #test then
    return test.test(table.unpack(values))
  end
  local name = test[#values + 1]
  for _, other in ipairs(name == fixed and { value } or domains[name]) do
    table.insert(values, other)
    local found = has_support(test, domains, fixed, value, values)
    table.remove(values)
    if found then
      return true
    end
  end
  return false
end

-- The arc consistent domains, or nil when one is empty.
function M.arc_consistent(tests, given)
  local domains, changed = { table.unpack(given) }, true
  while changed do
    changed = false
    for _, test in ipairs(tests) do
      for _, name in ipairs(test) do
        local left = filter(domains[name], function(value) return has_support(test, domains, name, value, {}) end)
        if #left == 0 then
          return nil
        end
        changed, domains[name] = changed or #left < #domains[name], left
      end
    end
  end
  return domains
end

-- Figure 6.5 of Russell and Norvig. It gives the first solution, the assignments and the backtracks.
function M.backtrack(problem, options)
  local tests, assignment, assignments, backtracks = M.as_tests(problem), {}, 0, 0

  local function legal(domains)
    local left, size, has_empty = {}, 0, false
    for name, domain in ipairs(domains) do
      left[name] = assignment[name] and { assignment[name] } or filter(domain, function(value)
        assignment[name] = value
        local holds = M.consistent(tests, assignment)
        assignment[name] = nil
        return holds
      end)
      size, has_empty = size + #left[name], has_empty or #left[name] == 0
    end
    return left, size, has_empty
  end

  local function degree(name)
    local neighbours, count = { [name] = true }, 0
    for _, test in ipairs(tests) do
      for _, other in ipairs(filter(test, function(member) return member == name end)[1] and test or {}) do
        count = count + ((neighbours[other] or assignment[other]) and 0 or 1)
        neighbours[other] = true
      end
    end
    return count
  end

  local function choose(domains)
    local best, least = nil, math.huge
    for name, domain in ipairs(domains) do
      local rank = options.order:find("mrv") and 100 * #domain or 0
      rank = rank - (options.order:find("degree") and degree(name) or 0)
      if not assignment[name] and rank < least then
        best, least = name, rank
      end
    end
    return best
  end

  local function ordered_values(name, domains)
    local values, room = { table.unpack(domains[name]) }, {}
    for place, value in ipairs(options.values == "lcv" and values or {}) do
      assignment[name] = value
      room[value] = select(2, legal(domains)) - place / 100
    end
    if options.values == "lcv" then
      table.sort(values, function(a, b) return room[a] > room[b] end)
    end
    return values
  end

  local function search(given, is_start)
    local domains, _, has_empty = legal(given)
    if has_empty and (is_start or options.inference ~= "none") then
      return false
    elseif options.inference == "arcs" then
      domains = M.arc_consistent(tests, domains)
    end
    local name = domains and choose(domains)
    for _, value in ipairs(name and ordered_values(name, domains) or {}) do
      assignment[name], assignments = value, assignments + 1
      if search(domains) then
        return true
      end
      backtracks = backtracks + 1
    end
    assignment[name or 0] = nil
    return domains and not name
  end

  return search(problem.domains, true) and assignment or nil, assignments, backtracks
end

return M
