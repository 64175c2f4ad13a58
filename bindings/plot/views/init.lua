-- A chart is its own picture, and that of an animation is its last frame.

---@param animation moonlab.plot.Animation
---@return table picture
local function last_frame(animation)
  local picture = require("moonlab.plot.animation").picture(animation, #animation.frames)
  picture.title, picture.speed = animation.title, animation.speed
  return picture
end

return {
  Animation = { { "frame", last_frame } },
  Chart = { {
    "chart",
    function(chart)
      return chart.picture
    end,
  } },
}
