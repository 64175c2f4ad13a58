-- Logistic regression, the lasso and support vector machines: the conditions that their optima must meet.
local data = require("moonlab.data")
local helper = require("support.helper")
local learn = require("moonlab.learn")
local plot = require("moonlab.plot")

local IRIS, MOONS = data.load("iris"), data.load("moons", { rows = 400, noise = 0.3, seed = 1 })

local function drawn(thing, view)
  local path = helper.folder() .. "/picture.svg"
  plot.save(thing, path, { view = view })
  return require("moonlab.support.files").read(path)
end

local function towns(count)
  return data.generate(function(random)
    local town, size = random(count), random() * 4
    local label = town % 3 + size + random() > 3.5 and "big" or "small"
    return { size = size, town = random() > 0.05 and "town " .. town or nil, label = label }
  end, { rows = 30 * count, seed = 1, target = "label" })
end

describe("learn.logistic", function()
  it("gives the log odds of a table of counts", function()
    local d = data.parse("x,count,y\n0,30,no\n0,10,yes\n1,5,no\n1,15,yes\n")
    local model = learn.logistic(d, { penalty = 0, row_weights = "count" })
    assert.near(math.log(1 / 3), model.intercepts.yes, 1e-5)
    assert.near(math.log(9), model.weights.yes.x, 1e-5)
    assert.near(math.log(3), model:decision({ x = 1 }).yes, 1e-5)
    assert.matches("log odds that y is yes = -1.0986", tostring(model), 1, true)
  end)

  it("leaves no slope, in any scaling, for few levels and for many", function()
    local wide = data.generate(function(random, number)
      local row = { [151] = number % 2 == 0 and "even" or "odd" }
      for column = 1, 150 do
        row[column] = random() + number % 2 / 4
      end
      return row
    end, { rows = 20, seed = 1 })
    local cases = { { IRIS, "minmax" }, { towns(5), "none" }, { towns(90), "none" }, { wide, "none" } }
    for _, case in ipairs(cases) do
      local d, model = case[1], learn.logistic(case[1], { penalty = 0.01, scale = case[2] })
      local scaled = require("moonlab.model.encoding").encoder(model.schema, d, { scale = case[2] })
      local class, slopes = model.classes[2], {}
      for _, row in d:rows() do
        local miss = model:probabilities(row)[class] - (row[d.target] == class and 1 or 0)
        for i, value in ipairs(scaled:encode(row)) do
          slopes[i] = (slopes[i] or 0) + miss * value / #d
        end
      end
      for i, term in ipairs(model.terms) do
        assert.near(0, slopes[i] + 0.01 * model.weights[class][term] * scaled.features[i].spread, 1e-5)
      end
    end
  end)

  it("learns from images as from their numbers, on any threads", function()
    local digits = data.load("digits")
    local model = learn.logistic(digits, { threads = 1 })
    assert.same(model.weights, learn.logistic(digits, { threads = 3 }).weights)
    assert.near(model.objective, learn.logistic(digits:drop(1), { scale = "none" }).objective, 1e-5)
  end)

  it("says when no weights are best, and stops when it is asked to", function()
    assert.matches("told apart perfectly", tostring(learn.logistic(IRIS:head(100), { penalty = 0 })))
    local stopped = learn.logistic(IRIS, { callback = function(step) return step.iteration == 3 end })
    assert.same({ "stopped", 3, 4 }, { stopped.status, stopped.iterations, #stopped.history })
    assert.equal("iterations", learn.logistic(IRIS, { iterations = 2 }).reason)
  end)

  it("draws its boundary, its weights and its descent", function()
    assert.matches("10%% and 90%%", drawn(learn.logistic(MOONS)))
    assert.matches("petal_width", drawn(learn.logistic(IRIS), "weights"))
    assert.matches("objective", drawn(learn.logistic(IRIS), "curves"))
  end)
end)

describe("learn.lasso", function()
  it("shrinks the weights of columns at right angles by the penalty, down to 0", function()
    local d = data.parse("a,b,y\n1,1,13.5\n1,-1,12.5\n-1,1,7.5\n-1,-1,6.5\n")
    local model = learn.lasso(d, { penalty = 1 })
    assert.same({ "a" }, model.kept)
    assert.equal("y = 10 + 2 × a\nThe lasso set 1 of the 2 weights to 0.", tostring(model))
    assert.near(0.5, learn.lasso(d, { penalty = 0 }).weights.b, 1e-12)
    assert.near(3 * 4 / 6, learn.ridge(d, { penalty = 2 }).weights.a, 1e-12)
  end)
end)

describe("learn.svm", function()
  it("finds the widest margin of the textbook", function()
    local d = data.parse("x,y,side\n0,0,a\n1,1,a\n3,3,b\n5,3,b\n")
    local model = learn.svm(d, { kernel = "linear", c = 100, scale = "none" })
    assert.same({ 2, 3 }, model.support)
    assert.near(math.sqrt(8), model.margin, 1e-9)
    assert.near(0.25, model.machines[1].multipliers[1], 1e-9)
    assert.matches("score of b = -2 + 0.5 × x + 0.5 × y", tostring(model), 1, true)
  end)

  it("meets the conditions of Karush, Kuhn and Tucker with each kernel", function()
    for _, kernel in ipairs({ "rbf", "linear", "polynomial" }) do
      local model = learn.svm(MOONS, { kernel = kernel, c = 3, class_weights = { a = 2 }, tolerance = 1e-6 })
      local machine, multipliers, balance = model.machines[1], {}, 0
      for i, row in ipairs(machine.support) do
        multipliers[row] = machine.multipliers[i]
      end
      for number, row in MOONS:rows() do
        local score, multiplier = model:decision(row)[row.class], multipliers[number] or 0
        assert.is_true(multiplier == (row.class == "a" and 6 or 3) or score > 1 - 1e-4)
        assert.is_true(multiplier == 0 or score < 1 + 1e-4)
        balance = balance + (row.class == "a" and multiplier or -multiplier)
      end
      assert.near(0, balance, 1e-9)
    end
  end)

  it("answers alike for images, their numbers and single rows, on any threads", function()
    local digits = data.load("digits")
    local training, test = digits:head(400), digits:subset({ 401, 402, 403, 404 })
    local model = learn.svm(training, { gamma = 0.2, tolerance = 1e-6, threads = 1 })
    local scores = model:decision(test)
    local plain = learn.svm(training:drop(1), { gamma = 0.2, tolerance = 1e-6, scale = "none" }):decision(test)
    assert.same(scores, learn.svm(training, { gamma = 0.2, tolerance = 1e-6, threads = 3 }):decision(test))
    for row = 1, #test do
      for class, score in pairs(model:decision(test:row(row))) do
        assert.near(score, scores[row][class], 1e-5)
        assert.near(score, plain[row][class], 1e-4)
      end
    end
  end)

  it("makes the predicted class the likeliest", function()
    local model = learn.svm(MOONS, { c = 0.01, class_weights = { a = 3 } })
    for row, chances in ipairs(model:probabilities(MOONS)) do
      assert.is_true(chances[model:predict(MOONS:row(row))] >= 0.5)
      assert.near(1, chances.a + chances.b, 1e-12)
    end
  end)

  it("explains a limit and an overflow, and draws its margins", function()
    assert.equal("iterations", learn.svm(MOONS, { iterations = 3 }).reason)
    helper.raises(function() learn.svm({ 1e200, -1e200 }, { "a", "b" }, { scale = "none" }) end, "too large")
    local picture = drawn(learn.svm(MOONS))
    assert.matches("support vectors", picture)
    assert.not_matches("Left out", picture)
  end)
end)

describe("a class that no training row has", function()
  it("is never the answer", function()
    for _, learner in ipairs({ learn.logistic, learn.svm, learn.svm({ kernel = "linear" }) }) do
      for _, rows in ipairs({ { 51, 52, 101, 102 }, { 51, 101 }, { 101, 102 }, { 101 } }) do
        local model, path = learner(IRIS:subset(rows)), helper.folder() .. "/few.model"
        model:save(path)
        local chances = moonlab.load(path):probabilities(IRIS:row(1))
        assert.equal(0, chances.setosa)
        assert.near(1, chances.versicolor + chances.virginica, 1e-12)
        assert.equal(1, model:score(model.data))
      end
    end
  end)
end)
