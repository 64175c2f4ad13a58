-- Noisy points of y = 2x + 1.
local library = require("moonlab.data.library")

---@param given? table `rows`, `noise` and `seed`.
---@return moonlab.Dataset
return function(given)
  return library.curve(library.drawing_options("line", given, 0.1), function(x)
    return 2 * x + 1
  end)
end
