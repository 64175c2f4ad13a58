-- Inference a step at a time: each factor, term or sample of a Bayes net, and each step of a sequence.
local answers = require("moonlab.prob.answers")
local chances = require("moonlab.prob.chances")
local estimates = require("moonlab.prob.estimates")
local markov = require("moonlab.prob.views.markov")
local networks = require("moonlab.prob.views.networks")
local nodes = require("moonlab.plot.nodes")
local palette = require("moonlab.plot.palette")
local text = require("moonlab.support.text")
local worked = require("moonlab.prob.worked")

local M = {}

local MOST_ROWS, WINDOW = 40, 6

---The network, with room in each box for any of its values, so that all steps can share one layout.
---@param result table
---@param settings table
---@param layout table
---@return table picture
---@return table<string, moonlab.plot.Node> boxes
local function bare_network(result, settings, layout)
  local picture, boxes = networks.with_evidence(result, settings)
  if not layout.places then
    for _, name in ipairs(result._network.variables) do
      local longest = ""
      for _, value in ipairs(result._network:values(name)) do
        if #tostring(value) > #longest then
          longest = tostring(value)
        end
      end
      boxes[name].room = { "= " .. nodes.words(longest) }
    end
  end
  for _, name in ipairs(result.variables or {}) do
    boxes[name].fill = networks.ASKED
  end
  picture.layout, picture.keys = layout, nil
  return picture, boxes
end

---@param result table
---@param index integer
---@param boxes table<string, moonlab.plot.Node>
---@return table step
local function factor_step(result, index, boxes)
  local event = result.trace[index]
  for earlier = 1, index do
    if result.trace[earlier].operands and result.trace[earlier].variable then
      local box = boxes[result.trace[earlier].variable]
      box.dashed, box.ink = true, palette.SOFT
    end
  end
  for _, name in ipairs(event.variables) do
    boxes[name].stroke, boxes[name].strong = palette.BLUE, true
  end
  if event.operands and event.variable then
    boxes[event.variable].stroke, boxes[event.variable].strong = palette.RED, true
  end
  local header, rows = worked.factor_table(result._network, event)
  local caption = ("%s: %s"):format(worked.factor_name(event), text.count(event.size, "entry", "entries"))
  return { sentence = worked.factor_sentence(result, event) .. ".", caption = caption, header = header, rows = rows }
end

---@param result table
---@param event table
---@return string
local function sample_sentence(result, event)
  if event.kind == "term" then
    return ("These values have the probability %s, which is added to their case."):format(text.number(event.product))
  elseif result.method == "rejection" then
    return event.weight > 0 and "This sample agrees with the evidence, so it is kept."
      or "This sample differs from the evidence, so it is rejected."
  elseif result.method == "weighting" then
    return ("With these values the evidence has the chance %s, which is the sample's weight."):format(
      text.number(event.weight)
    )
  end
  return event.jumped and "It jumps, changing several variables at once. The new values are counted."
    or "The sweep is over, and its values are counted."
end

---What the terms or samples so far add up to, and the values that the variables have now.
---@param result table
---@param state { at: integer, values: table, totals: table<string, number>, cases: string[] }
---@param index integer
local function catch_up(result, state, index)
  if index < state.at then
    state.at, state.values, state.totals, state.cases = 0, {}, {}, {}
  end
  for at = state.at + 1, index do
    local event, words = result.trace[at], {}
    for name, value in next, event.values or { [event.variable] = event.value } do
      state.values[name] = value
    end
    if event.values then
      for i, name in ipairs(result.variables) do
        words[i] = tostring(event.values[name] == nil and result.given[name] or event.values[name])
      end
      local case = table.concat(words, ", ")
      if not state.totals[case] then
        table.insert(state.cases, case)
      end
      state.totals[case] = (state.totals[case] or 0) + (event.product or event.weight or 1)
    end
  end
  state.at = index
end

