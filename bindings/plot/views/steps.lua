-- The steps of an animation are its frames.
local animations = require("moonlab.plot.animation")

return {
  Animation = function(animation)
    local layout = {}
    return #animation.frames,
      function(index)
        local picture = animations.picture(animation, index)
        picture.layout = picture.form == "scene" and layout or picture.layout
        return { sentence = animation.sentences[index], picture = picture }
      end
  end,
}
