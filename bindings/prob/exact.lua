-- Runs the exact engines, and explains a question that they refuse.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local native = require("moonlab.native.prob")
local network = require("moonlab.prob.network")
local options = require("moonlab.support.options")
local text = require("moonlab.support.text")

local M = {}

---What an engine is asked. bindings/prob/native/queries.c describes its other settings.
---@class moonlab.prob.Question
---@field caller string
---@field targets integer[]
---@field evidence table<integer, integer>
---@field [string] any

local SAMPLING = 'Estimate it by sampling: prob.query with method = "weighting" or "gibbs".'
local MOST_SEARCHED, SECONDS_FOR_A_SEARCH = 50, 0.05

---The values that clash: it drops each part of the evidence without which the rest is still impossible.
---@param net moonlab.prob.Network
---@param evidence table<integer, integer>
---@return table<string, moonlab.prob.Value>
local function impossible_core(net, evidence)
  local left, values, searches = options.merge(evidence), {}, 0
  for place, node in ipairs(net._nodes) do
    if evidence[place] then
      left[place], searches = nil, searches + 1
      local rest = { targets = {}, evidence = left, seconds = SECONDS_FOR_A_SEARCH }
      if searches > MOST_SEARCHED or native.elimination(network.handle(net), rest).log_total ~= -math.huge then
        left[place], values[node.name] = evidence[place], node.values[evidence[place]]
      end
    end
  end
  return values
end

---@param net moonlab.prob.Network
---@param question moonlab.prob.Question
function M.raise_impossible(net, question)
  local wording = "%s: the evidence is impossible: the network gives a chance of 0 to %s.\n"
    .. "Check those values, and the zeros in the tables."
  errors.raise(wording, question.caller, network.in_words(net, impossible_core(net, question.evidence), 12))
end

---Raises when the targets have more cases than any table may.
---@param net moonlab.prob.Network
---@param question moonlab.prob.Question
function M.check_targets(net, question)
  local cases = 1.0
  for _, place in ipairs(question.targets) do
    cases = cases * #net._nodes[place].values
  end
  if cases > native.MOST_ENTRIES then
    local wording = "%s: these variables have %s cases together, and the most is %s. Ask about fewer at once."
    errors.raise(wording, question.caller, text.number(cases), text.number(native.MOST_ENTRIES))
  end
end

---@param net moonlab.prob.Network
---@param question moonlab.prob.Question
---@return table outcome
function M.elimination(net, question)
  local outcome = native.elimination(network.handle(net), question)
  if outcome.bytes then
    local need = "over 10^15 multiplications"
    if outcome.bytes < math.huge then
      local gigabytes = text.number(outcome.bytes / 2 ^ 30, 3)
      need = ("a factor of %s entries, and %s GB of memory"):format(text.number(outcome.largest), gigabytes)
    end
    local advice = question.has_order and "Leave out `order`, and a better one may be found. " or ""
    errors.raise("%s: an exact answer would need %s.\n%s%s", question.caller, need, advice, SAMPLING)
  end
  return outcome
end

---@param net moonlab.prob.Network
---@param question moonlab.prob.Question
---@return table outcome
function M.enumeration(net, question)
  local outcome = native.enumeration(network.handle(net), question)
  if outcome.cases then
    local wording = '%s: enumeration would add up %s terms, and the most is %s.\nUse method = "elimination". %s'
    local cases = outcome.cases < math.huge and text.number(outcome.cases) or "over 10^308"
    errors.raise(wording, question.caller, cases, text.number(native.MOST_TERMS), SAMPLING:gsub("^Est", "Or est"))
  end
  return outcome
end

---Runs elimination, which must end by a deadline that several questions share.
---@param net moonlab.prob.Network
---@param question moonlab.prob.Question
---@param deadline number On the program's clock.
---@return table outcome It has `shares`, or else a `reason`.
function M.eliminate_by(net, question, deadline)
  M.check_targets(net, question)
  question.seconds = deadline - core.clock()
  local outcome = question.seconds > 0 and M.elimination(net, question) or { reason = "seconds" }
  if outcome.log_total == -math.huge then
    M.raise_impossible(net, question)
  end
  return outcome
end

---@param chosen { seconds?: number }
---@return number
function M.deadline(chosen)
  return core.clock() + (chosen.seconds or math.huge)
end

return M
