-- The results of questions to a Bayes net.
local chances = require("moonlab.prob.chances")
local events = require("moonlab.prob.events")
local kinds = require("moonlab.support.kinds")
local network = require("moonlab.prob.network")
local text = require("moonlab.support.text")

local M = {}

local MOST_GIVEN, MOST_ROWS = 6, 40

---@param result { _network: moonlab.prob.Network, given: table }
---@param before string
---@return string words The evidence after those words, or nothing.
function M.given_in_words(result, before)
  return next(result.given) and before .. network.in_words(result._network, result.given, MOST_GIVEN) or ""
end

---@param answer moonlab.prob.Answer
---@return string
function M.question_in_words(answer)
  return ("P(%s%s)"):format(table.concat(answer.variables, ", "), M.given_in_words(answer, " | "))
end

---A row for each case of an answer's variables: their values as text, the probability, and any error.
---@param answer moonlab.prob.Answer
---@param most integer
---@return any[][] rows
---@return string[] header
function M.rows(answer, most)
  local net, rows = answer._network, {}
  local places = network.find_all("table", net, answer.variables)
  for case, codes in chances.cases(network.sizes(net, places)) do
    local row = {}
    local share, spread = answer.distribution, answer.errors ---@type any, any
    for i, place in ipairs(places) do
      local value = net._nodes[place].values[codes[i]]
      row[i], share, spread = tostring(value), share[value], spread and spread[value]
    end
    row[#places + 1], row[#places + 2] = share, spread and "± " .. text.number(spread, 2)
    if case > most then
      rows[case] = { "..." }
      break
    end
    rows[case] = row
  end
  local header = { table.unpack(answer.variables) }
  table.insert(header, "probability")
  if answer.errors then
    table.insert(header, "error")
  end
  return rows, header
end

---@param answer moonlab.prob.Answer
---@return string
local function method_in_words(answer)
  if not answer.samples then
    return answer.method
  end
  local samples = text.count(answer.samples, "sample")
  if answer.method == "rejection" then
    return ("rejection: %s of %s kept"):format(text.number(answer.kept), samples)
  elseif answer.method == "weighting" then
    return ("weighting: %s, worth %s"):format(samples, text.number(math.floor((answer.effective or 0) + 0.5)))
  end
  return "Gibbs sampling: " .. samples
end

---What `prob.query` gives.
---@class moonlab.prob.Answer: moonlab.Outcome
---@field distribution? table Each value's probability. For several variables, `distribution[a][b]`.
---@field variables string[] Those that were asked about.
---@field given table<string, moonlab.prob.Value> The evidence.
---@field method "elimination"|"enumeration"|"rejection"|"weighting"|"gibbs"
---@field order? string[] Of elimination: the variables that were summed out, in order.
---@field largest? number Of elimination: the entries of the largest factor that it made.
---@field terms? integer Of enumeration: the terms that it added up.
---@field samples? integer Of sampling: how many were drawn.
---@field kept? integer Of rejection and weighting: the samples whose weight is not 0.
---@field effective? number Of rejection and weighting: the number of unweighted samples that they are worth.
---@field errors? table Of sampling: the standard error of each probability, laid out as `distribution` is.
---@field error? number Of sampling: the largest of those. The truth is mostly within twice this.
---@field trace? table[] With `trace = true`.
---@field _network moonlab.prob.Network
---@field _relevant integer[]
M.Answer = kinds.define("prob.Answer", function(answer)
  local heading, ending = M.question_in_words(answer), events.ending(answer)
  if not answer.distribution then
    return ("%s has no answer: %s"):format(heading, ending)
  end
  local rows, header = M.rows(answer, MOST_ROWS)
  local aside = ending and (" (%s)"):format(ending) or ""
  return ("%s, by %s%s\n%s"):format(heading, method_in_words(answer), aside, text.table(header, rows))
end)

---The worked solution: each factor, term or sample. It needs `trace = true`.
---@return string
function M.Answer:table()
  return require("moonlab.prob.worked").of_question(self)
end

---What `prob.explain` gives.
---@class moonlab.prob.Explanation: moonlab.Outcome
---@field values? table<string, moonlab.prob.Value> The likeliest values, taken together, of the variables not given.
---@field probability? number Of those values, given the evidence.
---@field log_probability? number Its natural logarithm.
---@field given table<string, moonlab.prob.Value> The evidence.
---@field order? string[] In which the variables were eliminated.
---@field largest number The entries of the largest factor that it made.
---@field trace? table[] With `trace = true`.
---@field _network moonlab.prob.Network
---@field _relevant integer[]
M.Explanation = kinds.define("prob.Explanation", function(explanation)
  local heading, rows = "the likeliest explanation" .. M.given_in_words(explanation, " of "), {}
  if not explanation.values then
    return ("%s was not found: %s"):format(heading, events.ending(explanation))
  end
  for _, name in ipairs(explanation._network.variables) do
    if explanation.values[name] ~= nil and #rows <= MOST_ROWS then
      table.insert(rows, #rows < MOST_ROWS and { name, tostring(explanation.values[name]) } or { "..." })
    end
  end
  local chance = chances.from_log(explanation.log_probability)
  return ("%s has the probability %s\n%s"):format(heading, chance, text.table({ "variable", "value" }, rows))
end)

---The worked solution: each factor. It needs `trace = true`.
---@return string
function M.Explanation:table()
  return require("moonlab.prob.worked").of_question(self)
end

---What `prob.marginals` gives.
---@class moonlab.prob.Marginals: moonlab.Outcome
---@field distributions table<string, moonlab.prob.Distribution> Of each variable, given the evidence.
---@field given table<string, moonlab.prob.Value> The evidence.
---@field _network moonlab.prob.Network
M.Marginals = kinds.define("prob.Marginals", function(marginals)
  local rows, ending = {}, events.ending(marginals)
  for _, name in ipairs(marginals._network.variables) do
    local distribution, words = marginals.distributions[name], {}
    if distribution and marginals.given[name] == nil and #rows <= MOST_ROWS then
      for place, value in ipairs(marginals._network:values(name)) do
        words[place] = ("%s %s"):format(value, text.number(distribution[value], 3))
      end
      table.insert(rows, #rows < MOST_ROWS and { name, table.concat(words, ", ") } or { "..." })
    end
  end
  local heading = "every variable"
    .. M.given_in_words(marginals, ", given ")
    .. (ending and " (" .. ending .. ")" or "")
  return heading .. "\n" .. text.table({ "variable", "probabilities" }, rows)
end)

---What `prob.probability` gives.
---@class moonlab.prob.Probability: moonlab.Outcome
---@field probability? number That all the values hold, given the evidence.
---@field log_probability? number Its natural logarithm, which never underflows.
---@field values table<string, moonlab.prob.Value> Those that were asked about.
---@field given table<string, moonlab.prob.Value> The evidence.
---@field _network moonlab.prob.Network
M.Probability = kinds.define("prob.Probability", function(result)
  local values = network.in_words(result._network, result.values, MOST_GIVEN)
  local heading = ("P(%s%s)"):format(values, M.given_in_words(result, " | "))
  if not result.log_probability then
    return ("%s has no answer: %s"):format(heading, events.ending(result))
  end
  return ("%s = %s"):format(heading, chances.from_log(result.log_probability))
end)

return M
