local core = require("moonlab.native.core")
local ga = require("moonlab.ga")
local options = require("moonlab.support.options")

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

local function tours(name, shortest)
  return {
    name = name .. ", 500,000 evaluations, 10 seeds",
    goal = "a median within 5% of " .. shortest,
    repeats = 1,
    prepare = function()
      return ga.load("salesman", { file = require("support.bench").reference("tsp/" .. name .. ".tsp") })
    end,
    run = function(problem)
      local lengths = {}
      for seed = 1, 10 do
        lengths[seed] = ga.evolve(problem, { evaluations = 500000, seed = seed }).fitness
      end
      table.sort(lengths)
      local median = (lengths[5] + lengths[6]) / 2
      return { met = median <= 1.05 * shortest, note = ("median %g, worst %g"):format(median, lengths[10]) }
    end,
  }
end

local function waves(genes)
  local total = 0
  for harmonic = 1, 180 do
    for _, gene in ipairs(genes) do
      total = total + math.sin(gene * harmonic) ^ 2 / harmonic
    end
  end
  return total
end

local OWN_OPERATORS = {
  selection = function(fitnesses)
    local a, b = math.random(#fitnesses), math.random(#fitnesses)
    return fitnesses[a] > fitnesses[b] and a or b
  end,
  crossover = function(first, second)
    for i = math.random(#first), #first do
      first[i], second[i] = second[i], first[i]
    end
    return first, second
  end,
  mutation = function(genes, rate)
    for i = 1, #genes do
      if math.random() < rate then genes[i] = 1 - genes[i] end
    end
  end,
}

local function against_peer(case, target, name, load, run)
  return {
    name = name,
    peer = { "evolution.py", case },
    rate = "evaluations_per_s",
    target = target,
    prepare = function()
      -- These runs are over before a first compile is, so they would be timed by what the cache happened to hold.
      local problem = ga.load(table.unpack(load))
      run(problem, { compile = true })
      return problem
    end,
    run = function(problem)
      local result = run(problem, {})
      local note = result.front and ("hypervolume %.4f"):format(result:hypervolume({ 1, 1 }))
      return { work = result.evaluations, note = note or ("best %.4g"):format(result.fitness) }
    end,
  }
end

return {
  against_peer("cmaes", 1.5, "CMA-ES, Rosenbrock, 30 numbers", { "rosenbrock", { size = 30 } }, function(problem, more)
    return ga.cmaes(problem, options.merge({ evaluations = 42000, seed = 1 }, more))
  end),
  against_peer("differential", 1.5, "Differential, Rastrigin", { "rastrigin", { size = 30 } }, function(problem, more)
    return ga.differential(problem, options.merge({ generations = 2000, seed = 1 }, more))
  end),
  against_peer("pareto", 1.5, "NSGA-II, ZDT1", { "zdt1" }, function(problem, more)
    return ga.pareto(problem, options.merge({ generations = 1000, seed = 1 }, more))
  end),
  against_peer("regression", 50, "Symbolic regression, a quartic", { "formula" }, function(problem, more)
    return ga.evolve(problem, options.merge({ generations = 40, seed = 1 }, more))
  end),
  {
    name = "OneMax, 1,000 bits, interpreted",
    peer = { "evolution.py", "onemax", threads = 1 },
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
    peer = { "evolution.py", "rastrigin", threads = 1 },
    rate = "evaluations_per_s",
    target = 0.3,
    prepare = function()
      return ga.load("rastrigin", { size = 30 })
    end,
    run = function(problem)
      return timed(problem, { population = 200, generations = 500, seed = 1, compile = false })
    end,
  },
  tours("berlin52", 7542),
  tours("kroA100", 21282),
  {
    name = "OneMax, 100 bits, with the script's own operators",
    goal = "8 times `compile = false`",
    repeats = 1,
    run = function()
      local problem = ga.load("onemax")
      local function seconds(compile)
        local settings = moonlab.copy(OWN_OPERATORS)
        settings.generations, settings.seed, settings.compile = 300, 1, compile
        return ga.evolve(problem, settings).seconds
      end
      seconds(true)
      local interpreted, ours = math.min(seconds(false), seconds(false)), math.min(seconds(), seconds(), seconds())
      return { seconds = ours, met = interpreted / ours >= 8, note = ("%.1f times"):format(interpreted / ours) }
    end,
  },
  {
    name = "GA, a compiled 20 µs fitness on two threads",
    goal = "1.8 times one thread",
    repeats = 1,
    run = function()
      local problem = { genome = ga.reals(10, -3, 3), fitness = waves }
      local function seconds(threads)
        return ga.evolve(problem, { generations = 100, threads = threads, seed = 1 }).seconds
      end
      local evaluations = ga.evolve(problem, { generations = 100, compile = true }).evaluations
      local one, two = math.huge, math.huge
      for _ = 1, 5 do
        one, two = math.min(one, seconds(1)), math.min(two, seconds(2))
      end
      local note = ("%.2f times, at %.0f µs a call"):format(one / two, one / evaluations * 1e6)
      return { seconds = two, met = one / two >= 1.8, note = note }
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
