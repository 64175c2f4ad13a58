-- Questions to a Bayes net: posteriors, the probability of an event, and the likeliest explanation.
local answers = require("moonlab.prob.answers")
local chances = require("moonlab.prob.chances")
local declare = require("moonlab.support.declare")
local errors = require("moonlab.support.errors")
local events = require("moonlab.prob.events")
local exact = require("moonlab.prob.exact")
local native = require("moonlab.native.prob")
local network = require("moonlab.prob.network")
local options = require("moonlab.support.options")
local text = require("moonlab.support.text")

local M = {}

M.GIVEN = options.table():describe("The evidence, as { Name = value }.", "table<string, moonlab.prob.Value>")

local NAMES = options.list(options.string())
local ORDER = NAMES:describe("Variables to eliminate first, in this order. A good order is found for any others.")

---A decision has no chances, so nothing below it has any until it is made.
---@param net moonlab.prob.Network
---@param question moonlab.prob.Question
---@param asked integer[]
local function check_decisions(net, question, asked)
  if not net._has_decisions then
    return
  end
  local marked = options.merge(question.evidence)
  for _, place in ipairs(asked) do
    marked[place] = true
  end
  network.mark_ancestors(net, marked)
  for place, node in ipairs(net._nodes) do
    if node.role == "decision" and marked[place] and not question.evidence[place] then
      local wording = "%s: the answer depends on the decision %s. Put it in `given`, or call prob.decide."
      errors.raise(wording, question.caller, node.name)
    end
  end
end

---@param net moonlab.prob.Network
---@param places integer[]
---@param offset integer Added to each place.
---@return string[]
local function names_at(net, places, offset)
  local names = {}
  for i, place in ipairs(places) do
    names[i] = net._nodes[place + offset].name
  end
  return names
end

---@param net moonlab.prob.Network
---@param question moonlab.prob.Question
---@return fun(event: table)
local function translator(net, question)
  return function(event)
    local node = event.variable and net._nodes[event.variable + 1]
    event.variable = node and node.name
    if event.kind == "draw" then
      event.value, event.chances = node.values[event.value + 1], chances.distribution(node.values, event.chances)
    elseif event.factor then
      event.factor, event.variables = event.factor + 1, names_at(net, event.variables, 1)
      for i, operand in ipairs(event.operands or {}) do
        event.operands[i] = operand + 1
      end
      table.sort(event.operands or {})
    else
      local values = {}
      for i, place in ipairs(question.relevant) do
        values[net._nodes[place].name] = net._nodes[place].values[event.values[i] + 1]
      end
      event.values = values
      event.chances = event.chances and chances.distribution(names_at(net, question.relevant, 0), event.chances)
    end
  end
end

---@param caller string
---@param net moonlab.prob.Network
---@param chosen table
---@return moonlab.prob.Question
---@return table result With the fields that all results have.
local function new_question(caller, net, chosen)
  local question = { caller = caller, targets = {}, seconds = chosen.seconds }
  question.evidence = network.evidence(caller, net, chosen.given)
  local result = { given = options.merge(chosen.given), _network = net }
  question.listener, result.trace = events.listener(chosen, translator(net, question))
  if chosen.order then
    question.stages, question.stage, question.has_order = {}, #chosen.order + 1, true
    for stage, place in ipairs(network.find_all(caller, net, chosen.order)) do
      question.stages[place] = stage
    end
  end
  return question, result
end

---Lays out a list with a number for each outcome as tables within tables. A variable that is given has no
---outcomes of its own: its other values get 0.
---@param net moonlab.prob.Network
---@param asked integer[]
---@param evidence table<integer, integer>
---@param numbers number[]
---@return table
local function nested(net, asked, evidence, numbers)
  local used = 0
  local function from(depth, is_possible)
    local place = asked[depth]
    if not place and not is_possible then
      return 0.0
    elseif not place then
      used = used + 1
      return numbers[used]
    end
    local by_value = {}
    for code, value in ipairs(net._nodes[place].values) do
      by_value[value] = from(depth + 1, is_possible and (evidence[place] or code) == code)
    end
    return by_value
  end
  return from(1, true) --[[@as table]]
end

