-- Constraints that are the user's own functions.
local csp = require("moonlab.csp")
local helper = require("support.helper")

local function triples(test)
  local sides = csp.range(1, 40)
  return { domains = { a = sides, b = sides, c = sides }, constraints = { { "a", "b", "c", test = test } } }
end

local function is_right_angled(a, b, c)
  return a < b and a * a + b * b == c * c
end

describe("a test", function()
  it("is asked once for the same values, by all the constraints that share it", function()
    local calls, colours = 0, { "red", "green", "blue" }
    local function differ(a, b)
      calls = calls + 1
      return a ~= b
    end
    local map = csp.load("australia")
    for i, border in ipairs(map.constraints) do
      map.constraints[i] = { border[1], border[2], test = differ }
      map.domains[border[1]], map.domains[border[2]] = colours, colours
    end
    local result = csp.count(map)
    assert.same({ 18, 9, 9 }, { result.count, result.checks, calls })
  end)

  it("works where its answers are too many to remember", function()
    local wide = csp.range(1, 20000)
    local product = { 1, 2, test = function(a, b) return a * b == 39998 end }
    local problem = { domains = { wide, wide }, constraints = { product } }
    assert.same({ 2, 19999 }, csp.solve(problem, { compile = false }).solution)
  end)

  it("is refused at once when it must compile, and is one of too many", function()
    local problem = { domains = { a = csp.range(1, 1002) }, constraints = {} }
    for i = 1, 1001 do
      problem.constraints[i] = { "a", test = function(a) return a ~= i end }
    end
    helper.raises(function() csp.solve(problem, { compile = true }) end, "1001 different functions")
    assert.equal(1002, csp.solve(problem).solution.a)
  end)

  it("is refused when it must compile, and has too many variables", function()
    local wide, problem = csp.range(1, 300), { domains = {} }
    for _, name in ipairs(wide) do
      problem.domains[name] = { 1 }
    end
    wide.test, problem.constraints = function() return true end, { wide }
    helper.raises(function() csp.solve(problem, { compile = true }) end, "too many variables")
    assert.equal("solved", csp.solve(problem).status)
  end)

  it("compiles, with the same counts", function()
    helper.skip_without_compiler(pending)
    local problem = triples(is_right_angled)
    problem.domains.day, problem.domains.night = { { name = "Mon" }, { name = "Tue" } }, { "Mon", "Sun" }
    table.insert(problem.constraints, { "day", "night", test = function(day, night) return day.name ~= night end })
    local compiled, interpreted = csp.count(problem, { compile = true }), csp.count(problem, { compile = false })
    assert.same({ true, false, "compile is false" }, { compiled.compiled, interpreted.compiled, interpreted.why })
    assert.same({ 16 * 3, interpreted.checks }, { compiled.count, compiled.checks })
    assert.equal(tostring(interpreted), tostring(compiled))
    assert.is_true(csp.min_conflicts(problem, { compile = true, seed = 1 }).compiled)
    local count = 0
    for _ in csp.solutions(problem, { compile = true }) do
      count = count + 1
    end
    assert.equal(16 * 3, count)
  end)

  it("says why it does not compile", function()
    helper.skip_without_compiler(pending)
    local yielding = triples(function(a, b, c) return coroutine.running() and a + b == c end)
    helper.raises(function() csp.solve(yielding, { compile = true }) end, "running is a C function")
  end)

  for _, compile in ipairs({ false, true }) do
    it("raises its own errors, and may not return a number, with compile = " .. tostring(compile), function()
      if compile then
        helper.skip_without_compiler(pending)
      end
      local failing = triples(function(a, b, c) return a + b + c < 100 or error("too long") end)
      helper.raises(function() csp.count(failing, { compile = compile }) end, "tests_spec.lua:", "too long")
      local counting = triples(function(a, b, c) return a + b - c end)
      helper.raises(function()
        csp.count(counting, { compile = compile })
      end, "tests_spec.lua:", "test(1, 1, 1) returned 1.", "0 counts as true")
    end)
  end

  it("that has only returned nil is pointed out", function()
    local result = csp.solve(triples(function(a, b, c) math.max(a, b, c) end))
    assert.matches("constraint 1, test(a, b, c), has only ever returned nil", tostring(result), 1, true)
    assert.is_nil(csp.solve(triples(function() return false end)).note)
  end)
end)
