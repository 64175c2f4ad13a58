-- The mean of a sample, with its 95% interval by Student's t.
local M = {}

---P(|T| < t), by the finite series for whole degrees of freedom (Abramowitz and Stegun 26.7.3 and 26.7.4).
---@param t number
---@param freedom integer
---@return number
local function within(t, freedom)
  local angle, odd = math.atan(t / math.sqrt(freedom)), freedom % 2
  local cosine = math.cos(angle)
  local sum, term = 0, cosine ^ odd
  for power = odd, freedom - 2, 2 do
    sum, term = sum + term, term * cosine ^ 2 * (power + 1) / (power + 2)
  end
  sum = sum * math.sin(angle)
  return odd == 1 and (angle + sum) * 2 / math.pi or sum
end

local critical = {}

---@param freedom integer
---@return number
local function critical_t(freedom)
  if not critical[freedom] then
    local low, high = 1.9, 13
    while high - low > 1e-9 do
      local middle = (low + high) / 2
      if within(middle, freedom) < 0.95 then
        low = middle
      else
        high = middle
      end
    end
    critical[freedom] = low
  end
  return critical[freedom]
end

---A result over the seeds of one configuration. With one value there is no deviation or interval.
---@class moonlab.sweep.Estimate
---@field n integer How many runs gave it.
---@field mean number Their mean.
---@field deviation? number The sample standard deviation.
---@field low? number The lower end of the mean's 95% interval.
---@field high? number The upper end.

---@param values number[] At least one.
---@return moonlab.sweep.Estimate
function M.estimate(values)
  local n, sum, squares, constant = #values, 0.0, 0.0, true
  for _, value in ipairs(values) do
    sum, constant = sum + value, constant and value == values[1]
  end
  local mean = constant and values[1] or sum / n -- rounding must not give equal values a spread
  if n == 1 then
    return { n = n, mean = mean }
  end
  for _, value in ipairs(values) do
    squares = squares + (value - mean) ^ 2
  end
  local deviation = math.sqrt(squares / (n - 1))
  local margin = critical_t(n - 1) * deviation / math.sqrt(n)
  return { n = n, mean = mean, deviation = deviation, low = mean - margin, high = mean + margin }
end

return M
