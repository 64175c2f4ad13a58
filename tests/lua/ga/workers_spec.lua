local core = require("moonlab.native.core")
local files = require("moonlab.support.files")
local helper = require("support.helper")

local function sum(genes)
  local total = 0
  for i = 1, #genes do
    total = total + genes[i]
  end
  return total
end

describe("workers", function()
  it("change nothing in ga.pareto", function()
    local problem = ga.load("zdt1", { size = 5 })
    local function run(workers)
      local result = ga.pareto(problem, { population = 21, evaluations = 99, workers = workers, seed = 1, account = 2 })
      return { result.front, result.history, result.trace }
    end
    assert.same(run(1), run(3))
  end)

  it("report a list of objectives that changes its length, as one process does", function()
    local function fitness(genes)
      return { genes[1], genes[2], genes[1] == 0 and 1 or nil }
    end
    local function problem_with(workers)
      return select(2, pcall(ga.pareto, { genome = ga.bits(4), fitness = fitness }, { workers = workers, seed = 1 }))
    end
    assert.matches("objectives, and the problem has", problem_with(1))
    assert.equal(problem_with(1), problem_with(2))
  end)

  it("see the penalty that a callback raises", function()
    for workers = 1, 2 do
      local penalty = 0
      local problem = {
        genome = ga.bits(20),
        fitness = function(genes)
          return sum(genes) - penalty * math.max(0, sum(genes) - 10)
        end,
      }
      local function callback()
        penalty = 5
      end
      local settings = { initial = { ("0"):rep(20), ("0"):rep(20) }, generations = 150, callback = callback }
      settings.workers, settings.seed = workers, 1
      assert.equal(10, ga.evolve(problem, settings).fitness)
    end
  end)

  -- One run, in which functions chosen by the seed change things that the fitness reads.
  local function changing_run(seed, workers)
    local draw, weights, offset, seen = core.generator(seed), { 1, 1, 1, 1, 1, 1 }, 0, moonlab.set()
    local shape = math.abs
    local changes = {
      function()
        offset = offset + math.random()
      end,
      function()
        weights[math.random(6)] = math.random(-3, 3)
      end,
      function()
        shape = shape == math.abs and math.sin or math.abs
      end,
      function()
        seen:add(math.random(6))
      end,
    }
    local function change()
      changes[draw(#changes)]()
    end
    local functions = {
      callback = change,
      selection = function(fitnesses)
        change()
        return math.random(#fitnesses)
      end,
      crossover = function(first, second)
        change()
        return second, first
      end,
      mutation = function(genes)
        change()
        genes[math.random(6)] = math.random(0, 1)
      end,
    }
    local settings = { population = draw(3, 12), generations = draw(2, 6), workers = workers, seed = seed }
    for name, body in pairs(functions) do
      settings[name] = draw(2) == 1 and body or nil
    end
    local function fitness(genes)
      local total = offset
      for i, gene in ipairs(genes) do
        total = total + gene * weights[i] + (seen:has(i) and gene or 0)
      end
      return shape(total) + math.random()
    end
    local result = ga.evolve({ genome = ga.bits(6), fitness = fitness }, settings)
    return { result.history, result.best, weights, offset }
  end

  it("give the run of one process, whatever the script's functions change", function()
    for seed = 1, 30 do
      assert.same(changing_run(seed, 1), changing_run(seed, 2), "seed " .. seed)
    end
  end)

  it("take up a new build after a callback has changed a constant", function()
    local function run(workers)
      local bonus = 0
      local function fitness(genes)
        return sum(genes) + bonus * genes[1]
      end
      local function callback(record)
        bonus = record.generation >= 2 and -5 or 0
      end
      local settings = { generations = 4, seed = 1, compile = true, callback = callback, workers = workers }
      local result = ga.evolve({ genome = ga.bits(8), fitness = fitness }, settings)
      return { result.history, result.compiled }
    end
    assert.same({ run(1)[1], true }, run(2))
  end)

  it("lose nothing that the fitness writes to an open file", function()
    local function lines_written(workers, callback)
      local path = helper.file("log", "")
      local log = assert(io.open(path, "w"))
      log:write("first\n")
      local function fitness(genes)
        log:write(table.concat(genes), ("."):rep(300), "\n")
        return sum(genes)
      end
      local settings = { population = 200, generations = 3, seed = 1, workers = workers, callback = callback }
      ga.evolve({ genome = ga.bits(16), fitness = fitness }, settings)
      log:write("last\n"):close()
      local lines = require("moonlab.support.text").lines(files.read(path))
      table.sort(lines)
      return lines
    end
    local alone = lines_written(1)
    assert.is_true(#alone > 700)
    assert.same(alone, lines_written(2))
    assert.same(alone, lines_written(2, os.clock))
  end)

  it("raise the error that one process would meet first", function()
    local problem = { genome = ga.bits(16), fitness = load("error(table.concat(...))") }
    local _, alone = pcall(ga.evolve, problem, { seed = 1 })
    assert.equal(alone, select(2, pcall(ga.evolve, problem, { seed = 1, workers = 4 })))
  end)

  it("raise a plain table as it is", function()
    local problem = { genome = ga.bits(16), fitness = load("error({ code = 3 })") }
    assert.same({ false, { code = 3 } }, { pcall(ga.evolve, problem, { workers = 2 }) })
  end)

  it("become fewer when the fitness needs more than a share of the memory", function()
    local run = helper.moonlab({ "-e", [[
      moonlab.memory(64 << 20)
      local problem = { genome = ga.bits(4), fitness = function(genes) return #("x"):rep(10 << 20) + genes[1] end }
      print(ga.evolve(problem, { workers = 8, population = 8, generations = 0, seed = 1 }).fitness)]] })
    assert.equal("10485761\n", run.output .. run.errors)
  end)
end)