---@param result table
---@param index integer
---@param boxes table<string, moonlab.plot.Node>
---@param state table
---@return table step
local function sample_step(result, index, boxes, state)
  local event, rows = result.trace[index], {}
  catch_up(result, state, index)
  for name, value in next, state.values do
    if result.given[name] == nil then
      networks.add_value(boxes[name], value)
    elseif result.given[name] ~= value then
      boxes[name].lines[#boxes[name].lines] = "= " .. nodes.words(tostring(value))
      boxes[name].stroke, boxes[name].strong = palette.RED, true
    end
  end
  if event.kind == "draw" then
    boxes[event.variable].stroke, boxes[event.variable].strong = palette.BLUE, true
    for i, value in ipairs(result._network:values(event.variable)) do
      rows[i] = { tostring(value), event.chances[value], marked = value == event.value }
    end
    local sentence = ("%s is drawn given all the others, and is %s."):format(event.variable, event.value)
    return {
      sentence = sentence,
      caption = "Given its Markov blanket",
      header = { event.variable, "chance" },
      rows = rows,
    }
  end
  for i, case in ipairs(state.cases) do
    rows[i] = { case, state.totals[case] }
  end
  local header = { table.concat(result.variables, ", "), "total" }
  return { sentence = sample_sentence(result, event), caption = "So far", header = header, rows = rows }
end

---@param result table
---@param boxes table<string, moonlab.plot.Node>
---@return table step
local function last_step(result, boxes)
  if result.distribution then
    local rows, header = answers.rows(result, MOST_ROWS)
    return {
      sentence = "Scale to add up to 1: " .. answers.question_in_words(result) .. ".",
      header = header,
      rows = rows,
    }
  end
  for name, value in next, result.values or {} do
    networks.add_value(boxes[name], value, networks.ASKED)
  end
  return { sentence = tostring(result):match("[^\n]*"):gsub("^the", "The") .. "." }
end

---@param result table
---@param settings table
---@return integer?
---@return function?
function M.Answer(result, settings)
  if not result.trace then
    return nil
  end
  local layout, state = {}, { at = math.huge }
  return #result.trace + 1,
    function(index)
      local picture, boxes = bare_network(result, settings, layout)
      local event = result.trace[index]
      local step
      if not event then
        step = last_step(result, boxes)
      elseif event.factor then
        step = factor_step(result, index, boxes)
      else
        step = sample_step(result, index, boxes, state)
      end
      step.picture = picture
      return step
    end
end

M.Explanation = M.Answer

---@param result table
---@param event table
---@return string
local function sequence_sentence(result, event)
  local seen, step = estimates.seen_at(result, event.step), event.step
  if event.kind == "backward" then
    return ("Step %d: multiply the filtered belief by the message from the later steps, and scale."):format(step)
  elseif event.kind == "best" then
    return ("Step %d sees %s. Each state keeps only the best path to it; the cells show their shares."):format(
      step,
      seen
    )
  elseif event.kind == "particles" then
    local fate = event.restarted and "None can explain it, so all are placed afresh."
      or "Weigh each by it, and resample."
    return ("Step %d: the particles move, and see %s. %s"):format(step, seen, fate)
  elseif seen == "" or seen == "?" then
    return ("Step %d: nothing is seen, so the prediction is the belief."):format(step)
  end
  local likelihood = text.number(event.likelihood)
  return ("Step %d: predict, multiply by the chance of %s, and divide by the total, %s."):format(step, seen, likelihood)
end

---@param scores table<moonlab.prob.Value, number> Logarithms.
---@param states moonlab.prob.Value[]
---@return moonlab.prob.Distribution
local function shares_of(scores, states)
  local best, total, shares = -math.huge, 0, {}
  for _, state in ipairs(states) do
    best = math.max(best, scores[state])
  end
  for _, state in ipairs(states) do
    total = total + math.exp(scores[state] - best)
  end
  for place, state in ipairs(states) do
    shares[place] = math.exp(scores[state] - best) / total
  end
  return chances.distribution(states, shares)
end

---@param result table
---@param event table
---@return string[] header
---@return any[][] rows
local function vectors_of(result, event)
  local header, rows = { "state" }, {}
  for place, state in ipairs(result._model.states) do
    rows[place] = { tostring(state) }
    for i, column in ipairs(estimates.COLUMNS[event.kind]) do
      local vector = event[column.field]
      header[i + 1] = column.heading
      if vector then
        rows[place][i + 1] = column.spell and column.spell(vector[state]) or vector[state]
      end
    end
  end
  return header, rows
end

---@param result table
---@return integer?
---@return function?
function M.Beliefs(result)
  local trace, length = result.trace or {}, 0
  if #trace == 0 then
    return nil
  end
  for _, event in ipairs(trace) do
    length = math.max(length, event.step)
  end
  local function step_at(index)
    local event, latest = trace[index], {}
    local first = math.max(1, math.min(event.step - WINDOW // 2, length - WINDOW + 1))
    local last = math.min(first + WINDOW - 1, length)
    for earlier = 1, index do
      latest[trace[earlier].step] = trace[earlier]
    end
    local picture = markov.trellis(result, first, last, function(step)
      return latest[step] and (latest[step].belief or shares_of(latest[step].scores, result._model.states))
    end)
    local header, rows = vectors_of(result, event)
    return { sentence = sequence_sentence(result, event), picture = picture, header = header, rows = rows }
  end
  return #trace + (result.path and 1 or 0),
    function(index)
      if trace[index] then
        return step_at(index)
      end
      return { sentence = "From the best last state, follow the path back.", picture = markov.best_path(result) }
    end
end

M.BestPath = M.Beliefs

return M
