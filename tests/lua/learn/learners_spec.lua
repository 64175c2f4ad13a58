local helper = require("support.helper")

local function table_of(rows, columns)
  return data.table({ columns = columns, rows = rows })
end

local function random_rows(count, width, value)
  local rows = {}
  for i = 1, count do
    rows[i] = {}
    for column = 1, width do
      rows[i][column] = value()
    end
  end
  return rows
end

local function squared(a, b, width)
  local sum = 0
  for i = 1, width do
    sum = sum + (a[i] - b[i]) ^ 2
  end
  return sum
end

describe("regression", function()
  it("says that three cars do not fix four weights, and still answers", function()
    local cars = data.load("cars")
    local model = learn.linear(cars)
    assert.matches("3 rows do not fix 4 weights", tostring(model), 1, true)
    assert.near(0, model:errors().mean_squared, 1e-9)
    local price = model:predict({ new_price = 20000, km = 120000, wear = "heavy" })
    assert.is_true(price > 0 and price < 15000)
  end)

  it("takes weights by hand, and shows each row's error", function()
    local weights = { new_price = 0.8, km = -0.01, ["wear=heavy"] = -10000 }
    local errors = learn.linear(data.load("cars"), { weights = weights, intercept = 100 }):errors()
    for i, expected in ipairs({ -1100, 4600, 300 }) do
      assert.near(expected, errors[i].error, 1e-6)
    end
  end)

  it("recovers the weights of random exact problems, by both methods", function()
    moonlab.seed(1)
    for width = 1, 6 do
      local rows, weights = random_rows(150, width, math.random), random_rows(1, width, math.random)[1]
      for _, row in ipairs(rows) do
        row[1], row[width + 1] = row[1] * 1000 + 5000, 7
        for i = 1, width do
          row[width + 1] = row[width + 1] + weights[i] * row[i]
        end
      end
      for method, tolerance in pairs({ exact = 1e-8, descent = 1e-3 }) do
        local model = learn.linear(table_of(rows), { method = method })
        assert.near(7, model.intercept, tolerance)
        assert.near(weights[width], model.weights["x" .. width], tolerance)
        assert.is_nil(model.warning)
      end
    end
  end)

  it("shares the weight of twin columns, and shrinks with ridge", function()
    local d = table_of({ { 1, 1, 5, 2.5 }, { 2, 2, 5, 4.5 }, { 3, 3, 5, 6.5 }, { 4, 4, 5, 8.5 } })
    local model = learn.linear(d)
    assert.equal(2, model.rank)
    for name, weight in pairs({ x1 = 1, x2 = 1, x3 = 0 }) do
      assert.near(weight, model.weights[name], 1e-9)
    end
    assert.near(1, learn.linear(d:select("x1", "x4"), { ridge = 4 }).weights.x1, 1e-9)
  end)

  it("answers for an unseen category as for a gap, whatever the order of the rows", function()
    local d = table_of({ { "a", 1.5 }, { "b", 2.5 }, { "c", 8 }, { "d", 0.5 } })
    for _, rows in ipairs({ { 1, 2, 3 }, { 3, 2, 1 } }) do
      local model, path = learn.linear(d:subset(rows)), helper.folder() .. "/model"
      model:save(path)
      assert.near(4, model:predict({ "new" }), 1e-9)
      assert.near(4, moonlab.load(path):predict(d)[4], 1e-9)
      assert.near(1.5, model:predict(d)[1], 1e-9)
    end
  end)

  it("stops when the rate is too high", function()
    helper.raises(function()
      learn.linear(data.load("line"), { rate = 1e9 })
    end, "learners_spec.lua:", "rate", "too high")
  end)

  it("finds polynomials, in the columns' own units", function()
    local model = learn.polynomial(table_of({ { 0, 0 }, { 1, 4 }, { 2, 9 } }, { "x", "y" }))
    for i, expected in ipairs({ 0, 3.5, 0.5 }) do
      assert.near(expected, model.coefficients[i], 1e-9)
    end
    local rows = random_rows(40, 2, math.random)
    for _, row in ipairs(rows) do
      row[3] = 1 + 2 * row[1] * row[2] ^ 2 - row[1]
    end
    local cubic = learn.polynomial(table_of(rows), { degree = 3 })
    assert.near(2, cubic.weights["x1*x2^2"], 1e-7)
    assert.near(-1, cubic.weights.x1, 1e-7)
  end)

  it("shows Ockham's razor on five points", function()
    local five = table_of({ { 0, 0.2 }, { 1, 0.8 }, { 2, 2.3 }, { 3, 2.7 }, { 4, 4.2 } })
    local new = table_of({ { -1, -1 }, { 0.5, 0.5 }, { 5, 5 } })
    local line, wiggle = learn.polynomial(five, { degree = 1 }), learn.polynomial(five, { degree = 4 })
    assert.near(1, wiggle:score(five), 1e-12)
    assert.is_true(line:score(new) > 0.99 and wiggle:score(new) < 0)
  end)
end)

