-- The results of calls on a sequence, and their worked solutions.
local chances = require("moonlab.prob.chances")
local events = require("moonlab.prob.events")
local kinds = require("moonlab.support.kinds")
local text = require("moonlab.support.text")

local M = {}

local MOST_STEPS, MOST_STATES, MOST_WORKED = 12, 8, 200

---@param states moonlab.prob.Value[]
---@param belief moonlab.prob.Distribution
---@return moonlab.prob.Value
local function likeliest(states, belief)
  local best = states[1]
  for _, state in ipairs(states) do
    if belief[state] > belief[best] then
      best = state
    end
  end
  return best
end

---@param result table
---@param step integer
---@return string
function M.seen_at(result, step)
  local symbol = result._seen[step]
  return symbol == nil and "" or tostring(symbol)
end

---@param result moonlab.prob.Beliefs
---@return string
local function beliefs_in_words(result)
  local states, rows, count = result._model.states, {}, #result.beliefs
  local is_ahead, has_few = result.method == "prediction", #states <= MOST_STATES
  local header = is_ahead and { "ahead" } or { "step", "seen" }
  for _, name in ipairs(has_few and states or { "likeliest", "probability" }) do
    table.insert(header, tostring(name))
  end
  local step = 1
  while step <= count do
    local belief, row = result.beliefs[step], is_ahead and { step } or { step, M.seen_at(result, step) }
    local shown = has_few and states or { likeliest(states, belief) }
    if not has_few then
      table.insert(row, tostring(shown[1]))
    end
    for _, state in ipairs(shown) do
      table.insert(row, belief[state])
    end
    table.insert(rows, row)
    if step == MOST_STEPS // 2 and count > MOST_STEPS then
      table.insert(rows, { "..." })
      step = count - MOST_STEPS // 2
    end
    step = step + 1
  end
  return text.table(header, rows)
end

