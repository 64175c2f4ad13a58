-- Games: a reference solution.
local M = {}

M.connect4 = minimax.load("connect4")

---@param game table
---@param state any
---@param depth integer
---@return number? value Nil when the search goes on from here.
local function leaf_value(game, state, depth)
  return game.utility(state) or (depth == 0 and game.evaluate(state) or nil)
end

---@param game table
---@param state any
---@param value_of fun(state: any): number
---@return number value
---@return any action
local function best_move(game, state, value_of)
  local sign = game.player(state) == 1 and 1 or -1
  local best, best_action = -sign * math.huge, nil
  for _, action in ipairs(game.actions(state)) do
    local value = value_of(game.result(state, action))
    if sign * value > sign * best then
      best, best_action = value, action
    end
  end
  return best, best_action
end

---@param game table
---@param state any
---@param depth integer
---@return number value
---@return any action
function M.minimax(game, state, depth)
  local value = leaf_value(game, state, depth)
  if value then
    return value, nil
  end
  return best_move(game, state, function(next_state)
    return (M.minimax(game, next_state, depth - 1))
  end)
end

---@param game table
---@param state any
---@param depth integer
---@param alpha? number What MAX can get elsewhere.
---@param beta? number What MIN can get elsewhere.
---@return number value
---@return any action
function M.alphabeta(game, state, depth, alpha, beta)
  local leaf = leaf_value(game, state, depth)
  if leaf then
    return leaf, nil
  end
  alpha, beta = alpha or -math.huge, beta or math.huge
  local maximises, best_action = game.player(state) == 1, nil
  for _, action in ipairs(game.actions(state)) do
    local value = M.alphabeta(game, game.result(state, action), depth - 1, alpha, beta)
    if maximises and value > alpha then
      alpha, best_action = value, action
    elseif not maximises and value < beta then
      beta, best_action = value, action
    end
    if alpha >= beta then
      break
    end
  end
  return maximises and alpha or beta, best_action
end

---@param game table
---@param state any
---@param depth integer
---@return number value
function M.expectiminimax(game, state, depth)
  local function value_of(next_state)
    return M.expectiminimax(game, next_state, depth - 1)
  end
  local leaf = leaf_value(game, state, depth)
  if leaf or game.player(state) ~= "chance" then
    return leaf or (best_move(game, state, value_of))
  end
  local mean = 0
  for _, outcome in ipairs(game.chances(state)) do
    mean = mean + outcome[2] * value_of(game.result(state, outcome[1]))
  end
  return mean
end

---Deepens step by step, so that it takes the quickest win and puts off a loss.
---@param state table
---@return integer column
function M.choose(state)
  local win, choice = M.connect4.player(state) == 1 and 1 or -1, nil
  for _, depth in ipairs({ 1, 2, 3, 5 }) do
    local value, column = M.alphabeta(M.connect4, state, depth)
    if value == win then
      return column
    elseif value == -win then
      return choice or column
    end
    choice = column
  end
  return choice
end

---@param _ table The game.
---@param state table
---@return integer column
function M.play(_, state)
  return M.choose(state)
end

return M
