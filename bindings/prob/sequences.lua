-- What a Markov model says of a sequence, and what it learns from one.
local belief_list = require("moonlab.prob.belief_list")
local chances = require("moonlab.prob.chances")
local declare = require("moonlab.support.declare")
local errors = require("moonlab.support.errors")
local estimates = require("moonlab.prob.estimates")
local events = require("moonlab.prob.events")
local markov = require("moonlab.prob.markov")
local narrowing = require("moonlab.prob.narrowing")
local native = require("moonlab.native.prob")
local options = require("moonlab.support.options")
local show = require("moonlab.support.show")

local UNSEEN = "?"
local SEQUENCE = options.either(options.table(), options.string()):describe(nil, "moonlab.prob.Value[]|string")
local SEEN = { "observations", SEQUENCE, 'A list of symbols, or a string of one-letter ones. "?" is a step not seen.' }
local UMBRELLA = 'local hmm, seen = prob.load("umbrella"), { "umbrella", "umbrella" }\n'

---@param caller string
---@param seen any
---@param codes table
---@return moonlab.prob.Value[]
local function as_list(caller, seen, codes)
  if type(seen) == "string" and codes[seen] and seen ~= "" then
    return { seen }
  elseif type(seen) == "string" then
    local letters = {}
    for letter in seen:gmatch(utf8.charpattern) do
      -- A digit stands for its number, unless it is a symbol as it is.
      table.insert(letters, codes[letter] and letter or tonumber(letter) or letter)
    end
    return letters
  elseif type(seen) ~= "table" or #seen ~= rawlen(seen) or (next(seen) and seen[1] == nil) then
    errors.raise("%s: the observations must be a list of symbols, got %s.", caller, show.brief(seen))
  end
  -- A list's length is uncertain when it has a hole, and then some later step follows the last.
  local after = next(seen, #seen > 0 and #seen or nil)
  if math.type(after) == "integer" and after > #seen or math.type(seen.n) == "integer" and seen.n > #seen then
    errors.raise(
      '%s: observation %d is nil. Write "%s" for a step at which nothing was seen.',
      caller,
      #seen + 1,
      UNSEEN
    )
  end
  return seen
end

---@param settings table
---@param sequence integer
---@param step integer
---@return string
local function place_in_words(settings, sequence, step)
  return ("observation %d%s"):format(step, #settings.sequences > 1 and " of sequence " .. sequence or "")
end

---@param model moonlab.prob.Markov
---@return fun(event: table)
local function translator(model)
  local states = model.states
  return function(event)
    for place, code in ipairs(event.from or {}) do
      event.from[place] = states[code + 1]
    end
    for _, column in ipairs(estimates.COLUMNS[event.kind] or {}) do
      event[column.field] = event[column.field] and chances.distribution(states, event[column.field])
    end
  end
end

---The settings of an engine: see native/sequences.c.
---@param caller string
---@param model moonlab.prob.Markov
---@param sequences any[]
---@param chosen table
---@return table settings
---@return table result With the fields that all results have.
local function prepare(caller, model, sequences, chosen)
  local symbols = model.symbols or model.states
  local settings = options.merge(chosen, { caller = caller, sequences = {}, model = model })
  settings.codes = { [UNSEEN] = #symbols + 1 }
  for code, symbol in ipairs(symbols) do
    settings.codes[symbol] = code
  end
  for number = 1, #sequences do
    settings.sequences[number] = as_list(caller, sequences[number], settings.codes)
  end
  function settings.refuse_symbol(sequence, step)
    local wrong, noun = settings.sequences[sequence][step], model.symbols and "symbol" or "state"
    local advice = wrong == nil and 'Write "?" for a step at which nothing was seen.' or chances.suggest(wrong, symbols)
    local place = place_in_words(settings, sequence, step)
    errors.raise("%s: %s is %s, which is no %s of the model. %s", caller, place, show.brief(wrong), noun, advice)
  end
  local result = { _model = model, _seen = settings.sequences[1] }
  settings.listener, result.trace = events.listener(chosen, translator(model))
  return settings, result
end

---As `prepare`, for an engine that reads one sequence and learns nothing.
---@param caller string
---@param model moonlab.prob.Markov
---@param seen any
---@param chosen table
---@return table settings
---@return table result
local function prepare_one(caller, model, seen, chosen)
  local settings, result = prepare(caller, narrowing.for_sequence(model, seen, UNSEEN), { seen }, chosen)
  result._model = model
  return settings, result
end

---@param engine string
---@param settings table
---@return table outcome
local function run(engine, settings)
  local outcome = native[engine](settings.model, settings)
  if outcome.impossible then
    errors.raise(
      "%s: %s, %s, is impossible: no state that the model can be in by then gives it.\n"
        .. "Check the sequence, and the zeros in the model.",
      settings.caller,
      place_in_words(settings, outcome.sequence, outcome.impossible),
      show.brief(settings.sequences[outcome.sequence][outcome.impossible])
    )
  end
  return outcome
end

---@param result table
---@param method string
---@param outcome table
---@param skipped integer Steps whose beliefs are not wanted.
---@return moonlab.prob.Beliefs
local function with_beliefs(result, method, outcome, skipped)
  local count = math.max(outcome.steps - skipped, 0)
  result.beliefs = belief_list.new(outcome.beliefs, result._model.states, skipped, count)
  result.belief, result.method = result.beliefs[count], method
  result.log_probability, result.restarts = outcome.log_probability, outcome.restarts
  return events.finish(result, estimates.Beliefs, outcome)
end

declare.algorithm({
  name = "prob.filter",
  help = "At each step, the probability of each state, given what has been seen up to then.",
  example = UMBRELLA .. 'print(("%.3f"):format(prob.filter(hmm, seen).beliefs[2].rain)) --> 0.883',
  takes = { markov.PARAMETER, SEEN },
  options = events.OPTIONS,
  gives = "moonlab.prob.Beliefs",
  run = function(model, seen, chosen)
    local settings, result = prepare_one("prob.filter", model, seen, chosen)
    return with_beliefs(result, "filtering", run("forward", settings), 0)
  end,
})

declare.algorithm({
  name = "prob.smooth",
  help = "At each step, the probability of each state, given all that was seen, before and after: forward-backward.",
  example = UMBRELLA .. 'print(("%.3f"):format(prob.smooth(hmm, seen).beliefs[1].rain)) --> 0.883',
  takes = { markov.PARAMETER, SEEN },
  options = events.OPTIONS,
  gives = "moonlab.prob.Beliefs",
  run = function(model, seen, chosen)
    local settings, result = prepare_one("prob.smooth", model, seen, chosen)
    settings.smooths = true
    return with_beliefs(result, "smoothing", run("forward", settings), 0)
  end,
})

declare.algorithm({
  name = "prob.predict",
  help = "The probability of each state at the steps after the last observation. With none, the first is `start`.",
  example = UMBRELLA .. 'print(("%.3f"):format(prob.predict(hmm, seen, { steps = 3 }).beliefs[1].rain)) --> 0.653',
  takes = { markov.PARAMETER, SEEN },
  arrange = function(model, seen, given)
    if given == nil and (seen == nil or type(seen) == "table" and seen[1] == nil) then
      return model, {}, seen
    end
    return model, seen, given
  end,
  overloads = { "fun(model: moonlab.prob.Markov, options?: $Options): moonlab.prob.Beliefs" },
  options = options.merge(
    events.OPTIONS,
    { steps = options.integer(1, 100000000, 1):describe("How far to look ahead.") }
  ),
  gives = "moonlab.prob.Beliefs",
  run = function(model, seen, chosen)
    local settings, result = prepare_one("prob.predict", model, seen, chosen)
    settings.unseen = chosen.steps
    with_beliefs(result, "prediction", run("forward", settings), #result._seen)
    if model.symbols and result.belief then
      result.symbols = {}
      for code, symbol in ipairs(model.symbols) do
        result.symbols[symbol] = 0
        for place, state in ipairs(model.states) do
          result.symbols[symbol] = result.symbols[symbol] + result.belief[state] * model.emissions[place][code]
        end
      end
    end
    return result
  end,
})

declare.algorithm({
  name = "prob.particles",
  help = "A particle filter: estimates what `prob.filter` gives, by moving, weighing and resampling guesses.",
  example = UMBRELLA .. "print(prob.particles(hmm, seen, { particles = 100 }))",
  takes = { markov.PARAMETER, SEEN },
  options = options.merge(events.OPTIONS, {
    particles = options.integer(1, 1000000000, 1000):describe("How many guesses to keep."),
    seed = options.seed,
  }),
  gives = "moonlab.prob.Beliefs",
  run = function(model, seen, chosen)
    local settings, result = prepare_one("prob.particles", model, seen, chosen)
    local outcome = run("particles", settings)
    if outcome.restarts > 0 and not outcome.reason then
      -- Exact filtering tells bad luck from an impossible sequence, and raises for that.
      settings.listener = nil
      run("forward", settings)
    end
    return with_beliefs(result, "particles", outcome, 0)
  end,
})

declare.algorithm({
  name = "prob.viterbi",
  help = "The likeliest sequence of states behind what was seen.",
  example = UMBRELLA .. 'print(table.concat(prob.viterbi(hmm, seen).path, " ")) --> rain rain',
  takes = { markov.PARAMETER, SEEN },
  options = events.OPTIONS,
  gives = "moonlab.prob.BestPath",
  run = function(model, seen, chosen)
    local settings, result = prepare_one("prob.viterbi", model, seen, chosen)
    local outcome = run("viterbi", settings)
    result.path, result.log_probability = outcome.path, outcome.log_probability
    return events.finish(result, estimates.BestPath, outcome)
  end,
})

---Whether it is a list of sequences: of lists, or of strings when every symbol is one letter.
---@param model moonlab.prob.Markov
---@param seen any
---@return boolean
local function is_several(model, seen)
  local first = type(seen) == "table" and seen[1]
  if type(first) ~= "string" or #first < 2 then
    return type(first) == "table"
  end
  for _, symbol in ipairs(model.symbols or model.states) do
    if utf8.len(tostring(symbol)) ~= 1 or symbol == first then
      return false
    end
  end
  return true
end

declare.algorithm({
  name = "prob.baum_welch",
  help = "Learns a model from sequences of symbols alone, starting from a guess. No round makes them less likely.",
  example = 'local seen = prob.load("casino"):sample(300, { seed = 1 })\n'
    .. 'print(prob.baum_welch(prob.load("casino"), seen, { rounds = 10 }).model)',
  takes = {
    markov.PARAMETER,
    { "observations", SEQUENCE:describe(nil, "table|string"), "One sequence, or a list of them." },
  },
  options = options.merge(events.OPTIONS, {
    rounds = options.cap(0, 100):describe("The most rounds."),
    tolerance = options.number(0, nil, 1e-8):describe("It stops when a round gains less log probability than this."),
    smoothing = options.number(0, 1e12, 0):describe("Added to each expected count. A chance of 0 stays 0."),
  }),
  gives = "moonlab.prob.Learning",
  run = function(model, seen, chosen)
    local settings, prepared = prepare("prob.baum_welch", model, is_several(model, seen) and seen or { seen }, chosen)
    local result, listener = { history = {}, trace = prepared.trace }, settings.listener
    if #settings.sequences == 1 and #settings.sequences[1] == 0 then
      errors.raise("prob.baum_welch: there are no observations to learn from.")
    end
    function settings.listener(event)
      table.insert(result.history, { round = event.round, log_probability = event.log_probability })
      return listener and listener(event) == "stop" and "stop"
    end
    local outcome = run("baum_welch", settings)
    outcome.states, outcome.symbols = model.states, model.symbols
    result.model, result.rounds = markov.new("prob.baum_welch", outcome, model.symbols ~= nil), outcome.rounds
    result.log_probability = (result.history[outcome.rounds + 1] or {}).log_probability
    if not outcome.reason and not outcome.converged then
      outcome.reason = "rounds"
    end
    events.finish(result, estimates.Learning, outcome)
    if not result.reason then
      result.status = "converged"
    end
    return result
  end,
})

declare.algorithm({
  name = "prob.stationary",
  help = "The stationary distribution: the share of its time that a chain spends in each state, in the long run.",
  example = 'print(("%.3f"):format(prob.stationary(prob.load("weather")).distribution.sun)) --> 0.500',
  takes = { markov.PARAMETER },
  gives = "moonlab.prob.LongRun",
  run = function(model, chosen)
    local outcome, result = native.stationary(model, chosen), { _model = model }
    if outcome.shares then
      result.distribution, result.unique = chances.distribution(model.states, outcome.shares), outcome.classes == 1
    end
    return events.finish(result, estimates.LongRun, outcome)
  end,
})