---What `prob.filter`, `prob.smooth`, `prob.predict` and `prob.particles` give.
---@class moonlab.prob.Beliefs: moonlab.Outcome
---@field beliefs moonlab.prob.Distribution[] For each step, the probability of each state.
---@field belief? moonlab.prob.Distribution The last of them.
---@field log_probability number The natural logarithm of the probability of what was seen. Particles estimate it.
---@field method "filtering"|"smoothing"|"prediction"|"particles"
---@field symbols? moonlab.prob.Distribution Of a prediction: the probability of each symbol at its last step.
---@field restarts? integer Of particles: how often none could explain a symbol, so that all were placed afresh.
---@field trace? table[] With `trace = true`.
---@field _model moonlab.prob.Markov
---@field _seen moonlab.prob.Value[]
M.Beliefs = kinds.define("prob.Beliefs", function(result)
  local heading, ending = ("%s, %s"):format(result.method, text.count(#result.beliefs, "step")), events.ending(result)
  if ending then
    heading = ("%s (%s)"):format(heading, ending)
  elseif (result.restarts or 0) > 0 then
    heading = ("%s: all died out %s, so use more"):format(heading, text.count(result.restarts, "time"))
  elseif result.method ~= "prediction" then
    heading = ("%s: what was seen has the probability %s"):format(heading, chances.from_log(result.log_probability))
  end
  return heading .. "\n" .. beliefs_in_words(result)
end)

---@param states moonlab.prob.Value[]
---@param by_state table
---@param spell? fun(item: any): string
---@return string vector Such as "<0.8182, 0.1818>".
function M.vector(states, by_state, spell)
  local words = {}
  for place, state in ipairs(states) do
    words[place] = (spell or text.number)(by_state[state])
  end
  return "<" .. table.concat(words, ", ") .. ">"
end

---For each kind of event, its vectors: their headings, their fields, and how an entry is written.
---@type table<string, { heading: string, field: string, spell?: function }[]>
M.COLUMNS = {
  forward = { { heading = "predicted", field = "predicted" }, { heading = "filtered", field = "belief" } },
  backward = { { heading = "backward", field = "message" }, { heading = "smoothed", field = "belief" } },
  particles = {
    { heading = "moved", field = "moved" },
    { heading = "weighted", field = "belief" },
    { heading = "resampled", field = "resampled" },
  },
  best = {
    { heading = "best path", field = "scores", spell = chances.from_log },
    { heading = "from", field = "from", spell = tostring },
  },
}

---@param result table
---@return string
local function worked(result)
  local trace, states, tables, headers = events.trace_of(result), result._model.states, {}, {}
  for _, event in ipairs(trace) do
    local header, row = { "step", "seen" }, { event.step, M.seen_at(result, event.step) }
    if not tables[event.kind] then
      tables[event.kind] = {}
      table.insert(headers, { kind = event.kind, header = header })
    end
    if #tables[event.kind] < MOST_WORKED then
      for i, column in ipairs(M.COLUMNS[event.kind]) do
        local vector = event[column.field]
        header[i + 2], row[i + 2] = column.heading, vector and M.vector(states, vector, column.spell)
      end
      table.insert(tables[event.kind], row)
    elseif #tables[event.kind] == MOST_WORKED then
      table.insert(tables[event.kind], { "..." })
    end
  end
  local parts = { ("Each vector is %s."):format(M.vector(states, chances.distribution(states, states), tostring)) }
  for _, part in ipairs(headers) do
    table.insert(parts, text.table(part.header, tables[part.kind]))
  end
  return table.concat(parts, "\n\n")
end

---The worked solution: the vectors of each step. It needs `trace = true`.
---@return string
function M.Beliefs:table()
  return worked(self)
end

---What `prob.viterbi` gives.
---@class moonlab.prob.BestPath: moonlab.Outcome
---@field path? moonlab.prob.Value[] The likeliest sequence of states. Of equals, it takes the earlier state.
---@field log_probability? number The natural logarithm of the probability of the path and the symbols together.
---@field trace? table[] With `trace = true`.
---@field _model moonlab.prob.Markov
---@field _seen moonlab.prob.Value[]
M.BestPath = kinds.define("prob.BestPath", function(result)
  if not result.path then
    return "the likeliest path was not found: " .. events.ending(result)
  end
  local words = {}
  for step = 1, math.min(#result.path, 2 * MOST_STEPS) do
    words[step] = tostring(result.path[step])
  end
  return ("the likeliest path of %s has, with what was seen, the probability %s\n%s%s"):format(
    text.count(#result.path, "step"),
    chances.from_log(result.log_probability),
    table.concat(words, " "),
    #result.path > #words and " ..." or ""
  )
end)

---The worked solution: at each step, the probability of the best path to each state. It needs `trace = true`.
---@return string
function M.BestPath:table()
  return worked(self) .. "\n\n" .. tostring(self):gsub("^the", "Going back from the best last state, the")
end

---What `prob.baum_welch` gives. Its status is "converged" when a round gained less than the tolerance.
---@class moonlab.prob.Learning: moonlab.Outcome
---@field model moonlab.prob.Markov The model after the last round.
---@field rounds integer How many were made.
---@field log_probability? number The natural logarithm of the probability that this model gives the sequences.
---@field history { round: integer, log_probability: number }[] From round 0, which is the model that it began with.
---@field trace? table[] With `trace = true`.
M.Learning = kinds.define("prob.Learning", function(result)
  local history, ending = result.history, events.ending(result) or result.reason and "it has not converged"
  local heading = ("Baum-Welch, %s (%s)"):format(text.count(result.rounds, "round"), ending or "it has converged")
  if history[1] then
    local first, last = text.number(history[1].log_probability, 6), text.number(history[#history].log_probability, 6)
    heading = ("%s: the log probability went from %s to %s"):format(heading, first, last)
  end
  return heading .. "\n" .. tostring(result.model)
end)

---The log probability after each round.
---@return string
function M.Learning:table()
  local rows = {}
  for i, record in ipairs(self.history) do
    local gain = i > 1 and record.log_probability - self.history[i - 1].log_probability or nil
    rows[i] = { record.round, text.number(record.log_probability, 8), gain }
  end
  return text.table({ "round", "log probability", "gain" }, rows)
end

---What `prob.stationary` gives.
---@class moonlab.prob.LongRun: moonlab.Outcome
---@field distribution? moonlab.prob.Distribution The share of the time that is spent in each state, in the long run.
---@field unique? boolean Whether that is the same from any start.
---@field _model moonlab.prob.Markov
M.LongRun = kinds.define("prob.LongRun", function(result)
  if not result.distribution then
    return "the long run was not found: " .. events.ending(result)
  end
  local rows = {}
  for place, state in ipairs(result._model.states) do
    if place <= MOST_WORKED then
      rows[place] = place < MOST_WORKED and { tostring(state), result.distribution[state] } or { "..." }
    end
  end
  local heading = result.unique and "in the long run, from any start" or "in the long run, from this start"
  return heading .. "\n" .. text.table({ "state", "share" }, rows)
end)

return M
