-- Components, mixtures and hierarchies, against plain versions and their own definitions.
local core = require("moonlab.native.core")
local data = require("moonlab.data")
local files = require("moonlab.support.files")
local helper = require("support.helper")
local learn = require("moonlab.learn")
local plot = require("moonlab.plot")

local IRIS = data.load("iris")

local function drawn(thing, view, ending)
  local path = helper.folder() .. "/picture." .. (ending or "svg")
  plot.save(thing, path, { view = view })
  return files.read(path)
end

local function random_rows(count, width, seed)
  local random, rows = core.generator(seed), {}
  for row = 1, count do
    rows[row] = {}
    for column = 1, width do
      rows[row][column] = column * random() + (rows[row][column - 1] or row % 3) / 2
    end
  end
  return rows
end

describe("learn.pca", function()
  it("gives uncorrelated coordinates that rebuild the rows, of tall and of wide tables", function()
    for seed, shape in ipairs({ { 600, 7 }, { 9, 9 }, { 6, 40 }, { 2, 3 }, { 5, 1 } }) do
      local rows = random_rows(shape[1], shape[2], seed)
      local model = learn.pca(rows)
      local coordinates = model:predict(model.data)
      for i, variance in ipairs(model.variances) do
        for j = 1, i do
          local product, overlap = 0, 0
          for _, point in ipairs(coordinates) do
            product = product + point[i] * point[j] / (#rows - 1)
          end
          for name, weight in pairs(model.components[i]) do
            overlap = overlap + weight * model.components[j][name]
          end
          assert.near(i == j and variance or 0, product, 1e-9)
          assert.near(i == j and 1 or 0, overlap, 1e-9)
        end
      end
      assert.near(rows[2][1], model:reconstruct(rows[2]).x1, 1e-9)
      assert.near(1, model:score(model.data), 1e-9)
    end
  end)

  it("finds the same in images as in their numbers, and in weights as in repeats", function()
    local digits = data.load("digits")
    local model, plain = learn.pca(digits, { components = 5 }), learn.pca(digits:drop(1), { components = 5 })
    for i, coordinate in ipairs(model:predict(digits:head(2))[2]) do
      assert.near(plain:predict(digits:row(2))[i], coordinate, 1e-9)
    end
    local weighted = learn.pca(IRIS:derive("w", function(_, row) return row <= 2 and 3 or 1 end), { row_weights = "w" })
    local repeated = learn.pca(IRIS:concat(IRIS:subset({ 1, 1, 2, 2 })))
    assert.near(repeated.explained[2], weighted.explained[2], 1e-12)
    assert.same({ "pc1", "pc2", "pc3", "pc4", "w", "species" }, weighted:transform(IRIS:derive("w", rawlen)).columns)
  end)

  it("keeps the digits of large numbers, and copes with no variance", function()
    local model = learn.pca({ { 1e9 + 1, 5 }, { 1e9 + 2, 5 }, { 1e9 + 3, 5 } })
    assert.same({ { 1, 0 }, { 1, 0 } }, { model.variances, model.explained })
    assert.same({ 0, 0 }, learn.pca({ { 1, 2 }, { 1, 2 } }).explained)
    helper.raises(function() learn.pca({ 1e200, -1e200 }) end, "too large")
  end)

  it("finds the small components beside a column in billions, wherever that stands", function()
    -- a, b and c are uncorrelated, each with the variance 8 / 7.
    for place = 1, 3 do
      local rows = {}
      for i = 0, 7 do
        local a, b, c = 1 - 2 * (i & 1), 1 - (i & 2), 1 - (i & 4) / 2
        rows[i + 1] = { 0.6 * 3 * a + 0.8 * b + 0.3 * c, 0.8 * 3 * a - 0.6 * b + 0.7 * c }
        table.insert(rows[i + 1], place, 1e10 * c)
      end
      local variances = learn.pca(rows).variances
      assert.near(9, variances[2] * 7 / 8, 1e-9)
      assert.near(1, variances[3] * 7 / 8, 1e-9)
    end
  end)

  it("never reads a target that was named, and takes a last column as a measurement", function()
    local text = "a,b,price\n1,2,3.5\n2,1,4.5\n4,4,9.5\n"
    assert.same({ "pc1", "pc2", "pc3" }, learn.pca(data.parse(text)):transform(data.parse(text)).columns)
    for _, d in ipairs({ data.parse(text, { target = "price" }), data.parse(text):with_target("price") }) do
      d = d:derive("a", function(row) return -row.a end):shuffle():select("a", "b", "price")
      assert.same({ "pc1", "pc2", "price" }, learn.pca(d):transform(d).columns)
    end
    helper.raises(function() learn.pca(IRIS, { components = 5 }) end, "at most 4", '"species" is left out')
    assert.equal(2, #learn.pca(IRIS, { components = 0.95 }).explained)
  end)

  it("draws the rows, the shares and the directions", function()
    assert.matches("92.5%% of the variance", drawn(learn.pca(IRIS)))
    assert.matches("so far", drawn(learn.pca(IRIS), "explained"))
    assert.matches("sepal_width", drawn(learn.pca(IRIS), "components"))
    assert.matches("pc16", drawn(learn.pca(data.load("digits")), "components"))
  end)
end)

describe("learn.mixture", function()
  it("fits many rows as in doubles, whatever their units, and when a column follows from another", function()
    for _, case in ipairs({ { 1, 0, 1 }, { 1, 1e9, 1 }, { 1e-30, 0, 1 }, { 1e30, 0, 1 }, { 1, 0, 1e-5 } }) do
      local unit, origin, freedom = table.unpack(case)
      local rows = random_rows(10001, 2, 1)
      for i, row in ipairs(rows) do
        local x = row[1] * (1 + i % 2)
        rows[i] = { origin + unit * x, origin + unit * (x + freedom * row[2]), 1 }
      end
      local d = data.table({ columns = { "x", "y", "w" }, rows = rows })
      local fit = learn.mixture({ k = 3, seed = 1, columns = { "x", "y" }, ridge = 0, iterations = 6, tolerance = 0 })
      local model, exact = fit(d), fit(d, { row_weights = "w" }) -- weighted rows never take a rough pass
      for i, round in ipairs(exact.history) do
        assert.near(round.log_likelihood, model.history[i].log_likelihood, 1e-5)
      end
      assert.near(exact.shares[1], model.shares[1], 1e-5)
      assert.near(model:score(d), model.log_likelihood, 1e-6)
      assert.same(model:predict(d), model.labels)
    end
  end)

  it("finds clusters of small numbers with its usual ridge", function()
    local model = learn.mixture({ -1e-5, 0, 1e-5, 99e-5, 100e-5, 101e-5 }, { seed = 1 })
    assert.same({ 3, 3 }, model.sizes)
    assert.near(2e-10 / 3 + 1e-4 * 2.5e-7, model.variances[1].x1, 1e-12)
  end)

  it("makes a round of EM as the textbook does", function()
    local model = learn.mixture({ 0, 1, 3 }, { start = { { 0 }, { 2 } }, iterations = 1, ridge = 0 })
    local shares = { 1 / (1 + math.exp(-2)), 0.5, 1 / (1 + math.exp(4)) }
    local total = shares[1] + shares[2] + shares[3]
    local mean = (shares[2] + 3 * shares[3]) / total
    assert.near(total / 3, model.shares[1], 1e-6)
    assert.near(mean, model.means[1].x1, 1e-6)
    assert.near((shares[2] + 9 * shares[3]) / total - mean ^ 2, model.covariances[1][1][1], 1e-6)
    assert.same({ "limit", "iterations" }, { model.status, model.reason })
  end)

  it("never loses likelihood, and its model agrees with its fit, for each covariance", function()
    for seed, covariance in ipairs({ "full", "tied", "diagonal", "spherical" }) do
      local given = { k = 3, covariance = covariance, start = "random", seed = seed, scale = "standard" }
      local model = learn.mixture(random_rows(500, 3 + seed, seed), given)
      for round = 2, #model.history do
        assert.is_true(model.history[round].log_likelihood > model.history[round - 1].log_likelihood - 1e-6)
      end
      assert.near(model.log_likelihood, model:score(model.data), 1e-6)
      assert.near(model:log_density(model.data)[7], model:log_density(model.data:row(7)), 1e-12)
      assert.same(model.labels, model:predict(model.data))
    end
  end)

  it("gives the same on any threads, and counts weights as repeats", function()
    local d = data.load("blobs", { rows = 40000, seed = 1 })
    local fit = learn.mixture({ k = 6, seed = 1, iterations = 3 })
    assert.same(fit(d, { threads = 1 }).covariances, fit(d, { threads = 3 }).covariances)
    fit = learn.mixture({ start = { IRIS:row(1), IRIS:row(60) } })
    local weighted = fit(IRIS:derive("w", function(_, row) return row <= 2 and 3 or 1 end), { row_weights = "w" })
    assert.near(fit(IRIS:concat(IRIS:subset({ 1, 1, 2, 2 }))).bic, weighted.bic, 1e-4)
  end)

  it("copes with repeated rows, and with columns that follow from others", function()
    local rows = random_rows(50, 2, 1)
    for _, row in ipairs(rows) do
      row[1], row[2], row[3] = 1e7 * row[1], 1e7 * row[2], 1e7 * (row[1] + row[2])
    end
    for _, model in ipairs({ learn.mixture(rows), learn.mixture({ 1, 1, 1, 2 }, { k = 3, ridge = 0 }) }) do
      assert.is_true(math.abs(model.log_likelihood) < math.huge)
    end
  end)

  it("shows each round, and stops when it is asked to", function()
    local function after_two(round) return round.iteration == 2 end
    local model = learn.mixture(IRIS, { k = 3, trace = true, callback = after_two })
    assert.same({ "stopped", 2, model.shares }, { model.status, model.iterations, model.trace[3].shares })
    assert.matches("5.006 ± 0.3489", model:table(), 1, true)
    assert.matches("Round 2. Each row is shared out", drawn(model, nil, "html"), 1, true)
    assert.matches("density", drawn(learn.mixture({ 1, 2, 6, 7 }, { trace = true }), nil, "html"))
    assert.matches("3 clusters", drawn(model))
  end)
end)

describe("learn.hierarchy", function()
  local function distance(a, b)
    return math.sqrt((a[1] - b[1]) ^ 2 + (a[2] - b[2]) ^ 2)
  end

  local function linkages(first, second)
    local found, count, between = { single = math.huge, complete = 0, average = 0 }, #first * #second, { 0, 0 }
    for _, a in ipairs(first) do
      for _, b in ipairs(second) do
        found.single, found.complete = math.min(found.single, distance(a, b)), math.max(found.complete, distance(a, b))
        found.average = found.average + distance(a, b) / count
        between = { between[1] + (a[1] - b[1]) / count, between[2] + (a[2] - b[2]) / count }
      end
    end
    found.ward = math.sqrt(2 * count / (#first + #second)) * distance(between, { 0, 0 })
    return found
  end

  it("joins the nearest two each time, by each linkage", function()
    for seed, linkage in ipairs({ "ward", "single", "complete", "average" }) do
      local rows, clusters = random_rows(16, 2, seed), {}
      for i, row in ipairs(rows) do
        clusters[i] = { row }
      end
      for i, merge in ipairs(learn.hierarchy(rows, { linkage = linkage }).merges) do
        local left, right = clusters[merge.left], clusters[merge.right]
        assert.near(linkages(left, right)[linkage], merge.height, 1e-12)
        for a, first in pairs(clusters) do
          for b, second in pairs(clusters) do
            assert.is_true(a >= b or linkages(first, second)[linkage] > merge.height - 1e-12)
          end
        end
        clusters[#rows + i] = table.move(right, 1, #right, #left + 1, left)
        clusters[merge.left], clusters[merge.right] = nil, nil
      end
    end
  end)

  it("is cut by number or by height, and places new rows", function()
    local model = learn.hierarchy({ 13, 0, 1, 4, 6 }, { linkage = "single" })
    assert.same({ 1, 2, 2, 2, 2 }, model.labels)
    assert.same({ 1, 2, 2, 3, 3 }, model:cut({ height = 2 }).labels)
    assert.same({ 3, 5 }, { model:cut(3):predict({ 3 }), model:cut(3).centres[3].x1 })
    assert.same({ 2, 3, 4, 5 }, model:members(8))
    assert.matches("3  2 3 +4 5 +3 +4", model:table())
    helper.raises(function() model:cut(6) end, "k is 6, with 5 rows")
    helper.raises(function() learn.hierarchy(IRIS, { k = 2, height = 1 }) end, "one of them")
    assert.same({ 1 }, learn.hierarchy({ 7 }).labels)
    assert.same({ 1, 1, 1 }, learn.hierarchy({ 7, 7, 7 }, { height = 0 }).labels)
  end)

  it("refuses too many rows at once, and draws many", function()
    helper.raises(function() learn.hierarchy(data.load("blobs", { rows = 20001 })) end, "at most 20,000 rows")
    assert.matches("the last 200 clusters", drawn(learn.hierarchy(data.load("blobs", { rows = 300 }))))
    local few = learn.hierarchy(IRIS:subset({ 1, 2, 51 }))
    assert.matches("3 versicolor", drawn(few))
    assert.matches("Merge 2 joins row 3 with rows 1, 2", drawn(few, nil, "html"))
  end)
end)

describe("a file with a right checksum", function()
  it("is refused when a part that is only used later is wrong", function()
    local file, store = require("moonlab.model.file"), require("moonlab.model.store")
    local cases = { { learn.svm, "sigmoids" }, { learn.pca, "target", {} }, { learn.pca, "weights_column", {} } }
    for _, case in ipairs(cases) do
      local part = store.part(case[1](IRIS))
      part.fields.parts[case[2]] = case[3]
      helper.raises(function() store.decode(file.encode(part.kind, part.fields), "m.model") end, "m.model is damaged")
    end
  end)
end)

it("a hierarchy over a category of many levels can be cut again", function()
  local d = data.generate(function(random, number)
    return { random(), "town" .. number % 80 }
  end, { rows = 400, seed = 1 })
  local given = { columns = d.columns, k = 3 }
  assert.same(learn.hierarchy(d, given).labels, learn.hierarchy(d, { columns = d.columns }):cut(3).labels)
end)
