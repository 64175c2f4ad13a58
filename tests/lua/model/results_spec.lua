-- Inputs that once gave a wrong answer, or took far more time or memory than their job.
local data = require("moonlab.data")
local files = require("moonlab.support.files")
local helper = require("support.helper")
local learn = require("moonlab.learn")
local neural = require("moonlab.neural")
local tree = require("moonlab.tree")

local iris = data.load("iris")

local function table_of(count, row_of)
  local rows = {}
  for i = 1, count do
    rows[i] = row_of(i)
  end
  return data.table({ rows = rows })
end

describe("naive Bayes", function()
  it("is unharmed by an outlier in another class", function()
    for _, outlier in ipairs({ 999999, -1e12 }) do
      for _, noise in ipairs({ 0.1, 0 }) do
        local clean = table_of(90, function(i)
          return { 10 * (i % 3 + 1) + noise * (i % 7), "class" .. i % 3 }
        end)
        local d = table_of(91, function(i)
          return i == 91 and { outlier, "class2" } or { clean:row(i).x1, clean:row(i).x2 }
        end)
        local model = learn.bayes(d)
        assert.equal(1, model:score(clean))
        assert.is_true(model:probabilities({ 10 }).class0 > 0.99)
      end
    end
  end)
end)

describe("a learner that only classifies", function()
  it("refuses a target of amounts", function()
    for _, learner in ipairs({ learn.bayes, tree.id3, tree.c45, neural.perceptron }) do
      helper.raises(function() learner(iris:with_target("sepal_length")) end, '"sepal_length" holds amounts')
    end
  end)
end)

describe("a table of nothing but names", function()
  it("is refused with that reason", function()
    local d = table_of(30, function(i) return { "student" .. i, i % 2 == 0 and "yes" or "no" } end)
    for _, learner in ipairs({ learn.knn, learn.kmeans, neural.train, neural.perceptron, neural.som }) do
      helper.raises(function() learner(d) end, "no column is left", "seldom repeat: x1")
    end
  end)
end)

describe("a linear fit", function()
  it("gives no weight to a column that differs only by rounding", function()
    local model = learn.linear(table_of(40, function(i)
      return { i % 3 == 0 and 0.3 or 0.1 + 0.2, i, 2 * i + i % 3 }
    end))
    assert.equal(0, model.weights.x1)
    assert.near(2, model.weights.x2, 0.01)
  end)

  it("keeps what it has when a limit stops it", function()
    local d = table_of(1000, function(i) return { i % 17, i % 5, i % 17 * 3 + 0.5 } end)
    local hurried = learn.linear(d, { seconds = 1e-9 })
    assert.same({ "limit", "seconds" }, { hurried.status, hurried.reason })
    assert.near(3, hurried.weights.x1, 1e-9)
    assert.matches("It learned from 64 rows", tostring(hurried))
    assert.equal("epochs", learn.linear(d, { epochs = 1, rate = 0.01 }).reason)
    assert.equal("done", learn.linear(d, { epochs = math.huge }).status)
  end)
end)

describe("a function of a row", function()
  local function guess(flower)
    return flower.petal_length < 2.5 and "setosa" or "virginica"
  end

  it("is a model to confusion, cross_validate and curve", function()
    for _, model in ipairs({ guess, function(row) return guess(row) end }) do
      assert.same({ { 50, 0, 0 }, { 0, 0, 50 }, { 0, 0, 50 } }, learn.confusion(model, iris).counts)
      assert.near(2 / 3, learn.cross_validate(model, iris).mean, 1e-12)
      assert.near(2 / 3, learn.curve(model, iris, { sizes = { 5 }, test = iris }).means[1], 1e-12)
    end
  end)

  it("is asked no more when the time is up", function()
    local confusion = learn.confusion({ predict = guess }, iris, { seconds = 1e-9 })
    assert.same({ "limit", "seconds", { { 1 } } }, { confusion.status, confusion.reason, confusion.counts })
  end)

  it("keeps its own errors, as a learner does", function()
    helper.raises(function() learn.confusion(function(row) return row.petal_lenght < 2 end, iris) end, "petal_length")
    local function misspelt(r) return r.Petal_length == 1.4 and "setosa" or "virginica" end
    helper.raises(function() learn.cross_validate(misspelt, iris) end, 'Did you mean "petal_length"?')
    helper.raises(function() learn.confusion(function(d) return d:column("petal") end, iris) end, '"petal"')
    helper.raises(function() learn.confusion(function(row) return guess(row) .. "." end, iris) end, 'Spell them alike')
  end)
end)

