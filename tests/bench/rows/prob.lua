local bench = require("support.bench")

local SAMPLES, STATES, SYMBOLS, STEPS = 20000, 32, 16, 200000

local function read_queries(only)
  local nets, queries = {}, {}
  for line in io.lines(bench.reference("bayes/answers.tsv")) do
    local name, target, evidence, known = line:match("(.-)\t(.-)\t(.-)\t(.*)")
    if name ~= "network" and name == (only or name) then
      nets[name] = nets[name] or prob.read(bench.reference("bayes/" .. name .. ".bif"))
      local query = { net = nets[name], target = target, given = {}, known = {} }
      for variable, value in evidence:gmatch("([^=;]+)=([^;]+)") do
        query.given[variable] = value
      end
      for value, chance in known:gmatch("([^;]+)=([^;=]+)") do
        query.known[value] = tonumber(chance)
      end
      table.insert(queries, query)
    end
  end
  return queries
end

local function largest_error(queries, method, samples)
  local largest = 0
  for _, query in ipairs(queries) do
    local answer =
      prob.query(query.net, query.target, { given = query.given, method = method, samples = samples, seed = 1 })
    for value, chance in next, query.known do
      largest = math.max(largest, math.abs(answer.distribution[value] - chance))
    end
  end
  return largest
end

-- The peer's two models and its sequence, all from the Park-Miller generator.
local function sequence_and_models()
  local x = 1
  local function next_number()
    x = 48271 * x % 0x7FFFFFFF
    return x
  end
  local function draw_rows(width)
    local weights, chances = {}, {}
    for state = 1, STATES do
      weights[state], chances[state] = { total = 0 }, {}
      for i = 1, width do
        weights[state][i] = math.tointeger((1 + next_number() % 100) ^ 4)
        weights[state].total = weights[state].total + weights[state][i]
      end
      for i = 1, width do
        chances[state][i] = weights[state][i] / weights[state].total
      end
    end
    return weights, chances
  end
  local function draw_model()
    local moves, transitions = draw_rows(STATES)
    local emits, emissions = draw_rows(SYMBOLS)
    return prob.hmm({ states = STATES, symbols = SYMBOLS, transitions = transitions, emissions = emissions }),
      moves,
      emits
  end
  local function pick(row)
    local left, place = next_number() % row.total, 1
    while left >= row[place] do
      left, place = left - row[place], place + 1
    end
    return place
  end
  local truth, moves, emits = draw_model()
  local input, state = { truth = truth, guess = draw_model(), seen = {} }, 1
  for step = 1, STEPS do
    state = pick(moves[state])
    input.seen[step] = pick(emits[state])
  end
  return input
end

local function hmm_row(name, case, target, call)
  return {
    name = name .. ", 32 states and 200,000 steps",
    peer = { "hmm.py", case, threads = 1 },
    target = target,
    prepare = sequence_and_models,
    run = function(input)
      return { note = ("log probability %.4f"):format(call(input).log_probability) }
    end,
  }
end

return {
  {
    name = "70 exact queries of Bayes nets",
    peer = { "bayesnet.py", "exact", threads = 1 },
    target = 10,
    prepare = read_queries,
    run = function(queries)
      local miss = largest_error(queries)
      return { met = miss < 1e-9, note = ("error %.1e"):format(miss) }
    end,
  },
  {
    name = "Likelihood weighting, alarm",
    peer = { "bayesnet.py", "weighting", threads = 1 },
    rate = "samples_per_second",
    target = 50,
    prepare = function()
      return read_queries("alarm")
    end,
    run = function(queries)
      return { work = SAMPLES * #queries, note = ("error %.4f"):format(largest_error(queries, "weighting", SAMPLES)) }
    end,
  },
  hmm_row("Smoothing", "smooth", 5, function(input)
    return prob.smooth(input.truth, input.seen)
  end),
  hmm_row("Viterbi", "viterbi", 3, function(input)
    return prob.viterbi(input.truth, input.seen)
  end),
  hmm_row("10 rounds of Baum-Welch", "learn", 6, function(input)
    return prob.baum_welch(input.guess, input.seen, { rounds = 10 })
  end),
}
