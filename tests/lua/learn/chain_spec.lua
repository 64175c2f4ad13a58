local helper = require("support.helper")

local PEOPLE = data.parse("age,town,ill\n20,Ely,no\n?,Ely,no\n30,?,no\n70,Rye,yes\n60,Rye,yes\n25,Ely,no\n")

describe("steps", function()
  it("fill with figures of the training rows, in rows and in datasets", function()
    local filler = learn.fill(PEOPLE)
    assert.same({ age = 30, town = "Ely" }, filler.values)
    local other = data.parse("age,town,ill\n?,?,no\n1,Rye,no")
    assert.same({ age = 30, town = "Ely", ill = "no" }, filler:transform(other):row(1))
    assert.same({ age = 30, town = "Rye" }, filler:transform({ town = "Rye" }))
    assert.same({ age = 41, town = "none" }, learn.fill({ age = "mean", town = "none" })(PEOPLE).values)
  end)

  it("scale inputs alone, and keep the order of the columns", function()
    local scaler = learn.scale(PEOPLE, { method = "minmax" })
    local scaled = scaler:transform(PEOPLE)
    assert.same({ PEOPLE.columns, "ill" }, { scaled.columns, scaled.target })
    assert.same({ 0, nil, 0.2, 1, 0.8, 0.1, n = 6 }, scaled:column("age"))
    assert.equal(2, scaler:transform({ age = 120 }).age)
  end)

  it("leave alone a column that names the rows, so that it is still left out", function()
    local d = data.load("iris"):derive("id", function(_, number) return number end)
    assert.same({ "id" }, learn.chain({ learn.fill, learn.scale, learn.knn })(d).ignored)
  end)

  it("explain rules that cannot be kept", function()
    helper.raises(function() learn.fill(PEOPLE, { age = "meedian" }) end, 'Did you mean "median"')
    helper.raises(function() learn.fill(PEOPLE, { ill = "mode" }) end, "is the target")
    helper.raises(function() learn.fill(PEOPLE, { age = "previous" }) end, "order of the rows")
    helper.raises(function() learn.scale(PEOPLE, { columns = { "town" } }) end, "no scale")
  end)
end)

