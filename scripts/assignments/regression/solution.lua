-- Regression: a solution.
local M = {}

---@param model table
---@param x number[]
---@return number
function M.predict(model, x)
  local sum = model.intercept
  for j, weight in ipairs(model.weights) do
    sum = sum + weight * x[j]
  end
  return sum
end

---@param model table
---@param examples table[]
---@return number
function M.mean_squared(model, examples)
  local sum = 0
  for _, example in ipairs(examples) do
    sum = sum + (M.predict(model, example.x) - example.y) ^ 2
  end
  return sum / #examples
end

---@param numbers number[]
---@return number
local function mean(numbers)
  local sum = 0
  for _, number in ipairs(numbers) do
    sum = sum + number
  end
  return sum / #numbers
end

---@param xs number[]
---@param ys number[]
---@return number intercept
---@return number slope
function M.fit_line(xs, ys)
  local mean_x, mean_y, together, spread = mean(xs), mean(ys), 0, 0
  for i, x in ipairs(xs) do
    together = together + (x - mean_x) * (ys[i] - mean_y)
    spread = spread + (x - mean_x) ^ 2
  end
  if spread == 0 then
    return mean_y, 0
  end
  return mean_y - together / spread * mean_x, together / spread
end

---@param model table
---@param examples table[]
---@param rate number
---@return table
function M.descend(model, examples, rate)
  local moved = moonlab.copy(model)
  for _, example in ipairs(examples) do
    local step = rate * 2 * (M.predict(model, example.x) - example.y) / #examples
    moved.intercept = moved.intercept - step
    for j, input in ipairs(example.x) do
      moved.weights[j] = moved.weights[j] - step * input
    end
  end
  return moved
end

---@param learner fun(examples: table[]): table
---@param examples table[]
---@param folds integer
---@return number
function M.cross_validate(learner, examples, folds)
  local sum = 0
  for fold = 0, folds - 1 do
    local training, held_out = {}, {}
    for i, example in ipairs(examples) do
      table.insert(i % folds == fold and held_out or training, example)
    end
    sum = sum + #held_out * M.mean_squared(learner(training), held_out)
  end
  return sum / #examples
end

---@param model table
---@param examples table[]
---@param input integer
---@return table model With a line in this input added, which explains as much as it can of the errors.
local function corrected(model, examples, input)
  local xs, left, better = {}, {}, moonlab.copy(model)
  for i, example in ipairs(examples) do
    xs[i], left[i] = example.x[input], example.y - M.predict(model, example.x)
  end
  local intercept, slope = M.fit_line(xs, left)
  better.intercept, better.weights[input] = model.intercept + intercept, model.weights[input] + slope
  return better
end

---Forward selection. An input is taken if it cuts the error by 15%, which a useless one seldom does.
---@param examples table[]
---@return table
function M.learn(examples)
  local model, chosen = { intercept = 0, weights = {} }, {}
  for input in ipairs(examples[1].x) do
    model.weights[input] = 0
  end
  while true do
    local best, least = nil, 0.85 * M.mean_squared(model, examples)
    for input in ipairs(model.weights) do
      local loss = M.mean_squared(corrected(model, examples, input), examples)
      if loss < least then
        best, least = input, loss
      end
    end
    if not best then
      return model
    end
    table.insert(chosen, best)
    -- Correcting the chosen inputs in turn soon comes close to their least squares.
    for _ = 1, 4 do
      for _, input in ipairs(chosen) do
        model = corrected(model, examples, input)
      end
    end
  end
end

return M
