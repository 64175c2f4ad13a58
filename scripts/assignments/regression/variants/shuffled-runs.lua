-- Its parts are runs of the shuffled examples, and its line comes from plain sums.
local M = require("solution")

function M.fit_line(xs, ys)
  local n, sum_x, sum_y, sum_xx, sum_xy = #xs, 0, 0, 0, 0
  for i, x in ipairs(xs) do
    sum_x, sum_y, sum_xx, sum_xy = sum_x + x, sum_y + ys[i], sum_xx + x * x, sum_xy + x * ys[i]
  end
  local spread = n * sum_xx - sum_x ^ 2
  local slope = spread > 0 and (n * sum_xy - sum_x * sum_y) / spread or 0
  return (sum_y - slope * sum_x) / n, slope
end

function M.cross_validate(learner, examples, folds)
  local shuffled, sum = {}, 0
  for i, example in ipairs(examples) do
    table.insert(shuffled, math.random(i), example)
  end
  for fold = 1, folds do
    local first, last = (fold - 1) * #examples // folds + 1, fold * #examples // folds
    local model = learner(table.move(shuffled, last + 1, #examples, first, { table.unpack(shuffled, 1, first - 1) }))
    for i = first, last do
      sum = sum + (M.predict(model, shuffled[i].x) - shuffled[i].y) ^ 2
    end
  end
  return sum / #examples
end

return M
