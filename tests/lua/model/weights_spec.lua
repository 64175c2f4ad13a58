-- Weights for rows and classes, for every learner that takes them.
local data = require("moonlab.data")
local helper = require("support.helper")
local learn = require("moonlab.learn")

local function unbalanced()
  local rows, repeated = {}, {}
  for i = 1, 60 do
    local x = i * 37 % 60 / 6
    rows[i] = { x, i % 3 == 0 and "sun" or "rain", i % 4, 2 * x + i % 7, x + i % 5 > 10 and "yes" or "no" }
    for _ = 1, i % 4 do
      table.insert(repeated, i)
    end
  end
  local d = data.table({ columns = { "x", "sky", "times", "amount", "late" }, rows = rows })
  return d, d:subset(repeated):drop("times")
end

local WEIGHTED, REPEATED = unbalanced()

describe("row_weights", function()
  it("count a row as that many rows", function()
    local amounts = WEIGHTED:drop("late")
    for _, learner in ipairs({ learn.linear, learn.polynomial, learn.linear({ epochs = 1e5 }), learn.majority }) do
      local expected = learner(REPEATED:drop("late")):predict(amounts)
      for row, answer in ipairs(learner(amounts, { row_weights = "times" }):predict(amounts)) do
        assert.near(expected[row], answer, 1e-6)
      end
    end
    for _, learner in ipairs({ learn.bayes, learn.majority }) do
      local expected = learner(REPEATED):probabilities(WEIGHTED)
      for row, shares in ipairs(learner(WEIGHTED, { row_weights = "times" }):probabilities(WEIGHTED)) do
        assert.near(expected[row].yes, shares.yes, 1e-9)
      end
    end
    local given = { columns = { "x", "amount" }, start = { { 0, 0 }, { 9, 20 } } }
    local plain = learn.kmeans(REPEATED, given)
    local weighted = learn.kmeans(given)(WEIGHTED, { row_weights = "times" })
    assert.near(plain.inertia, weighted.inertia, 1e-9)
    assert.near(plain.centres[2].x, weighted.centres[2].x, 1e-12)
  end)

  it("weigh the neighbours' votes, also once saved", function()
    local d = data.parse("x,w,y\n1,1,a\n2,1,a\n3,6,b\n9,1,a\n")
    local path = helper.folder() .. "/weighted.model"
    learn.knn(d, { k = 3, row_weights = "w" }):save(path)
    assert.same({ a = 0.25, b = 0.75 }, moonlab.load(path):probabilities({ x = 1 }))
  end)

  it("are no input, and follow their rows into the folds", function()
    assert.same({ "x", "sky=sun" }, learn.linear(WEIGHTED:drop("late"), { row_weights = "times" }).terms)
    local only_yes = WEIGHTED:derive("times", function(row) return row.late == "yes" and 1 or 0 end)
    local confusion = learn.confusion(learn.majority({ row_weights = "times" }), only_yes)
    assert.same({ yes = 1, no = 0 }, confusion.recall)
  end)

  it("explain what is no weight", function()
    local function weigh(text, name)
      return function() learn.bayes(data.parse(text), { row_weights = name or "w" }) end
    end
    helper.raises(weigh("x,w,y\n1,-1,a\n2,1,b\n"), 'a row has -1 for its weight "w"')
    helper.raises(weigh("x,w,y\n1,,a\n2,1,b\n"), "a row has no value")
    helper.raises(weigh("x,w,y\n1,0,a\n2,0,b\n"), "every row has a weight of 0")
    helper.raises(weigh("x,y,w\n1,a,1\n2,b,1\n"), "both the target and the weights")
    helper.raises(weigh("x,weight,y\n1,1,a\n2,1,b\n", "wieght"), '"weight"')
  end)
end)

describe("class_weights", function()
  it("balance the classes, or multiply them", function()
    local shares = learn.majority(WEIGHTED, { class_weights = "balanced", row_weights = "times" }):probabilities({})
    assert.near(0.5, shares.yes, 1e-12)
    local numbered = data.parse("x,y\n1,0\n2,0\n3,0\n4,1\n5,\n")
    assert.near(0.75, learn.majority(numbered, { class_weights = { [1] = 9 } }):probabilities({})[1], 1e-12)
  end)

  it("explain a class that is not there, and a target of amounts", function()
    helper.raises(function() learn.bayes(WEIGHTED, { class_weights = { Yes = 2 } }) end, 'no class of "late"', '"yes"')
    helper.raises(function() learn.knn(WEIGHTED:drop("late"), { class_weights = "balanced" }) end, "holds amounts")
  end)
end)
