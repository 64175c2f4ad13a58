local helper = require("support.helper")

local EVERY_FUNCTION = {}
for name in ("+ - * / neg abs square sqrt exp log sin cos min max if and or not"):gmatch("%S+") do
  table.insert(EVERY_FUNCTION, name)
end

local everything = ga.programs({ inputs = { "x", "y" }, functions = EVERY_FUNCTION, nodes = 25 })

local function program_of(formula)
  return (ga.mutate(everything, formula, { mutation_rate = 0 }))
end

describe("a program", function()
  it("computes its formula, and some number for any input", function()
    local values = {
      ["x - (y - 1)"] = 6,
      ["x / y * 4"] = -6,
      ["x / (y + 2)"] = 1,
      ["log(y + 2) + sqrt(y * 2)"] = 2,
      ["if(y, 5, square(x)) + if(x, 10, 20)"] = 19,
      ["min(x, y) - max(x, -y) + abs(y)"] = -3,
      ["(x and not y) + (y or y)"] = 1,
      ["exp(x - 3) + sin(x - 3) + cos(x - 3)"] = 2,
      ["2.5"] = 2.5,
    }
    for formula, value in pairs(values) do
      local program = program_of(formula)
      assert.same({ formula, value }, { tostring(program), program(3, -2) })
    end
    assert.equal(5, #program_of("x - (y - 1)"))
  end)

  it("prints as a formula that means the same, through any breeding", function()
    local first = ga.random(everything, { seed = 0 })
    local second
    for seed = 1, 400 do
      first, second = ga.cross(everything, first, ga.random(everything, { seed = seed }), { seed = seed })
      local mutation = ({ "subtree", "point", "hoist", "mixed" })[seed % 4 + 1]
      first = ga.mutate(everything, seed % 2 == 0 and first or second, { mutation = mutation, mutation_rate = 1 })
      assert.is_true(#first <= 25 and #second <= 25)
      local ok, again = pcall(program_of, tostring(first))
      -- Lua works out a part that has only numbers, and knows neither x / 0 nor `and` between two fractions.
      if ok and #again == #first then
        assert.equal(tostring(first(0.3, -2)), tostring(again(0.3, -2)))
        assert.equal(tostring(first), tostring(again))
      end
    end
  end)

  it("takes a row or booleans, and explains a wrong call", function()
    local program = program_of("x - y")
    assert.same({ 3, 3, 1 }, { program({ x = 5, y = 2 }), program({ 5, 2 }), program(true, false) })
    assert.same({ -1, -1 }, { program({ false, true }), program({ x = false, y = true }) })
    helper.raises(function()
      program({ x = 1, y = "two" })
    end, 'got "two" for y')
    helper.raises(function()
      program(1)
    end, "program(x, y)", "got nil for y")
    for _, code in ipairs({ "", program.code:sub(1, -2), program.code:sub(1, -17) .. ("\255"):rep(16) }) do
      program.code = code
      helper.raises(function()
        program(1, 2)
      end, "no longer a formula")
    end
  end)

  it("explains a formula that it cannot read", function()
    local faults = {
      ["x + z"] = "z is neither an input nor a function",
      ["x +"] = "out of place",
      ["x ^ 2"] = "may hold only",
      ["min(x)"] = "min takes 2 arguments",
      ["(function() while true do end end)()"] = "may hold only",
      [("x + "):rep(13) .. "x"] = "at most 25 nodes",
    }
    for formula, fault in pairs(faults) do
      helper.raises(function()
        program_of(formula)
      end, fault)
    end
  end)
end)

describe("genetic programming", function()
  -- Koza (1992) finds it in about a third of his runs of 500 members and 50 generations.
  it("finds the quartic", function()
    local functions, found = { "+", "-", "*", "/", "sin", "cos", "exp", "log" }, 0
    local problem = ga.load("formula", { functions = functions, constants = {} })
    for seed = 1, 10 do
      local result = ga.evolve(problem, { generations = 50, target = 1e-20, seed = seed })
      if result.reason == "target" then
        found = found + 1
        assert.near(120, result.best(3), 1e-9)
      end
    end
    assert.is_true(found >= 4, found)
  end)

  it("holds bloat back", function()
    local problem = ga.load("formula", { points = { { 0, 1 }, { 1, 7 }, { 2, 3 }, { 3, 9 }, { 4, -2 }, { 5, 4 } } })
    local function last_size(parsimony)
      local total = 0
      for seed = 1, 3 do
        total = total + ga.evolve(problem, { generations = 30, parsimony = parsimony, seed = seed }).history[31].nodes
      end
      return total
    end
    local free, usual, strict = last_size(0.5), last_size(nil), last_size(0.9)
    assert.is_true(usual < free and strict < 0.7 * free, ("%g %g %g"):format(free, usual, strict))
  end)

  it("makes the same run compiled and on workers, and counts NaN as the worst", function()
    local function fitness(program)
      local value = program(2, 3)
      return value < 0 and 0 / 0 or math.abs(value - 17.5) + #program / 100
    end
    local problem = { genome = everything, fitness = fitness, minimize = true }
    local plain = ga.evolve(problem, { generations = 8, seed = 1, compile = false })
    assert.equal(math.huge, plain.history[1].worst)
    local compiled = ga.evolve(problem, { generations = 8, seed = 1, compile = true })
    assert.equal(require("moonlab.native.process").available, compiled.compiled)
    assert.same({ plain.history, plain.best }, { compiled.history, compiled.best })
    assert.same(plain.history, ga.evolve(problem, { generations = 8, seed = 1, workers = 2 }).history)
  end)

  it("compiles a fitness that calls it with rows or booleans", function()
    local rows = { { x = 1, y = 2.5 }, { x = true, y = 4 }, { 3, false } }
    local function fitness(program)
      local miss = math.abs(program(true, false) - 1)
      for i, row in ipairs(rows) do
        miss = miss + math.abs(program(row) - i)
      end
      return miss
    end
    local problem = { genome = everything, fitness = fitness, minimize = true }
    local plain = ga.evolve(problem, { generations = 3, seed = 1, compile = false })
    local compiled = ga.evolve(problem, { generations = 3, seed = 1, compile = true })
    assert.equal(require("moonlab.native.process").available, compiled.compiled, compiled.why)
    assert.same(plain.history, compiled.history)
  end)

  it("hands a fitness that reads the formula back to the interpreter", function()
    local problem = { genome = everything, fitness = function(program) return #tostring(program) end }
    local plain = ga.evolve(problem, { generations = 2, seed = 1, compile = false })
    assert.same(plain.history, ga.evolve(problem, { generations = 2, seed = 1, compile = true }).history)
  end)

  it("starts from formulas, shows its work, and serves climbing and fronts", function()
    local problem = ga.load("formula")
    local result = ga.evolve(problem, { initial = { "x * x + x", "x" }, generations = 1, trace = true })
    assert.matches("x * x + x", result:table(), 1, true)
    assert.equal(#result.best - 1, #plot.of(result, { view = "tree" }).picture.edges)
    assert.equal(2, #result:population())
    assert.is_true(ga.anneal(problem, { seed = 1 }).fitness < 0.05)
    local function error_and_size(program)
      return { problem.fitness(program), #program }
    end
    local two_aims = { genome = problem.genome, fitness = error_and_size, minimize = true }
    local front = ga.pareto(two_aims, { generations = 9, seed = 1 }).front
    assert.equal("x", tostring(front[#front].genes))
  end)

  it("has no steepest ascent, in the engine too", function()
    local settings = { steepest = true, fitness = rawlen, mutation = "mixed", evaluations = 9 }
    helper.raises(function()
      ga.climb(ga.load("formula"), { steepest = true })
    end, "programs have no end of them")
    assert.error_matches(function()
      require("moonlab.native.ga").climb(everything, settings)
    end, "no list of neighbours")
  end)

  it("explains a wrong genome", function()
    local faults = {
      { { functions = { "sine" } }, '"sin"?' },
      { { inputs = { "x", "x" } }, "a name of its own" },
      { { constants = { low = 1 } }, "a list of numbers, or { low" },
    }
    for _, fault in ipairs(faults) do
      helper.raises(function()
        ga.programs(fault[1])
      end, fault[2])
    end
  end)
end)
