-- The textbook's alpha-beta, for any game of the library.
local function value(game, state, depth, alpha, beta, counts)
  counts.nodes = counts.nodes + 1
  local payoff = game.utility(state)
  if payoff then return payoff end
  if depth == 0 then return game.evaluate(state) end
  local maximizing = game.player(state) == 1
  local best, best_action = maximizing and -math.huge or math.huge, nil
  for _, action in ipairs(game.actions(state)) do
    local v = value(game, game.result(state, action), depth - 1, alpha, beta, counts)
    if maximizing then
      if v > best then best, best_action = v, action end
      alpha = math.max(alpha, best)
    else
      if v < best then best, best_action = v, action end
      beta = math.min(beta, best)
    end
    if alpha >= beta then break end
  end
  return best, best_action
end

return function(depth, game)
  local counts = { nodes = 0 }
  local best, action = value(game, game.start, depth, -math.huge, math.huge, counts)
  return { value = best, action = action, nodes = counts.nodes }
end