describe("a chain", function()
  local iris = data.load("iris")
  local chain = learn.chain({ learn.fill, learn.scale, learn.pca({ components = 2 }), learn.logistic })

  it("answers alike for a dataset, a named row and a list, and after it is saved", function()
    local model, path = chain(iris), helper.folder() .. "/chain.model"
    model:save(path)
    local loaded, expected = moonlab.load(path), model:probabilities(iris)[60].versicolor
    assert.near(expected, loaded:probabilities(iris:row(60)).versicolor, 1e-12)
    assert.near(expected, loaded:probabilities({ 5.2, 2.7, 3.9, 1.4 }).versicolor, 1e-12)
    assert.same(model:predict(iris), loaded:predict(iris:drop("species")))
    assert.same(model:decision(iris), loaded:decision(iris))
    helper.raises(function() model:predict({ petal_lenght = 1 }) end, 'Did you mean "petal_length"')
  end)

  it("learns a step of the script's inside each fold, and shows it no target of a test row", function()
    local sizes, targets_seen = {}, 0
    local function spy(training)
      table.insert(sizes, #training)
      return {
        transform = function(_, d)
          targets_seen = targets_seen + (#d < 100 and #d:complete("species") or 0)
          return d:drop("sepal_width")
        end,
      }
    end
    local own = learn.chain({ spy, learn.bayes })
    local result = learn.cross_validate(own, iris, { folds = 3, seed = 1 })
    assert.same({ { 100, 100, 100 }, 0 }, { sizes, targets_seen })
    local plain = learn.cross_validate(learn.bayes, iris:drop("sepal_width"), { folds = 3, seed = 1 })
    assert.same(plain.scores, result.scores)
    assert.equal("setosa", own(iris):predict(iris:row(1)))
    helper.raises(function() own(iris):save(helper.folder() .. "/own.model") end, "holds no code")
  end)

  it("may end in a learner of the script's", function()
    local own = learn.chain({ learn.scale, function()
      return function(row) return row.species or row.petal_length < -0.8 and "setosa" or "virginica" end
    end })
    assert.equal(2 / 3, own(iris):score(iris))
  end)

  it("keeps a target of amounts out of the components", function()
    local d = iris:drop("species")
    assert.equal(3, #learn.chain({ learn.pca, learn.linear })(d).steps[1].columns)
  end)

  it("hands each option to the step that takes it", function()
    local model = chain(iris, { components = 3, ["logistic.scale"] = "none", ["2.method"] = "minmax" })
    assert.same({ 3, 4.3 }, { #model.steps[3].explained, model.steps[2].scales.sepal_length.center })
    helper.raises(function() chain({ scale = "none" }) end, '"pca.scale" or "logistic.scale"')
    helper.raises(function() chain({ component = 1 }) end, 'Did you mean "components"')
  end)

  it("carries a column of weights to its learner", function()
    local d = iris:derive("weight", function(row) return row.species == "virginica" and 50 or 1 end)
    local model = learn.chain({ learn.scale, learn.pca, learn.logistic({ row_weights = "weight" }) })(d)
    assert.equal(4, #model.steps[2].columns)
    assert.equal(1, learn.score(model, iris, { metric = "recall", positive = "virginica" }))
  end)

  it("keeps the weights whole and out of the inputs, whichever step names them", function()
    local d = iris:derive("weight", function(_, number) return number % 7 + 1 end)
    local weighted, scale = { row_weights = "weight" }, learn.scale({ method = "minmax" })
    local expected = learn.logistic(d, weighted):probabilities(iris:row(71)).virginica
    local inner = learn.chain({ learn.fill, learn.logistic(weighted) })
    for _, steps in ipairs({
      { scale, inner },
      { scale, learn.tune(inner, { grid = { identifiers = { false } }, folds = 2 }) },
      { scale(weighted), learn.logistic },
    }) do
      assert.near(expected, learn.chain(steps)(d):probabilities(iris:row(71)).virginica, 1e-6)
    end
    local net = learn.chain({ scale(weighted), neural.train({ epochs = 1 }) })(d).model
    assert.equal(4, #net.schema.inputs)
    local gaps = d:derive("weight", function(_, number) return number > 1 and 2 or nil end)
    helper.raises(function() inner(gaps) end, 'no value for its weight "weight"')
    assert.equal(1, learn.chain({ learn.fill({ weight = 1 }), learn.logistic(weighted) })(gaps).steps[1].values.weight)
  end)

  it("takes a validation dataset through its steps", function()
    local training, validation = iris:split(0.6, { seed = 1 })
    local scaler, boost = learn.scale(training), tree.boost({ validation = validation })
    local expected = tree.boost(scaler:transform(training), { validation = scaler:transform(validation) }).history
    assert.same(expected, learn.chain({ learn.scale, boost })(training).model.history)
    assert.same(expected, learn.chain({ learn.scale, learn.chain({ boost }) })(training).model.model.history)
  end)

  it("has the AUC of its probabilities, for each class of a logistic model", function()
    for _, d in ipairs({ iris, iris:filter(function(row) return row.species ~= "setosa" end) }) do
      d = d:select("sepal_length", "sepal_width", "species")
      for _, model in ipairs({ learn.logistic(d), learn.chain({ learn.scale, learn.logistic })(d) }) do
        for _, class in ipairs({ "versicolor", "virginica" }) do
          local chances = {}
          for row, given in ipairs(model:probabilities(d)) do
            chances[row] = given[class]
          end
          local auc = learn.roc(model, d, { positive = class }).auc
          assert.is_true(auc > 0.7)
          assert.equal(learn.roc(chances, d, { positive = class }).auc, auc)
        end
      end
    end
  end)

  it("names the limit that cut a step short", function()
    local model = learn.chain({ learn.scale, learn.logistic({ iterations = 1 }) })(iris)
    assert.same({ "limit", "iterations" }, { model.status, model.reason })
  end)

  it("explains steps in the wrong order", function()
    helper.raises(function() learn.chain({ learn.knn, learn.scale })(iris) end, "step 1 gave learn.Neighbours")
    helper.raises(function() learn.chain({ learn.scale })(iris) end, "predicts nothing")
    helper.raises(function() learn.chain({ function(d) return d end, learn.knn })(iris) end, "gave a dataset")
  end)

  it("survives each failing allocation", function()
    helper.fail_each_allocation(function()
      return learn.chain({ learn.fill, learn.scale, learn.bayes })(PEOPLE):predict(PEOPLE)
    end)
  end)
end)
