local core = require("moonlab.native.core")
local nodes = require("moonlab.tree.nodes")

local COLUMNS = { "fine", "coarse", "noise", "word", "y" }

-- `classes` of 0 gives a target of numbers.
local function draw(seed, count, classes, missing)
  local random, rows = core.generator(seed), {}
  for r = 1, count do
    local word = random(6)
    local row = { random(), random(0, 40), random(), "w" .. word }
    local signal = row[1] + row[2] / 80 + word % 3 / 4 + random() / 2
    row[5] = classes == 0 and signal or "c" .. math.floor(signal * 2) % classes
    for c = 1, 4 do
      row[c] = random() >= (missing or 0) and row[c] or nil
    end
    rows[r] = row
  end
  return data.table({ columns = COLUMNS, rows = rows })
end

local function impurity(targets, criterion)
  local counts, sum, squares = {}, 0, 0
  for _, target in ipairs(targets) do
    if criterion == "variance" then
      sum, squares = sum + target, squares + target ^ 2
    else
      counts[target] = (counts[target] or 0) + 1
    end
  end
  for _, count in pairs(counts) do
    local share = count / #targets
    sum = sum + share * (criterion == "gini" and 1 - share or -math.log(share, 2))
  end
  return criterion == "variance" and squares / #targets - (sum / #targets) ^ 2 or sum
end

