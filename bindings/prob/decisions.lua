-- Decisions of the greatest expected utility, and what it is worth to know more before making them.
local answers = require("moonlab.prob.answers")
local chances = require("moonlab.prob.chances")
local declare = require("moonlab.support.declare")
local errors = require("moonlab.support.errors")
local events = require("moonlab.prob.events")
local exact = require("moonlab.prob.exact")
local kinds = require("moonlab.support.kinds")
local network = require("moonlab.prob.network")
local options = require("moonlab.support.options")
local queries = require("moonlab.prob.queries")
local text = require("moonlab.support.text")

local MOST_ROWS, ROUNDING = 40, 1e-12

---What to do in one case of what is known.
---@class moonlab.prob.Rule
---@field given table<string, moonlab.prob.Value> The case.
---@field choice moonlab.prob.Value The best value; of equals, the first.
---@field utilities moonlab.prob.Distribution The expected utility of each value, with later decisions made well.

---@param net moonlab.prob.Network
---@param name string
---@param rules moonlab.prob.Rule[]
---@return string
local function policy_in_words(net, name, rules)
  local header, rows = { name }, {}
  for _, value in ipairs(net:values(name)) do
    table.insert(header, tostring(value))
  end
  table.insert(header, "best")
  for i, rule in ipairs(table.move(rules, 1, MOST_ROWS, 1, {})) do
    rows[i] = { next(rule.given) and "if " .. network.in_words(net, rule.given) or "expected utility" }
    for _, value in ipairs(net:values(name)) do
      table.insert(rows[i], rule.utilities[value])
    end
    table.insert(rows[i], tostring(rule.choice))
  end
  return text.table(header, rows) .. (#rules > MOST_ROWS and "\n..." or "")
end

---What `prob.decide` gives.
---@class moonlab.prob.Decision: moonlab.Outcome
---@field utility? number The expected utility, when every decision is made well.
---@field choice? moonlab.prob.Value Of the first decision, if it waits for nothing that is not given.
---@field utilities? moonlab.prob.Distribution With `choice`: the expected utility of each value of that decision.
---@field policy table<string, moonlab.prob.Rule[]> For each decision, a rule for each case that can occur.
---@field given table<string, moonlab.prob.Value> The evidence.
---@field _network moonlab.prob.Network
local Decision = kinds.define("prob.Decision", function(decision)
  if not decision.utility then
    return "no decision was reached: " .. events.ending(decision)
  end
  local parts = { ("the expected utility is %s"):format(text.number(decision.utility)) }
  parts[1] = parts[1] .. answers.given_in_words(decision, ", given ")
  for _, node in ipairs(decision._network._nodes) do
    if decision.policy[node.name] then
      table.insert(parts, policy_in_words(decision._network, node.name, decision.policy[node.name]))
    end
  end
  return table.concat(parts, "\n")
end)

---@class (private) moonlab.prob.Deciding
---@field caller string
---@field net moonlab.prob.Network Its decisions are drawn at random, until their rules replace their tables.
---@field evidence table<integer, integer>
---@field deadline number

---The number of a case of some variables, of which the last varies fastest.
---@param net moonlab.prob.Network
---@param places integer[]
---@param state table<integer, integer>
---@return integer
local function case_of(net, places, state)
  local case = 0
  for _, place in ipairs(places) do
    case = case * #net._nodes[place].values + state[place] - 1
  end
  return case + 1
end

---@param deciding moonlab.prob.Deciding
---@param keys integer[] Variables.
---@return table<integer, number>? expected The utility of each case of them that can occur. Nil when time ran out.
local function expected_utilities(deciding, keys)
  local net, expected = deciding.net, {}
  for _, utility in ipairs(net._utilities) do
    local state, targets, masses, sums = options.merge(deciding.evidence), {}, {}, {}
    for _, places in ipairs({ keys, utility.parents }) do
      for _, place in ipairs(places) do
        if not state[place] then
          state[place] = 1
          table.insert(targets, place)
        end
      end
    end
    local question = { caller = deciding.caller, targets = targets, evidence = deciding.evidence }
    local shares = exact.eliminate_by(net, question, deciding.deadline).shares
    if not shares then
      return nil
    end
    for outcome, codes in chances.cases(network.sizes(net, targets)) do
      for i, place in ipairs(targets) do
        state[place] = codes[i]
      end
      if shares[outcome] > 0 then
        local case = case_of(net, keys, state)
        masses[case] = (masses[case] or 0) + shares[outcome]
        sums[case] = (sums[case] or 0) + shares[outcome] * utility.chances[case_of(net, utility.parents, state)]
      end
    end
    for case, mass in next, masses do
      expected[case] = (expected[case] or 0) + sums[case] / mass
    end
  end
  return expected
end

---Finds one decision's rules, given those of the later ones, and puts them in its table.
---@param deciding moonlab.prob.Deciding
---@param place integer
---@return moonlab.prob.Rule[]? rules
local function decide_one(deciding, place)
  local net, node, rules, choices = deciding.net, deciding.net._nodes[place], {}, {}
  local family = { table.unpack(node.parents) }
  table.insert(family, place)
  local expected = expected_utilities(deciding, family)
  if not expected then
    return nil
  end
  for case, codes in chances.cases(network.sizes(net, node.parents)) do
    local before, best = (case - 1) * #node.values, 1
    local utilities = table.move(expected, before + 1, before + #node.values, 1, {})
    for code, utility in ipairs(utilities) do
      if utility > utilities[best] + ROUNDING * math.abs(utility) then
        best = code
      end
    end
    for code = 1, #node.values do
      choices[before + code] = code == best and 1 or 0
    end
    if utilities[1] then
      local rule = { given = {}, choice = node.values[best], utilities = chances.distribution(node.values, utilities) }
      for i, parent in ipairs(node.parents) do
        if not deciding.evidence[parent] then
          rule.given[net._nodes[parent].name] = net._nodes[parent].values[codes[i]]
        end
      end
      table.insert(rules, rule)
    end
  end
  deciding.net = network.with_tables(net, { [place] = choices })
  return rules
end

---@param caller string
---@param net moonlab.prob.Network
---@param given table
---@return string[] names Of the decisions that are still to be made, in order.
local function open_decisions(caller, net, given)
  local names, above_evidence = {}, network.mark_ancestors(net, network.evidence(caller, net, given))
  if not net._utilities[1] then
    errors.raise('%s: the network has no utility. Add one: { "Payoff", parents = { ... }, utility = { ... } }.', caller)
  end
  for place, node in ipairs(net._nodes) do
    if node.role == "decision" and given[node.name] == nil then
      if above_evidence[place] then
        errors.raise("%s: some of the evidence comes after the decision %s, so give that too.", caller, node.name)
      end
      table.insert(names, node.name)
    end
  end
  return names
end

---The network in which each open decision knows all that the earlier ones knew and chose.
---@param caller string
---@param net moonlab.prob.Network
---@param decisions string[]
---@param extra table<string, string[]> More that some decisions know.
---@return moonlab.prob.Network
local function without_forgetting(caller, net, decisions, extra)
  local entries, entry_of, known, is_known = net:entries(), {}, {}, {}
  for _, entry in ipairs(entries) do
    entry_of[entry[1]] = entry
  end
  local function learn(names)
    for _, name in ipairs(names) do
      if not is_known[name] then
        is_known[name] = true
        table.insert(known, name)
      end
    end
  end
  for _, name in ipairs(decisions) do
    learn(entry_of[name].parents)
    learn(extra[name] or {})
    entry_of[name].parents = { table.unpack(known) }
    learn({ name })
  end
  return network.new(entries, network.failing(caller))
end

---Backward induction, from the last decision to the first.
---@param caller string
---@param net moonlab.prob.Network
---@param given table
---@param deadline number
---@param extra table<string, string[]>
---@return moonlab.prob.Decision
local function decide(caller, net, given, deadline, extra)
  local decisions, result = open_decisions(caller, net, given), { policy = {}, given = given, _network = net }
  net = without_forgetting(caller, net, decisions, extra)
  local deciding = { caller = caller, net = net, evidence = network.evidence(caller, net, given), deadline = deadline }
  for i = #decisions, 1, -1 do
    result.policy[decisions[i]] = decide_one(deciding, net._places[decisions[i]])
  end
  local expected, first = expected_utilities(deciding, {}), result.policy[decisions[1]]
  result.utility = expected and expected[1]
  if first and not next(first[1].given) then
    result.choice, result.utilities = first[1].choice, first[1].utilities
  end
  return events.finish(result, Decision, { reason = not expected and "seconds" or nil })
end

declare.algorithm({
  name = "prob.decide",
  help = "The decisions with the greatest expected utility. They are made in order, and nothing is forgotten.",
  example = 'print(prob.decide(prob.load("picnic"), { given = { Forecast = "bad" } }).choice) --> indoors',
  takes = { network.PARAMETER },
  options = { given = queries.GIVEN },
  gives = "moonlab.prob.Decision",
  run = function(net, chosen)
    return decide("prob.decide", net, options.merge(chosen.given), exact.deadline(chosen), {})
  end,
})

---What `prob.information` gives.
---@class moonlab.prob.Information: moonlab.Outcome
---@field value? number What knowing adds to the expected utility. It is the most that one should pay to know.
---@field variables string[] What would be known.
---@field with moonlab.prob.Decision The decisions when it is known.
---@field without moonlab.prob.Decision The decisions when it is not.
local Information = kinds.define("prob.Information", function(information)
  if not information.value then
    return "the value of the information was not found: " .. events.ending(information)
  end
  local names, value = text.series(information.variables, "and"), text.number(information.value)
  return ("knowing %s is worth %s\n\nWithout it, %s\n\nWith it, %s"):format(
    names,
    value,
    information.without,
    information.with
  )
end)

declare.algorithm({
  name = "prob.information",
  help = "The value of perfect information: what knowing a variable before deciding adds to the expected utility.",
  example = 'print(prob.information(prob.load("picnic"), "Forecast"))',
  takes = {
    network.PARAMETER,
    { "variable", options.either(options.string(), options.list(options.string())), "Or a list." },
  },
  options = {
    given = queries.GIVEN,
    before = options.string():describe("The decision that it is known before; by default the first."),
  },
  gives = "moonlab.prob.Information",
  run = function(net, variables, chosen)
    local caller, given, deadline = "prob.information", options.merge(chosen.given), exact.deadline(chosen)
    local decisions, above, names = open_decisions(caller, net, given), {}, {}
    if not decisions[1] then
      errors.raise("%s: there is no decision left to make, so nothing is worth knowing.", caller)
    end
    local before = options.argument(caller, "before", chosen.before, options.choice(decisions, decisions[1]))
    for i, place in ipairs(network.find_all(caller, net, variables)) do
      above[place], names[i] = true, net._nodes[place].name
    end
    network.mark_ancestors(net, above)
    for _, name in ipairs(decisions) do
      if above[net._places[name]] and net._places[name] >= net._places[before] then
        local wording = "%s: %s depends on the decision %s, so it cannot be known before %s is decided."
        errors.raise(wording, caller, text.series(names, "or"), name, before)
      end
    end
    local result = { variables = names, without = decide(caller, net, given, deadline, {}) }
    result.with = decide(caller, net, given, deadline, { [before] = names })
    if result.with.utility then
      local gain = result.with.utility - result.without.utility
      result.value = gain > ROUNDING * math.abs(result.with.utility) and gain or 0.0
    end
    return events.finish(result, Information, result.with)
  end,
})
