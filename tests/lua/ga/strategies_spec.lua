local helper = require("support.helper")

local METHODS = { "cmaes", "differential", "mimic" }

local function median_evaluations(method, problem, settings)
  local counts = {}
  for seed = 1, 5 do
    settings.seed = seed
    local result = ga[method](problem, settings)
    counts[seed] = result.reason == "target" and result.found_at or math.huge
  end
  table.sort(counts)
  return counts[3]
end

local function sum_of_squares(genes)
  local sum = 0
  for _, gene in ipairs(genes) do
    sum = sum + gene * gene
  end
  return sum
end

describe("CMA-ES", function()
  -- Published runs without negative weights take about 7,000 and 21,000 evaluations.
  it("solves Rosenbrock's function in the published number of evaluations", function()
    local settings = { target = 1e-10, evaluations = 50000 }
    assert.is_true(median_evaluations("cmaes", ga.load("rosenbrock"), settings) < 7000)
    assert.is_true(median_evaluations("cmaes", ga.load("rosenbrock", { size = 20 }), settings) < 21000)
  end)

  it("solves Rastrigin's function by restarts, and not without them", function()
    local pits = ga.load("rastrigin", { size = 5 })
    local result = ga.cmaes(pits, { target = 1e-8, evaluations = 200000, seed = 1 })
    assert.same({ "target", true }, { result.reason, result.restarts > 0 })
    result = ga.cmaes(pits, { target = 1e-8, evaluations = 200000, restarts = 0, seed = 1 })
    assert.same({ "limit", "restarts" }, { result.status, result.reason })
    assert.matches("converged after", tostring(result))
  end)

  it("learns scales that differ a millionfold, along slanting axes", function()
    local function cigar(x)
      return (x[1] + x[2] + x[3]) ^ 2 + 1e6 * ((x[1] - x[2]) ^ 2 + (x[2] - x[3]) ^ 2)
    end
    local problem = { genome = ga.reals(3, -5, 5), fitness = cigar, minimize = true }
    assert.is_true(median_evaluations("cmaes", problem, { target = 1e-10 }) < 2000)
  end)

  it("refuses more genes than it can relate", function()
    helper.raises(function()
      ga.cmaes(ga.load("onemax", { size = 1001 }))
    end, "at most 1000 genes", "ga.differential")
  end)
end)

describe("differential evolution", function()
  -- Brest and others (2006) reach 0 within 500,000 evaluations.
  it("solves Rastrigin's function of 30 numbers", function()
    local pits = ga.load("rastrigin", { size = 30 })
    local result = ga.differential(pits, { target = 1e-8, evaluations = 100000, seed = 1 })
    assert.equal("target", result.reason)
  end)

  it("makes each trial as the textbook does", function()
    local problem = { genome = ga.reals(3, -1000, 1000), fitness = sum_of_squares, minimize = true }
    local initial = { { 1, 2, 3 }, { -4, 5, 6 }, { 7, -8, 9 }, { 0, 1, -1 }, { 2, 2, 2 } }
    local settings = { initial = initial, weight = 0.5, crossover_rate = 1, generations = 1, trace = true }
    local result, trials, checked = ga.differential(problem, settings), {}, 0
    for _, event in ipairs(result.trace) do
      if event.kind == "trial" then
        trials[event.child] = event.parents
      elseif event.kind == "child" then
        local base, plus, minus = table.unpack(trials[event.child])
        for i, gene in ipairs(event.genes) do
          assert.near(initial[base][i] + 0.5 * (initial[plus][i] - initial[minus][i]), gene, 1e-9)
        end
        local kept = event.fitness <= sum_of_squares(initial[event.child]) and event.genes or initial[event.child]
        assert.same(kept, result:population()[event.child])
        checked = checked + 1
      end
    end
    assert.equal(5, checked)
    assert.matches("#%d %+ 0.5 %(#%d %- #%d%)", result:table())
  end)

  for _, base in ipairs({ "best", "toward_best" }) do
    it("is quicker on a bowl with the base " .. base, function()
      local bowl = { genome = ga.reals(5, -5, 5), fitness = sum_of_squares, minimize = true }
      local greedy = median_evaluations("differential", bowl, { target = 1e-6, base = base, population = 50 })
      assert.is_true(greedy < median_evaluations("differential", bowl, { target = 1e-6, population = 50 }))
    end)
  end
end)

describe("MIMIC", function()
  it("solves four peaks", function()
    assert.is_true(median_evaluations("mimic", ga.load("peaks"), { target = 75, evaluations = 30000 }) < 15000)
  end)

  it("follows a slope and a curved valley of real genes", function()
    local settings = { target = 1e-8, evaluations = 40000 }
    local far_corner = { genome = ga.reals(10, 0, 100), fitness = function(x) return -math.max(table.unpack(x)) end }
    assert.is_true(median_evaluations("mimic", far_corner, { target = -1e-8, evaluations = 40000 }) < 10000)
    assert.is_true(median_evaluations("mimic", ga.load("rosenbrock"), settings) < 30000)
  end)

  it("settles near the best of many local optima, with the defaults", function()
    assert.is_true(ga.compare(ga.load("rastrigin"), { methods = { "mimic" }, seed = 1 })[1].median < 8)
  end)

  it("links the genes that go together", function()
    local function pairs_equal(bits)
      return (bits[1] == bits[4] and 1 or 0) + (bits[2] ~= bits[6] and 1 or 0)
    end
    local result = ga.mimic({ genome = ga.bits(6), fitness = pairs_equal }, { account = 3, generations = 3, seed = 1 })
    local strong = {}
    for _, event in ipairs(result.trace) do
      if event.kind == "link" and event.information > 0.9 then
        strong[math.min(event.gene, event.depends_on)] = math.max(event.gene, event.depends_on)
      end
    end
    assert.same({ 4, 6 }, strong)
    assert.matches("bits shared", result:table())
  end)
end)

