local helper = require("support.helper")

local function dominates(a, b)
  local better = false
  for i in ipairs(a) do
    if a[i] < b[i] then
      return false
    end
    better = better or a[i] > b[i]
  end
  return better
end

describe("ga.pareto", function()
  -- Deb and others (2002) end 0.033 from the true front, whose hypervolume is 2/3.
  it("finds the front of ZDT1", function()
    local result = ga.pareto(ga.load("zdt1"), { generations = 250, seed = 1 })
    for _, member in ipairs(result.front) do
      assert.near(1 - math.sqrt(member.fitness[1]), member.fitness[2], 0.02)
    end
    assert.near(0, result.front[1].fitness[1], 1e-3)
    assert.near(1, result.front[#result.front].fitness[1], 1e-2)
    assert.is_true(result:hypervolume({ 1, 1 }) > 0.659)
  end)

  it("sorts into the fronts that peeling gives, with ties and twins", function()
    local random = require("moonlab.native.core").generator(1)
    for trial = 1, 40 do
      local size, initial = random(1, 4), {}
      for i = 1, 30 do
        initial[i] = ga.random(ga.integers(size, 0, 4), { seed = trial * 100 + i })
      end
      local problem = { genome = ga.integers(size, 0, 4), fitness = moonlab.copy }
      local members = {}
      for _, event in ipairs(ga.pareto(problem, { initial = initial, generations = 1, trace = true }).trace) do
        members[#members + 1] = event.kind == "member" and event or nil
      end
      assert.equal(30, #members)
      for _, member in ipairs(members) do
        local deepest = 0
        for _, other in ipairs(members) do
          deepest = dominates(other.fitness, member.fitness) and math.max(deepest, other.front) or deepest
        end
        assert.equal(deepest + 1, member.front)
      end
    end
  end)

  it("measures crowding as the paper does", function()
    local initial, crowding = { { 0, 10 }, { 1, 6 }, { 4, 2 }, { 10, 0 } }, {}
    local problem = { genome = ga.integers(2, 0, 10), fitness = moonlab.copy }
    for _, event in ipairs(ga.pareto(problem, { initial = initial, generations = 1, trace = true }).trace) do
      if event.kind == "member" then
        crowding[event.genes[1]] = math.floor(event.crowding * 100 + 0.5)
      end
    end
    assert.same({ [0] = math.huge, [1] = 120, [4] = 150, [10] = math.huge }, crowding)
  end)

  it("follows a direction for each objective, and lists each point once", function()
    local function value_and_weight(bits)
      return { 3 * bits[1] + 2 * bits[2] + 2 * bits[3], bits[1] + bits[2] + bits[3] }
    end
    local result = ga.pareto({ genome = ga.bits(3), fitness = value_and_weight, minimize = { false, true } })
    local points = {}
    for i, member in ipairs(result.front) do
      points[i] = member.fitness
    end
    assert.same({ { 7, 3 }, { 5, 2 }, { 3, 1 }, { 0, 0 } }, points)
    assert.equal(15, result:hypervolume({ 0, 4 }))
  end)

  it("gives the volume that counting cells does", function()
    for size = 1, 5 do
      local problem = { genome = ga.integers(size, 0, 4), fitness = moonlab.copy }
      local result, cells, origin = ga.pareto(problem, { population = 20, generations = 0, seed = size }), 0, {}
      for cell = 0, (1 << 2 * size) - 1 do
        local middle, covered = {}, false
        for i = 1, size do
          middle[i], origin[i] = (cell >> 2 * (i - 1)) % 4 + 0.5, 0
        end
        for _, member in ipairs(result.front) do
          covered = covered or dominates(member.fitness, middle)
        end
        cells = cells + (covered and 1 or 0)
      end
      assert.equal(cells, result:hypervolume(origin))
    end
  end)

  it("gives no volume beyond the point, and an endless one for an infinite objective", function()
    local problem = { genome = ga.bits(1), fitness = load("return { math.huge, 1 }") }
    local result = ga.pareto(problem, { generations = 0 })
    assert.same({ 0, math.huge }, { result:hypervolume({ 0, 1 }), result:hypervolume({ 0, 0 }) })
  end)

  it("makes the same run compiled", function()
    local problem = ga.load("zdt1", { size = 4 })
    local compiled = ga.pareto(problem, { generations = 10, seed = 1, compile = true })
    assert.equal(require("moonlab.native.process").available, compiled.compiled)
    assert.same(ga.pareto(problem, { generations = 10, seed = 1, compile = false }).front, compiled.front)
  end)

  it("explains a fitness of the wrong shape, compiled or not", function()
    local cases = {
      { function() return 1 end, "a list of 1 to 16 numbers" },
      { function(x) return { x[1], 0 / 0 } end, "0 / 0" },
      { function(x) return x[1] == 1 and { 1, 2 } or { 1, 2, 3 } end, "and the problem has" },
    }
    for _, case in ipairs(cases) do
      for _, compile in ipairs({ false, true }) do
        helper.raises(function()
          ga.pareto({ genome = ga.bits(2), fitness = case[1] }, { compile = compile })
        end, case[2])
      end
    end
    helper.raises(function()
      ga.evolve(ga.load("zdt1"))
    end, "use ga.pareto")
  end)

  it("draws its front, and steps through it", function()
    local result = ga.pareto(ga.load("zdt1", { size = 3 }), { generations = 5, trace = true })
    assert.equal(#result.front, #plot.of(result).picture.layers[1].x)
    assert.equal(3, #plot.of(result, { step = 6 }).picture.layers)
    assert.equal(3, #plot.of(ga.pareto({ genome = ga.bits(3), fitness = moonlab.copy })).picture.panels)
  end)

  it("survives each allocation failing", function()
    helper.fail_each_allocation(function()
      return ga.pareto(ga.load("zdt1", { size = 2 }), { population = 4, generations = 2 })
    end, function(result)
      assert.equal(12, result.evaluations)
    end)
  end)
end)