describe("a time limit on an evaluation", function()
  it("reaches into the learner, and keeps the folds that were done", function()
    local result = learn.cross_validate(function(d)
      return neural.train(d, { epochs = math.huge })
    end, iris, { seconds = 0.05 })
    assert.same({ "limit", 1, 15, 15 }, { result.status, #result.scores, #result.data, #result.predictions })
    assert.equal("done", neural.train(iris, { epochs = 3 }).status)
  end)

  it("is not kept by a net, nor is the endless length that went with it", function()
    local net = neural.train(iris, { epochs = math.huge, seconds = 0.01 })
    assert.equal("done", net:train(iris).status)
    assert.is_nil(net.reason)
  end)
end)

describe("plain lists", function()
  local inputs, targets = { { 0, 0 }, { 0, 1 }, { 1, 0 }, { 1, 1 } }, { 0, 1, 1, 0 }

  it("train a net, in each way that they are written", function()
    for _, net in ipairs({
      neural.train(inputs, targets, { seed = 1 }),
      neural.train({ inputs = inputs, targets = { { 0 }, { 1 }, { 1 }, { 0 } } }, { seed = 1 }),
      neural.train({ seed = 1 })({ { 0, 0, 0 }, { 0, 1, 1 }, { 1, 0, 1 }, { 1, 1, 0 } }),
    }) do
      assert.same({ 1, 0 }, { net:predict({ 1, 0 }), net:predict({ 1, 1 }) })
    end
  end)

  it("are clustered by every number", function()
    assert.same({ 2, 2 }, learn.kmeans({ 1, 2, 10, 11 }).sizes)
    local points = {}
    for i = 1, 20 do
      points[i] = { i % 3, i % 4, i % 2 * 100 }
    end
    assert.same({ 10, 10 }, learn.kmeans(points, { k = 2, seed = 1 }).sizes)
  end)

  it("are refused with the call that would work", function()
    helper.raises(function() neural.train(inputs, inputs) end, "neural.net")
    helper.raises(function() learn.kmeans({ { x = 1 }, { x = 2 } }) end, "data.table")
    helper.raises(function() neural.train(inputs, { 0, 1 }) end, "4 inputs but 2 targets")
    helper.raises(function() learn.kmeans({ { 1, 2 }, { 3 } }) end, "row 2")
  end)
end)

describe("nearest neighbours in a category of many levels", function()
  local draw = require("moonlab.native.core").generator(7)
  local function level()
    return draw(10) > 1 and "level" .. draw(60) or nil
  end
  local d = table_of(400, function() return { level(), draw(), level(), "class" .. draw(3) } end)

  it("are those of its 0-or-1 columns, with missing and unknown values too", function()
    for _, rows in ipairs({ d, d:drop("x2"), d:head(300):filter(function(row) return row.x1 ~= "level7" end) }) do
      local model, path = learn.knn(rows, { k = 4 }), helper.folder() .. "/knn.model"
      model:save(path)
      assert.is_true(#files.read(path) < 60000)
      model = moonlab.load(path)
      local predictions = model:predict(d)
      for number = 1, 12 do
        local query, distances = d:row(number), {}
        assert.equal(predictions[number], model:predict(query))
        query.x1 = number % 4 == 0 and "elsewhere" or number % 4 == 1 and "level7" or query.x1
        local features = model.encoder:encode(query)
        for row = 1, #rows do
          local sum = 0
          for i, value in ipairs(model.encoder:encode(rows:row(row))) do
            sum = sum + (value - features[i]) ^ 2
          end
          distances[row] = math.sqrt(sum)
        end
        local found = model:nearest(query)
        assert.near(distances[found[4].row], found[4].distance, 1e-9)
        table.sort(distances)
        assert.near(distances[4], found[4].distance, 1e-9)
      end
    end
  end)
end)

describe("a category of many levels", function()
  it("gives each row alone its answer, and no list of the levels is made for it", function()
    local d = table_of(8000, function(i) return { "level" .. i % 2000, i % 2000 < 1000 and "low" or "high" } end)
    for _, train in ipairs({ learn.bayes, learn.knn({ k = 1 }), tree.cart, tree.id3 }) do
      local model, first, new = train(d), d:row(1), { x1 = "elsewhere" }
      assert.same({ "low", "high" }, { model:predict(first), model:predict(d:row(1500)) })
      model:predict(new)
      collectgarbage("stop")
      local before = moonlab.memory()
      model:predict(first)
      model:predict(new)
      local taken = moonlab.memory() - before
      collectgarbage("restart")
      assert.is_true(taken < 2000, taken)
    end
  end)
end)

describe("many classes", function()
  local d = table_of(2500, function(i) return { i % 500 + i / 1e4, i % 13, "class" .. i % 500 } end)

  it("take room in a tree and its file only where they occur", function()
    collectgarbage()
    local before = moonlab.memory()
    local t, path = tree.cart(d, { criterion = "entropy" }), helper.folder() .. "/many.model"
    assert.is_true(moonlab.memory() - before < t.size * 500)
    t:save(path)
    assert.is_true(#files.read(path) < t.size * 200)
    local loaded = moonlab.load(path)
    assert.same({ 1, tostring(t) }, { loaded:score(d), tostring(loaded) })
    local leaf = loaded:explain(d:row(7)).leaf
    assert.same({ 5, 0 }, { leaf.counts.class7, leaf.counts.class8 })
  end)

  it("make a confusion matrix that prints its commonest mistakes", function()
    local confusion = learn.confusion(function(row)
      return row.x1 // 1 == 3 and "class4" or ("class%d"):format(row.x1 // 1)
    end, d)
    assert.same({ { actual = "class3", predicted = "class4", rows = 5 } }, confusion.mistakes)
    local counts = confusion.counts[3]
    assert.same({ 500, 0, 5, 0.5 }, { #counts, counts[3], counts[4], confusion.precision.class4 })
    assert.matches("500 classes; the commonest mistakes", tostring(confusion))
  end)
end)
