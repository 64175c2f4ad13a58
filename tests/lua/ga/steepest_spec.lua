local helper = require("support.helper")

-- Every neighbour, found in the plainest way.
local function neighbours(genes, values)
  local found = {}
  for place, gene in ipairs(genes) do
    for other = place + 1, values and 0 or #genes do
      local copy = moonlab.copy(genes)
      copy[place], copy[other] = genes[other], gene
      table.insert(found, copy)
    end
    for _, value in ipairs(values or {}) do
      if value ~= gene then
        table.insert(found, moonlab.copy(genes))
        found[#found][place] = value
      end
    end
  end
  return found
end

describe("steepest ascent", function()
  for _, case in ipairs({
    { ga.bits(6), { 0, 1 } },
    { ga.integers(4, -1, 2), { -1, 0, 1, 2 } },
    { ga.symbols(4, "xyz"), { "x", "y", "z" } },
    { ga.permutation(5) },
  }) do
    it("moves to a best neighbour until none is better, in " .. tostring(case[1]), function()
      for seed = 1, 20 do
        local scores = moonlab.map()
        local function fitness(genes)
          scores:set(genes, scores:get(genes) or math.random(30))
          return scores:get(genes)
        end
        local problem = { genome = case[1], fitness = fitness }
        local result = ga.climb(problem, { steepest = true, restarts = 0, trace = true, seed = seed, compile = false })
        local evaluations, before = 1, nil
        for _, event in ipairs(result.trace) do
          if event.kind == "move" or event.kind == "stuck" then
            local around, best = moonlab.set(neighbours(before.genes, case[2])), 0
            for _, genes in ipairs(neighbours(before.genes, case[2])) do
              best = math.max(best, fitness(genes))
            end
            evaluations = evaluations + #around
            assert.equal(event.kind == "move", best > before.fitness)
            assert.equal(math.max(best, before.fitness), event.fitness)
            assert.equal(event.kind == "move", around:has(event.genes))
          end
          before = (event.kind == "start" or event.kind == "move") and event or before
        end
        assert.same({ evaluations, before.fitness, "restarts" }, { result.evaluations, result.fitness, result.reason })
        assert.matches("The climb is stuck", (tostring(plot.of(result, { step = -1 })):gsub("%s+", " ")))
      end
    end)
  end

  it("takes only so many sideways moves in a row, and draws lots among equals", function()
    local level, ends = { genome = ga.bits(4), fitness = function() return 0 end }, moonlab.set()
    for seed = 1, 30 do
      local result = ga.climb(level, { sideways = 1, restarts = 0, initial = { "0000" }, trace = true, seed = seed })
      assert.equal(1 + 2 * 4, result.evaluations)
      ends:add(result:table():match("set gene %d"))
    end
    assert.equal(4, #ends)
  end)

  it("ends on the target, within its evaluations, and where there is no neighbour", function()
    local onemax = ga.load("onemax", { size = 5 })
    local result = ga.climb(onemax, { steepest = true, initial = { "01111" }, target = 5, trace = true })
    assert.matches("set gene 1 to 1\n +11111 +5 +end", result:table())
    assert.equal(3, ga.climb(onemax, { steepest = true, evaluations = 3 }).evaluations)
    local fixed = { genome = ga.integers(2, math.maxinteger, math.maxinteger), fitness = function() return 1 end }
    assert.equal(3, ga.climb(fixed, { steepest = true, restarts = 2 }).evaluations)
  end)

  it("refuses what has no list of neighbours", function()
    helper.raises(function()
      ga.climb(ga.load("rastrigin"), { steepest = true })
    end, "reals have no end of them")
    helper.raises(function()
      ga.climb(ga.load("queens"), { steepest = true, mutation = "inversion" })
    end, "mutation is for random moves")
  end)

  it("frees its memory when an allocation fails", function()
    helper.fail_each_allocation(function()
      ga.climb(ga.load("queens", { size = 4 }), { steepest = true, evaluations = 20, trace = true })
    end)
  end)
end)
