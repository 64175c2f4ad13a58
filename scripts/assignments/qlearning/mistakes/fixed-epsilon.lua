-- It learns with an epsilon of its own.
local M = require("solution")

local learn = M.learn
function M.learn(world, settings)
  return learn(world, { episodes = settings.episodes, rate = settings.rate, epsilon = 0.3 })
end

return M
