-- The questions of "Genetic algorithms". To mark your work: moonlab grade assignment.lua evolution.lua

local DRAWS = 4000

local function list_of(count, make)
  local list = {}
  for i = 1, count do
    list[i] = make(i)
  end
  return list
end

local function random_bits(length)
  return ga.random(ga.bits(length))
end

---Whether a count is what chance could give. A sound answer fails this less than once in a million times.
---@return boolean
local function is_likely(count, trials, chance)
  local spread = math.sqrt(math.max(0, trials * chance * (1 - chance)))
  return math.abs(count - trials * chance) <= 5 * spread + (spread > 1e-6 and 2 or 1e-6)
end

local function check_bits(genes, length, t)
  if type(genes) ~= "table" or #genes ~= length then
    t.fail(("Expected a list of %d genes."):format(length))
  end
  for i = 1, length do
    if genes[i] ~= 0 and genes[i] ~= 1 then
      t.fail(("Gene %d is %s, not 0 or 1."):format(i, moonlab.show(genes[i])))
    end
  end
end

local function check_count(members, count, t)
  t.ok(type(members) == "table" and #members == count, ("Expected a list of %d members."):format(count))
end

---@param members any What the student chose.
---@param shares number[] Each member's chance.
---@param mistakes table<string, number[]> The chances that each known mistake gives.
local function check_shares(members, shares, mistakes, t)
  check_count(members, DRAWS, t)
  local counts = list_of(#shares, function()
    return 0
  end)
  for i = 1, DRAWS do
    if not counts[members[i]] then
      t.fail(("A member is a place in the list, from 1 to %d."):format(#shares))
    end
    counts[members[i]] = counts[members[i]] + 1
  end
  local function fits(chances)
    for member, count in ipairs(counts) do
      if not is_likely(count, DRAWS, chances[member]) then
        return false
      end
    end
    return true
  end
  local expected, fitting = {}, {}
  for member, share in ipairs(shares) do
    expected[member] = math.floor(share * DRAWS + 0.5)
  end
  for mistake, chances in pairs(mistakes) do
    if fits(chances) then
      table.insert(fitting, mistake)
    end
  end
  local message = "The times that each member was chosen:\nexpected about: %s\nactual:         %s"
  t.ok(fits(shares), message:format(moonlab.show(expected), moonlab.show(counts)), #fitting == 1 and fitting[1])
end

---Fitnesses that all differ, in no order. The best is at neither end, where a loop that goes wrong may stop.
local function random_fitnesses(count, offset)
  local ranks = ga.random(ga.permutation(count - 1))
  table.insert(ranks, math.random(2, count - 1), count)
  return list_of(count, function(i)
    return ranks[i] * ranks[i] + offset
  end)
end

local function check_roulette(student, t, count)
  local fitnesses = random_fitnesses(count, -1)
  local mistakes = {
    ["the fittest is always chosen"] = ga.shares(fitnesses, { tournament = 10000 }),
    ["every member has the same chance"] = ga.shares(fitnesses, { tournament = 1 }),
  }
  local spins_well = t.part(0.75, function()
    check_shares(student.roulette(fitnesses, DRAWS), ga.shares(fitnesses, { selection = "roulette" }), mistakes, t)
    local small = { 0.1, 0.45, 0.2 }
    check_shares(student.roulette(small, DRAWS), ga.shares(small, { selection = "roulette" }), {}, t)
    check_count(student.roulette(fitnesses, 3), 3, t)
    t.unchanged(fitnesses)
  end)
  t.part(0.25, function()
    local zero = "a wheel whose fitnesses are all 0 is not handled"
    local at_an_end = student.roulette({ 0, 0, 0 }, DRAWS)
    local end_shares = type(at_an_end) == "table" and at_an_end[1] == 1 and { 1, 0, 0 } or { 0, 0, 1 }
    check_shares(at_an_end, { 1 / 3, 1 / 3, 1 / 3 }, spins_well and { [zero] = end_shares } or {}, t)
  end)
end

local function check_tournament(student, t, count)
  for size = 2, 3 do
    local fitnesses = random_fitnesses(count, size == 2 and 0 or -100)
    local mistakes = {
      ["the least fit wins"] = ga.shares(fitnesses, { tournament = size, minimize = true }),
      ["a contestant too many"] = ga.shares(fitnesses, { tournament = size + 1 }),
      ["a contestant too few"] = ga.shares(fitnesses, { tournament = size - 1 }),
    }
    check_shares(student.tournament(fitnesses, DRAWS, size), ga.shares(fitnesses, { tournament = size }), mistakes, t)
    check_count(student.tournament(fitnesses, 5, size), 5, t)
    t.unchanged(fitnesses)
  end
end

local function check_crossover(student, t, length)
  local genome, seen = ga.bits(length), moonlab.set()
  for _ = 1, 20 * length do
    local first = random_bits(length)
    local second = list_of(length, function(i)
      return 1 - first[i]
    end)
    local children, found = { student.crossover(first, second) }, nil
    t.unchanged(first)
    t.unchanged(second)
    for cut = 1, length - 1 do
      local one, other = ga.cross(genome, first, second, { crossover = "one_point", cuts = { cut } })
      found = (moonlab.equal(children, { one, other }) or moonlab.equal(children, { other, one })) and cut or found
    end
    local copied = moonlab.equal(children, { first, second }) or moonlab.equal(children, { second, first })
    t.ok(found, "No single cut gives these two children.", copied and "the cut can fall at an end" or nil)
    seen:add(found)
  end
  local message = ("Of the %d places to cut, only these were used: %s"):format(length - 1, moonlab.show(seen:list()))
  t.ok(#seen == length - 1, message)
end

local function check_mutation(student, t, rates)
  for _, rate in ipairs(rates) do
    local flips, places, most = { [0] = 0, 0 }, moonlab.set(), 0
    for _ = 1, 10 do
      local genes, in_this = random_bits(DRAWS // 10), 0
      local mutant = student.mutate(genes, rate)
      t.unchanged(genes)
      check_bits(mutant, #genes, t)
      for i, gene in ipairs(genes) do
        if mutant[i] ~= gene then
          flips[gene], in_this = flips[gene] + 1, in_this + 1
          places:add(i)
        end
      end
      most = math.max(most, in_this)
    end
    local all = flips[0] + flips[1]
    local known = (most == 1 and "the rate is used once for the genome, not for each gene")
      or (all > 0 and flips[0] * flips[1] == 0 and "only one of 0 and 1 is ever flipped")
      or (is_likely(all, DRAWS, rate / 2) and "a chosen gene is drawn afresh, so half the time it stays")
    local message = ("At the rate %g, %d of %d genes were flipped."):format(rate, all, DRAWS)
    t.ok(is_likely(all, DRAWS, rate), message, known or nil)
    t.ok(rate == 0 or rate == 1 or #places > most, "The same genes are flipped every time.")
  end
end

local function check_order_crossover(student, t, length)
  for _ = 1, 12 do
    local first, second = ga.random(ga.permutation(length)), ga.random(ga.permutation(length))
    local from = math.random(length)
    local to = math.random(from, math.min(length, from + length // 2))
    local child = student.order_crossover(first, second, from, to)
    t.unchanged(first)
    t.unchanged(second)
    t.ok(type(child) == "table" and #child == length, ("Expected a list of %d genes."):format(length))
    local place_in_second, seen, last = {}, {}, 0
    for place, gene in ipairs(second) do
      place_in_second[gene] = place
    end
    for place = 1, length do
      local gene = child[place]
      t.ok(place_in_second[gene] and not seen[gene], "The child is no permutation.", "a gene is repeated or lost")
      seen[gene] = true
    end
    for place = 1, length do
      if place >= from and place <= to then
        t.equal(child[place], first[place], ("That is gene %d, which comes from the first parent."):format(place))
      else
        t.ok(place_in_second[child[place]] > last, ("Gene %d is out of the second parent's order."):format(place))
        last = place_in_second[child[place]]
      end
    end
  end
end

local function ones_in(genes)
  return select(2, table.concat(genes):gsub("1", ""))
end

---Breeds from a random population, whose fitness is its number of ones.
local function check_elite(student, t, size)
  local population = list_of(size, function()
    return random_bits(24)
  end)
  local fitnesses = list_of(size, function(i)
    return ones_in(population[i]) + i / 1000
  end)
  local children = student.breed(population, fitnesses, 0.5)
  t.unchanged(population)
  local short = type(children) == "table" and math.abs(#children - size) == 1 and "a member too many or too few"
  t.ok(type(children) == "table" and #children == size, ("Expected %d members."):format(size), short or nil)
  local best = 1
  for i = 1, size do
    check_bits(children[i], 24, t)
    t.unchanged(population[i])
    best = fitnesses[i] > fitnesses[best] and i or best
  end
  local message = "The fittest member, " .. table.concat(population[best]) .. ", is not in the new generation."
  t.ok(moonlab.set(children):has(population[best]), message, "the best member is lost, or mutated")
  -- At this rate a child is random bits, so it all but never equals a member.
  local members, kept = moonlab.set(population), 0
  for _, child in ipairs(children) do
    kept = kept + (members:has(child) and 1 or 0)
  end
  t.ok(kept == 1, ("At the rate 0.5, %d members pass on unchanged. Only the fittest should."):format(kept))
end

local CROWD, SHORT = 400, 6

---Breeds from a crowd in which so many members have only ones, and are the fitter. The rest have only zeros.
---@return number ones The share of the children's genes.
---@return number mixed The share of the children that have both ones and zeros.
local function breed_crowd(student, t, fit_members, rate)
  local ranks, ones, mixed = ga.random(ga.permutation(CROWD)), 0, 0
  local population = list_of(CROWD, function(member)
    return list_of(SHORT, function()
      return ranks[member] > CROWD - fit_members and 1 or 0
    end)
  end)
  local children = student.breed(population, ranks, rate)
  check_count(children, CROWD, t)
  for _, child in ipairs(children) do
    check_bits(child, SHORT, t)
    local count = ones_in(child)
    ones, mixed = ones + count, mixed + (count % SHORT > 0 and 1 or 0)
  end
  return ones / (CROWD * SHORT), mixed / CROWD
end

local function check_breeding_rate(student, t)
  local genes = (CROWD - 1) * SHORT
  for _, rate in ipairs({ 0.1, 0.7, 0 }) do
    local flips = math.floor(breed_crowd(student, t, 0, rate) * CROWD * SHORT + 0.5)
    local message = ("From parents of zeros, at the rate %g, %d of %d genes are ones."):format(rate, flips, genes)
    t.ok(is_likely(flips, genes, rate), message, flips == 0 and "nothing is mutated")
  end
end

---A quarter of the crowd is fit, so a tournament of k is won by one of them with the chance 1 - 0.75^k.
local function check_parents(student, t)
  local rounds, ones, mixed = 8, 0, 0
  for _ = 1, rounds do
    local more_ones, more_mixed = breed_crowd(student, t, CROWD // 4, 0)
    ones, mixed = ones + more_ones / rounds, mixed + more_mixed / rounds
  end
  -- Chance moves the share by under 0.01, and one contestant more or fewer by over 0.1.
  t.near(ones, 1 - 0.75 ^ 3, 0.05, {
    hint = "That is the share of the children's genes that come from the fittest quarter of the population.",
    mistakes = {
      ["the fitter are not favoured as parents"] = 0.25,
      ["the tournaments have 2 contestants, not 3"] = 1 - 0.75 ^ 2,
      ["the tournaments have 4 contestants, not 3"] = 1 - 0.75 ^ 4,
    },
  })
  local message = ("About 49%% of children should mix a fit and an unfit parent, but %.0f%% do."):format(100 * mixed)
  t.ok(mixed > 0.4, message, mixed == 0 and "two different parents are never crossed")
end

local function check_breed(student, t, size)
  check_elite(student, t, size)
  check_elite(student, t, size + 1)
  check_breeding_rate(student, t)
  check_parents(student, t)
end

---A knapsack, and the most that it can hold.
---@return fun(genes: integer[]): number fitness
---@return number best
local function random_knapsack(items)
  local weights, values, capacity = {}, {}, 0
  for i = 1, items do
    weights[i], values[i] = math.random(20), math.random(50)
    capacity = capacity + weights[i]
  end
  capacity = capacity // 2
  local most = {}
  for i = 1, items do
    for room = capacity, weights[i], -1 do
      most[room] = math.max(most[room] or 0, (most[room - weights[i]] or 0) + values[i])
    end
  end
  local function fitness(genes)
    local weight, value = 0, 0
    for i = 1, items do
      weight, value = weight + genes[i] * weights[i], value + genes[i] * values[i]
    end
    return weight <= capacity and value or 0
  end
  return fitness, most[capacity]
end

---@return number share Of the best fitness that is possible.
local function pack(student, t, items, evaluations)
  local fitness, best = random_knapsack(items)
  local calls, best_met = 0, 0
  local function counted(genes)
    check_bits(genes, items, t)
    calls = calls + 1
    if calls > evaluations then
      t.fail(("fitness was called over %d times."):format(evaluations), "too many evaluations")
    end
    local value = fitness(genes)
    best_met = math.max(best_met, value)
    return value
  end
  local genes = student.evolve({ length = items, evaluations = evaluations, fitness = counted })
  check_bits(genes, items, t)
  local message = ("You return genes of fitness %d, but you had met %d."):format(fitness(genes), best_met)
  t.ok(fitness(genes) >= best_met, message, "the best genes ever met are not kept")
  return fitness(genes) / best
end

local function check_evolve(student, t)
  local tiers = { { at_least = 0.93, credit = 1 }, { at_least = 0.88, credit = 0.5 } }
  t.best_of(3, function()
    return pack(student, t, 40, 1500)
  end, tiers, "Fitness, as a share of the best possible")
end

local function check_any_size(student, t)
  pack(student, t, 30, 600)
  check_evolve(student, t)
end

---A check at one size of input.
local function at(check, size)
  return function(student, t)
    check(student, t, size)
  end
end

return {
  title = "Genetic algorithms",
  submission = "evolution.lua",
  withhold = { "ga" },
  work = 1e8,
  seconds = 20,
  questions = {
    { name = "roulette", points = 1.5, check = at(check_roulette, 4) },
    { name = "tournament", check = at(check_tournament, 4) },
    { name = "crossover", check = at(check_crossover, 5) },
    { name = "mutation", check = at(check_mutation, { 0.25, 0, 1 }) },
    { name = "order crossover", points = 1.5, check = at(check_order_crossover, 6) },
    { name = "a generation", points = 2, check = at(check_breed, 6) },
    { name = "the knapsack", points = 2, work = 4e8, check = check_any_size },
    -- BEGIN HIDDEN
    { name = "roulette, with other fitnesses", points = 1.5, hidden = true, check = at(check_roulette, 7) },
    { name = "tournament, with other fitnesses", hidden = true, check = at(check_tournament, 7) },
    { name = "crossover, of other genomes", hidden = true, check = at(check_crossover, 8) },
    { name = "mutation, at other rates", hidden = true, check = at(check_mutation, { 0.4, 0.1 }) },
    { name = "order crossover, of other tours", points = 1.5, hidden = true, check = at(check_order_crossover, 15) },
    { name = "a generation, of other populations", points = 2, hidden = true, check = at(check_breed, 11) },
    { name = "another knapsack", points = 2, hidden = true, work = 3e8, check = check_evolve },
    -- END HIDDEN
  },
}
