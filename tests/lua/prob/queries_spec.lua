local helper = require("support.helper")
local plain = dofile("tests/lua/prob/plain.lua")

local CALLS = { JohnCalls = true, MaryCalls = true }
local SAMPLERS = { "rejection", "weighting", "gibbs" }

local function each_random_case(count, check)
  for seed = 1, count do
    moonlab.seed(seed)
    local net = prob.network(plain.entries(math.random(1, 6), seed % 2 * 0.3))
    local worlds, given = plain.worlds(net), plain.evidence(net)
    check(net, worlds, given, plain.total(worlds, given))
  end
end

-- A cause with many effects, of which the first half speak for it and the others against it.
local function torn(effects)
  local entries, given = { { "Cause", table = { { 0.3 } } } }, {}
  for i = 1, effects do
    entries[i + 1] = { "E" .. i, parents = { "Cause" }, table = { { true, 0.999 }, { false, 0.001 } } }
    given["E" .. i] = i <= effects / 2
  end
  return prob.network(entries), given
end

local function grid(side)
  local entries = {}
  for cell = 0, side * side - 1 do
    local parents = { cell % side > 0 and "C" .. cell - 1 or nil }
    parents[#parents + 1] = cell >= side and "C" .. cell - side or nil
    entries[cell + 1] = { "C" .. cell, parents = parents, default = { 0.4 } }
  end
  return prob.network(entries), "C" .. side * side - 1
end

describe("prob.query", function()
  it("gives the textbook's burglary, and its factors", function()
    local options = { given = CALLS, order = { "Alarm", "Earthquake" }, trace = true }
    local answer = prob.query(prob.load("burglary"), "Burglary", options)
    assert.near(0.28417184, answer.distribution[true], 1e-8)
    assert.same({ "Alarm", "Earthquake" }, answer.order)
    assert.matches(
      "Sum out Alarm: f6(Earthquake, Burglary) = the sum over Alarm of f3 × f4 × f5",
      answer:table(),
      1,
      true
    )
    assert.near(0.598525, answer.trace[6].entries[1], 1e-12)
  end)

  it("gives the answers for the reference networks", function()
    local nets, count = {}, 0
    for line in io.lines(helper.reference("bayes/answers.tsv", pending)) do
      local name, target, evidence, known = line:match("(.-)\t(.-)\t(.-)\t(.*)")
      if name ~= "network" then
        local given = {}
        for variable, value in evidence:gmatch("([^=;]+)=([^;]+)") do
          given[variable] = value
        end
        nets[name] = nets[name] or prob.read(helper.reference("bayes/" .. name .. ".bif", pending))
        local answer = prob.query(nets[name], target, { given = given })
        for value, chance in known:gmatch("([^;]+)=([^;=]+)") do
          assert.near(tonumber(chance), answer.distribution[value], 1e-9)
        end
        count = count + 1
      end
    end
    assert.equal(70, count)
  end)

  it("agrees with brute force by each exact method, or refuses impossible evidence", function()
    local refused = 0
    each_random_case(120, function(net, worlds, given, total)
      local asked = { net.variables[1], net.variables[2] }
      for _, options in ipairs({ {}, { method = "enumeration" }, { order = net.variables }, { prune = false } }) do
        options.given = given
        if total == 0 then
          refused = refused + 1
          helper.raises(function()
            prob.query(net, asked, options)
          end, "the evidence is impossible")
        else
          for first, rest in pairs(prob.query(net, asked, options).distribution) do
            for second, chance in pairs(asked[2] and rest or { rest }) do
              local values = { [asked[1]] = first, [asked[2] or asked[1]] = asked[2] and second or first }
              assert.near(plain.total(worlds, given, values) / total, chance, 1e-12)
            end
          end
        end
      end
    end)
    assert.is_true(refused > 0)
  end)

  it("samples to within its stated error, which is honest", function()
    local misses = { rejection = {}, weighting = {}, gibbs = {} }
    each_random_case(120, function(net, worlds, given, total)
      for _, method in ipairs(total > 0.02 and SAMPLERS or {}) do
        local answer = prob.query(net, "V1", { given = given, method = method, samples = 3000 })
        local truth = plain.total(worlds, given, { V1 = 1 }) / total
        assert.near(truth, answer.distribution[1], 4.5 * answer.error)
        if truth > 0.01 and truth < 0.99 then
          table.insert(misses[method], ((answer.distribution[1] - truth) / answer.errors[1]) ^ 2)
        end
      end
    end)
    for _, squares in pairs(misses) do
      local sum = 0
      for _, square in ipairs(squares) do
        sum = sum + square
      end
      assert.near(1, sum / #squares, 0.6)
    end
  end)

  it("lets Gibbs sampling out of the states that a certain table would trap it in", function()
    local net, given = prob.load("asia"), { XRay = true }
    local estimate = prob.query(net, "Cancer", { given = given, method = "gibbs", samples = 50000, seed = 1 })
    assert.near(prob.query(net, "Cancer", { given = given }).distribution[true], estimate.distribution[true], 0.03)
  end)

  describe("Gibbs sampling amid much evidence", function()
    local function estimate(entries, given)
      for i = 1, 60 do
        table.insert(entries, { "H" .. i, table = { { 0.5 } } })
        table.insert(entries, { "E" .. i, parents = { "H" .. i }, table = { { true, 0.9 }, { false, 0.1 } } })
        given["E" .. i] = true
      end
      local net = prob.network(entries)
      local answer = prob.query(net, "A", { given = given, method = "gibbs", seed = 1 })
      local truth = prob.query(net, "A", { given = given }).distribution[true]
      assert.near(truth, answer.distribution[true], 3 * answer.error)
      return answer
    end

    it("crosses certain tables", function()
      local entries = {
        { "A", table = { { 0.1 } } },
        { "Copy", parents = { "A" }, table = { { true, 1 }, { false, 0 } } },
        { "Sign", parents = { "Copy" }, table = { { true, 0.9 }, { false, 0.05 } } },
        { "B", table = { { 0.4 } } },
        { "Differ", parents = { "Copy", "B" }, table = { { true, false, 1 }, { false, true, 1 } }, default = { 0 } },
      }
      assert.is_true(estimate(entries, { Sign = true, Differ = true }).error < 0.1)
    end)

    it("gives a large error when many strong ties trap it", function()
      local entries, given = { { "A", table = { { 0.3 } } }, { "Sign", parents = { "A" } } }, { Sign = true }
      entries[2].table = { { true, 0.9 }, { false, 0.05 } }
      for i = 1, 20 do
        table.insert(entries, { "K" .. i, parents = { "A" }, table = { { true, 0.99 }, { false, 0.01 } } })
        table.insert(entries, { "L" .. i, parents = { "K" .. i }, table = { { true, 0.5 }, { false, 0.5 } } })
        given["L" .. i] = true
      end
      assert.is_true(estimate(entries, given).error > 0.2)
    end)
  end)

  it("never underflows, however much evidence there is", function()
    local net, given = torn(498)
    for _, method in ipairs({ "elimination", "enumeration", "weighting", "gibbs" }) do
      local answer = prob.query(net, "Cause", { given = given, method = method, samples = 1000, seed = 1 })
      assert.near(0.3, answer.distribution[true], 4 * (answer.error or 1e-9))
    end
    assert.near(249 * math.log(0.999 * 0.001), prob.probability(net, given).log_probability, 1e-8)
    assert.near(0.7, prob.explain(net, { given = given }).probability, 1e-9)
  end)

  it("refuses a query that is too large, and names sampling", function()
    local net, corner = grid(40)
    for _, method in ipairs({ "elimination", "enumeration" }) do
      helper.raises(function()
        prob.query(net, corner, { method = method })
      end, "would", 'method = "weighting"')
    end
    net, corner = grid(9)
    assert.near(0.4, prob.query(net, corner).distribution[true], 1e-12)
  end)

  it("explains a wrong name, a wrong value and evidence that cannot be", function()
    local net = prob.load("sprinkler")
    local dry = { Cloudy = true, Rain = false, Sprinkler = false, WetGrass = true }
    for _, case in ipairs({
      { "Rian", {}, 'there is no variable "Rian". Did you mean "Rain"?' },
      { "Rain", { given = { wetgrass = true } }, 'Did you mean "WetGrass"?' },
      { "Rain", { given = { WetGrass = "true" } }, 'WetGrass has no value "true". Did you mean true?' },
      { "Rain", { given = { "WetGrass" } }, "evidence is written { Name = value }" },
      { "Cloudy", { given = dry }, "0 to Sprinkler = false, Rain = false, WetGrass = true." },
      { "Cloudy", { given = dry, method = "weighting" }, "the evidence is impossible" },
      { "Rain", { method = "gibbs", order = { "Cloudy" } }, "`order` is for" },
    }) do
      helper.raises(function()
        prob.query(net, case[1], case[2])
      end, case[3])
    end
  end)

  it("stops when the callback says so", function()
    local heard = 0
    local function callback()
      heard = heard + 1
      return heard == 5
    end
    local answer = prob.query(prob.load("sprinkler"), "Rain", { method = "weighting", callback = callback })
    assert.same({ 5, "done", "callback" }, { answer.samples, answer.status, answer.reason })
  end)

  it("survives each failing allocation", function()
    for _, method in ipairs({ "elimination", "enumeration", "weighting", "gibbs" }) do
      helper.fail_each_allocation(function()
        prob.query(prob.load("sprinkler"), "Rain", { method = method, samples = 5, trace = true })
      end)
    end
  end)
end)

it("explanations, marginals and probabilities agree with brute force", function()
  each_random_case(60, function(net, worlds, given, total)
    if total > 0 then
      for _, variables in ipairs({ net.variables, { net.variables[1], net.variables[3] } }) do
        local best, explanation = 0, prob.explain(net, { given = given, variables = variables })
        for _, world in ipairs(worlds) do
          local values = {}
          for _, name in ipairs(variables) do
            values[name] = world.values[name]
          end
          best = math.max(best, plain.total(#variables > 2 and { world } or worlds, given, values))
        end
        assert.near(best / total, explanation.probability, 1e-12)
        assert.near(best, plain.total(worlds, given, explanation.values), 1e-12)
      end
      local truth = plain.total(worlds, given, { V1 = 1 }) / total
      assert.near(truth, prob.marginals(net, { given = given }).distributions.V1[1], 1e-12)
      assert.near(truth, prob.probability(net, { V1 = 1 }, { given = given }).probability, 1e-12)
    end
  end)
end)

describe("prob.marginals", function()
  local function assert_agrees_with_queries(net, given)
    local distributions = prob.marginals(net, { given = given }).distributions
    for _, name in ipairs(net.variables) do
      for value, chance in next, prob.query(net, name, { given = given }).distribution do
        assert.near(chance, distributions[name][value], 1e-11)
      end
    end
  end

  it("agrees with a query for each variable, or refuses the evidence", function()
    for seed = 1, 60 do
      moonlab.seed(seed)
      local net = prob.network(plain.entries(math.random(1, 14), seed % 2 * 0.3))
      local given = plain.evidence(net)
      if prob.probability(net, given).log_probability > -math.huge then
        assert_agrees_with_queries(net, given)
      else
        helper.raises(function() prob.marginals(net, { given = given }) end, "the evidence is impossible")
      end
    end
  end)

  it("does not underflow", function()
    assert_agrees_with_queries(torn(400))
  end)

  it("answers where the whole network is too dense to eliminate, but each variable's ancestors are few", function()
    local entries = {}
    for a = 1, 32 do
      table.insert(entries, { "Cause" .. a, default = { a / 40 } })
      for b = 1, a - 1 do
        table.insert(entries, { ("Effect%d_%d"):format(a, b), parents = { "Cause" .. a, "Cause" .. b }, default = 0.3 })
      end
    end
    assert_agrees_with_queries(prob.network(entries), { Effect2_1 = true })
  end)

  it("survives each failing allocation", function()
    local net = prob.load("sprinkler")
    helper.fail_each_allocation(function() prob.marginals(net, { given = { WetGrass = true } }) end)
  end)
end)

it("d-separation holds just when the numbers are independent, and its paths are active", function()
  local verdicts = {}
  for seed = 1, 150 do
    moonlab.seed(seed)
    local entries, given = plain.entries(6, 0), {}
    for _, entry in ipairs(entries) do
      entry.values = { 1, 2 }
    end
    local net = prob.network(entries)
    local first, second = net.variables[1], net.variables[2]
    for i = 3, math.random(2, 5) do
      given[net.variables[i]] = 1
    end
    local joint = prob.query(net, { first, second }, { given = given }).distribution
    local independent, path = prob.independent(net, first, second, { given = given })
    assert.equal(math.abs(joint[1][1] * joint[2][2] - joint[1][2] * joint[2][1]) < 1e-14, independent)
    verdicts[independent] = true
    if path then
      assert.same({ first, second, #path }, { path[1], path[#path], #moonlab.set(path) })
      for i = 2, #path - 1 do
        local parents = moonlab.set(net:parents(path[i]))
        assert.is_true(given[path[i]] == nil or parents:has(path[i - 1]) and parents:has(path[i + 1]))
      end
    end
  end
  assert.same({ [true] = true, [false] = true }, verdicts)
end)

describe("decisions", function()
  it("solve the oil wildcatter, and price information", function()
    local decision = prob.decide(prob.load("oil"))
    assert.near(22.5, decision.utility, 1e-9)
    assert.same({ true, { Test = true, Result = "diffuse" }, false }, {
      decision.choice,
      decision.policy.Drill[1].given,
      decision.policy.Drill[1].choice,
    })
    assert.near(55 - 22.5, prob.information(prob.load("oil"), "Oil").value, 1e-9)
    assert.near(0.56 * 100 + 0.14 * 40 + 0.27 * 60 - 70, prob.information(prob.load("picnic"), "Forecast").value, 1e-9)
    assert.equal(0, prob.information(prob.load("picnic"), "Forecast", { given = { Weather = "wet" } }).value)
    helper.raises(function()
      prob.information(prob.load("oil"), "Result")
    end, "Result depends on the decision Test")
    helper.raises(function()
      prob.query(prob.load("oil"), "Result")
    end, "depends on the decision Test")
  end)

  it("agree with trying every choice in every case", function()
    for seed = 1, 30 do
      moonlab.seed(seed)
      local entries = plain.entries(4, 0.2)
      table.insert(entries, { "D", parents = { "V2" }, values = { 1, 2 }, decision = true })
      local function payoff(choice, third, fourth)
        return (seed * 7 + choice * third * 5 + fourth * choice * choice) % 11
      end
      table.insert(entries, { "U", parents = { "D", "V3", "V4" }, utility = payoff })
      local net, sums, best = prob.network(entries), { { 0, 0 }, { 0, 0 }, { 0, 0 } }, 0
      for _, world in ipairs(plain.worlds(net)) do
        local values = world.values
        local sum = sums[values.V2]
        sum[values.D] = sum[values.D] + 2 * world.chance * payoff(values.D, values.V3, values.V4)
      end
      for _, sum in ipairs(sums) do
        best = best + math.max(sum[1], sum[2])
      end
      assert.near(best, prob.decide(net).utility, 1e-9)
    end
  end)
end)
