-- The reference tables, as tests/reference/trees.py reads them.
local M = {}

local FOLDS = 5

M.TABLES = {
  iris = { "iris.arff" },
  diabetes = { "diabetes.arff" },
  vote = { "vote.arff" },
  soybean = { "soybean.arff" },
  car = { "car.data", { header = false } },
  penguins = { "penguins.csv", { target = "species" } },
  titanic = { "titanic-train.csv", { target = "Survived", drop = { "PassengerId", "Name", "Ticket", "Cabin" } } },
  wine = { "winequality-red.csv", task = "classify" },
  ["wine amounts"] = { "winequality-red.csv", task = "regress" },
  cpu = { "cpu.arff", task = "regress" },
  mpg = { "auto-mpg.data", { header = false, target = 1, drop = 9 }, task = "regress" },
}

-- Accuracy or R², over folds that take every fifth row.
function M.judge(learner, d)
  local sum = 0
  for fold = 0, FOLDS - 1 do
    local test, train = d:split(function(_, number) return (number - 1) % FOLDS == fold end)
    sum = sum + learner(train):score(test)
  end
  return sum / FOLDS
end

return M
