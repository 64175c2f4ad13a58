-- The gambler's problem of Sutton and Barto. The state is the capital, and an action is a stake on the toss of a coin.
-- Only reaching the goal pays, so a state's value is the chance of that.
local options = require("moonlab.support.options")

local OPTIONS = { goal = options.integer(2, 10000, 100), heads = options.number(0, 1, 0.4) }

---@param given? { goal: integer?, heads: number? }
---@return moonlab.rl.World
return function(given)
  local chosen = options.check("gambler", given, OPTIONS)
  local goal, heads = chosen.goal, chosen.heads
  return {
    start = goal // 2,
    actions = function(capital)
      local stakes = {}
      for stake = 1, math.min(capital, goal - capital) do
        stakes[stake] = stake
      end
      return stakes
    end,
    transitions = function(capital, stake)
      return { { capital + stake, heads, capital + stake == goal and 1 or 0 }, { capital - stake, 1 - heads, 0 } }
    end,
  }
end
