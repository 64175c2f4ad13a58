local helper = require("support.helper")
local files = require("moonlab.support.files")

local LEVELS = 400

-- Rows 1 to 1,200 are for training. The others have a level that those lack.
local function towns()
  local d = data.generate(function(random, number)
    local town = number > 1200 and LEVELS or number % LEVELS
    local row = { size = random(), town = "t" .. town, wear = "w" .. number % 3, age = random() }
    row.price = row.size + town % 7 + row.age ^ 2
    for name, every in pairs({ size = 11, town = 13, wear = 17 }) do
      row[name] = number % every ~= 0 and row[name] or nil
    end
    return row
  end, { rows = 1230, columns = { "size", "town", "wear", "age", "price" }, seed = 1 })
  return d:head(1200), d
end

local function assert_rows_agree(model, d)
  local answers = model:predict(d)
  for number, row in d:rows() do
    assert.equal(answers[number], model:predict(row))
  end
  return answers
end

describe("a column of many levels", function()
  local training, all = towns()

  it("gives a linear model the weighted sum of all its features", function()
    local model = learn.linear(training)
    local answers = assert_rows_agree(model, all)
    for number, row in all:rows() do
      local sum = model.intercept
      for f, value in ipairs(model.encoder:encode(row)) do
        local feature = model.encoder.features[f]
        sum = sum + model.coefficients[f + 1] * (value * feature.spread + feature.center)
      end
      assert.near(sum, answers[number], 1e-9)
    end
  end)

  it("counts a level without a weight as 0, when weights are set by hand", function()
    local model = learn.linear(training, { weights = { ["town=t5"] = 3, age = 2 }, intercept = 1 })
    assert.equal(6, model:predict({ town = "t5", age = 1 }))
    assert.equal(3, model:predict({ town = "t6", age = 1 }))
  end)

  it("gives k-means the centre that is nearest over all the features", function()
    local model = learn.kmeans(training, { k = 5, columns = { "size", "town", "wear" }, seed = 1 })
    local answers, total = assert_rows_agree(model, all), 0
    for number, row in all:rows() do
      local features, nearest, least = model.encoder:encode(row), nil, math.huge
      for cluster, centre in ipairs(model.centres) do
        local squared = 0
        for f, name in ipairs(model.encoder.names) do
          squared = squared + (features[f] - centre[name]) ^ 2
        end
        if squared < least then
          nearest, least = cluster, squared
        end
      end
      assert.equal(nearest, answers[number])
      total = total + least
    end
    assert.near(-total / #all, model:score(all), 1e-12)
    assert.same(model.labels, model:predict(training))
  end)

  it("gives a net the same answer for a row as for the dataset", function()
    for _, units in ipairs({ 3, 8, 21, 70 }) do
      local net = neural.train(training, { layers = { neural.dense(units, "relu"), neural.dense(1) }, epochs = 1 })
      local answers = net:predict(all)
      for number, row in all:rows() do
        assert.near(answers[number], net:predict(row), 1e-5)
      end
      assert.is_false((pcall(net.predict, net, { size = 1e300 })))
    end
  end)

  it("answers alike after saving and loading", function()
    local folder <close> = files.temporary_folder()
    for _, model in ipairs({ learn.linear(training), learn.kmeans(training), neural.som(training, { epochs = 1 }) }) do
      model:save(folder.path .. "/saved.model")
      assert.same(model:predict(all), moonlab.load(folder.path .. "/saved.model"):predict(all))
    end
  end)

  it("survives each allocation failing", function()
    local few = training:head(200)
    helper.fail_each_allocation(function()
      return learn.kmeans(few, { columns = { "town" }, restarts = 1, seed = 1 }):predict(few)
    end)
  end)
end)

describe("a target of many classes", function()
  local d = data.generate(function(random, number)
    return { random(), random(), "c" .. number % 300 }
  end, { rows = 900, seed = 1 })

  it("is learned exactly by a full tree", function()
    local model = tree.cart(d)
    assert.same({ table.unpack(d:column(3)) }, assert_rows_agree(model, d))
    assert.equal(1, learn.confusion(model, d).accuracy)
  end)

  it("gets the first of the likeliest classes from a shallow tree", function()
    local model = tree.cart(d, { depth = 12 })
    local answers = assert_rows_agree(model, d)
    for number, shares in ipairs(model:probabilities(d)) do
      local best = model.classes[1]
      for _, class in ipairs(model.classes) do
        best = shares[class] > shares[best] and class or best
      end
      assert.equal(best, answers[number])
    end
  end)
end)
