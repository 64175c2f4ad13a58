local helper = require("support.helper")

local function dataset(columns, rows)
  return data.table({ columns = columns, rows = rows })
end

describe("the restaurant", function()
  local d = data.load("restaurant")
  local t = tree.id3(d, { trace = true })

  it("has the textbook's gains", function()
    local gains = tree.gains(d)
    assert.near(0.5409, gains.Patrons, 5e-5)
    assert.near(0.1957, gains.Hungry, 5e-5)
    assert.equal(0, gains.Type)
    assert.matches("^attribute +gain\nPatrons +0.5409\n", tostring(gains))
  end)

  it("tests Hungry, the first of five that tie, under Patrons = Full", function()
    local full = t.root.branches.Full
    assert.same({ "Patrons", "Hungry", 6 }, { t.root.attribute, full.attribute, full.weight })
    for _, gains in ipairs({ t:gains(full), tree.gains(d, { where = { Patrons = "Full" } }) }) do
      local tied = 0
      for _, gain in pairs(gains) do
        tied = tied + (math.abs(gain - 0.2516) < 5e-5 and 1 or 0)
      end
      assert.equal(5, tied)
      assert.is_nil(gains.Patrons)
    end
    assert.same({ 8, 12, 4, 1 }, { t.leaves, t.size, t.depth, t:score(d) })
  end)

  it("gives an empty branch its parent's majority", function()
    local french = t:node("Full", "Yes", "French")
    assert.same({ 0, "Yes" }, { french.weight, french.prediction })
    local row = { Patrons = "Full", Hungry = "Yes", Type = "French" }
    assert.same({ Yes = 0.5, No = 0.5 }, t:probabilities(row))
    assert.equal("Yes", t:predict(row))
  end)

  it("traces each node with the gains that were compared", function()
    assert.equal(t.size, #t.trace)
    for _, event in ipairs(t.trace) do
      if event.attribute == "Hungry" then
        assert.same({ { "Patrons = Full" }, { Yes = 2, No = 4 } }, { event.path, event.counts })
        assert.same(t:gains(t:node("Full")), event.gains)
      end
    end
    assert.matches("1%. The root: 12 rows %(6 Yes, 6 No%); test Patrons", t:table())
    assert.matches("Patrons +0%.5409  <%- chosen", t:table())
    assert.matches("Type = French: 0 rows; leaf Yes (no rows, so as its parent)", t:table(), 1, true)
  end)

  it("gives a rule for each leaf", function()
    assert.equal(8, #t:rules())
    assert.matches("if Patrons = Full and Hungry = No then WillWait = No (2)", tostring(t:rules()), 1, true)
  end)

  it("keeps only Patrons after chi-square pruning", function()
    local pruned = tree.id3(d, { significance = 0.05, trace = true })
    assert.same({ 3, "Patrons" }, { pruned.leaves, pruned.root.attribute })
    local last = pruned.trace[#pruned.trace]
    assert.same({ "prune", "Hungry" }, { last.kind, last.attribute })
    assert.near(1.5, last.chi_square, 1e-12)
    assert.near(0.220671, last.p_value, 1e-6)
    -- Patrons has a chi-square of 6.67 with two degrees of freedom: p = 0.0357.
    assert.equal(3, tree.id3(d, { significance = 0.036 }).leaves)
    assert.equal(1, tree.id3(d, { significance = 0.035 }).leaves)
  end)

  it("is learned better from more examples of a written tree", function()
    local by_type = { "Type", French = "Yes", Thai = "No", Burger = "Yes", Italian = "No" }
    local hungry = { "Hungry", No = "No", Yes = by_type }
    local truth = tree.new({ "Patrons", None = "No", Some = "Yes", Full = hungry }, { like = d })
    local unseen = truth:examples(500, { seed = 0 })
    assert.same(d.columns, unseen.columns)
    local function accuracy(rows)
      local sum = 0
      for seed = 1, 10 do
        sum = sum + tree.id3(truth:examples(rows, { seed = seed })):score(unseen)
      end
      return sum / 10
    end
    assert.is_true(accuracy(5) < 0.8 and accuracy(40) > 0.85 and accuracy(300) > 0.99)
  end)
end)

describe("id3", function()
  it("gives a noisy leaf its own majority", function()
    local rows = { { "a", "no" }, { "a", "yes" }, { "a", "yes" }, { "b", "no" }, { "b", "no" } }
    local t = tree.id3(dataset({ "x", "y" }, rows))
    assert.equal("Tree for y: 2 leaves, 3 nodes, depth 1\nx = a: yes (3/1)\nx = b: no (2)", tostring(t))
  end)

  it("gives a tie to the class seen first", function()
    for _, classes in ipairs({ { "b", "a" }, { 1, 0 }, { false, true } }) do
      local t = tree.id3(dataset({ "x", "y" }, { { 1, classes[1] }, { 1, classes[2] } }))
      assert.same({ classes[1], 0, 1 }, { t:predict({ x = 1 }), t.depth, t.leaves })
    end
  end)

  it("learns XOR, where no first split gains", function()
    for _, v in ipairs({ { 0, 1 }, { "f", "t" } }) do
      local off, on = table.unpack(v)
      local d = dataset({ "a", "b", "y" }, { { off, off, 0 }, { off, on, 1 }, { on, off, 1 }, { on, on, 0 } })
      assert.same({ 4, 1, 1 }, { tree.id3(d).leaves, tree.id3(d):score(d), tree.cart(d):score(d) })
    end
  end)

  it("falls for a many-valued attribute, and the others do not", function()
    local rows = {}
    for i = 1, 20 do
      rows[i] = { "day " .. i, (i % 2 == 0 or i == 1) and "wet" or "dry", i % 2 == 0 }
    end
    local d = dataset({ "day", "sky", "y" }, rows)
    assert.same({ "day", "sky" }, { tree.id3(d).root.attribute, tree.c45(d).root.attribute })
    local t = tree.cart(d)
    assert.same({ "sky", { "day" }, 0 }, { t.root.attribute, t.ignored, tree.forest(d).importances.day })
    assert.matches("seldom repeat: day", tostring(t))
    assert.equal("day", tree.cart(d, { identifiers = true }).root.attribute)
  end)
end)

describe("faults of other tools", function()
  local learners = { tree.id3, tree.cart, tree.c45({ min_leaf = 1, prune = false }) }

  it("parts numbers that are close or huge, at finite thresholds", function()
    for _, pair in ipairs({
      { 16777216, 16777217 },
      { 1e308, 1.7e308 },
      { -1.7e308, 1.7e308 },
      { 1, 1 + 2 ^ -52 },
      { 0, 5e-324 },
    }) do
      local d = dataset({ "x", "y" }, { { pair[1], "low" }, { pair[2], "high" }, { 1.75e308, "high" } })
      for _, learner in ipairs(learners) do
        local t = learner(d)
        assert.is_true(pair[1] <= t.root.threshold and t.root.threshold < pair[2])
        assert.same({ "low", "high", "high" }, t:predict(d))
      end
    end
  end)

  it("puts a threshold where it is printed", function()
    for _, case in ipairs({ { 5.1, 5.2, 5.15 }, { -1.1, 1.2, 0.05 }, { 0.1, 0.7, 0.4 } }) do
      assert.equal(case[3], tree.cart(dataset({ "x", "y" }, { { case[1], "a" }, { case[2], "b" } })).root.threshold)
    end
  end)

  it("averages huge and tiny targets", function()
    for _, unit in ipairs({ 1e308, 1e-300 }) do
      local d = dataset({ "x", "y" }, { { 1, -1.5 * unit }, { 2, -1.5 * unit }, { 3, 1.5 * unit }, { 4, 1.6 * unit } })
      local t = tree.cart(d, { task = "regress", depth = 1 })
      assert.same({ 2.5, 1 }, { t.root.threshold, t.importances.x })
      assert.near(1.55, t:predict({ x = 9 }) / unit, 1e-12)
      local forest = tree.forest(d, { task = "regress", trees = 9, seed = 1 })
      assert.is_true(forest:predict({ x = 9 }) / unit <= 1.6001 and forest.oob_score <= 1)
    end
  end)

  it("takes the first of two identical columns", function()
    local rows = {}
    for i = 1, 3000 do
      local x = i * 7919 % 1000
      rows[i] = { x, x, "c" .. i % 3, "c" .. i % 3, (x // 100 + i % 3 + (i % 11 == 0 and 1 or 0)) % 2 }
    end
    local bagging = tree.forest({ features = "all", trees = 3 })
    for _, learner in ipairs({ tree.id3({ min_gain = 1e-9 }), tree.cart, tree.c45, bagging }) do
      local importances = learner(dataset({ "a", "b", "c", "d", "y" }, rows), { threads = 2 }).importances
      assert.same({ 0, 0 }, { importances.b, importances.d })
    end
  end)

  it("answers for an unseen value from the node that cannot place it", function()
    local d = dataset({ "colour", "y" }, { { "blue", "no" }, { "red", "yes" }, { "red", "yes" }, { "red", "yes" } })
    for _, learner in ipairs(learners) do
      local t, green = learner(d), { colour = "green" }
      assert.same({ 2, "yes", 0.75 }, { t.leaves, t:predict(green), t:probabilities(green).yes })
      assert.same({ "yes" }, t:predict(dataset({ "colour", "y" }, { { "green", "no" } })))
      assert.equal("colour = green, which no branch takes: yes (4/1)\nSo y = yes (75%)", tostring(t:explain(green)))
    end
  end)
end)

describe("c45", function()
  it("prunes by the estimates of Quinlan's example", function()
    local rows = { { "u", "republican" } }
    for i = 1, 15 do
      rows[i + 1] = { i <= 6 and "n" or "y", "democrat" }
    end
    local t = tree.c45(dataset({ "vote", "party" }, rows), { trace = true, min_leaf = 1 })
    local last = t.trace[#t.trace]
    assert.same({ "democrat (16/1)", "prune" }, { t:text(), last.kind })
    assert.near(3.273, last.before, 1e-3)
    assert.near(2.5, last.after, 0.05)
    assert.equal(3, tree.c45(t.data, { prune = false, min_leaf = 1 }).leaves)
  end)

  for _, name in ipairs({ "weather.nominal", "weather.numeric", "iris", "vote", "diabetes", "soybean" }) do
    it("grows J48's tree for " .. name, function()
      local d = data.read(helper.reference("tables/" .. name .. ".arff", pending))
      local report = require("moonlab.support.files").read(helper.reference("tables/j48/" .. name .. ".txt", pending))
      local t = tree.c45(d)
      assert.equal((report:match("%-%-\n\n(.-)\n\n"):gsub("%.0([/)])", "%1")), t:text())
      assert.equal(tonumber(report:match("Number of Leaves%s*:%s*(%d+)")), t.leaves)
      assert.equal(tonumber(report:match("Size of the tree%s*:%s*(%d+)")), t.size)
      assert.near(tonumber(report:match("Correctly Classified Instances%s*(%d+)")), t:score(d) * #d, 1e-9)
    end)
  end
end)
