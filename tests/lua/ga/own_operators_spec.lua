local function sum(genes)
  local total = 0
  for i, gene in ipairs(genes) do total = total + i * (tonumber(gene) or #gene) end
  return total
end

local function outcome(method, genome, settings, compile)
  local chosen = { compile = compile, seed = 2, trace = true }
  for name, value in pairs(settings) do chosen[name] = value end
  local ok, result = pcall(ga[method], { genome = genome, fitness = sum }, chosen)
  if not ok then return result end
  return { result.best, result.history, result.trace }, result.why
end

local function same_when_compiled(method, genome, settings)
  local got, why = outcome(method, genome, settings, true)
  assert.same(outcome(method, genome, settings, false), got)
  return why, got
end

local function evolving(operators)
  operators.population, operators.generations = 12, 6
  return operators
end

local function second_best(fitnesses)
  local order = {}
  for i = 1, #fitnesses do order[i] = i end
  table.sort(order, function(a, b) return fitnesses[a] > fitnesses[b] or fitnesses[a] == fitnesses[b] and a < b end)
  fitnesses[order[1]] = fitnesses[order[1]] - 2.5 -- Later choices see this.
  return order[2]
end

local function swap_tails(first, second)
  for i = 4, #first do first[i], second[i] = second[i], first[i] end
  return first, second
end

local function rotate(genes)
  table.insert(genes, table.remove(genes, 1))
end

local GENOMES = {
  bits = ga.bits(8), integers = ga.integers(8, -300, 300), reals = ga.reals(8, -1, 1),
  symbols = ga.symbols(8, { "a", "long symbol", 7, "bc" }),
}

describe("a GA's own operators", function()
  for kind, genome in pairs(GENOMES) do
    it("compile for " .. kind, function()
      local operators = evolving({ selection = second_best, crossover = swap_tails, mutation = rotate })
      assert.is_nil((same_when_compiled("evolve", genome, operators)))
    end)
  end

  it("compile when they give one child, or new genes", function()
    local function reversed(genes)
      local new = {}
      for i = 1, #genes do new[i] = genes[#genes + 1 - i] + 0.0 end
      return new
    end
    local operators = evolving({ crossover = function(_, second) return second end, mutation = reversed })
    assert.is_nil((same_when_compiled("evolve", ga.permutation(8), operators)))
    assert.is_nil((same_when_compiled("anneal", ga.permutation(8), { mutation = reversed, evaluations = 50 })))
  end)

  it("stay interpreted, beside a compiled fitness, when they cannot compile", function()
    local function mutation(genes) genes[1] = coroutine.running() and 1 end
    local why = same_when_compiled("evolve", GENOMES.bits, evolving({ mutation = mutation }))
    assert.matches("^the operators were interpreted: ", why)
  end)

  it("see what a callback or the fitness changes", function()
    local function run(compile)
      local place, evaluations = 1, 0
      local function fitness(genes)
        evaluations = evaluations + 1
        return sum(genes)
      end
      return ga.evolve({ genome = GENOMES.bits, fitness = sum }, evolving({
        seed = 1, compile = compile, mutation = function(genes) genes[place] = 1 end,
        callback = function(record) place = 1 + record.generation // 3 end,
      })).history, ga.evolve({ genome = GENOMES.bits, fitness = fitness }, {
        seed = 1, compile = compile and "auto", population = 12, generations = 3000,
        mutation = function(genes) genes[1 + evaluations % 7] = evaluations % 5 % 2 end,
      }).history
    end
    assert.same({ run(false) }, { run(true) })
  end)

  for name, case in pairs({
    ["a bit of 2"] = { GENOMES.bits, { mutation = function(genes) genes[8] = genes[7] + 1 end } },
    ["a bit that is true"] = { GENOMES.bits, { mutation = function(genes) genes[8] = genes[7] == 1 end } },
    ["a gap"] = { GENOMES.bits, { mutation = function(genes) genes[3] = nil end } },
    ["a short list"] = { GENOMES.integers, { mutation = function(genes) table.remove(genes) end } },
    ["a fraction"] = { GENOMES.integers, { mutation = function(genes) genes[1] = genes[1] / 7 end } },
    ["a real out of bounds"] = { GENOMES.reals, { mutation = function(genes) genes[2] = genes[2] * 3 end } },
    ["NaN"] = { GENOMES.reals, { mutation = function(genes) genes[2] = (genes[2] - genes[2]) / 0 end } },
    ["an unknown symbol"] = { GENOMES.symbols, { mutation = function(genes) genes[2] = "z" end } },
    ["a number twice"] = { ga.permutation(8), { crossover = swap_tails } },
    ["no child"] = { GENOMES.bits, { crossover = function() end } },
    ["a second child of false"] = { GENOMES.bits, { crossover = function(first) return first, false end } },
    ["member 0"] = { GENOMES.bits, { selection = function(fitnesses) return #fitnesses - 12 end } },
  }) do
    it("raise the interpreter's error for " .. name, function()
      assert.is_string((select(2, same_when_compiled("evolve", case[1], evolving(case[2])))))
    end)
  end
end)
