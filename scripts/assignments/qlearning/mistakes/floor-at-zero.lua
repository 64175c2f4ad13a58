-- Diagnosis: the search for the highest q starts at 0
local M = require("solution")

function M.greedy(q, state, actions)
  local best, highest = actions[1], 0
  for _, action in ipairs(actions) do
    if ((q[state] or {})[action] or 0) > highest then
      best, highest = action, q[state][action]
    end
  end
  return best
end

return M
