-- One ring inside another.
local makers = require("moonlab.data.makers")

---@param given? table `rows`, `noise` and `seed`.
---@return moonlab.Dataset
return function(given)
  return makers.points(makers.drawing_options("circles", given, 0.07), function(class, along)
    local radius, angle = 1 - class / 2, 2 * math.pi * along
    return radius * math.cos(angle), radius * math.sin(angle)
  end)
end
