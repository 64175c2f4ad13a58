-- Nim: take any number of sticks from one heap. Whoever takes the last stick wins, or in the misère game loses.
-- An action is { heap, count }.
local options = require("moonlab.support.options")

local OPTIONS = { heaps = options.list(options.integer(0, 1000), { 3, 4, 5 }), misere = options.boolean(false) }

---@param given? {heaps: integer[]?, misere: boolean?}
---@return moonlab.Game
return function(given)
  local chosen = options.check("nim", given, OPTIONS)
  local last_taker_gets = chosen.misere and -1 or 1

  local game = { name = "Nim", start = { heaps = { table.unpack(chosen.heaps) }, turn = 1 }, range = { -1, 1 } }

  function game.player(state)
    return state.turn
  end

  function game.actions(state)
    local moves = {}
    for heap, size in ipairs(state.heaps) do
      for count = 1, size do
        moves[#moves + 1] = { heap, count }
      end
    end
    return moves
  end

  function game.result(state, move)
    local left = { table.unpack(state.heaps) }
    left[move[1]] = left[move[1]] - move[2]
    return { heaps = left, turn = 3 - state.turn }
  end

  function game.utility(state)
    for _, size in ipairs(state.heaps) do
      if size > 0 then
        return nil
      end
    end
    return state.turn == 2 and last_taker_gets or -last_taker_gets
  end

  function game.show(state)
    local lines = {}
    for heap, size in ipairs(state.heaps) do
      lines[heap] = ("%d: %s(%d)"):format(heap, ("| "):rep(math.min(size, 40)), size)
    end
    return table.concat(lines, "\n")
  end

  return game
end
