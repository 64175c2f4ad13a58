local helper = require("support.helper")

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

  it("draws the random numbers that one thread draws", function()
    local function noisy(genes) return slow_sum(genes) + math.random() + math.random(3) end
    same_on_any_threads("evolve", { genome = reals.genome, fitness = noisy }, { generations = 6, population = 24 })
  end)

  it("stays on one when it counts", function()
    local calls = 0
    local function counting(genes)
      calls = calls + 1
      return slow_sum(genes) + calls
    end
    local result = ga.evolve({ genome = reals.genome, fitness = counting }, { generations = 5, compile = true })
    assert.same({ true, result.evaluations }, { result.compiled, calls })
  end)

  -- The second looks at the weights of the candidate before, and the third sometimes keeps them.
  for name, judge in pairs({
    ["sets and runs"] = function(net, genes)
      net:set_weights(genes)
      return net:forward({ 1, 0 })[1]
    end,
    ["runs and then sets"] = function(net, genes)
      local before = net:forward({ 1, 0 })[1]
      net:set_weights(genes)
      return before
    end,
    ["sometimes sets"] = function(net, genes)
      if genes[1] < 0.8 then net:set_weights(genes) end
      return net:forward({ 1, 0 })[1]
    end,
    ["only runs"] = function(net, genes) return net:forward({ genes[1], genes[2] })[1] end,
  }) do
    it("changes nothing when it " .. name .. " a net", function()
      local function run(threads)
        local net = neural.net({ inputs = 2, layers = { neural.dense(2, "tanh"), neural.dense(1) }, seed = 1 })
        local function fitness(genes) return judge(net, genes) + slow_sum(genes) / 1000 end
        local settings = { generations = 12, population = 20, threads = threads, compile = true, seed = 1 }
        local result = ga.evolve({ genome = ga.reals(9, -1, 1), fitness = fitness }, settings)
        return { result.compiled, result.history, net:weights() }
      end
      assert.same(run(1), run(3))
    end)
  end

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
    helper.skip_without_compiler(pending) -- In a browser, nothing would end the call.
    local function fitness(genes)
      local total = slow_sum(genes)
      while genes[1] > 2.9 do total = total + 1 end
      return total
    end
    local settings = { population = 2000, threads = 2, compile = true, seed = 1, seconds = 0.05 }
    assert.matches("fitness", select(2, pcall(ga.evolve, { genome = reals.genome, fitness = fitness }, settings)))
  end)
end)
