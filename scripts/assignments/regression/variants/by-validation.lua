-- It adds inputs while that cuts the cross-validated error by a tenth, and solves the normal equations.
local M = require("solution")

---@param equations number[][] Each row has its right side last. They are solved in place.
local function eliminate(equations)
  for i, pivot in ipairs(equations) do
    for _, row in ipairs(equations) do
      local factor = row == pivot and 0 or row[i] / pivot[i]
      for column = i, #row do
        row[column] = row[column] - factor * pivot[column]
      end
    end
  end
end

local function least_squares(examples)
  local inputs, equations, weights = #examples[1].x, {}, {}
  for i = 1, inputs + 1 do
    equations[i] = {}
    for j = 1, inputs + 2 do
      local sum = 0
      for place = 1, #examples do
        local x = examples[place].x
        sum = sum + (x[i] or 1) * (j == inputs + 2 and examples[place].y or x[j] or 1)
      end
      equations[i][j] = sum
    end
  end
  eliminate(equations)
  for i, row in ipairs(equations) do
    weights[i] = row[#row] / row[i]
  end
  return { intercept = table.remove(weights), weights = weights }
end

local function with_inputs(examples, inputs)
  local narrow = {}
  for i, example in ipairs(examples) do
    narrow[i] = { x = {}, y = example.y }
    for j, input in ipairs(inputs) do
      narrow[i].x[j] = example.x[input]
    end
  end
  return narrow
end

function M.learn(examples)
  local chosen, weights, least = {}, {}, math.huge
  repeat
    local before, used, needed = chosen, moonlab.set(chosen), 0.9 * least
    for input in ipairs(examples[1].x) do
      local tried = { input, table.unpack(before) }
      local loss = not used:has(input) and M.cross_validate(least_squares, with_inputs(examples, tried), 4)
      if loss and loss < math.min(least, needed) then
        chosen, least = tried, loss
      end
      weights[input] = 0
    end
  until chosen == before
  local narrow = least_squares(with_inputs(examples, chosen))
  for j, input in ipairs(chosen) do
    weights[input] = narrow.weights[j]
  end
  return { intercept = narrow.intercept, weights = weights }
end

return M