describe("neighbours", function()
  it("are those of a full sort, ties to the earlier row", function()
    moonlab.seed(2)
    for _, width in ipairs({ 1, 2, 9, 37 }) do
      local rows = random_rows(60, width + 1, function()
        return math.random(0, 3)
      end)
      local model = learn.knn(table_of(rows), { k = 4, scale = "none", task = "regress" })
      for _, query in ipairs(random_rows(10, width, math.random)) do
        query[1] = 1.5
        local order = {}
        for i = 1, #rows do
          order[i] = i
          query[i] = query[i] and math.floor(query[i] * 8) / 2
        end
        table.sort(order, function(a, b)
          return squared(rows[a], query, width) < squared(rows[b], query, width)
        end)
        for i, found in ipairs(model:nearest(query)) do
          assert.equal(order[i], found.row)
        end
      end
    end
  end)

  it("are the very nearest where floats could not tell the rows apart, at any size of number", function()
    moonlab.seed(1)
    for _, unit in ipairs({ 1e-100, 1e-22, 1, 1e8, 1e100 }) do
      local function point()
        return { (math.random(0, 1) * 1e9 + math.random(0, 40)) * unit, math.random(0, 40) * unit, "a" }
      end
      local rows = {}
      for i = 1, 150 do
        rows[i] = point()
      end
      local model = learn.knn(table_of(rows), { k = 3, scale = "none" })
      for _ = 1, 20 do
        local query, distances = point(), {}
        for i, row in ipairs(rows) do
          distances[i] = math.sqrt((row[1] - query[1]) ^ 2 + (row[2] - query[2]) ^ 2)
        end
        table.sort(distances)
        for i, found in ipairs(model:nearest({ query[1], query[2] })) do
          assert.near(distances[i], found.distance, 1e-9 * unit)
        end
      end
    end
  end)

  it("scale by what the training rows had", function()
    local model = learn.knn(table_of({ { 2, "a" }, { 4, "b" }, { 6, "b" } }), { k = 1 })
    assert.same({ 2 }, model.encoder:encode({ x1 = 10 }))
  end)

  it("vote, by weight too", function()
    local d = table_of({ { 0, "a" }, { 3, "b" }, { 4, "b" } })
    assert.same({ a = 1 / 3, b = 2 / 3 }, learn.knn(d):probabilities({ 1 }))
    assert.near(1 / (1 + 1 / 2 + 1 / 3), learn.knn(d, { weighted = true }):probabilities({ 1 }).a, 1e-12)
    assert.equal("b", learn.knn(d, { k = 2 }):predict({ 1.6 }))
  end)

  it("read handwritten digits, the same for a row as for a dataset", function()
    local train, test = data.load("digits"):split(0.8, { seed = 1 })
    local model = learn.knn(train, { k = 3 })
    assert.is_true(model:score(test) > 0.97)
    assert.same(learn.knn(train, { k = 3, threads = 1 }):predict(test), model:predict(test))
    assert.equal(model:predict(test)[7], model:predict(test:row(7)))
  end)
end)

describe("naive Bayes", function()
  it("gives the textbook's 0.795 for a cool, windy day", function()
    local d = data.load("weather")
    local day = { d:row(1)[d.columns[1]], d:row(5)[d.columns[2]], d:row(1)[d.columns[3]], d:row(2)[d.columns[4]] }
    assert.near(0.795, learn.bayes(d, { smoothing = 0 }):probabilities(day)[d:row(1)[d.target]], 5e-4)
  end)

  it("passes over gaps and unseen values, and learns nothing from levels that only other rows have", function()
    local d = table_of({ { "red", "yes" }, { "red", "yes" }, { "blue", "no" }, { "red", "yes" }, { "green", "no" } })
    local model = learn.bayes(d:head(4))
    assert.near(0.75, model:probabilities({ "green" }).yes, 1e-12)
    assert.near(0.75, model:probabilities({}).yes, 1e-12)
    assert.near(0.6 / (0.6 + 1 / 12), model:probabilities({ "red" }).yes, 1e-12)
  end)

  it("fits normal curves to iris", function()
    assert.equal(0.96, learn.bayes(data.load("iris")):score(data.load("iris")))
  end)
end)