for _, method in ipairs(METHODS) do
  describe("ga." .. method, function()
    local function weighted(genes)
      local sum = 0
      for i, gene in ipairs(genes) do
        sum = sum + i * (type(gene) == "string" and #gene or gene)
      end
      return sum
    end

    it("finds the best of every kind of genome, at its bounds, and tries nothing outside it", function()
      local cases = {
        { ga.bits(6), 21 },
        { ga.integers(3, { -2, 5, 7 }, { 4, 5, 9 }), 41 },
        { ga.symbols(3, { "a", "bbb", "cc" }), 18 },
        { ga.permutation(5), 55 },
        { ga.permutation(1), 1 },
        { ga.reals(3, { -1, 2, 3 }, { 1, 2, 4 }), 17 },
      }
      for _, case in ipairs(cases) do
        local function fitness(genes)
          ga.mutate(case[1], genes, { mutation_rate = 0 }) -- raises for genes that do not fit
          return weighted(genes)
        end
        local result = ga[method]({ genome = case[1], fitness = fitness }, { target = case[2] - 0.01, seed = 1 })
        assert.near(case[2], result.fitness, 0.01)
      end
    end)

    it("copes with huge bounds, infinite and flat fitnesses", function()
      local genomes = { ga.reals(2, -8e307, 8e307), ga.integers(2, math.mininteger, math.maxinteger) }
      for _, genome in ipairs(genomes) do
        for _, value in ipairs({ 0, math.huge, -math.huge }) do
          local function fitness(genes)
            assert(genes[1] == genes[1] and math.abs(genes[2]) < math.huge)
            return genes[1] > 0 and value or 0
          end
          assert.equal(2000, ga[method]({ genome = genome, fitness = fitness }, { evaluations = 2000 }).evaluations)
        end
      end
    end)

    it("is never worse than a candidate that it is given", function()
      local problem = ga.load("rastrigin", { size = 3 })
      assert.equal(0, ga[method](problem, { initial = { { 0, 0, 0 } }, evaluations = 30 }).fitness)
    end)

    it("makes just so many evaluations, and the same run compiled", function()
      local problem = ga.load("rosenbrock", { size = 4 })
      for _, count in ipairs({ 1, 7, 333 }) do
        local plain = ga[method](problem, { evaluations = count, seed = 2, compile = false })
        assert.equal(count, plain.evaluations)
        assert.same(plain.history, ga[method](problem, { evaluations = count, seed = 2, compile = true }).history)
      end
    end)

    it("survives each allocation failing", function()
      helper.fail_each_allocation(function()
        return ga[method](ga.load("onemax", { size = 2 }), { population = 4, evaluations = 150, seed = 1 })
      end, function(result)
        assert.equal(2, result.fitness)
      end)
    end)

    it("says which methods make programs", function()
      helper.raises(function()
        ga[method](ga.load("formula"))
      end, "cannot make programs", "ga.evolve")
    end)
  end)
end

describe("a long run on a permutation", function()
  it("comes within 1% of the best tour of kroA100 by default", function()
    local problem = ga.load("salesman", { file = helper.reference("tsp/kroA100.tsp", pending) })
    assert.is_true(ga.evolve(problem, { evaluations = 500000, seed = 1 }).fitness <= 1.01 * 21282)
  end)

  it("replaces only parents, so that no member gets worse", function()
    local problem = ga.load("salesman", { size = 8 })
    local history = ga.evolve(problem, { generations = 80, seed = 1 }).history
    for i = 2, #history do
      assert.is_true(history[i].worst <= history[i - 1].worst and history[i].mean <= history[i - 1].mean + 1e-9)
    end
    local classic = ga.evolve(problem, { generations = 80, seed = 1, elite = 1 })
    assert.same(ga.evolve(problem, { generations = 80, seed = 1, crossover = "order" }).history, classic.history)
  end)
end)

describe("ga.compare", function()
  local problem = ga.load("rosenbrock", { size = 3 })

  it("takes options and a label for each method, and draws bands", function()
    local methods = { "cmaes", { "evolve", population = 20 }, { "differential", base = "best", name = "greedy" } }
    local comparison = ga.compare(problem, { methods = methods, evaluations = 1500, seed = 1 })
    for i, name in ipairs({ "cmaes", "evolve, population 20", "greedy" }) do
      assert.equal(name, comparison[i].name)
    end
    assert.equal(20, comparison[2].results[1].history[1].evaluations)
    for i, layer in ipairs(plot.of(comparison).picture.layers) do
      local last, row = #layer.x, comparison[i]
      assert.equal(1500, layer.x[last])
      assert.same({ row.best, row.median, row.worst }, { layer.low[last], layer.y[last], layer.high[last] })
    end
  end)

  it("refuses a wrong option before any run", function()
    local function compare(entry)
      return function()
        ga.compare({ genome = ga.bits(1), fitness = error }, { methods = { "climb", entry } })
      end
    end
    helper.raises(compare({ "evolve", populaton = 5 }), '"population"?')
    helper.raises(compare({ "evolve", seed = 5 }), "the same for all methods")
    helper.raises(compare({ population = 5 }), "a method's name")
  end)
end)
