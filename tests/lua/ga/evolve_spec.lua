local core = require("moonlab.native.core")
local ga = require("moonlab.ga")
local helper = require("support.helper")

local function sum(genes)
  local total = 0
  for _, gene in ipairs(genes) do
    total = total + gene
  end
  return total
end

local function onemax(size)
  return { genome = ga.bits(size), fitness = sum }
end

local function events(result, kind)
  local found = {}
  for _, event in ipairs(result.trace) do
    found[#found + 1] = event.kind == kind and event or nil
  end
  return found
end

describe("ga.evolve", function()
  it("runs the call of the public interface", function()
    local result = ga.evolve(onemax(100), {
      population = 200,
      generations = 100,
      selection = "tournament",
      tournament = 3,
      crossover = "two_point",
      crossover_rate = 0.7,
      mutation_rate = 0.01,
      elite = 1,
      target = 100,
      workers = 2,
      seed = 1,
    })
    assert.same({ 100, 100, "target" }, { result.fitness, sum(result.best), result.reason })
    assert.equal(200 + 199 * result.generations, result.evaluations)
    assert.equal(result.generations + 1, #result.history)
    assert.near(50, result.history[1].mean, 2)
    assert.near(0.5, result.history[1].diversity, 0.03)
    assert.is_true(result.history[#result.history].diversity < 0.2)
    assert.matches("^ga.evolve reached the target after %d+ generations", tostring(result))
  end)

  it("never loses the best with an elite, and returns genes that score what it says", function()
    for seed = 1, 20 do
      local result = ga.evolve(onemax(20), { population = 10, elite = 1, mutation_rate = 0.5, seed = seed })
      for i = 2, #result.history do
        assert.is_true(result.history[i].best >= result.history[i - 1].best)
      end
      assert.equal(result.fitness, sum(result.best))
      assert.equal(result.fitness, result.history[#result.history].best)
    end
  end)

  it("returns the best that it ever met, with no elite too", function()
    local result, best = ga.evolve(onemax(20), { population = 10, elite = 0, mutation_rate = 0.5, seed = 1 }), 0
    for _, record in ipairs(result.history) do
      best = math.max(best, record.best)
    end
    assert.same({ best, best }, { result.fitness, sum(result.best) })
    assert.is_true(result.history[#result.history].best < best)
  end)

  it("runs tiny genomes and populations, within their bounds", function()
    for length = 1, 3 do
      local genomes = {
        ga.bits(length),
        ga.integers(length, -1, 1),
        ga.integers(length, 4, 4),
        ga.reals(length, 2, 3),
        ga.permutation(length),
        ga.symbols(length, { 7, 9 }),
      }
      for _, genome in ipairs(genomes) do
        local function checked(genes)
          ga.mutate(genome, genes, { mutation_rate = 0 }) -- raises unless they fit the genome
          return sum(genes)
        end
        for _, selection in ipairs({ "tournament", "roulette", "rank", "sus" }) do
          for _, population in ipairs({ 2, 5 }) do
            local settings = { population = population, generations = 4, selection = selection, elite = length % 2 }
            local result = ga.evolve({ genome = genome, fitness = checked }, settings)
            assert.equal(population, #result:population())
          end
        end
      end
    end
  end)

  it("raises on NaN wherever it comes, and shows the genes", function()
    for place = 1, 4 do
      local values = { 2, 7, 5 }
      table.insert(values, place, 0 / 0)
      helper.raises(function()
        local problem = {
          genome = ga.integers(1, 1, 4),
          fitness = function(genes)
            return values[genes[1]]
          end,
        }
        ga.evolve(problem, { initial = { { 1 }, { 2 }, { 3 }, { 4 } } })
      end, "evolve_spec.lua:", "returned nan", "genes: {" .. place .. "}")
    end
  end)

  it("takes infinite fitness, and leaves it out of the mean", function()
    local problem = {
      genome = ga.integers(1, 0, 9),
      fitness = function(genes)
        return genes[1] == 0 and -math.huge or genes[1]
      end,
    }
    local result = ga.evolve(problem, { initial = { { 0 }, { 2 }, { 4 } }, selection = "roulette" })
    assert.same({ 4, 3, -math.huge }, { result.history[1].best, result.history[1].mean, result.history[1].worst })
    assert.equal(9, result.fitness)
  end)

  it("stops at an exact number of evaluations", function()
    for _, limit in ipairs({ 1, 7, 10, 11, 1500 }) do
      local calls = 0
      local problem = {
        genome = ga.bits(30),
        fitness = function(genes)
          calls = calls + 1
          return sum(genes)
        end,
      }
      local result = ga.evolve(problem, { population = 10, evaluations = limit })
      assert.same({ limit, limit, "evaluations" }, { calls, result.evaluations, result.reason })
      assert.equal(result.fitness, result.history[#result.history].best)
    end
  end)

  it("stops on a stall, on time and at the callback's word", function()
    local stalled = ga.evolve(onemax(5), { stall = 7, initial = { "11111", "00000" } })
    assert.same({ "stall", 7 }, { stalled.reason, stalled.generations })
    local timed = ga.evolve(onemax(500), { seconds = 0.02 })
    assert.same({ "seconds", timed.fitness }, { timed.reason, sum(timed.best) })
    assert.equal(timed.evaluations, timed.history[#timed.history].evaluations)
    assert.equal(500, #ga.evolve(onemax(500), { seconds = 1e-9 }).best)
    local seen = {}
    local stopped = ga.evolve(onemax(50), {
      callback = function(record, best)
        assert.equal(record.best, sum(best))
        seen[#seen + 1] = record
        return record.generation == 3
      end,
    })
    assert.same({ "callback", 3, seen }, { stopped.reason, stopped.generations, stopped.history })
  end)

  it("minimises, down to a target", function()
    local problem = { genome = ga.integers(6, 1, 1000), fitness = sum, minimize = true }
    local result = ga.evolve(problem, { target = 6, generations = 500, seed = 1 })
    assert.same({ "target", { 1, 1, 1, 1, 1, 1 } }, { result.reason, result.best })
    local members, fitnesses = result:population()
    assert.equal(sum(members[50]), fitnesses[50])
  end)

  it("goes on from a population", function()
    local first = ga.evolve(onemax(60), { population = 12, generations = 5 })
    local second = ga.evolve(onemax(60), { initial = first:population(), generations = 0 })
    assert.same({ first.history[6].mean, 12 }, { second.history[1].mean, second.evaluations })
  end)

  it("takes the user's own operators", function()
    local settings = {
      initial = { "1100", "0010", "0000" },
      generations = 1,
      elite = 0,
      crossover_rate = 1,
      mutation_rate = 0.25,
    }
    local turn = 0
    function settings.selection(fitnesses, minimize)
      assert.same({ { 2, 1, 0 }, false }, { fitnesses, minimize })
      turn = turn % 2 + 1
      return turn
    end
    function settings.crossover(a, b)
      return { a[1], b[2], b[3], b[4] }
    end
    function settings.mutation(genes, rate)
      genes[4] = rate * 4
    end
    local members = ga.evolve(onemax(4), settings):population()
    assert.same({ { 1, 0, 1, 1 }, { 0, 1, 0, 1 }, { 1, 0, 1, 1 } }, members)
  end)

  it("accounts for a generation, so that it can be redone by hand", function()
    local problem = ga.load("phrase", { text = "αβγ moon", alphabet = "xyz" })
    local settings = { population = 9, generations = 3, selection = "roulette", account = 2, seed = 4 }
    local result = ga.evolve(problem, settings)
    local members, children, total, share = events(result, "member"), {}, 0, 0
    for _, member in ipairs(members) do
      assert.same({ 1, problem.fitness(member.genes) }, { member.generation, member.fitness })
      total, share = total + member.fitness, share + member.share
    end
    assert.near(1, share, 1e-12)
    assert.near(members[3].fitness / total, members[3].share, 1e-12)
    for _, event in ipairs(events(result, "cross")) do
      local first, second = members[event.parents[1]].genes, members[event.parents[2]].genes
      local child = event.crossed and ga.cross(problem.genome, first, second, { cuts = event.cuts }) or first
      assert.same(child, event.genes)
      children[event.child] = event.genes
    end
    for _, event in ipairs(events(result, "mutate")) do
      for _, place in ipairs(event.places) do
        assert.not_equal(children[event.child][place], event.genes[place])
        children[event.child][place] = event.genes[place]
      end
    end
    for _, event in ipairs(events(result, "child")) do
      assert.same(children[event.child], event.genes)
    end
    assert.same({ 9, 8, 4 }, { #members, #events(result, "child"), #events(result, "generation") })
    assert.matches("Generation 1\nmember +genes +fitness +share +chosen.*Breeding generation 2", result:table())
    settings.account = "all"
    assert.equal(27, #events(ga.evolve(problem, settings), "member"))
    settings.account = nil
    assert.same(result.history, ga.evolve(problem, settings).history)
  end)

  it("explains mistakes", function()
    local function fails(problem, settings, ...)
      helper.raises(function()
        ga.evolve(problem, settings)
      end, "evolve_spec.lua:", ...)
    end
    local function gives(value)
      return function()
        return value
      end
    end
    fails(onemax(4), { popsize = 3, populaton = 3 }, "there is no option")
    fails(onemax(4), { selection = "roulete" }, 'Did you mean "roulette"?')
    fails(onemax(4), { crossover = "pmx" }, "the crossover for ga.bits must be one of")
    fails(onemax(4), { population = 4, elite = 4 }, "leaves no room for children")
    fails(onemax(4), { minimize = true }, "minimize belongs in the problem")
    fails(onemax(4), { initial = { "0120" } }, "gene 3 of initial[1] is 2", "from 0 to 1")
    fails(onemax(4), { selection = gives(0) }, "selection(fitnesses) returned 0")
    fails(onemax(4), { crossover = gives({ 1 }) }, "must be a list of 4 genes")
    fails({ genome = ga.permutation(2), fitness = sum }, { mutation = gives({ 1, 1 }) }, "holds each number once")
    fails({ genome = 8, fitness = sum }, nil, "made by ga.bits")
    fails({ genome = ga.bits(2), fitnes = sum }, nil, 'has a function "fitnes"')
    fails({ genome = ga.bits(2), fitness = sum, minimise = true }, nil, 'has "minimise" but no "minimize"')
    fails({ genome = ga.bits(2), fitness = gives(nil) }, nil, "returned nil", "`return` missing")
  end)

  it("survives callbacks that fail, change their genes or run a search of their own", function()
    for _, role in ipairs({ "selection", "crossover", "mutation", "callback" }) do
      helper.raises(function()
        ga.evolve(onemax(4), { [role] = load("error('broken " .. role .. "')") })
      end, "broken " .. role)
    end
    local problem = {
      genome = ga.bits(6),
      fitness = function(genes)
        local total = sum(genes) + ga.evolve(onemax(1), { initial = { "1", "0" }, generations = 1 }).fitness
        genes[1] = "spoiled"
        return total
      end,
    }
    local result = ga.evolve(problem, { population = 6, generations = 5 })
    assert.equal(result.fitness, sum(result.best) + 1)
  end)

  it("gives back its memory when an allocation fails", function()
    helper.fail_each_allocation(function()
      local settings = { population = 5, generations = 20, trace = true, initial = { "101" }, compile = false }
      return ga.evolve(onemax(3), settings), ga.anneal(onemax(3), { evaluations = 50, compile = false })
    end)
    helper.fail_each_allocation(function()
      local small = { population = 4, generations = 1, seed = 1 }
      return ga.evolve(ga.load("formula"), small), ga.mimic(ga.load("rastrigin", { size = 2 }), small)
    end)
  end)
end)

describe("workers", function()
  local NOISY = [[
    local ga = require("moonlab.ga")
    local problem = { genome = ga.bits(12), fitness = function(genes) return genes[1] + math.random() end }
    local function mutation(genes) genes[math.random(#genes)] = 1 end
    local runs = {}
    for i, workers in ipairs({ 1, 4 }) do
      math.randomseed(7)
      local r = ga.evolve(problem, { population = 21, evaluations = 150, workers = workers, seed = 3, trace = true,
        mutation = mutation })
      runs[i] = require("moonlab").show({ r.history, r.best, r.trace, math.random(1000000) })
    end
    return runs[1] == runs[2]
  ]]

  it("change nothing, even when the fitness calls math.random", function()
    assert.is_true(load(NOISY)())
  end)

  it("change nothing in stock Lua", function()
    assert.equal("true\n", helper.stock_lua(("require('moonlab') print(load(%q)())"):format(NOISY)))
  end)

  it("leave the program's generator alone when there is a seed", function()
    core.randomseed(5)
    local expected = core.random()
    core.randomseed(5)
    ga.evolve({ genome = ga.bits(1), fitness = load("return math.random()") }, { seed = 1, generations = 2 })
    assert.equal(expected, core.random())
  end)

  it("report an error, an exit and a death", function()
    local cases = {
      ["error('no luck')"] = "no luck",
      ["error({ code = print })"] = "raised {code = ",
      ["return 0 / 0"] = "returned nan",
      ["os.exit(3)"] = "a worker exited with code 3",
      ["os.execute('kill -KILL $PPID')"] = "a worker died",
    }
    for body, message in pairs(cases) do
      helper.raises(function()
        ga.evolve({ genome = ga.bits(3), fitness = load(body) }, { workers = 2 })
      end, message)
    end
  end)

  it("keep a time limit inside a slow generation, and its order", function()
    local problem = {
      genome = ga.bits(8),
      fitness = function(genes)
        local started = core.clock()
        repeat
        until core.clock() > started + 0.005
        return sum(genes)
      end,
    }
    for workers = 1, 2 do
      local result = ga.evolve(problem, { population = 5000, seconds = 0.12, workers = workers })
      assert.same({ "seconds", result.fitness }, { result.reason, sum(result.best) })
      assert.is_true(result.evaluations < 200)
    end
    local settings = { population = 30, generations = 1, seed = 1 }
    local alone = ga.evolve(problem, settings).history
    settings.workers = 2
    assert.same(alone, ga.evolve(problem, settings).history)
  end)
end)
