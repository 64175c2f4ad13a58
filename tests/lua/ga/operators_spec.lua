local ga = require("moonlab.ga")
local helper = require("support.helper")

local function assert_near_all(expected, actual, slack)
  assert.equal(#expected, #actual)
  for i = 1, #expected do
    assert.near(expected[i], actual[i], slack or 1e-12)
  end
end

describe("selection", function()
  local function roulette(fitnesses, minimize)
    return ga.shares(fitnesses, { selection = "roulette", minimize = minimize })
  end

  it("spins a roulette on any fitness", function()
    assert_near_all({ 0.125, 0.375, 0.5 }, roulette({ 1, 3, 4 }))
    assert_near_all({ 0.55, 0.45, 0 }, roulette({ -1, -3, -12 }))
    assert_near_all({ 0.55, 0.45, 0 }, roulette({ 1, 3, 12 }, true))
    assert_near_all({ 0.5, 0.5 }, roulette({ 0, 0 }))
    assert_near_all({ 0, 1 }, roulette({ -2, 2 }))
    assert_near_all({ 0, 2 / 3, 1 / 3 }, roulette({ -1.7e308, 1.7e308, 0 }))
    assert_near_all({ 0.5, 0, 0.5 }, roulette({ math.huge, 1, math.huge }))
    assert_near_all({ 0, 0.5, 0.5 }, roulette({ -math.huge, -4, -4 }))
    assert_near_all({ 0.5, 0.5 }, roulette({ -math.huge, -math.huge }))
  end)

  it("shares out ranks and tournaments, evenly among ties", function()
    assert_near_all({ 0.1, 0.4, 0.25, 0.25 }, ga.shares({ 1, 900, 5, 5 }, { selection = "rank" }))
    assert_near_all({ 1 / 9, 5 / 9, 3 / 9 }, ga.shares({ 1, 9, 5 }, { tournament = 2 }))
  end)

  it("chooses as often as the shares say", function()
    local fitnesses, draws = { 3, 0, 8, 3, 6, 0 }, 20000
    for selection, slack in pairs({ tournament = 0.012, roulette = 0.012, rank = 0.012, sus = 1 / draws }) do
      local seen = { 0, 0, 0, 0, 0, 0 }
      for _, member in ipairs(ga.select(fitnesses, { selection = selection, count = draws, seed = 1 })) do
        seen[member] = seen[member] + 1 / draws
      end
      assert_near_all(ga.shares(fitnesses, { selection = selection }), seen, slack)
    end
  end)
end)

describe("crossover", function()
  local function crossed(genome, first, second, crossover, cuts)
    local a, b = ga.cross(genome, first, second, { crossover = crossover, cuts = cuts })
    return table.concat(a) .. " " .. table.concat(b)
  end

  it("gives the textbook's children", function()
    assert.equal("00111 11000", crossed(ga.bits(5), "00000", "11111", "one_point", { 2 }))
    assert.equal("aBCde AbcDE", crossed(ga.symbols(5, "abcdeABCDE"), "abcde", "ABCDE", "two_point", { 1, 3 }))
    assert.equal("218456793 345187692", crossed(ga.permutation(9), "123456789", "452187693", "order", { 3, 7 }))
    assert.equal("423187659 182456793", crossed(ga.permutation(9), "123456789", "452187693", "pmx", { 3, 7 }))
  end)

  it("keeps the edges that two tours share, whichever way they run", function()
    for seed = 1, 20 do
      local child = table.concat((ga.cross(ga.permutation(6), "123456", "321654", { crossover = "edge", seed = seed })))
      assert.is_true(child == "123456" or child == "165432", child)
    end
  end)

  it("deals each gene to either child with even odds", function()
    for _, genome in ipairs({ ga.bits(69), ga.integers(69, 0, 1) }) do
      local swaps = {}
      for seed = 1, 200 do
        local a, b = ga.cross(genome, ("0"):rep(69), ("1"):rep(69), { crossover = "uniform", seed = seed })
        for i = 1, 69 do
          swaps[i] = (swaps[i] or 0) + (a[i] + b[i] == 1 and a[i] or math.huge)
        end
      end
      assert.is_true(math.min(table.unpack(swaps)) > 70 and math.max(table.unpack(swaps)) < 130)
    end
  end)

  it("mixes reals within their reach", function()
    for crossover, reach in pairs({ arithmetic = 0, blend = 0.5, line = 1 }) do
      local least, most, in_line = math.huge, -math.huge, true
      for seed = 1, 200 do
        local a, b = ga.cross(ga.reals(2, -9, 9), { 0, 0 }, { 1, 2 }, { crossover = crossover, seed = seed })
        least, most, in_line = math.min(least, a[1]), math.max(most, a[1]), in_line and a[2] == 2 * a[1]
        assert.near(1, a[1] + b[1], 1e-12)
      end
      assert_near_all({ -reach, 1 + reach }, { least, most }, 0.1)
      assert.equal(crossover ~= "blend", in_line)
    end
  end)
end)

describe("mutation", function()
  it("changes each gene at the rate given", function()
    for _, rate in ipairs({ 0, 0.02, 0.5, 1 }) do
      local zeroes = ("0"):rep(20000)
      local genes, places = ga.mutate(ga.bits(20000), zeroes, { mutation_rate = rate, seed = 1 })
      assert.near(rate, #places / 20000, 0.07 * math.sqrt(rate * (1 - rate)) / 2)
      assert.equal(#places, select(2, table.concat(genes):gsub("1", "")))
    end
  end)

  it("reaches every neighbour of a permutation, and nothing else", function()
    local neighbours = {
      swap = { ["2134"] = true, ["1324"] = true, ["1432"] = true },
      inversion = { ["2134"] = true, ["1324"] = true, ["1432"] = true },
      insertion = { ["2134"] = true, ["1324"] = true, ["1342"] = true },
    }
    for mutation, expected in pairs(neighbours) do
      local seen = {}
      for seed = 1, 40 do
        local mutant = ga.mutate(ga.permutation(4), "1234", { mutation = mutation, place = 2, seed = seed })
        seen[table.concat(mutant)] = true
      end
      assert.same(expected, seen)
    end
  end)

  it("keeps each gene within its own bounds, the widest too", function()
    local low, high = { math.mininteger, 0, 5 }, { math.maxinteger, 1, 5 }
    for _, mutation in ipairs({ "creep", "reset" }) do
      for seed = 1, 100 do
        local settings = { mutation = mutation, mutation_rate = 1, seed = seed }
        local genes = ga.mutate(ga.integers(3, low, high), { math.maxinteger, 0, 5 }, settings)
        assert.same({ true, 1, 5 }, { genes[1] < math.maxinteger, genes[2], genes[3] })
        local real = ga.mutate(ga.reals(2, { 0, 7 }, { 1, 7 }), { 1, 7 }, settings)
        assert.is_true(real[1] >= 0 and real[1] <= 1 and real[2] == 7)
      end
    end
  end)
end)

describe("genomes", function()
  it("print as they are written, and draw their own kind of genes", function()
    assert.equal("ga.reals(3, -1, 1)", tostring(ga.reals(3, -1, 1)))
    assert.same({ "α", "è" }, ga.symbols(2, "αèα").alphabet)
    assert.equal("float", math.type(ga.random(ga.reals(1, 2, 2))[1]))
    assert.same(ga.random(ga.bits(80), { seed = 2 }), ga.random(ga.bits(80), { seed = 2 }))
  end)

  it("explain what is wrong", function()
    local cases = {
      { "the length must be a whole number from 1", ga.bits, 0 },
      { "low bound of gene 1 is above", ga.integers, 2, 5, 1 },
      { "finite distance apart", ga.reals, 2, 0, math.huge },
      { "high lists 1 bound for 2 genes", ga.reals, 2, 0, { 1 } },
      { "at least one symbol", ga.symbols, 2, "" },
      { "none of them NaN", ga.select, { 1, 0 / 0 } },
      { "makes 2 cuts, and cuts lists 1", ga.cross, ga.bits(2), "00", "11", { cuts = { 1 } } },
      { "cuts must ascend", ga.cross, ga.bits(2), "00", "11", { cuts = { 1, 3 } } },
      { "the alphabet has no such symbol", ga.mutate, ga.symbols(1, "ab"), "c" },
    }
    for _, case in ipairs(cases) do
      helper.raises(function()
        case[2](table.unpack(case, 3))
      end, case[1])
    end
  end)

  it("are refused by the native functions when they are junk", function()
    local junk = { 3, "x", { kind = "symbols" }, { kind = "reals", low = 1 }, { length = -1 } }
    for _, call in pairs(require("moonlab.native.ga")) do
      for _, genome in ipairs(junk) do
        assert.is_false((pcall(call, genome, {}, "", {})))
      end
    end
  end)
end)
