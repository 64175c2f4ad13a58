-- Agreement with scikit-learn and pandas, whose figures tests/reference/trees.py recorded.
local files = require("moonlab.support.files")
local helper = require("support.helper")
local json = require("moonlab.native.json")
local reference = require("support.reference_tables")

local TESTS = debug.getinfo(1, "S").source:match("^@(.*)lua/tree/[^/]*$")
local RECORDED = json.decode(files.read(TESTS .. "reference/trees.json"))

-- The same trees grow where every column is numbers with at most 255 values. Past that the bins differ, and
-- scikit-learn leaves a category's levels of under 10 rows together, so that it fits the training rows less closely.
local SAME_TREES = { iris = true, cpu = true, titanic = true }
local LOSS_WITHIN, CATEGORIES_WITHIN = 0.015, { vote = 0.03, soybean = 0.1 }

-- Five folds of a small table are this noisy.
local SCORE_WITHIN = 0.03

local function loss_of(model, d)
  local sum, answers = 0, model.classes and model:probabilities(d) or model:predict(d)
  for row, truth in ipairs(d:column(d.target)) do
    sum = sum + (model.classes and -math.log(answers[row][truth]) or (answers[row] - truth) ^ 2)
  end
  return sum / #d
end

local function read(name, pending)
  local entry = reference.TABLES[name]
  return data.read(helper.reference("tables/" .. entry[1], pending), entry[2]), entry.task
end

for name, recorded in pairs(RECORDED.learners) do
  describe("on the table " .. name, function()
    it("tree.boost fits as scikit-learn does with the same settings", function()
      local d, task = read(name, pending)
      local boost = tree.boost({ trees = 30, depth = 3, min_leaf = 20, task = task })
      local within = SAME_TREES[name] and 1e-4 or CATEGORIES_WITHIN[name] or LOSS_WITHIN
      assert.near(1, loss_of(boost(d), d) / recorded.loss, within)
      if recorded.balanced_loss then
        assert.near(1, loss_of(boost(d, { class_weights = "balanced" }), d) / recorded.balanced_loss, within)
      end
    end)

    if recorded.votes then
      it("tree.adaboost and a weighted tree.cart grow scikit-learn's trees", function()
        local d = read(name, pending)
        local boosted = tree.adaboost(d, { depth = 1 })
        for round, vote in ipairs(recorded.votes) do
          assert.near(vote, boosted.history[round].vote, 1e-9)
          assert.near(recorded.errors[round], boosted.history[round].error, 1e-9)
        end
        assert.near(recorded.adaboost_loss, loss_of(boosted, d), 1e-9)
        local cart = tree.cart(d, { depth = 4, min_leaf = 5, class_weights = "balanced", task = "classify" })
        assert.near(recorded.cart_loss, loss_of(cart, d), 1e-8)
      end)
    end
  end)
end

describe("the defaults", function()
  it("score at least as well as scikit-learn's on average, and nearly so on each table", function()
    local leads = { histogram = 0, exact = 0, adaboost = 0 }
    for name, recorded in pairs(RECORDED.learners) do
      local d, task = read(name, pending)
      local boost = reference.judge(tree.boost({ task = task, threads = 1 }), d)
      local adaboost = recorded.adaboost and reference.judge(tree.adaboost({ threads = 1 }), d)
      for peer, score in pairs({ histogram = boost, exact = boost, adaboost = adaboost }) do
        assert.is_true(score > recorded[peer] - SCORE_WITHIN, ("%s, %s: %.3f"):format(name, peer, score))
        leads[peer] = leads[peer] + score - recorded[peer]
      end
    end
    assert.is_true(math.min(leads.histogram, leads.exact, leads.adaboost) > 0)
  end)
end)

describe("the table operations", function()
  it("give what pandas gives", function()
    local d, recorded = data.read(helper.reference("tables/titanic-train.csv", pending)), RECORDED.tables
    local statistics =
      { "count", "distinct", "sum", "mean", "median", "deviation", "variance", "min", "max", "first", "last", 0.9 }
    local groups = d:group({ "Sex", "Pclass" }, { Age = statistics })
    for group, figures in ipairs(recorded.groups) do
      for i, figure in ipairs(figures) do
        assert.near(figure, groups:column(i + 2)[group], 1e-10)
      end
    end
    assert.same(recorded.counts, { table.unpack(d:count("Embarked"):column("count")) })
    for _, method in ipairs({ "pearson", "spearman" }) do
      local correlations = d:correlations({ method = method })
      for i, row in ipairs(recorded[method]) do
        for j, value in ipairs(row) do
          assert.near(value, correlations[correlations[i]][correlations[j]], 1e-12)
        end
      end
    end
    local sorted = d:sort({ "Embarked", "Age" }, { descending = "Age" }):column("PassengerId")
    for i, id in ipairs(recorded.sorted) do
      assert.equal(id, sorted[20 * i - 19])
    end
    local joined = d:join(d:complete("Cabin"):select("Cabin", "Fare"), "Cabin", { how = "left" })
    assert.same({ recorded.joined[1], recorded.joined[2] }, { #joined, #joined:complete("Fare_2") })
    assert.near(recorded.joined[3], joined:sum("Fare_2"), 1e-8)
    assert.near(recorded.filled, d:fill({ Age = "median" }, { by = { "Sex", "Pclass" } }):sum("Age"), 1e-8)
  end)
end)