describe("k-means", function()
  it("finds the best three clusters of iris, without its labels", function()
    local clusters = learn.kmeans(data.load("iris"), { k = 3, seed = 1 })
    table.sort(clusters.sizes)
    assert.same({ 38, 50, 62 }, clusters.sizes)
    assert.near(78.85, clusters.inertia, 0.1)
    assert.near(-clusters.inertia / 150, clusters:score(data.load("iris")), 1e-9)
  end)

  it("takes the steps of Lloyd's plain algorithm", function()
    moonlab.seed(3)
    for _, width in ipairs({ 2, 20, 70 }) do
      local rows, k = random_rows(120, width, math.random), 7
      local centres, labels = moonlab.copy(table.move(rows, 1, k, 1, {})), {}
      local clusters = learn.kmeans(table_of(rows), { start = centres, threads = 3 })
      for _ = 0, clusters.iterations do
        local sums, counts = random_rows(k, width, function()
          return 0
        end), {}
        for i, row in ipairs(rows) do
          labels[i] = 1
          for c = 2, k do
            labels[i] = squared(row, centres[c], width) < squared(row, centres[labels[i]], width) and c or labels[i]
          end
          counts[labels[i]] = (counts[labels[i]] or 0) + 1
        end
        for i, row in ipairs(rows) do
          for column = 1, width do
            sums[labels[i]][column] = sums[labels[i]][column] + row[column] / counts[labels[i]]
          end
        end
        centres = sums
      end
      assert.same(labels, clusters.labels)
      assert.same(labels, clusters:predict(table_of(rows)))
    end
  end)

  it("copes with fewer different rows than clusters, and fills an empty one", function()
    assert.equal(0, learn.kmeans(table_of({ { 1, 1 }, { 1, 1 }, { 2, 2 } }), { k = 3 }).inertia)
    local clusters = learn.kmeans(table_of({ { 0, 0 }, { 0, 1 }, { 9, 9 } }), { start = { { 0, 0 }, { 99, 99 } } })
    assert.same({ 2, 1 }, clusters.sizes)
  end)
end)

describe("every model", function()
  local gappy = table_of({ { 1, "a", 0.5 }, { nil, "b", 1.5 }, { 3, nil, 4.5 }, { 4, "a", nil }, { 9, "b", 7 } })
  local flowers = data.load("iris"):subset({ 1, 2, 3, 51, 52, 53, 101, 102, 103 })
  local TABLES = { bayes = data.load("iris"), logistic = flowers, svm = flowers }
  for _, name in ipairs({ "linear", "lasso", "knn", "kmeans", "majority", "pca", "mixture", "hierarchy" }) do
    TABLES[name] = gappy
  end
  local GIVEN = { kmeans = { seed = 1 }, mixture = { seed = 1 }, pca = { components = 2 } }
  for name, d in pairs(TABLES) do
    it(name .. " saves, loads, and opens in the first format", function()
      local model, path = learn[name](d, GIVEN[name] or {}), helper.folder() .. "/model"
      model:save(path)
      assert.same(model:predict(d), moonlab.load(path):predict(d))
      local stored = moonlab.load("tests/fixtures/learn/" .. name .. "-1.model")
      assert.equal(tostring(model), tostring(stored))
      assert.near(model:score(d), stored:score(d), 1e-5)
    end)

    it(name .. " survives each failed allocation", function()
      helper.fail_each_allocation(function()
        return learn[name](d, name == "kmeans" and { restarts = 1 } or {}):predict(d)
      end)
    end)
  end

  it("runs in stock Lua", function()
    local code = [[print(require("moonlab.learn").majority(require("moonlab.data").load "weather"))]]
    assert.matches("always yes", helper.stock_lua(code):lower(), 1, true)
  end)
end)

describe("a linear fit", function()
  it("prints no rounding noise", function()
    local squares = data.table({ columns = { "x", "y" }, rows = { { 0, 0 }, { 1, 1 }, { 2, 4 }, { 3, 9 }, { 4, 16 } } })
    assert.equal("y = 0 + 0 × x + 1 × x^2 + 0 × x^3", tostring(learn.polynomial(squares, { degree = 3 })))
  end)

  it("notices a rate that is only just too high", function()
    local line = data.load("line")
    assert.is_true(learn.linear(line, { rate = 1.9 }).converged)
    helper.raises(function()
      learn.linear(line, { rate = 2.01, epochs = 20 })
    end, "too high")
  end)

  it("is sound when the numbers differ only in their last digits", function()
    local far, sums = {}, {}
    for i, part in ipairs({ 0.2, 0.7, 0.5, 0.2, 0.1 }) do
      far[i], sums[i] = { i, 1e15 + i }, { 1e6 + i / 10, part, 1e6 + i / 10 + part, i % 3 + 0.5 }
    end
    assert.near(1, learn.linear(data.table({ rows = far })).weights.x1, 1e-12)
    assert.equal(3, learn.linear(data.table({ rows = sums })).rank)
  end)

  it("takes a column of names when it is told to", function()
    local rows = {}
    for i = 1, 300 do
      rows[i] = { "person " .. i, i % 7, i % 11 + 0.5 }
    end
    local d = data.table({ rows = rows })
    local model = learn.linear(d, { identifiers = true })
    assert.equal(300, model.rank)
    assert.near(1, model:score(d), 1e-12)
  end)
end)
