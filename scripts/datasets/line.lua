-- Noisy points of y = 2x + 1.
local makers = require("moonlab.data.makers")

---@param given? table `rows`, `noise` and `seed`.
---@return moonlab.Dataset
return function(given)
  return makers.curve(makers.drawing_options("line", given, 0.1), function(x)
    return 2 * x + 1
  end)
end
