-- Against scikit-learn's figures, which tests/reference/judging.py recorded. They agree to 1e-9 unless a test says so.
local files = require("moonlab.support.files")
local helper = require("support.helper")
local json = require("moonlab.native.json")

local EXPECTED = json.decode(files.read("tests/reference/judging.json"))
local TOLERANCE = 1e-9

local function read(name, given, pending)
  return data.read(helper.reference("tables/" .. name, pending), given)
end

local function split(d)
  return d:split(function(_, number) return number % 3 ~= 0 end)
end

local function check_scores(expected, model, test)
  for metric, score in pairs(expected) do
    -- Rounding decides the order of rows whose probabilities are equal on paper.
    local tolerance = (metric == "auc" or metric == "average_precision") and 1e-4 or TOLERANCE
    assert.near(score, learn.score(model, test, { metric = metric }), tolerance, metric)
  end
end

describe("as in scikit-learn,", function()
  for name, case in pairs({
    titanic = { "titanic-train.csv", { target = "Survived" } },
    wine = { "winequality-red.csv" },
    iris = { "iris.data" },
  }) do
    it("multinomial naive Bayes gets every metric of classes on " .. name, function()
      local training, test = split(read(case[1], case[2], pending))
      check_scores(EXPECTED.classes[name], learn.multinomial(training), test)
    end)
  end

  it("scores with ties give the points of both curves", function()
    local d = read("titanic-train.csv", { target = "Survived" }, pending)
    local roc = learn.roc(d:column("Fare"), d)
    assert.equal(EXPECTED.curves.count, #roc.thresholds)
    assert.near(EXPECTED.curves.auc, roc.auc, TOLERANCE)
    assert.near(EXPECTED.curves.average_precision, roc.average_precision, TOLERANCE)
    for _, point in ipairs(EXPECTED.curves.points) do
      for i, list in ipairs({ roc.thresholds, roc.recall, roc.false_rate, roc.precision }) do
        assert.near(point[i + 1], list[point[1]], TOLERANCE)
      end
    end
  end)

  it("a chain gets every metric of numbers, and its columns' importance to within 0.03", function()
    local training, test = split(read("auto-mpg.data", nil, pending):drop(9):with_target(1))
    local model = learn.chain({ learn.fill, learn.linear })(training)
    check_scores(EXPECTED.regression.scores, model, test)
    local importance = learn.importance(model, test, { repeats = 200, seed = 1 })
    for place, drop in ipairs(EXPECTED.regression.importance) do
      assert.near(drop, importance.by_name[test.columns[place + 1]], 0.03)
    end
  end)

  for name, file in pairs({ iris = "iris.data", wine = "winequality-red.csv" }) do
    it("the rows of " .. name .. " have their silhouettes, to 1e-7", function()
      local d = read(file, nil, pending)
      local result = learn.silhouettes(d:column(d.target), d)
      assert.near(EXPECTED.silhouettes[name].mean, result.mean, 1e-7)
      for row, value in ipairs(EXPECTED.silhouettes[name].first) do
        assert.near(value, result.values[row], 1e-7)
      end
    end)
  end

  it("filling, scaling, components and neighbours are tuned inside each fold", function()
    local d = read("penguins.csv", { target = "species" }, pending):complete("body_mass_g")
    d = d:select("bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g", "species")
    local chain = learn.chain({ learn.fill, learn.scale, learn.pca, learn.knn({ weighted = true, scale = "none" }) })
    local tuning = learn.tune(chain, d, { grid = { components = { 2, 3 }, k = { 1, 7 } }, folds = #d })
    for _, expected in ipairs(EXPECTED.tuning) do
      local trial = tuning[(expected.components - 2) * 2 + (expected.k == 1 and 1 or 2)]
      assert.same({ components = expected.components, k = expected.k }, trial.options)
      assert.near(expected.mean, trial.mean, TOLERANCE)
    end
  end)

  it("a novel's paragraphs become words, n-grams and tf-idf weights", function()
    local novel = files.read(helper.reference("text/war-and-peace.txt", pending)):sub(4, 1000000):gsub("\r\n", "\n")
    local rows = {}
    for paragraph in novel:gmatch("(.-)\n\n+") do
      rows[#rows + 1] = #rows < 3000 and { paragraph:gsub("\n", " "), #rows // 1000 } or nil
    end
    local training, test = split(data.table({ columns = { "text", "part" }, rows = rows }))
    for name, given in pairs({
      counts = {},
      tfidf = { tfidf = true },
      pairs = { tfidf = true, ngrams = 2, least = 2, commonest = 0.3 },
      binary = { binary = true, lower = false, stop = { "the", "and" } },
      characters = { characters = true, ngrams = { 2, 3 } },
    }) do
      local model = learn.chain({ learn.words(given), learn.multinomial({ smoothing = 0.5 }) })(training)
      local expected, sum = EXPECTED.novel[name], 0
      for _, weight in pairs(model.model.words:bag(rows[501][1])) do
        sum = sum + weight
      end
      assert.equal(expected.words, #model.model.words.words, name)
      assert.near(expected.bag, sum, TOLERANCE, name)
      check_scores(expected.scores, model, test)
    end
  end)
end)
