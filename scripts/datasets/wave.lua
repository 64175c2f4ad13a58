-- Noisy points of one period of a sine, for fitting curves.
local makers = require("moonlab.data.makers")

---@param given? table `rows`, `noise` and `seed`.
---@return moonlab.Dataset
return function(given)
  return makers.curve(makers.drawing_options("wave", given, 0.1), function(x)
    return math.sin(2 * math.pi * x)
  end)
end
