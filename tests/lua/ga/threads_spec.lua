-- Some microseconds of compiled work, so that threads pay.
local function slow_sum(genes)
  local total = 0
  for round = 1, 400 do
    for i = 1, #genes do total = total + math.sin(genes[i] * round) ^ 2 / round end
  end
  return total
end

local function essence(result)
  local kept = {}
  for name, value in pairs(result) do kept[name] = value end
  kept.seconds, kept.problem, kept.genome = nil, nil, nil
  return kept
end

local function same_on_any_threads(method, problem, settings)
  local function run(threads)
    local chosen = moonlab.copy(settings)
    chosen.threads, chosen.compile, chosen.seed = threads, true, 3
    return essence(ga[method](problem, chosen))
  end
  local alone = run(1)
  assert.is_true(alone.compiled)
  assert.same(alone, run(2))
  assert.same(alone, run(5))
end

describe("a compiled fitness on threads", function()
  local reals = { genome = ga.reals(4, -3, 3), fitness = slow_sum, minimize = true }

  for _, method in ipairs({ "evolve", "differential", "cmaes" }) do
    it("changes nothing in ga." .. method, function()
      same_on_any_threads(method, reals, { generations = 6, population = 24 })
      same_on_any_threads(method, reals, { evaluations = 101, population = 24, trace = true })
      same_on_any_threads(method, reals, { target = 9, generations = 20, population = 24 })
    end)
  end

  it("changes nothing with an elite, or in ga.mimic", function()
    local bits = { genome = ga.bits(10), fitness = slow_sum }
    same_on_any_threads("evolve", bits, { generations = 5, population = 21, elite = 4 })
    same_on_any_threads("mimic", bits, { generations = 4, population = 40 })
  end)

  it("changes nothing in ga.pareto", function()
    local function objectives(genes) return { slow_sum(genes), genes[1] } end
    same_on_any_threads("pareto", { genome = reals.genome, fitness = objectives }, { generations = 5, population = 21 })
  end)

  it("changes nothing for programs", function()
    local points = {}
    for x = 1, 300 do points[x] = { x / 100, math.sqrt(x) } end
    same_on_any_threads("evolve", ga.load("formula", { points = points }), { generations = 3, population = 60 })
  end)

  it("sees what a callback changes", function()
    local function run(threads)
      local shift = 0
      local problem = { genome = reals.genome, fitness = function(genes) return slow_sum(genes) + shift * genes[1] end }
      local function callback(record) shift = record.generation // 3 end
      return ga.evolve(problem, { generations = 5, threads = threads, compile = true, seed = 1, callback = callback })
    end
    assert.same(run(1).history, run(2).history)
  end)

  it("raises the error that one thread meets first", function()
    local function fitness(genes)
      local total = slow_sum(genes)
      if genes[1] > 2.8 then error("at " .. genes[1]) end
      return total
    end
    local function problem_of(threads)
      local settings = { population = 400, threads = threads, compile = true, seed = 5 }
      return select(2, pcall(ga.evolve, { genome = reals.genome, fitness = fitness }, settings))
    end
    assert.matches("at 2%.[89]", problem_of(1))
    assert.equal(problem_of(1), problem_of(4))
  end)

  it("keeps a time limit, though a call never ends", function()
    local function fitness(genes)
      local total = slow_sum(genes)
      while genes[1] > 2.9 do total = total + 1 end
      return total
    end
    local settings = { population = 2000, threads = 2, compile = true, seed = 1, seconds = 0.05 }
    assert.matches("fitness", select(2, pcall(ga.evolve, { genome = reals.genome, fitness = fitness }, settings)))
  end)
end)