---@param net moonlab.prob.Network
---@param question moonlab.prob.Question
---@param chosen table
---@return table outcome
local function sample(net, question, chosen)
  if chosen.samples == math.huge and not (chosen.seconds or chosen.callback) then
    errors.raise("prob.query: with samples = math.huge, give `seconds` or a `callback` to end the run.")
  end
  question.samples, question.seed, question.burn_in = chosen.samples, chosen.seed, chosen.burn_in
  question.rejects = chosen.method == "rejection"
  local outcome = native[chosen.method == "gibbs" and "gibbs" or "weighting"](network.handle(net), question)
  if outcome.shares or outcome.reason then
    return outcome
  end
  local check = native.elimination(network.handle(net), { targets = {}, evidence = question.evidence, seconds = 1 })
  if check.log_total == -math.huge then
    exact.raise_impossible(net, question)
  end
  return errors.raise(
    "prob.query: none of %s agreed with the evidence, which is %s.\n%s method = %s.",
    text.count(outcome.tries or outcome.samples, "sample"),
    check.log_total and "possible but too rare for so few" or "impossible or very rare",
    chosen.method == "gibbs" and "Gibbs sampling needs one to start from. Use" or "Draw more samples, or use",
    question.rejects and '"weighting"' or '"elimination"'
  )
end

---@param net moonlab.prob.Network
---@param variables string|string[]
---@param chosen table
---@return moonlab.prob.Answer
local function query(net, variables, chosen)
  local question, answer = new_question("prob.query", net, chosen)
  local asked = network.find_all("prob.query", net, variables)
  if #asked == 0 then
    errors.raise("prob.query: name a variable to ask about.")
  elseif chosen.order and chosen.method ~= "elimination" then
    errors.raise('prob.query: `order` is for method = "elimination", and this is "%s".', chosen.method)
  end
  exact.check_targets(net, { caller = "prob.query", targets = asked, evidence = question.evidence })
  check_decisions(net, question, asked)
  for _, place in ipairs(asked) do
    if not question.evidence[place] then
      table.insert(question.targets, place)
    end
  end
  question.tables = chosen.prune and "connected" or "all"
  local outcome
  if chosen.method == "elimination" then
    outcome = exact.elimination(net, question)
  elseif chosen.method == "enumeration" then
    outcome = exact.enumeration(net, question)
  else
    outcome = sample(net, question, chosen)
  end
  if outcome.log_total == -math.huge then
    exact.raise_impossible(net, question)
  end
  answer.variables, answer.method, answer._relevant = names_at(net, asked, 0), chosen.method, question.relevant
  answer.distribution = outcome.shares and nested(net, asked, question.evidence, outcome.shares)
  answer.order, answer.largest = outcome.order and names_at(net, outcome.order, 0), outcome.largest
  answer.terms, answer.samples = outcome.terms, outcome.samples
  answer.kept, answer.effective = outcome.kept, outcome.effective
  if outcome.errors then
    answer.errors, answer.error = nested(net, asked, question.evidence, outcome.errors), 0
    for _, spread in ipairs(outcome.errors) do
      answer.error = math.max(answer.error, spread)
    end
  end
  return events.finish(answer, answers.Answer, outcome)
end

declare.algorithm({
  name = "prob.query",
  help = "The probability of each value of a variable, given the evidence. It is exact by default.",
  example = 'local net = prob.load("burglary")\n'
    .. 'local answer = prob.query(net, "Burglary", { given = { JohnCalls = true, MaryCalls = true } })\n'
    .. 'print(("%.3f"):format(answer.distribution[true])) --> 0.284',
  takes = {
    network.PARAMETER,
    { "variable", options.either(options.string(), NAMES), "Or a list, for their joint distribution." },
  },
  options = options.merge(events.OPTIONS, {
    given = M.GIVEN,
    method = options
      .choice({ "elimination", "enumeration", "rejection", "weighting", "gibbs" }, "elimination")
      :describe("The first two are exact, and the others sample."),
    order = ORDER,
    prune = options.boolean(true):describe("Leave out the variables that cannot change the answer."),
    samples = options.cap(1, 10000):describe("How many to draw. Of Gibbs sampling, each is a sweep of all variables."),
    burn_in = options.integer(0, nil, 100):describe("The sweeps that each chain of Gibbs makes before it counts."),
    seed = options.seed,
  }),
  gives = "moonlab.prob.Answer",
  run = query,
})

