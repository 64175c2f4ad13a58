local core = require("moonlab.native.core")
local ga = require("moonlab.ga")

local function timed(problem, settings)
  local result = ga.evolve(problem, settings)
  return { work = result.evaluations, note = ("best %.4g"):format(result.fitness) }
end

-- About a millisecond of arithmetic.
local function slow_problem()
  local function spin(turns)
    local sum = 0
    for i = 1, turns do
      sum = sum + i % 7
    end
    return sum
  end
  local started = core.clock()
  spin(5000000)
  local turns = math.ceil(5000 / (core.clock() - started))
  return {
    genome = ga.bits(20),
    fitness = function(bits)
      return spin(turns) + bits[1]
    end,
  }
end

return {
  {
    name = "OneMax, 1,000 bits, interpreted",
    peer = { "ga_deap.py", "array", threads = 1 },
    rate = "evaluations_per_s",
    target = 2.5,
    prepare = function()
      return ga.load("onemax", { size = 1000 })
    end,
    run = function(problem)
      return timed(problem, { population = 200, generations = 200, crossover_rate = 0.7, seed = 1, compile = false })
    end,
  },
  {
    name = "Rastrigin, 30 numbers, interpreted",
    peer = { "ga_pygmo.py", "builtin", threads = 1 },
    rate = "evaluations_per_s",
    target = 0.3,
    prepare = function()
      return ga.load("rastrigin", { size = 30 })
    end,
    run = function(problem)
      return timed(problem, { population = 200, generations = 500, seed = 1, compile = false })
    end,
  },
  {
    name = "berlin52, 500,000 evaluations, 10 seeds",
    goal = "a median within 5% of 7542",
    repeats = 1,
    prepare = function()
      return ga.load("salesman", { file = require("support.bench").reference("tsp/berlin52.tsp") })
    end,
    run = function(problem)
      local settings, lengths = { crossover = "edge", population = 2000, tournament = 4, mutation_rate = 0.002 }, {}
      for seed = 1, 10 do
        settings.evaluations, settings.seed = 500000, seed
        lengths[seed] = ga.evolve(problem, settings).fitness
      end
      table.sort(lengths)
      local median = (lengths[5] + lengths[6]) / 2
      return { met = median <= 1.05 * 7542, note = ("median %g, worst %g"):format(median, lengths[10]) }
    end,
  },
  {
    name = "GA, a 1 ms fitness on two workers",
    goal = "1.8 times one worker",
    repeats = 1,
    prepare = slow_problem,
    run = function(problem)
      local function seconds(workers)
        return ga.evolve(problem, { population = 200, generations = 5, workers = workers, compile = false }).seconds
      end
      local one, two = math.huge, math.huge
      for _ = 1, 3 do
        one, two = math.min(one, seconds(1)), math.min(two, seconds(2))
      end
      local gain = one / two
      return { seconds = two, met = gain >= 1.8, note = ("%.2f times"):format(gain) }
    end,
  },
}
