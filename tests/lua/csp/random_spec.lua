local csp = require("moonlab.csp")
local plain = require("support.csp")

local SEEDS = tonumber(os.getenv("MOONLAB_CSP_SEEDS")) or 100

local function each_method(inferences, orders, visit)
  for _, inference in ipairs(inferences) do
    for _, order in ipairs(orders) do
      visit({ inference = inference, order = order, values = "listed" })
      visit({ inference = inference, order = order, values = "lcv" })
    end
  end
end

local function listed(problem, options)
  local solutions = {}
  for solution in csp.solutions(problem, options) do
    table.insert(solutions, table.concat(solution, " "))
  end
  return solutions
end

local function name_of(seed, options)
  return ("seed %d with %s"):format(seed, moonlab.show(options))
end

describe("on random problems", function()
  it("every method finds just the solutions that brute force does", function()
    local solvable = 0
    for seed = 1, SEEDS do
      local problem = plain.random_problem(seed)
      local expected = plain.brute_force(problem)
      assert.same(expected, listed(problem, { inference = "forward", order = "listed" }))
      table.sort(expected)
      solvable = solvable + math.min(#expected, 1)
      local orders = { "listed", "mrv", "degree", "mrv_degree", "weighted" }
      each_method({ "none", "forward", "arcs", "global" }, orders, function(options)
        local found, count = listed(problem, options), csp.count(problem, options)
        table.sort(found)
        assert(table.concat(found, ",") == table.concat(expected, ","), name_of(seed, options))
        assert(count.count == #expected and count.assignments == count.backtracks, name_of(seed, options))
      end)
    end
    assert.is_true(solvable > SEEDS / 4 and solvable < SEEDS * 0.9)
  end)

  it("the counts and the first solution are those of the textbook's algorithm", function()
    for seed = 1, SEEDS do
      local problem = plain.random_problem(seed)
      each_method({ "none", "forward", "arcs" }, { "listed", "mrv", "degree", "mrv_degree" }, function(options)
        local result = csp.solve(problem, options)
        local found = { result.solution, result.assignments, result.backtracks }
        assert(moonlab.equal({ plain.backtrack(problem, options) }, found), name_of(seed, options))
      end)
    end
  end)

  it("AC-3 leaves just the arc consistent values", function()
    for seed = 1, 4 * SEEDS do
      local problem = plain.random_problem(seed)
      local result, expected = csp.ac3(problem), plain.arc_consistent(plain.as_tests(problem), problem.domains)
      assert.same(expected, result.consistent and result.domains or nil, seed)
    end
  end)

  it("min-conflicts counts its conflicts, and finds a solution where there is one", function()
    for seed = 1, SEEDS do
      local problem = plain.random_problem(seed)
      local is_solvable = csp.solve(problem).solution ~= nil
      local result = csp.min_conflicts(problem, { seed = seed, steps = is_solvable and 1e5 or 30, noise = 0.2 })
      local broken = 0
      for _, test in ipairs(plain.as_tests(problem)) do
        broken = broken + (plain.consistent({ test }, result.assignment) and 0 or 1)
      end
      assert.equal(broken, result.conflicts, seed)
      assert.equal(is_solvable and "solved" or "limit", result.status, seed)
      assert.equal(broken == 0, #csp.broken(problem, result.assignment) == 0)
    end
  end)

  it("a trace changes nothing, and has an event for each thing that is counted", function()
    for seed = 1, SEEDS // 3 do
      local problem = plain.random_problem(seed)
      each_method({ "none", "forward", "global" }, { "mrv", "weighted" }, function(options)
        local quiet, seen = csp.count(problem, options), { assign = 0, backtrack = 0, solution = 0 }
        options.trace = quiet.assignments < 500
        local traced = csp.count(problem, options)
        assert(tostring(quiet) == tostring(traced), name_of(seed, options))
        if options.trace then
          for _, event in ipairs(traced.trace) do
            seen[event.kind] = (seen[event.kind] or 0) + 1
          end
          assert.same({ quiet.assignments, quiet.backtracks }, { seen.assign, seen.backtrack })
          assert.equal(quiet.count, seen.solution)
          assert.equal(quiet.count, select(2, traced:table():gsub("solution", "")))
        end
      end)
    end
  end)

  it("the defaults agree with forward checking on problems hard enough for restarts", function()
    local restarts, solvable = 0, 0
    for seed = 1, SEEDS // 5 do
      local random = require("moonlab.native.core").generator(seed)
      local problem, has_tests = { domains = {}, constraints = {} }, seed % 2 == 0
      for name = 1, 60 do
        problem.domains[name] = csp.range(1, random(30) == 1 and 4 or 5)
      end
      for i = 1, has_tests and 250 or 120 do
        local a, salt = random(60), random(1000)
        local b, c = (a + random(0, 28)) % 60 + 1, (a + random(29, 58)) % 60 + 1
        local function test(x, y)
          return (x * 37 + y * y * 101 + x * y * salt + salt) % 97 > 24
        end
        problem.constraints[i] = has_tests and i > 10 and { a, b, test = test } or csp.different(a, b, c)
      end
      local fast = csp.count(problem, { solutions = 500 })
      local slow = csp.count(problem, { inference = "forward", order = "mrv_degree", solutions = 500 })
      assert.equal(slow.count, fast.count, seed)
      restarts, solvable = restarts + fast.restarts, solvable + math.min(fast.count, 1)
    end
    assert.is_true(restarts > 0 and solvable > 0 and solvable < SEEDS // 5)
  end)

  it("the methods agree where domains and constraints span several words", function()
    for seed = 1, SEEDS // 10 do
      local random = require("moonlab.native.core").generator(seed)
      local size, problem = 70, { domains = {}, constraints = {} }
      for name = 1, size do
        local values = { name }
        for other = 1, size do
          if other ~= name and random(size) == 1 then
            table.insert(values, random(#values + 1), other)
          end
        end
        if seed % 2 == 0 then
          table.sort(values)
        end
        problem.domains[name] = values
      end
      problem.domains[1], problem.domains[2] = csp.range(1, size), csp.range(1, size)
      problem.constraints = {
        csp.different(csp.range(1, size)),
        { 1, 2, test = function(a, b) return (a + b) % 7 ~= 0 end },
        csp.sum({ 1, 2, 3 }, "<=", 150),
      }
      local count = csp.count(problem).count
      assert.is_true(count > 0)
      assert.equal(count, csp.count(problem, { inference = "global", order = "mrv_degree" }).count)
      assert.equal(count, csp.count(problem, { inference = "forward", order = "weighted" }).count)
    end
  end)
end)
