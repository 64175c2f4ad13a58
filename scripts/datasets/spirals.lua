-- Arms that wind around each other.
local makers = require("moonlab.data.makers")
local options = require("moonlab.support.options")

---@param given? table `rows`, `noise`, `seed`, `classes` and `turns`.
---@return moonlab.Dataset
return function(given)
  local own = { classes = options.integer(1, 26, 2), turns = options.number(0, 100, 1.5) }
  local chosen = makers.drawing_options("spirals", given, 0.02, own)
  return makers.points(chosen, function(class, along)
    local radius, angle = 0.1 + 0.9 * along, 2 * math.pi * (along * chosen.turns + class / chosen.classes)
    return radius * math.cos(angle), radius * math.sin(angle)
  end)
end
