local bench = require("support.bench")
local classification = require("support.classification")

local TEST_ROWS = 50000

local function synthetic(rows)
  return function()
    return { classification.datasets(rows, TEST_ROWS) }
  end
end

-- Times the fit alone, as the peer does. `least` is the peer's accuracy, less what chance moves it.
local function fit(learner, least)
  return function(sets)
    local started = moonlab.clock()
    local model = learner(sets[1])
    local seconds, accuracy = moonlab.clock() - started, model:score(sets[2])
    local note = ("accuracy %.4f, %d leaves, depth %d"):format(accuracy, model.leaves, model.depth)
    return { seconds = seconds, met = accuracy >= least, note = note }
  end
end

-- The peer's settings are the defaults, but for its smaller leaves. Its log loss is 0.2413.
local function boosting(threads)
  return {
    name = threads == 1 and "Gradient boosting" or ("Gradient boosting, %d threads"):format(threads),
    peer = { "trees.py", "boost", threads = threads },
    target = 2,
    prepare = synthetic(200000),
    run = function(sets)
      local model = tree.boost(sets[1], { threads = threads })
      local loss, probabilities = 0, model:probabilities(sets[2])
      for row, class in ipairs(sets[2]:column("y")) do
        loss = loss - math.log(probabilities[row][class]) / TEST_ROWS
      end
      local note = ("log loss %.4f, accuracy %.4f"):format(loss, model:score(sets[2]))
      return { seconds = model.seconds, met = loss <= 0.242, note = note }
    end,
  }
end

local exact_tree = tree.cart({ criterion = "entropy", threads = 1 })

return {
  {
    name = "Exact tree, Fashion-MNIST",
    peer = { "trees.py", "fashion", threads = 1, repeats = 1 },
    target = 10,
    prepare = function()
      return { data.images(bench.fashion("train")), (data.images(bench.fashion("t10k"))) }
    end,
    run = fit(exact_tree, 0.795),
  },
  {
    name = "Exact tree, 200,000 × 20",
    peer = { "trees.py", "single", threads = 1 },
    target = 2,
    prepare = synthetic(200000),
    run = fit(exact_tree, 0.8498),
  },
  {
    name = "Forest of 100, 2 threads",
    peer = { "trees.py", "forest", threads = 2, repeats = 1 },
    target = 4,
    prepare = synthetic(50000),
    run = fit(tree.forest({ trees = 100, threads = 2, seed = 0 }), 0.907),
  },
  boosting(1),
  boosting(2),
  {
    name = "Exact tree, 20,000 rows and 200,000",
    goal = "about 12× the time",
    prepare = function()
      local large = classification.datasets(200000, 4)
      return { (large:split(0.1, { seed = 1 })), large }
    end,
    run = function(sets)
      local seconds = {}
      for i, d in ipairs(sets) do
        local started = moonlab.clock()
        exact_tree(d)
        seconds[i] = moonlab.clock() - started
      end
      local ratio = seconds[2] / seconds[1]
      return { seconds = seconds[2], met = ratio < 13, note = ("%.1f× the time"):format(ratio) }
    end,
  },
}