-- Tries every threshold and every group of words.
local function best_gain(rows, criterion, min_leaf)
  local best = 0
  local function try(goes_left)
    local all, sides = {}, { [true] = {}, [false] = {} }
    for i, row in ipairs(rows) do
      all[i] = row.y
      table.insert(sides[goes_left(row)], row.y)
    end
    local left, right = sides[true], sides[false]
    if math.min(#left, #right) >= min_leaf then
      local after = (#left * impurity(left, criterion) + #right * impurity(right, criterion)) / #all
      best = math.max(best, impurity(all, criterion) - after)
    end
  end
  for c = 1, 3 do
    for _, pivot in ipairs(rows) do
      try(function(row)
        return row[COLUMNS[c]] <= pivot[COLUMNS[c]]
      end)
    end
  end
  for group = 1, 31 do
    try(function(row)
      return group >> (tonumber(row.word:sub(2)) - 1) & 1 == 1
    end)
  end
  return best
end

describe("a grown tree", function()
  it("takes the best split that there is at every node", function()
    for seed, case in ipairs({ { "gini", 2 }, { "entropy", 2 }, { "gini", 4 }, { "entropy", 3 }, { "variance", 0 } }) do
      local d, min_leaf = draw(seed, 70, case[2]), seed % 2 * 2 + 1
      local t, rows_at = tree.cart(d, { criterion = case[1], min_leaf = min_leaf }), {}
      for r = 1, #d do
        for _, step in ipairs(t:explain(d:row(r)).steps) do
          rows_at[step.node] = rows_at[step.node] or {}
          table.insert(rows_at[step.node], d:row(r))
        end
      end
      assert.is_true(t.leaves > 5)
      for node, rows in pairs(rows_at) do
        assert.equal(#rows, node.weight)
        assert.near(best_gain(rows, case[1], min_leaf), node.gain, 1e-9)
      end
    end
  end)

  it("is the same with a trace, which rules no column out unseen", function()
    for seed, criterion in ipairs({ "gini", "entropy", "gini", "entropy" }) do
      local d = draw(seed, 2000, seed > 2 and 2 or 4)
      local options = { criterion = criterion, min_leaf = seed }
      assert.equal(tree.cart(options)(d, { trace = true }):text(), tree.cart(d, options):text())
    end
  end)

  it("is the same on any number of threads", function()
    local d = draw(1, 6000, 3, 0.02)
    for _, learner in ipairs({ tree.id3({ depth = 7 }), tree.c45, tree.cart }) do
      assert.equal(learner(d, { threads = 1 }):text(), learner(d, { threads = 3 }):text())
    end
    local forest = tree.forest({ trees = 7, seed = 5 })
    local one, three = forest(d, { threads = 1 }), forest(d, { threads = 3 })
    assert.equal(one.oob_score, three.oob_score)
    assert.is_true(moonlab.equal(one:probabilities(d), three:probabilities(d)))
  end)

  it("explains a row with missing values as it predicts it", function()
    local d, asked = draw(2, 200, 3, 0.1), draw(3, 100, 3, 0.4)
    for _, learner in ipairs({ tree.id3, tree.c45, tree.cart, tree.cart({ missing = "share" }) }) do
      local t = learner(d)
      for r, prediction in ipairs(t:predict(asked)) do
        local explanation, chance = t:explain(asked:row(r)), 0
        for _, place in ipairs(explanation.ends) do
          local node = place.node.weight > 0 and place.node or place.node.parent
          chance = chance + place.share * node.counts[prediction] / node.weight
        end
        assert.equal(prediction, explanation.prediction)
        assert.near(t:probabilities(asked:row(r))[prediction], chance, 1e-12)
        assert.matches("So y = " .. prediction, tostring(explanation), 1, true)
      end
    end
  end)

  it("loses no weight to missing values, and finds the gains of its trace again", function()
    local d = draw(4, 150, 2, 0.15)
    for _, learner in ipairs({ tree.id3, tree.cart }) do
      local t, weight, place = learner(d, { trace = true }), 0, 0
      for node in nodes.walk(t.root) do
        place, weight = place + 1, weight + (node.attribute and 0 or node.weight)
        if node.attribute then
          assert.near(t.trace[place].gain, t:gains(node)[node.attribute], 1e-9)
        end
      end
      assert.near(#d, weight, 1e-6)
    end
  end)

  it("counts its rows again when c45 raises a branch", function()
    local raised = 0
    for seed = 1, 10 do
      local t, weight = tree.c45(draw(seed, 400, 3, 0.05), { trace = true }), 0
      for _, rule in ipairs(t:rules()) do
        weight = weight + rule.weight
      end
      assert.near(400, weight, 1e-6)
      raised = raised + select(2, t:table():gsub("replaces the test of", ""))
    end
    assert.is_true(raised > 0)
  end)

  it("is cut by alpha as its pruning path says", function()
    for _, classes in ipairs({ 0, 3 }) do
      local d = draw(5, 120, classes)
      local path = tree.cart(d):pruning_path()
      assert.is_true(#path > 10 and path[#path].leaves == 1)
      assert.near(tree.cart(d).root.impurity, path[#path].impurity, 1e-12)
      for i = 2, #path do
        assert.equal(path[i].leaves, tree.cart(d, { alpha = path[i].alpha }).leaves)
        assert.equal(path[i - 1].leaves, tree.cart(d, { alpha = path[i].alpha * (1 - 1e-7) }).leaves)
      end
    end
  end)

  it("may be thousands of levels deep", function()
    local rows = {}
    for x = 1, 3000 do
      rows[x] = { x, x % 2 }
    end
    local d = data.table({ columns = { "x", "y" }, rows = rows })
    local t = tree.id3(d)
    assert.same({ 2999, 1 }, { t.depth, t:score(d) })
    assert.same({ "x > 1499.5", "x <= 1500.5" }, t:rules()[1500].conditions)
    assert.equal(3000, #t:explain({}).ends)
    assert.is_true(#t:text() < 2e6)
    assert.matches("t:text() gives all of it", tostring(t), 1, true)
  end)

  it("reads pixels as it reads the same numbers", function()
    local random, pixels, labels, rows = core.generator(6), {}, {}, {}
    for r = 1, 400 do
      local a, b = random(0, 255), random(0, 255)
      local label = (a + b + random(60)) // 200
      pixels[r], labels[r], rows[r] = string.char(a, b), string.char(label), { a / 255, b / 255, label }
    end
    local folder = require("support.helper").folder({
      images = string.pack(">I4I4I4I4", 0x803, 400, 1, 2) .. table.concat(pixels),
      labels = string.pack(">I4I4", 0x801, 400) .. table.concat(labels),
    })
    local images = data.images(folder .. "/images", folder .. "/labels")
    local numbers = data.table({ columns = images.columns, rows = rows })
    assert.equal(tree.id3(numbers):text(), tree.id3(images):text())
  end)
end)

describe("a forest", function()
  it("beats its trees, knows its own accuracy, and finds what matters", function()
    for _, classes in ipairs({ 0, 2 }) do
      local d, unseen = draw(7, 1500, classes), draw(8, 1500, classes)
      local forest = tree.forest(d, { trees = 40, seed = 1 })
      assert.is_true(forest:score(unseen) > forest.trees[1]:score(unseen))
      assert.near(forest:score(unseen), forest.oob_score, 0.04)
      local shares = forest.importances
      assert.near(1, shares.fine + shares.coarse + shares.noise + shares.word, 1e-12)
      assert.is_true(shares.fine > shares.noise)
      assert.same({ 40, #d }, { #forest.trees, forest.trees[40].root.weight })
    end
  end)

  it("is the mean of its trees", function()
    local d = draw(9, 100, 0, 0.1)
    local forest, sum = tree.forest(d, { trees = 20, seed = 2 }), 0
    for _, member in ipairs(forest.trees) do
      sum = sum + member:predict(d:row(1))
    end
    assert.near(sum / 20, forest:predict(d:row(1)), 1e-12)
  end)

  it("follows its seed, and with no chance left is cart", function()
    local d = draw(10, 100, 2)
    local function first(options)
      return tree.forest({ trees = 2 })(d, options).trees[1]:text()
    end
    assert.equal(first({ seed = 1 }), first({ seed = 1 }))
    assert.not_equal(first({ seed = 1 }), first({ seed = 2 }))
    assert.equal(tree.cart(d):text(), first({ bootstrap = false, features = "all" }))
  end)
end)
