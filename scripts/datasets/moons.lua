-- Two half circles that hook into each other: no line parts them.
local makers = require("moonlab.data.makers")

---@param given? table `rows`, `noise` and `seed`.
---@return moonlab.Dataset
return function(given)
  return makers.points(makers.drawing_options("moons", given, 0.1), function(class, along)
    local x, y = math.cos(math.pi * along), math.sin(math.pi * along)
    if class == 0 then
      return x, y
    end
    return 1 - x, 0.5 - y
  end)
end
