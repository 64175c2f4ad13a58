local helper = require("support.helper")
local plain = dofile("tests/lua/prob/plain.lua")

local function share(paths, step, state)
  local part, total = 0, 0
  for _, path in ipairs(paths) do
    part, total = part + (path[step] == state and path.chance or 0), total + path.chance
  end
  return part / total, total
end

local function each_random_case(check)
  for seed = 1, 40 do
    moonlab.seed(seed)
    local hmm = plain.hmm(math.random(1, 5), 3, seed % 2 * 0.4)
    local seen = hmm:sample(math.random(1, 4))
    seen[1] = seed % 5 == 0 and "?" or seen[1]
    check(hmm, seen, plain.paths(hmm, seen, #seen))
  end
end

describe("a hidden Markov model", function()
  local umbrella = prob.load("umbrella")

  it("gives the textbook's umbrella world", function()
    local beliefs = prob.filter(umbrella, { "umbrella", "umbrella" }).beliefs
    assert.near(0.818, beliefs[1].rain, 5e-4)
    assert.near(0.883, beliefs[2].rain, 5e-4)
    local best = prob.viterbi(umbrella, { "umbrella", "umbrella", "none", "umbrella", "umbrella" }, { trace = true })
    assert.same({ "rain", "rain", "sun", "rain", "rain" }, best.path)
    assert.matches("<0.2835, 0.027>", best:table(), 1, true)
  end)

  it("filters, smooths, predicts and decodes as brute force does", function()
    each_random_case(function(hmm, seen, paths)
      local filtered, smoothed = prob.filter(hmm, seen), prob.smooth(hmm, seen)
      local guessed, further = prob.particles(hmm, seen, { particles = 20000 }), plain.paths(hmm, seen, #seen + 1)
      for state in ipairs(hmm.states) do
        for step = 1, #seen do
          assert.near(share(plain.paths(hmm, seen, step), step, state), filtered.beliefs[step][state], 1e-12)
          assert.near(share(paths, step, state), smoothed.beliefs[step][state], 1e-12)
          assert.near(filtered.beliefs[step][state], guessed.beliefs[step][state], 0.03)
        end
        assert.near(share(further, #seen + 1, state), prob.predict(hmm, seen).belief[state], 1e-12)
      end
      assert.near(math.log(select(2, share(paths))), smoothed.log_probability, 1e-12)
      assert.near(smoothed.log_probability, guessed.log_probability, 0.1)
      local best, greatest, found = prob.viterbi(hmm, seen), 0, nil
      for _, path in ipairs(paths) do
        greatest = math.max(greatest, path.chance)
        found = table.concat(path) == table.concat(best.path) and path.chance or found
      end
      assert.near(greatest, found, 1e-14)
      assert.near(math.log(greatest), best.log_probability, 1e-12)
    end)
  end)

  it("makes a round of Baum-Welch as brute force does", function()
    each_random_case(function(hmm, seen, paths)
      local learned = prob.baum_welch(hmm, seen, { rounds = 1 }).model
      for state in ipairs(hmm.states) do
        local leaving, to_first, showing, of_first = 0, 0, 0, 0
        for _, path in ipairs(paths) do
          for step, at in ipairs(path) do
            local chance = at == state and path.chance or 0
            leaving, to_first =
              leaving + (path[step + 1] and chance or 0), to_first + (path[step + 1] == 1 and chance or 0)
            showing, of_first =
              showing + (seen[step] ~= "?" and chance or 0), of_first + (seen[step] == 1 and chance or 0)
          end
        end
        assert.near(share(paths, 1, state), learned.start[state], 1e-12)
        assert.near(
          leaving > 0 and to_first / leaving or hmm.transitions[state][1],
          learned.transitions[state][1],
          1e-12
        )
        assert.near(showing > 0 and of_first / showing or hmm.emissions[state][1], learned.emissions[state][1], 1e-12)
      end
    end)
  end)

  it("gives the same for any number of states as a plain loop does", function()
    for _, states in ipairs({ 16, 21, 32, 55 }) do
      moonlab.seed(states)
      local hmm = plain.hmm(states, 4, 0.1)
      local seen = hmm:sample(2)
      local paths, greatest = plain.paths(hmm, seen, 2), 0
      local learned = prob.baum_welch(hmm, seen, { rounds = 1 }).model
      for _, path in ipairs(paths) do
        greatest = math.max(greatest, path.chance)
        local first, total = share(path[2] == states and path[1] % 7 == 0 and paths or {}, 1, path[1])
        if first > 0 then
          assert.near(path.chance / total / first, learned.transitions[path[1]][states], 1e-12)
        end
      end
      assert.near(share(paths, 1, states), prob.smooth(hmm, seen).beliefs[1][states], 1e-12)
      assert.near(math.log(greatest), prob.viterbi(hmm, seen).log_probability, 1e-12)
    end
  end)

  it("learns from several sequences, and no round makes them less likely", function()
    local casino = prob.load("casino")
    local sequences = { (casino:sample(4000, { seed = 1 })), (casino:sample(4000, { seed = 2 })) }
    local guess = prob.hmm({
      states = 2,
      symbols = 6,
      transitions = { { 0.8, 0.2 }, { 0.2, 0.8 } },
      emissions = "random",
      seed = 1,
    })
    local result = prob.baum_welch(guess, sequences, { rounds = 150 })
    for round = 2, #result.history do
      assert.is_true(result.history[round].log_probability >= result.history[round - 1].log_probability - 1e-9)
    end
    assert.near(0.5, math.max(result.model.emissions[1][6], result.model.emissions[2][6]), 0.06)
    local total = prob.filter(result.model, sequences[1]).log_probability
    assert.near(total + prob.filter(result.model, sequences[2]).log_probability, result.log_probability, 1e-7)
  end)

  it("keeps a state whose chance falls far below the smallest double, and comes back", function()
    local coins = prob.hmm({
      states = { "heady", "taily" },
      symbols = { "H", "T" },
      start = { 0.3, 0.7 },
      transitions = { { 1, 0 }, { 0, 1 } },
      emissions = { { 0.9, 0.1 }, { 0.1, 0.9 } },
    })
    local seen = ("H"):rep(2000) .. ("T"):rep(2000)
    assert.near(0.3, prob.filter(coins, seen).belief.heady, 1e-8)
    assert.near(0.3, prob.smooth(coins, seen).beliefs[2000].heady, 1e-8)
    assert.near(2000 * math.log(0.09), prob.filter(coins, seen).log_probability, 1e-6)
    assert.equal("taily", prob.viterbi(coins, seen).path[1])
    assert.near(0.5, prob.baum_welch(coins, seen, { rounds = 1 }).model.emissions[1][1], 1e-8)
  end)

  it("gives a long sequence's beliefs as a list", function()
    local seen = umbrella:sample(60000, { seed = 1 })
    local beliefs, count = prob.filter(umbrella, seen).beliefs, 0
    for _ in pairs(beliefs) do
      count = count + 1
    end
    assert.same({ 60000, 60000 }, { #beliefs, count })
    assert.same(prob.filter(umbrella, { seen[1], seen[2] }).belief, beliefs[2])
    assert.is_nil(beliefs[60001])
  end)

  it("lets a long sequence's beliefs be compared, copied and changed", function()
    local seen = umbrella:sample(50001, { seed = 1 })
    local beliefs = prob.filter(umbrella, seen).beliefs
    assert.is_false(moonlab.equal(beliefs, prob.smooth(umbrella, seen).beliefs))
    assert.is_false(pcall(moonlab.set, { beliefs }))
    beliefs[2].note = "kept"
    collectgarbage()
    local copy = moonlab.copy(beliefs)
    assert.same({ 50001, "kept", true }, { rawlen(copy), copy[2].note, moonlab.equal(copy, beliefs) })
    copy[1].rain = 7
    assert.is_true(beliefs[1].rain < 1)
    table.remove(beliefs, 1)
    assert.same({ 50000, "kept" }, { #beliefs, beliefs[1].note })
  end)

  it("explains what is wrong with a model or a sequence", function()
    local changed = prob.load("umbrella")
    changed.transitions[1][1] = 0.9
    for _, case in ipairs({
      {
        prob.chain,
        { states = { "a", "b" }, transitions = { { 0.5, 0.5 }, { 0.5, 0.4 } } },
        nil,
        'for "b" adds up to 0.9',
      },
      { prob.chain, { states = { "a", "b" }, transitions = { a = { a = 1 } } }, nil, 'transitions has no row for "b"' },
      { prob.chain, { states = { "a", "b" }, transitions = { { 1 }, { 1 } } }, nil, "2 items, one for each state" },
      { prob.filter, umbrella, { "none", "umbrela" }, 'observation 2 is "umbrela"', 'Did you mean "umbrella"?' },
      { prob.filter, umbrella, { "none", [3] = "none" }, "observation 2 is nil" },
      { prob.filter, changed, { "none" }, "the model was changed" },
      { prob.smooth, prob.load("weather"), { "sun", "rain" }, 'observation 2, "rain", is impossible' },
      { prob.viterbi, prob.load("weather"), { "sun", "rain" }, "is impossible" },
      { prob.particles, prob.load("weather"), { "sun", "rain" }, "is impossible" },
    }) do
      helper.raises(function()
        case[1](case[2], case[3])
      end, case[4], case[5])
    end
  end)

  it("survives each failing allocation", function()
    for _, name in ipairs({ "smooth", "viterbi", "particles", "baum_welch" }) do
      helper.fail_each_allocation(function()
        prob[name](umbrella, { "none", "umbrella" }, { trace = true })
      end)
    end
    helper.fail_each_allocation(function() prob.stationary(umbrella) end)
  end)
end)

it("refuses observations that only claim to be a list", function()
  local claiming = setmetatable({}, { __len = function() return 3 end })
  helper.raises(function() prob.filter(prob.load("umbrella"), claiming) end, "must be a list of symbols")
end)

describe("a model with many symbols", function()
  local function tagger()
    return prob.hmm({ states = 5, symbols = 400, transitions = "random", emissions = "random", seed = 1 })
  end

  it("gives a short sequence the beliefs that it has as the start of a long one", function()
    local model, short = tagger(), { 7, 400, "?", 7, 1 }
    local long = table.move(model:sample(200, { seed = 1 }), 1, 200, #short + 1, moonlab.copy(short))
    assert.same(prob.filter(model, long).beliefs[#short], prob.filter(model, short).belief)
    local best = 0
    for _, path in ipairs(plain.paths(model, short, #short)) do
      best = math.max(best, path.chance)
    end
    assert.near(math.log(best), prob.viterbi(model, short).log_probability, 1e-9)
    assert.is_number(prob.predict(model, short).symbols[123])
  end)

  it("follows a change to the model, and explains a wrong symbol", function()
    local model = tagger()
    local before = prob.filter(model, { 1 }).belief
    model.symbols[1], model.symbols[2] = 2, 1
    assert.same(before, prob.filter(model, { 2 }).belief)
    helper.raises(function() prob.filter(model, { 1, 401 }) end, "observation 2 is 401, which is no symbol")
    model.emissions[1][3] = "often"
    helper.raises(function() prob.filter(model, { 3 }) end, "no longer adds up to 1")
  end)

  it("refuses a row that no longer adds up, whether or not the changed entry is used", function()
    for _, change in ipairs({ { 3, 0.5 }, { 3, 0 }, { 300, 0.5 }, { 300, -1 }, { 300, 0 / 0 }, { 401, 0 } }) do
      for _, call in ipairs({ prob.filter, prob.smooth, prob.predict, prob.particles, prob.viterbi }) do
        local model = tagger()
        call(model, { 3 })
        model.emissions[2][change[1]] = change[2]
        helper.raises(function() call(model, { 3 }) end, "no longer adds up to 1")
      end
    end
  end)
end)

describe("a Markov chain", function()
  it("predicts from its start or from a state, and learns by counting", function()
    local weather = prob.load("weather")
    assert.near(0.72, prob.predict(weather, { steps = 3 }).belief.sun, 1e-12)
    assert.near(0.7, prob.predict(weather, { "sun", "cloud", "rain" }).belief.rain, 1e-12)
    local learned = prob.baum_welch(weather, { "sun", "sun", "sun", "cloud" })
    assert.equal("converged", learned.status)
    assert.near(2 / 3, learned.model.transitions[1][1], 1e-12)
  end)

  it("has the long run that a slowed copy settles to, even with cycles and traps", function()
    local uniques = {}
    for seed = 1, 60 do
      moonlab.seed(seed)
      local states, rows, slowed = math.random(1, 7), {}, {}
      for from = 1, states do
        rows[from], slowed[from] = seed % 3 == 0 and { [math.random(states)] = 1 } or plain.row(states, 0.7), {}
        for to = 1, states do
          rows[from][to] = rows[from][to] or 0
          slowed[from][to] = (rows[from][to] + (from == to and 1 or 0)) / 2
        end
      end
      local start = plain.row(states, 0.3)
      local result = prob.stationary(prob.chain({ states = states, start = start, transitions = rows }))
      local settled =
        prob.predict(prob.chain({ states = states, start = start, transitions = slowed }), { steps = 3000 })
      uniques[result.unique] = true
      for state = 1, states do
        assert.near(settled.belief[state], result.distribution[state], 1e-6)
      end
    end
    assert.same({ [true] = true, [false] = true }, uniques)
  end)
end)
