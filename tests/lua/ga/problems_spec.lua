local ga = require("moonlab.ga")
local helper = require("support.helper")
local tsplib = require("moonlab.ga.tsplib")

describe("the library's problems", function()
  it("fit the course's polynomial to 0.01 with the default operators", function()
    for _, score in ipairs({ "squared", "clipped" }) do
      local problem, hits = ga.load("polynomial", { score = score }), 0
      for seed = 1, 20 do
        local best, miss = ga.evolve(problem, { population = 600, generations = 80, seed = seed }).best, 0
        for _, x in ipairs({ 0, 1, 2 }) do
          miss = math.max(miss, math.abs(problem.curve(best, x) - (3.5 * x + 0.5 * x * x)))
        end
        hits = hits + (miss <= 0.01 and 1 or 0)
      end
      assert.is_true(hits >= 19, score)
    end
  end)

  it("score the polynomial both ways", function()
    assert.equal(97, ga.load("polynomial").fitness({ 0, 0, 0 }))
    assert.near(1.2, ga.load("polynomial", { score = "clipped" }).fitness({ 0, 0, 0 }), 1e-12)
    assert.equal("y = 0.0000 + 3.5000 x - 0.5000 x^2", ga.load("polynomial").show({ 0, 3.5, -0.5 }))
  end)

  it("pack the knapsack as well as dynamic programming does", function()
    local problem, best = ga.load("knapsack"), {}
    for _, item in ipairs(problem.items) do
      for room = problem.capacity, item.weight, -1 do
        best[room] = math.max(best[room] or 0, (best[room - item.weight] or 0) + item.value)
      end
    end
    assert.equal(best[problem.capacity], ga.evolve(problem, { population = 300, seed = 1 }).fitness)
  end)

  it("solve queens, a phrase and Rastrigin", function()
    assert.equal(28, ga.load("queens").fitness({ 1, 2, 3, 4, 5, 6, 7, 8 }))
    assert.equal(0, ga.evolve(ga.load("queens"), { target = 0, seed = 1 }).fitness)
    local phrase = ga.evolve(ga.load("phrase", { text = "Perché no?" }), { target = 10, generations = 500, seed = 1 })
    assert.matches("\nPerché no%?$", tostring(phrase))
    local rastrigin = ga.load("rastrigin", { size = 30 })
    assert.is_true(ga.evolve(rastrigin, { population = 200, generations = 500, seed = 1 }).fitness < 0.1)
  end)

  it("find the way round a circle", function()
    local cities = {}
    for i = 1, 12 do
      cities[i] = { math.cos(i * 5 * math.pi / 6), math.sin(i * 5 * math.pi / 6) }
    end
    local result = ga.evolve(ga.load("salesman", { cities = cities }), { seed = 1 })
    assert.near(24 * math.sin(math.pi / 12), result.fitness, 1e-9)
    assert.equal(cities, result.problem.cities)
  end)
end)

describe("TSPLIB", function()
  it("gives the published lengths of the best tours", function()
    for name, length in pairs({ berlin52 = 7542, att48 = 10628, kroA100 = 21282 }) do
      local path = helper.reference("tsp/" .. name, pending)
      assert.equal(length, ga.load("salesman", { file = path .. ".tsp" }).fitness(ga.read_tour(path .. ".opt.tour")))
    end
  end)

  it("brings berlin52 within 5% with the manual's settings", function()
    local problem, lengths = ga.load("salesman", { file = helper.reference("tsp/berlin52.tsp", pending) }), {}
    for seed = 1, 10 do
      local settings = { crossover = "edge", population = 2000, tournament = 4, mutation_rate = 0.002, seed = seed }
      settings.evaluations, settings.target = 500000, 1.05 * 7542
      lengths[seed] = ga.evolve(problem, settings).fitness
    end
    table.sort(lengths)
    assert.is_true((lengths[5] + lengths[6]) / 2 <= 1.05 * 7542)
  end)

  it("reads every layout of a matrix", function()
    local layouts = {
      FULL_MATRIX = "0 1 2 3  1 0 4 5  2 4 0 6  3 5 6 0",
      UPPER_ROW = "1 2 3\n4 5\n6",
      LOWER_COL = "1 2 3 4 5 6",
      LOWER_ROW = "1 2 4 3 5 6",
      UPPER_COL = "1 2 4 3 5 6",
      UPPER_DIAG_ROW = "0 1 2 3 0 4 5 0 6 0",
      LOWER_DIAG_COL = "0 1 2 3 0 4 5 0 6 0",
      LOWER_DIAG_ROW = "0 1 0 2 4 0 3 5 6 0",
      UPPER_DIAG_COL = "0 1 0 2 4 0 3 5 6 0",
    }
    local head = "DIMENSION: 4\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: %s\nEDGE_WEIGHT_SECTION\n%s"
    for layout, numbers in pairs(layouts) do
      local distances = tsplib.instance(head:format(layout, numbers), "four").distances
      assert.same({ { 0, 1, 2, 3 }, { 1, 0, 4, 5 }, { 2, 4, 0, 6 }, { 3, 5, 6, 0 } }, distances)
    end
    assert.equal(7, tsplib.instance(head:format("FULL_MATRIX", "0 1 2 3 7" .. (" 0"):rep(11)), "").distances[2][1])
  end)

  local TWO = "TYPE : TSP\nDIMENSION : 2\nEDGE_WEIGHT_TYPE : %s\nNODE_COORD_SECTION\n1 %s\n2 %s\nEOF\n"

  it("measures by each metric", function()
    for metric, expected in pairs({ EUC_2D = 5, CEIL_2D = 6, MAN_2D = 7, MAX_2D = 4, ATT = 2 }) do
      assert.equal(expected, tsplib.instance(TWO:format(metric, "0 0", "3.2 4.2"), "two").distances[1][2])
    end
    -- The first two cities of burma14.
    assert.equal(153, tsplib.instance(TWO:format("GEO", "16.47 96.10", "16.47 94.44"), "two").distances[1][2])
  end)

  it("reads a file however it was saved", function()
    local clean = TWO:format("EUC_2D", "0 0", "3 4")
    local saved = "\u{FEFF}" .. clean:lower():gsub(" ", "\t"):gsub("\n", " \r\n\r\n  "):gsub("eof", "")
    assert.same(tsplib.instance(clean, "a"), tsplib.instance(saved, "a"))
  end)

  it("names what is wrong with a file", function()
    local clean = TWO:format("EUC_2D", "0 0", "3 4")
    local cases = {
      { "3 4", "3,5 4", 'two.tsp:6: expected a number below 1e15, got "3,5"' },
      { "2 3 4", "", "holds 3 numbers, and a DIMENSION of 2 needs 6" },
      { "2 3 4", "1 3 4", "each city from 1 to 2 once" },
      { ": 2", ": 99999999", "from 1 to 5000" },
      { "EUC_2D", "XRAY1", '"XRAY1" cannot be read' },
      { "TSP", "CVRP", '"CVRP" cannot be read' },
    }
    for _, case in ipairs(cases) do
      helper.raises(function()
        tsplib.instance((clean:gsub(case[1], case[2])), "two.tsp")
      end, case[3])
    end
    helper.raises(function()
      ga.read_tour(helper.file("a.tour", "TOUR_SECTION\n1 3 3 -1"))
    end, "leaves out city 2")
  end)
end)
