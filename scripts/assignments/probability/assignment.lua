-- The questions of "Probability". To mark your work: moonlab grade assignment.lua inference.lua

local NAMES, LONG = { "A", "B", "C", "D", "E", "F", "G" }, 1500
local KEYS = { [0] = { "" }, { "T", "F" }, { "TT", "TF", "FT", "FF" } }

---Each variable has the two before it as parents, in either order. No two chances of a table are near each other.
---@return table[] net As the brief describes it.
---@return table network As moonlab has it.
local function random_net(count)
  local net, entries = {}, {}
  for place = 1, count do
    local parents, chances = { table.unpack(NAMES, math.max(1, place - 2), place - 1) }, {}
    if #parents == 2 and math.random(2) == 1 then
      parents = { parents[2], parents[1] }
    end
    local levels = ga.random(ga.permutation(4))
    for i, key in ipairs(KEYS[#parents]) do
      chances[key] = (({ 10, 28, 62, 80 })[levels[i]] + math.random(0, 9)) / 100
    end
    net[place] = { name = NAMES[place], parents = parents, table = chances }
    entries[place] = { NAMES[place], parents = parents }
    entries[place].table = function(...)
      local key = ""
      for _, value in ipairs({ ... }) do
        key = key .. (value and "T" or "F")
      end
      return chances[key]
    end
  end
  return net, prob.network(entries)
end

local function check_joint(student, t, count)
  local net, network = random_net(count)
  for case = 0, 15 do
    local values, of_true = {}, 1
    for place = 1, count do
      values[NAMES[place]] = case >> (place % 4) & 1 == 0
    end
    for place = 1, count do
      of_true = of_true * network:chance(NAMES[place], true, values)
    end
    local mistakes = case > 0 and { ["a false value has 1 minus the chance in the table"] = of_true } or {}
    t.near(student.joint(net, values), prob.probability(network, values).probability, 1e-12, { mistakes = mistakes })
  end
end

local function check_posterior(student, t, count)
  local function posterior(network, name, given)
    return prob.query(network, name, { given = given }).distribution[true]
  end
  local last = NAMES[count]
  for _, case in ipairs({
    { last, {} },
    { "B", { C = true } },
    { "B", { A = false, [last] = true } },
    { "A", { B = false } },
  }) do
    local net, network = random_net(count)
    local name, evidence, trues, mistakes = case[1], case[2], {}, {}
    for given, value in pairs(evidence) do
      trues[given] = value or nil
    end
    if next(evidence) then
      local both = moonlab.copy(evidence)
      both[name] = true
      mistakes["it is not divided by the probability of the evidence"] = prob.probability(network, both).probability
    end
    if evidence.A == false or evidence.B == false then
      mistakes["evidence that is false is taken for no evidence"] = posterior(network, name, trues)
    end
    t.near(student.posterior(net, name, evidence), posterior(network, name, evidence), 1e-9, { mistakes = mistakes })
  end
end

local SAMPLES = 400

local function check_sample(student, t, count)
  local net, network = random_net(count)
  local evidence, surprise, variance = { B = true, D = false }, {}, {}
  for _ = 1, SAMPLES do
    local values, weight = student.weighted_sample(net, moonlab.copy(evidence))
    t.ok(type(values) == "table", "Return the values, and then the weight.")
    for place = 1, count do
      t.ok(type(values[NAMES[place]]) == "boolean", NAMES[place] .. " must be true or false in the sample.")
    end
    local known = values.B and values.D and "evidence that is false is taken for no evidence"
    t.ok(values.B and not values.D, "A variable that is given must keep its value.", known)
    local everything = 1
    for place = 1, count do
      local name = NAMES[place]
      local chance = network:chance(name, true, values)
      everything = everything * network:chance(name, values[name], values)
      if evidence[name] == nil then
        local case = name .. (chance > 0.5 and ", when it is likely," or ", when it is unlikely,")
        surprise[case] = (surprise[case] or 0) + (values[name] and 1 or 0) - chance
        variance[case] = (variance[case] or 0) + chance * (1 - chance)
      end
    end
    local expected = network:chance("B", true, values) * network:chance("D", false, values)
    local mistakes = { ["only the evidence counts in the weight"] = everything }
    t.near(weight, expected, 1e-12, { hint = "That is the weight of " .. moonlab.show(values), mistakes = mistakes })
  end
  for case, sum in pairs(surprise) do -- a sound answer fails this less than once in a million times
    local message = ("%s is true too %s for its table."):format(case, sum > 0 and "often" or "seldom")
    t.ok(math.abs(sum) <= 5.5 * math.sqrt(variance[case]) + 2, message)
  end
end

local function random_row(count)
  local row, total = {}, 0
  for i, rank in ipairs(ga.random(ga.permutation(count))) do
    row[i] = rank ^ 2 + math.random()
    total = total + row[i]
  end
  for i = 1, count do
    row[i] = row[i] / total
  end
  return row
end

---@return table model As the brief describes it.
---@return table hmm As moonlab has it.
local function random_model(states)
  local model = { start = random_row(states), transitions = {}, emissions = {} }
  for state = 1, states do
    model.transitions[state], model.emissions[state] = random_row(states), random_row(states + 1)
  end
  local fields = moonlab.copy(model)
  fields.states, fields.symbols = states, states + 1
  return model, prob.hmm(fields)
end

local function check_filter(student, t, states)
  for _, length in ipairs({ 1, 2, 6, LONG }) do
    local model, hmm = random_model(states)
    local seen, mistakes = hmm:sample(length), {}
    if length == 1 then
      local late = prob.filter(hmm, { "?", seen[1] }).belief
      mistakes["`start` already is the state at the first observation, so no step comes before it"] = { late }
    end
    t.near(student.filter(model, seen), prob.filter(hmm, seen).beliefs, 1e-9, { mistakes = mistakes })
  end
end

local function log_chance(model, seen, path)
  local sum = 0
  for step, state in ipairs(path) do
    sum = sum + math.log((model.transitions[path[step - 1]] or model.start)[state] * model.emissions[state][seen[step]])
  end
  return sum
end

local function check_path(student, t, states, length, known)
  local model, hmm = random_model(states)
  local seen = hmm:sample(length)
  local path, best = student.viterbi(model, seen), prob.viterbi(hmm, seen).log_probability
  t.ok(type(path) == "table" and #path == length, ("Return a list of %d states."):format(length), known)
  for step = 1, length do
    t.ok(model.start[path[step]], ("Item %d is no state."):format(step), known)
  end
  local reached = log_chance(model, seen, path)
  t.ok(
    reached > best - 1e-7,
    ("Your path has the log probability %.4f, and the best has %.4f."):format(reached, best),
    known
  )
end

local function check_viterbi(student, t, states)
  t.part(0.5, function()
    for case = 0, 23 do
      check_path(student, t, states, case % 8 + 1)
    end
  end)
  t.part(0.5, function()
    check_path(student, t, states, 40)
    check_path(student, t, states, LONG, "short sequences are right, so the products may underflow: add logarithms")
  end)
end

local function sized(check, size)
  return function(student, t)
    check(student, t, size)
  end
end

return {
  title = "Probability",
  submission = "inference.lua",
  withhold = { "prob" },
  work = 1e8,
  seconds = 20,
  questions = {
    { name = "joint", points = 2, check = sized(check_joint, 4) },
    { name = "posterior", points = 2, check = sized(check_posterior, 4) },
    { name = "weighted sample", points = 2, check = sized(check_sample, 5) },
    { name = "filter", points = 2, check = sized(check_filter, 3) },
    { name = "viterbi", points = 2, check = sized(check_viterbi, 3) },
    -- BEGIN HIDDEN
    { name = "joint, in a larger net", points = 2, hidden = true, check = sized(check_joint, 7) },
    { name = "posterior, in larger nets", points = 2, hidden = true, check = sized(check_posterior, 7) },
    { name = "weighted sample, in a larger net", points = 2, hidden = true, check = sized(check_sample, 7) },
    { name = "filter, with more states", points = 2, hidden = true, check = sized(check_filter, 4) },
    { name = "viterbi, with more states", points = 2, hidden = true, check = sized(check_viterbi, 4) },
    -- END HIDDEN
  },
}
