local tables = require("support.tables")

local function with_outputs(d)
  local layers = { neural.dense(8, "relu"), neural.dense(#d:levels("target"), "softmax") }
  return neural.train(d, { layers = layers, epochs = 2 })
end

local CLASSIFIERS = {
  ["learn.knn"] = learn.knn,
  ["learn.bayes"] = learn.bayes,
  ["learn.majority"] = learn.majority,
  ["learn.multinomial"] = learn.multinomial,
  ["learn.chain"] = learn.chain({ learn.fill, learn.scale, learn.bayes }),
  ["learn.kmeans"] = learn.kmeans({ k = 3, iterations = 5 }),
  ["learn.logistic"] = learn.logistic({ iterations = 5 }),
  ["learn.mixture"] = learn.mixture({ iterations = 5, tolerance = 0, covariance = "diagonal", start = "random" }),
  ["tree.id3"] = function(d) return tree.id3(d:select("group", "target")) end,
  ["tree.c45"] = tree.c45,
  ["tree.cart"] = tree.cart,
  ["tree.forest"] = tree.forest({ trees = 5 }),
  ["tree.adaboost"] = tree.adaboost({ trees = 5, depth = 2 }),
  ["tree.boost"] = tree.boost({ trees = 3, depth = 3 }),
  ["neural.train"] = with_outputs,
  ["neural.perceptron"] = neural.perceptron({ epochs = 3 }),
  ["neural.compete"] = neural.compete({ units = 3, epochs = 2 }),
  ["neural.som"] = neural.som({ width = 4, height = 4, epochs = 2 }),
}
local REGRESSORS = { ["learn.linear"] = learn.linear, ["tree.cart of numbers"] = tree.cart }

-- Each learner is trained, and then its model is used. A fixed number of rows is predicted, one by one.
local function groups_for(learners, more)
  local training, all = {}, {}
  for name, learner in pairs(learners) do
    training[name] = function(d) return learner(d) end
    local using = tables.groups({
      [name .. ": predict, score"] = function(given)
        for number = 1, #given.few do
          given.model:predict(given.few:row(number))
        end
        return given.model:score(given.few)
      end,
      [name .. ": print, save, load"] = function(given, folder)
        given.model:save(folder .. "/saved.model")
        return tostring(moonlab.load(folder .. "/saved.model"))
      end,
    }, {
      regress = more.regress,
      prepare = function(d) return { model = learner(d), few = d:head(200) } end,
    })
    all = tables.joined(all, using)
  end
  return tables.joined(tables.groups(training, more), all)
end

-- Least squares takes the square of the number of weights for each row.
local SQUARE = { ["learn.linear"] = 100 }

local judging = tables.groups({
  ["learn.cross_validate"] = function(d) return tostring(learn.cross_validate(learn.majority, d)) end,
  ["learn.curve"] = function(d) return tostring(learn.curve(learn.majority, d)) end,
  ["learn.confusion"] = function(d) return tostring(learn.confusion(learn.majority(d), d)) end,
  ["learn.report"] = function(d) return tostring(learn.report(learn.majority(d), d)) end,
  ["learn.compare"] = function(d) return tostring(learn.compare({ learn.majority, learn.bayes }, d)) end,
  ["tree.gains"] = function(d) return tostring(tree.gains(d)) end,
}, {})

local inside_a_tree = tables.groups({
  ["tree:rules, tree:text"] = function(t) return tostring(t:rules()), t:text() end,
  ["tree:table"] = function(t) return t:table() end,
  ["tree:pruning_path"] = function(t) return t:pruning_path() end,
  ["tree:examples"] = function(t) return t:examples(200) end,
  ["plot.save of a traced tree"] = function(t, folder) plot.save(t, folder .. "/tree.html") end,
}, { prepare = function(d) return tree.cart(d, { trace = true }) end })

local sequences = {
  {
    along = "items",
    size = 5000,
    prepare = function(n)
      local wave = {}
      for i = 1, n do
        wave[i] = math.sin(i / 4)
      end
      return { text = ("to be, or not to be "):rep(n // 20), wave = wave }
    end,
    calls = {
      ["neural.text"] = function(given)
        local model = neural.text(given.text, { hidden = 16, steps = 5 })
        return model:bits(given.text), model:sample({ length = #given.text })
      end,
      ["neural.sequence"] = function(given) return neural.sequence(given.wave, { steps = 5 }):predict(given.wave) end,
    },
  },
}

-- The rows grow, and the levels or the classes with them.
local function row_by_row(name, learner, classes)
  return {
    along = "levels, each in 20 rows",
    size = 190,
    prepare = function(n)
      local d = tables.make({ rows = 20 * n, levels = n, classes = classes })
      return { model = learner(d:head(4 * n)), d = d }
    end,
    calls = {
      [name .. ": predict each row"] = function(given)
        for _, row in given.d:rows() do
          given.model:predict(row)
        end
      end,
    },
  }
end

local together = {
  row_by_row("learn.linear", learn.linear),
  row_by_row("learn.logistic", learn.logistic({ iterations = 5 }), 3),
  {
    along = "rows",
    size = 5000,
    prepare = function(n) return tables.make({ rows = n, classes = 3 }) end,
    calls = {
      ["learn.pca, transform"] = function(d) return learn.pca(d):transform(d) end,
      ["learn.lasso"] = function(d) return learn.lasso(d:drop("target"):with_target(1)) end,
    },
  },
  {
    along = "pairs of rows",
    size = 250000,
    prepare = function(n) return tables.make({ rows = math.floor(n ^ 0.5), classes = 3 }) end,
    calls = {
      ["learn.svm"] = function(d) return learn.svm(d) end,
      ["learn.hierarchy"] = function(d) return learn.hierarchy(d) end,
    },
  },
  row_by_row("learn.kmeans", learn.kmeans({ k = 3, iterations = 5 }), 3),
  row_by_row("neural.train", with_outputs, 3),
  {
    along = "classes, each in 5 rows",
    size = 200,
    prepare = function(n) return tables.make({ rows = 5 * n, classes = n }) end,
    calls = {
      ["tree.cart, confusion, print"] = function(d)
        local model = tree.cart(d)
        return tostring(model), tostring(learn.confusion(model, d))
      end,
    },
  },
}

return tables.joined(
  together,
  groups_for(CLASSIFIERS, {}),
  groups_for(REGRESSORS, { regress = true, needs = { columns = SQUARE, levels = SQUARE } }),
  judging,
  inside_a_tree,
  sequences
)
