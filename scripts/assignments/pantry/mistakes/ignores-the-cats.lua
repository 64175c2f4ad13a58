-- It heads for the nearest crumb, whatever is in the way.
local M = require("solution")

function M.driver(maze)
  return function(state)
    return M.forage(maze, state)
  end
end

return M
