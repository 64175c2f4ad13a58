-- Rastrigin's function: a bowl with a pit near every whole point. The deepest is 0, at the origin.
local ga = require("moonlab.ga")
local options = require("moonlab.support.options")

local cos, TURN = math.cos, 2 * math.pi

---@param point number[]
---@return number
local function height(point)
  local sum = 10.0 * #point
  for i = 1, #point do
    local x = point[i]
    sum = sum + (x * x - 10 * cos(TURN * x))
  end
  return sum
end

---@param given? { size: integer? }
---@return moonlab.ga.Problem
return function(given)
  local size = options.check("rastrigin", given, { size = options.integer(1, nil, 10) }).size
  return { genome = ga.reals(size, -5.12, 5.12), fitness = height, minimize = true }
end
