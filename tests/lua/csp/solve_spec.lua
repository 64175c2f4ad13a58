local csp = require("moonlab.csp")
local helper = require("support.helper")

local PLAIN = { inference = "none", order = "listed" }

local function queens(size)
  return csp.load("queens", { size = size })
end

local function pairs_that_differ(count, values)
  local problem = { domains = {}, constraints = {} }
  for a = 1, count do
    problem.domains[a] = values
    for b = 1, a - 1 do
      table.insert(problem.constraints, csp.different(a, b))
    end
  end
  return problem
end

describe("backtracking", function()
  it("takes the well-known 113 assignments and 105 backtracks for eight queens", function()
    local result = csp.solve(queens(8), PLAIN)
    assert.same({ "solved", 113, 105 }, { result.status, result.assignments, result.backtracks })
    assert.same({ 1, 5, 8, 6, 3, 7, 2, 4 }, result.solution)
    assert.equal(2056, csp.count(queens(8), PLAIN).assignments)
  end)

  it("counts the placings of queens", function()
    for size, count in ipairs({ 1, 0, 0, 2, 10, 4, 40, 92, 352, 724 }) do
      assert.equal(count, csp.count(queens(size)).count)
    end
  end)

  it("starts Australia with SA by degree, and never backtracks", function()
    local result = csp.solve(csp.load("australia"), { inference = "forward", order = "mrv_degree", trace = true })
    assert.same({ "assign", "SA", 0 }, { result.trace[1].kind, result.trace[1].variable, result.backtracks })
  end)

  it("gives Q the red that leaves SA a colour", function()
    local map = csp.load("australia", { colours = { "blue", "green", "red" }, given = { WA = "red", NT = "green" } })
    assert.equal(0, csp.solve(map, { inference = "forward", order = "listed", values = "lcv" }).backtracks)
    assert.equal(3, csp.solve(map, { inference = "forward", order = "listed" }).backtracks)
  end)

  it("takes an order from the textbook with an inference from it", function()
    assert.equal("mrv", csp.solve(queens(4), { inference = "forward" }).order)
    assert.equal("weighted", csp.solve(queens(4)).order)
  end)

  it("lists numbers first and then names, unless the problem lists its variables", function()
    local problem = { domains = { b = { 1 }, [10] = { 1 }, a = { 1 }, [2] = { 1 } }, constraints = {} }
    assert.matches("x2 = 1, x10 = 1, a = 1, b = 1", tostring(csp.solve(problem)))
    problem.variables = { "b", 10, "a", 2 }
    assert.equal("b", csp.solve(problem, { order = "listed", trace = true }).trace[1].variable)
  end)

  it("solves nothing with nothing, and no problem with an empty domain", function()
    assert.same({}, csp.solve({ domains = {}, constraints = {} }).solution)
    local empty = { domains = { a = { 1, 2 }, b = {}, c = { 3 } }, constraints = { csp.different("a", "b", "c") } }
    assert.equal("unsolvable", csp.solve(empty).status)
    assert.equal("unsolvable", csp.solve(empty, PLAIN).status)
    assert.equal("unsolvable", csp.min_conflicts(empty).status)
    assert.is_false(csp.ac3(empty).consistent)
  end)

  it("takes false, huge numbers and tables as values, and compares tables by content", function()
    local values = { false, math.maxinteger, math.maxinteger - 1, { day = 1 }, math.huge }
    local problem = { domains = { a = values, b = { { day = 1 }, false } }, constraints = { csp.different("a", "b") } }
    assert.equal(8, csp.count(problem).count)
    local result = csp.solve(problem, { order = "listed", trace = true })
    assert.same({ a = false, b = { day = 1 } }, result.solution)
    assert.matches("a = false", result:table())
  end)

  it("sees at once that pigeons outnumber holes, however that is written", function()
    local whole = pairs_that_differ(30, csp.range(1, 29))
    assert.is_true(csp.solve(whole).assignments < 30)
    whole.constraints = { csp.different(csp.range(1, 30)) }
    assert.same({ "unsolvable", 0 }, { csp.solve(whole).status, csp.solve(whole).assignments })
  end)

  it("soon sees that some of the pigeons outnumber their holes", function()
    local loft = { domains = {}, constraints = { csp.different(csp.range(1, 20)), csp.sum({ 1 }, ">", 0) } }
    for pigeon = 1, 20 do
      loft.domains[pigeon] = csp.range(1, pigeon <= 15 and 14 or 100)
    end
    assert.equal("unsolvable", csp.solve(loft, { assignments = 1000 }).status)
  end)

  it("handles more variables than it scans, in every order", function()
    local ring = { domains = {}, constraints = {} }
    for name = 1, 601 do
      ring.domains[name], ring.constraints[name] = { 1, 2, 3 }, csp.different(name, name % 601 + 1)
    end
    for _, order in ipairs({ "listed", "mrv", "degree", "mrv_degree", "weighted" }) do
      assert.same({}, csp.broken(ring, csp.solve(ring, { order = order }).solution))
    end
    local padded = queens(8)
    for name = 9, 300 do
      padded.domains[name] = csp.range(1, 9)
    end
    for _, inference in ipairs({ "none", "forward", "arcs" }) do
      local options = { inference = inference, order = "mrv_degree", values = "lcv" }
      assert.equal(csp.solve(queens(8), options).backtracks, csp.solve(padded, options).backtracks)
    end
  end)

  it("restarts, and is still right", function()
    local board = queens(500)
    local result = csp.solve(board)
    assert.same({ 500, {} }, { #result.solution, csp.broken(board, result.solution) })
    local hopeless = pairs_that_differ(7, csp.range(1, 6))
    table.insert(hopeless.constraints, csp.sum({ 1 }, ">", 0))
    result = csp.solve(hopeless, { trace = true })
    assert.same({ "unsolvable", true }, { result.status, result.restarts > 0 })
    assert.matches("restart", result:table())
  end)
end)

describe("sums", function()
  local digits = csp.range(0, 9)

  it("take a variable as the total, and a name twice", function()
    local problem = { domains = { a = digits, b = digits }, constraints = { csp.sum({ "a", "a", "a" }, "==", "b") } }
    assert.same({ a = { 0, 1, 2, 3 }, b = { 0, 3, 6, 9 } }, csp.ac3(problem).domains)
  end)

  it("allow for the rounding of fractions", function()
    local tenths = { 0.1, 0.2, 0.3 }
    for relation, count in pairs({ ["=="] = 2, ["<="] = 3, ["<"] = 1, [">="] = 8, [">"] = 6 }) do
      local problem = { domains = { tenths, tenths }, constraints = { csp.sum({ 1, 2 }, relation, 0.3) } }
      assert.equal(count, csp.count(problem).count, relation)
      assert.equal(count, csp.count(problem, PLAIN).count, relation)
    end
  end)

  it("narrow the textbook's flights by their bounds", function()
    local flights = { domains = { csp.range(0, 165), csp.range(0, 385) } }
    flights.constraints = { csp.sum({ 1, 2 }, "==", 420) }
    assert.same({ csp.range(35, 165), csp.range(255, 385) }, csp.ac3(flights).domains)
  end)

  it("of nothing are 0", function()
    assert.equal(10, csp.count({ domains = { digits }, constraints = { csp.sum({}, "<=", 0) } }).count)
    assert.equal(0, csp.count({ domains = { digits }, constraints = { csp.sum({}, ">=", 1) } }).count)
  end)
end)

describe("AC-3", function()
  it("finds that WA = red and Q = green leave SA nothing", function()
    local result = csp.ac3(csp.load("australia", { given = { WA = "red", Q = "green" } }), { trace = true })
    assert.same({ false, {}, 20 }, { result.consistent, result.domains.SA, result.revisions })
    assert.matches("7  NT → Q    {green}  {blue}         WA → NT, SA → NT", result:table(), 1, true)
  end)

  it("solves the easy sudoku, and leaves the problem as it was", function()
    local sudoku = csp.load("sudoku")
    local solution = csp.solve(sudoku).solution
    for cell, values in ipairs(csp.ac3(sudoku).domains) do
      assert.same({ solution[cell] }, values)
    end
    assert.equal(9, #sudoku.domains[1])
  end)
end)

describe("min-conflicts", function()
  it("places thousands of queens in few steps, and repeats", function()
    local board = queens(3000)
    local result = csp.min_conflicts(board, { seed = 1 })
    assert.same({ "solved", {}, true }, { result.status, csp.broken(board, result.solution), result.steps < 500 })
    assert.same(result.solution, csp.min_conflicts(board, { seed = 1 }).solution)
    assert.are_not.same(result.solution, csp.min_conflicts(board, { seed = 2 }).solution)
  end)

  it("begins with the values that it is given", function()
    local result = csp.min_conflicts(queens(4), { initial = { 1, 1, 1, 1 }, steps = 0 })
    assert.same({ "limit", "steps", 6 }, { result.status, result.reason, result.conflicts })
    assert.same({ 1, 1, 1, 1 }, result.assignment)
    assert.is_nil(result.solution)
  end)
end)

describe("limits", function()
  it("cut a search short, and say which", function()
    local result = csp.solve(queens(20), { inference = "none", order = "listed", assignments = 100 })
    assert.same({ "limit", "assignments", 100 }, { result.status, result.reason, result.assignments })
    result = csp.count(queens(8), { solutions = 2 })
    assert.same({ "limit", "solutions", 2 }, { result.status, result.reason, result.count })
    assert.equal("done", csp.count(csp.load("sudoku"), { solutions = 2 }).status)
    assert.equal("seconds", csp.count(queens(30), { seconds = 0.01 }).reason)
  end)

  it("reach into one long revision", function()
    local problem = { domains = {}, constraints = { csp.range(1, 20) } }
    problem.constraints[1].test = function() return false end
    for name = 1, 20 do
      problem.domains[name] = csp.range(1, 9)
    end
    assert.equal("seconds", csp.ac3(problem, { seconds = 0.01, compile = false }).reason)
  end)

  it("let a callback see each event, and stop", function()
    local seen = {}
    local result = csp.solve(csp.load("australia"), { inference = "forward", callback = function(event)
      table.insert(seen, event)
      return event.kind == "prune"
    end })
    assert.same({ "limit", "callback" }, { result.status, result.reason })
    assert.same({ "NT", { "red" }, "WA ≠ NT" }, { seen[2].variable, seen[2].values, tostring(seen[2].constraint) })
    assert.is_nil(result.trace)
  end)

  it("raise in a loop over solutions, which would otherwise seem to have ended", function()
    helper.raises(function()
      for solution in csp.solutions(queens(8), { assignments = 50 }) do
        assert.equal(8, #solution)
      end
    end, "ran out of assignments", "there may be more")
  end)

  it("leave nothing behind when memory runs out", function()
    local zebra = csp.load("zebra")
    zebra.domains.fox = { 5, 1, 300, 2, 4, 3 }
    local calls = {
      function() return csp.solve(zebra, { order = "mrv_degree", values = "lcv" }) end,
      function() return csp.count(queens(300), { solutions = 1 }) end,
      function() return csp.ac3(zebra, { trace = true }) end,
      function() return csp.min_conflicts(zebra, { steps = 10, initial = { fox = 1 } }) end,
      function() return csp.solutions(zebra)() end,
    }
    for _, call in ipairs(calls) do
      helper.fail_each_allocation(call, function(result)
        assert.are_not.equal("unsolvable", result.status)
      end)
    end
  end)
end)

describe("csp.solutions", function()
  it("searches no further than it is asked, and stays ended", function()
    assert.equal(40, #csp.solutions(queens(40))())
    local next_solution = csp.solutions(queens(4))
    assert.are_not.same(next_solution(), next_solution())
    assert.is_nil(next_solution())
    assert.is_nil(next_solution())
  end)

  it("goes on in another coroutine, and is not upset by changes to the problem", function()
    local problem = { domains = { { 1, 2, 3 } }, constraints = { { 1, test = function(x) return x ~= 2 end } } }
    local next_solution = csp.solutions(problem)
    problem.domains[1][3] = nil
    assert.same({ 1 }, coroutine.wrap(next_solution)())
    assert.same({ 3 }, next_solution())
  end)

  it("refuses to go on from inside itself", function()
    local next_solution
    next_solution = csp.solutions(queens(4), { callback = function() next_solution() end })
    helper.raises(next_solution, "under way")
  end)
end)
