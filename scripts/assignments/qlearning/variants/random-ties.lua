-- It fills in q as it goes, and breaks ties at random.
local M = require("solution")

function M.greedy(q, state, actions)
  local best, highest = {}, -math.huge
  q[state] = q[state] or {}
  for _, action in ipairs(actions) do
    q[state][action] = q[state][action] or 0
    if q[state][action] > highest then
      best, highest = { action }, q[state][action]
    elseif q[state][action] == highest then
      table.insert(best, action)
    end
  end
  return best[1] and best[math.random(#best)]
end

return M
