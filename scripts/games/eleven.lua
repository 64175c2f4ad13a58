-- The game of eleven: take 1 to 3 sticks in turn. Whoever takes the last one loses.
local options = require("moonlab.support.options")

local OPTIONS = { sticks = options.integer(1, nil, 11), take = options.integer(1, 1000, 3) }

---@param given? {sticks: integer?, take: integer?}
---@return moonlab.Game
return function(given)
  local chosen = options.check("eleven", given, OPTIONS)
  local most = chosen.take

  local game = { name = "eleven", start = { sticks = chosen.sticks, turn = 1 }, range = { -1, 1 } }

  function game.player(state)
    return state.turn
  end

  function game.actions(state)
    local takes = {}
    for take = 1, math.min(most, state.sticks) do
      takes[take] = take
    end
    return takes
  end

  function game.result(state, take)
    return { sticks = state.sticks - take, turn = 3 - state.turn }
  end

  -- With no sticks left, the other player has just taken the last.
  function game.utility(state)
    if state.sticks == 0 then
      return state.turn == 1 and 1 or -1
    end
    return nil
  end

  function game.show(state)
    return ("| "):rep(math.min(state.sticks, 40)) .. "(" .. state.sticks .. ")"
  end

  return game
end
