-- Pig, a dice game. Roll as often as you dare, adding to your stake; hold to bank it and pass the die.
-- A 1 loses the stake and the turn. The first whose score and stake reach the goal wins.
local options = require("moonlab.support.options")

local OPTIONS = { goal = options.integer(1, nil, 30) }

local FACES = { { 1, 1 / 6 }, { 2, 1 / 6 }, { 3, 1 / 6 }, { 4, 1 / 6 }, { 5, 1 / 6 }, { 6, 1 / 6 } }

---@param given? {goal: integer?}
---@return moonlab.Game
return function(given)
  local chosen = options.check("pig", given, OPTIONS)
  local goal = chosen.goal

  local game = { name = "Pig", start = { scores = { 0, 0 }, stake = 0, turn = 1, rolling = false }, range = { -1, 1 } }

  function game.player(state)
    return state.rolling and "chance" or state.turn
  end

  function game.actions(state)
    return state.stake == 0 and { "roll" } or { "roll", "hold" }
  end

  function game.chances()
    return FACES
  end

  function game.result(state, action)
    local scores, stake, turn = { state.scores[1], state.scores[2] }, state.stake, state.turn
    if action == "hold" then
      scores[turn] = scores[turn] + stake
    end
    if action == "hold" or action == 1 then
      stake, turn = 0, 3 - turn
    elseif action ~= "roll" then
      stake = stake + action
    end
    return { scores = scores, stake = stake, turn = turn, rolling = action == "roll" }
  end

  function game.utility(state)
    if state.scores[state.turn] + state.stake >= goal then
      return state.turn == 1 and 1 or -1
    end
    return nil
  end

  -- A stake may still be lost, so it counts for less than a score.
  function game.evaluate(state)
    local at_stake = state.turn == 1 and state.stake or -state.stake
    return (state.scores[1] - state.scores[2] + 0.8 * at_stake) / goal
  end

  function game.show(state)
    return ("%d to %d, playing to %d; stake %d"):format(state.scores[1], state.scores[2], goal, state.stake)
  end

  return game
end
