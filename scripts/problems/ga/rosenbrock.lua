-- Rosenbrock's function: a long, bent and nearly flat valley. Its lowest point is 0, where every gene is 1.
local ga = require("moonlab.ga")
local options = require("moonlab.support.options")

---@param point number[]
---@return number
local function height(point)
  local sum = 0.0
  for i = 1, #point - 1 do
    local across, along = point[i + 1] - point[i] * point[i], 1 - point[i]
    sum = sum + 100 * across * across + along * along
  end
  return sum
end

---@param given? { size: integer? }
---@return moonlab.ga.Problem
return function(given)
  local size = options.check("rosenbrock", given, { size = options.integer(2, nil, 10) }).size
  return { genome = ga.reals(size, -5, 10), fitness = height, minimize = true }
end
