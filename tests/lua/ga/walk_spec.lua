local ga = require("moonlab.ga")

-- Ones lead uphill to a false peak. The summit is all zeroes.
local trap = {
  genome = ga.bits(4),
  fitness = function(bits)
    local ones = bits[1] + bits[2] + bits[3] + bits[4]
    return ones == 0 and 10 or ones
  end,
}

describe("ga.climb", function()
  it("gets stuck on a false peak, and escapes by starting afresh", function()
    local stuck = ga.climb(trap, { initial = { "0111" }, restarts = 0, seed = 1 })
    assert.same({ 4, "restarts", 0 }, { stuck.fitness, stuck.reason, stuck.restarts })
    local freed = ga.climb(trap, { initial = { "0111" }, target = 10, seed = 1 })
    assert.same({ 10, "target" }, { freed.fitness, freed.reason })
    assert.is_true(freed.restarts > 0)
  end)

  it("never steps down", function()
    local result, height = ga.climb(ga.load("onemax"), { evaluations = 3000, trace = true, seed = 1 }), nil
    for _, event in ipairs(result.trace) do
      assert.is_true(event.kind ~= "move" or event.fitness > height)
      height = event.fitness or height
    end
    assert.same({ 100, 3000, 101 }, { result.fitness, result.evaluations, #result.history })
  end)
end)

describe("ga.anneal", function()
  it("leaves a false peak when it is warm, and not when it is frozen", function()
    assert.equal(10, ga.anneal(trap, { initial = { "1111" }, seed = 1 }).fitness)
    assert.equal(4, ga.anneal(trap, { initial = { "1111" }, temperature = 0, seed = 1 }).fitness)
  end)

  it("spends its time as Boltzmann's law says", function()
    local problem = { genome = ga.bits(1), fitness = load("return (...)[1]") }
    local settings = { temperature = 1, cooling = 1, evaluations = 40000, seed = 1 }
    local history, mean = ga.anneal(problem, settings).history, 0
    for i = 2, #history do
      mean = mean + history[i].mean / (#history - 1)
    end
    assert.near(math.exp(1) / (1 + math.exp(1)), mean, 0.01)
  end)

  it("fits its schedule to the scale of the fitness", function()
    for _, scale in ipairs({ 1e-9, 1e9 }) do
      local ones = ga.load("onemax", { size = 50 })
      local function scaled(bits)
        return scale * ones.fitness(bits)
      end
      local result = ga.anneal({ genome = ones.genome, fitness = scaled }, { seed = 1 })
      assert.equal(50, ones.fitness(result.best))
      assert.near(0.1, result.history[#result.history].temperature / scale, 1e-6)
    end
  end)

  it("stops on time, with a whole history", function()
    local result = ga.anneal(ga.load("onemax"), { evaluations = 1e15, seconds = 0.01 })
    assert.same({ "seconds", result.evaluations }, { result.reason, result.history[#result.history].evaluations })
    assert.matches("evaluations +best +mean +temperature", result:table())
  end)
end)

describe("ga.compare", function()
  it("gives each method the same number of evaluations", function()
    local comparison = ga.compare(ga.load("queens", { size = 12 }), { evaluations = 450, runs = 3, seed = 1 })
    for i, method in ipairs({ "evolve", "climb", "anneal" }) do
      local row = comparison[i]
      assert.same({ method, 450 }, { row.method, row.results[3].evaluations })
      assert.is_true(row.best <= row.median and row.median <= row.worst)
    end
    assert.matches("^method +runs +evaluations +best +median +worst\nevolve", tostring(comparison))
  end)
end)

describe("a walk with no cap", function()
  it("cools, is heated again, and keeps a short history that ends at its last evaluation", function()
    local result = ga.anneal(ga.load("rastrigin"), {
      evaluations = math.huge,
      seed = 1,
      callback = function(record)
        return record.evaluations >= 65100
      end,
    })
    local history, reheatings = result.history, 0
    assert.same({ "done", "callback", 65100 }, { result.status, result.reason, history[#history].evaluations })
    assert.is_true(#history > 100 and #history <= 200 and result.fitness < 1)
    for i = 3, #history do
      reheatings = reheatings + (history[i].temperature > history[i - 1].temperature and 1 or 0)
    end
    assert.equal(2, reheatings)
  end)

  it("is cut short by a cap only when it has a target", function()
    local problem = ga.load("onemax")
    assert.equal("done", ga.climb(problem, { evaluations = 5 }).status)
    assert.equal("limit", ga.climb(problem, { evaluations = 5, target = 100 }).status)
  end)
end)

describe("an overlay of runs", function()
  local plot = require("moonlab.plot")

  it("has one named line for each, over the evaluations", function()
    local problem, budget = ga.load("onemax"), { evaluations = 2000 }
    local runs = { ga.climb(problem, budget), ga.anneal(problem, budget), ga.evolve(problem, budget) }
    local picture, lines = plot.overlay(runs).picture, {}
    for i, layer in ipairs(picture.layers) do
      lines[i] = layer.name .. " " .. layer.x[#layer.x]
    end
    assert.same({ "ga.climb 2000", "ga.anneal 2000", "ga.evolve 2000" }, lines)
    assert.equal("evaluations", picture.x_label)
    assert.matches("ga.evolve %(1%).*ga.evolve %(2%)", tostring(plot.overlay({ runs[3], runs[3] })))
    local nested = plot.overlay({ runs[3], plot.overlay({ runs[1], runs[2] }) }).picture
    local xs = nested.layers[1].x
    assert.same({ "evaluations", 3, 2000 }, { nested.x_label, #nested.layers, xs[#xs] })
  end)

  it("draws the progress of runs on a grid, whose usual picture has no axes", function()
    local rl = require("moonlab.rl")
    local cliff, few = rl.load("cliff"), { episodes = 20 }
    local picture = plot.overlay({ rl.q_learning(cliff, few), rl.sarsa(cliff, few) }).picture
    assert.equal("episode", picture.x_label)
    assert.same({ "rl.q_learning", "rl.sarsa" }, { picture.layers[1].name, picture.layers[2].name })
  end)

  it("refuses runs that share no unit", function()
    local rl = require("moonlab.rl")
    require("support.helper").raises(function()
      plot.overlay({ ga.climb(ga.load("onemax")), rl.sarsa(rl.load("taxi"), { episodes = 5 }) })
    end, '"evaluations"', '"episode"', "plot.panels")
  end)
end)
