-- The game of eleven: take 1 to 3 sticks in turn. Whoever takes the last one loses.

---@param options? {sticks: integer?, take: integer?} 11 sticks, and at most 3 a turn, by default.
---@return moonlab.Game
return function(options)
  options = options or {}
  local most = options.take or 3

  local game = { name = "eleven", start = { sticks = options.sticks or 11, turn = 1 }, range = { -1, 1 } }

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
