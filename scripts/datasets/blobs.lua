-- Round clouds of points, with their centres on a circle of radius 3.
local makers = require("moonlab.data.makers")
local options = require("moonlab.support.options")

---@param given? table `rows`, `noise`, `seed` and `classes`.
---@return moonlab.Dataset
return function(given)
  local chosen = makers.drawing_options("blobs", given, 0.6, { classes = options.integer(1, 26, 3) })
  return makers.points(chosen, function(class)
    local angle = 2 * math.pi * class / chosen.classes
    return 3 * math.cos(angle), 3 * math.sin(angle)
  end)
end
