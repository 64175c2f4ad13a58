-- A tuned comparison of five learners on titanic-train.csv. Each is tuned inside each of five folds, by five more.
local passengers = data.read(arg[1], { target = "Survived" })

local function tuned(learner, grid)
  return learn.tune(learn.chain({ learn.fill, learn.scale, learner }), { grid = grid, folds = 5 })
end

local comparison = learn.compare({
  logistic = tuned(learn.logistic, { penalty = { 0.15, 0.015, 0.0015 } }),
  neighbours = tuned(learn.knn({ scale = "none" }), { k = { 3, 9, 27 } }),
  svm = tuned(learn.svm, { c = { 0.3, 1, 3 } }),
  tree = tuned(tree.cart, { depth = { 3, 5, 8 } }),
  forest = tuned(tree.forest({ trees = 100 }), { min_leaf = { 1, 3, 9 } }),
}, passengers, { folds = 5, seed = 1 })
print(comparison[1].mean)
