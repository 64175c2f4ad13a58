-- How good predictions are.
local errors = require("moonlab.support.errors")

local M = {}

---The share of the variance that the predictions explain.
---@param actual number[]
---@param predictions number[]
---@param count integer Of the rows, with or without a target.
---@return number
function M.r_squared(actual, predictions, count)
  local rows = {}
  for row = 1, count do
    if actual[row] then
      rows[#rows + 1] = row
    end
  end
  local largest, first, sum, residual, total = 0, actual[rows[1]], 0, 0, 0
  for _, row in ipairs(rows) do
    largest = math.max(largest, math.abs(actual[row] + 0.0))
  end
  local unit = largest > 0 and largest or 1 -- so that no square overflows
  for _, row in ipairs(rows) do
    sum = sum + (actual[row] / unit - first / unit)
  end
  local mean = first / unit + sum / #rows
  for _, row in ipairs(rows) do
    residual = residual + (actual[row] / unit - predictions[row] / unit) ^ 2
    total = total + (actual[row] / unit - mean) ^ 2
  end
  if total == 0 then
    return residual < 1e-24 * #rows and 1.0 or 0.0
  end
  return 1 - residual / total
end

---Accuracy, or R² for numbers, over the rows that have a target.
---@param schema moonlab.Schema
---@param d moonlab.Dataset
---@param predictions any[] One for each row.
---@return number
function M.of(schema, d, predictions)
  local actual, known, right = schema:targets(d), 0, 0
  for row = 1, #d do
    local target = actual[row]
    if target ~= nil then
      known = known + 1
      if predictions[row] == target then
        right = right + 1
      end
    end
  end
  if known == 0 then
    errors.raise('score: no row has a value for the target "%s".', schema.target)
  end
  return schema.task == "classify" and right / known or M.r_squared(actual, predictions, #d)
end

return M