---@param net moonlab.prob.Network
---@param chosen table
---@return moonlab.prob.Explanation
local function explain(net, chosen)
  local deadline = exact.deadline(chosen)
  local question, explanation = new_question("prob.explain", net, chosen)
  local asked = network.find_all("prob.explain", net, chosen.variables or net.variables)
  check_decisions(net, question, asked)
  question.stage, question.stages = question.stage or 1, question.stages or {}
  question.tables = "all"
  for _, place in ipairs(asked) do
    question.stages[place] = native.FIRST_MAXIMISED_STAGE + (question.stages[place] or question.stage)
  end
  local best = exact.eliminate_by(net, question, deadline)
  local evidence = { caller = "prob.explain", targets = {}, evidence = question.evidence, tables = "ancestors" }
  local all = best.reason and best or exact.eliminate_by(net, evidence, deadline)
  explanation.largest, explanation._relevant = best.largest or 0, question.relevant or {}
  if not all.reason then
    explanation.values, explanation.order = {}, names_at(net, best.order, 0)
    for place, code in next, best.explanation do
      explanation.values[net._nodes[place].name] = net._nodes[place].values[code]
    end
    explanation.log_probability = math.min(best.log_total - all.log_total, 0)
    explanation.probability = math.exp(explanation.log_probability)
  end
  return events.finish(explanation, answers.Explanation, all)
end

declare.algorithm({
  name = "prob.explain",
  help = "The likeliest explanation: the values of the other variables that are most probable together.",
  example = 'print(prob.explain(prob.load("sprinkler"), { given = { WetGrass = true } }).values.Rain) --> true',
  takes = { network.PARAMETER },
  options = options.merge(events.OPTIONS, {
    given = M.GIVEN,
    variables = NAMES:describe("Explain by these alone, and sum the others out first."),
    order = ORDER,
  }),
  gives = "moonlab.prob.Explanation",
  run = explain,
})

---One pass through the whole network gives every posterior. Where that costs too much, each gets its own query.
---@param net moonlab.prob.Network
---@param chosen table
---@return moonlab.prob.Marginals
local function marginals(net, chosen)
  local deadline = exact.deadline(chosen)
  local question, result = new_question("prob.marginals", net, chosen)
  check_decisions(net, question, network.find_all("prob.marginals", net, net.variables))
  result.distributions = {}
  local outcome = native.marginals(network.handle(net), question)
  if outcome.log_total == -math.huge then
    exact.raise_impossible(net, question)
  end
  local posteriors = outcome.posteriors
  for place, node in ipairs(net._nodes) do
    local shares
    if posteriors then
      shares = posteriors[place] or { 1.0 }
    else
      question.targets = question.evidence[place] and {} or { place }
      outcome = exact.eliminate_by(net, question, deadline)
      shares = outcome.shares
    end
    if not shares then
      break
    end
    result.distributions[node.name] = nested(net, { place }, question.evidence, shares)
  end
  return events.finish(result, answers.Marginals, outcome)
end

declare.algorithm({
  name = "prob.marginals",
  help = "The exact distribution of every variable, given the evidence. Its picture is the network with them all.",
  example = 'print(prob.marginals(prob.load("burglary"), { given = { JohnCalls = true } }))',
  takes = { network.PARAMETER },
  options = { given = M.GIVEN },
  gives = "moonlab.prob.Marginals",
  run = marginals,
})

declare.algorithm({
  name = "prob.probability",
  help = "The exact probability that some variables all have these values, given any evidence.",
  example = 'print(prob.probability(prob.load("sprinkler"), { Cloudy = true, Rain = true }).probability) --> 0.4',
  takes = { network.PARAMETER, { "values", M.GIVEN, "As { Name = value }." } },
  options = { given = M.GIVEN },
  gives = "moonlab.prob.Probability",
  run = function(net, values, chosen)
    local deadline = exact.deadline(chosen)
    local question, result = new_question("prob.probability", net, chosen)
    local given, wanted = question.evidence, network.evidence("prob.probability", net, values)
    check_decisions(net, question, network.find_all("prob.probability", net, errors.names(values)))
    question.tables, result.values = "ancestors", options.merge(values)
    local outcome = exact.eliminate_by(net, question, deadline)
    local log_given = outcome.log_total
    if log_given then
      question.evidence = options.merge(given, wanted)
      outcome = exact.elimination(net, question)
    end
    if outcome.log_total then
      result.log_probability = math.min(outcome.log_total - log_given, 0)
      for place, code in next, wanted do
        if given[place] and given[place] ~= code then
          result.log_probability = -math.huge
        end
      end
      result.probability = math.exp(result.log_probability)
    end
    return events.finish(result, answers.Probability, outcome)
  end,
})

return M
