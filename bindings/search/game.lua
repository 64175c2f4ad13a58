-- A game's positions as a problem.
local options = require("moonlab.support.options")

local M = {}

local FIELDS = {
  start = options.any(),
  actions = options.func(),
  result = options.func(),
  utility = options.func(),
  player = options.func(),
  chances = options.func(),
  show = options.func(),
}

---@param actions function
---@param player function
---@param chances function
---@return function
local function with_outcomes(actions, player, chances)
  return function(state)
    if player(state) ~= "chance" then
      return actions(state)
    end
    local outcomes = {}
    for _, chance in ipairs(chances(state)) do
      if chance[2] > 0 then
        outcomes[#outcomes + 1] = chance[1]
      end
    end
    return outcomes
  end
end

---@param game table
---@param problem table The checked options, which become the problem.
---@return moonlab.search.Problem
function M.problem(game, problem)
  local rules = options.fields("search.from_game", "game", game, FIELDS, { "start", "actions", "result", "utility" })
  local utility, moves = rules.utility, rules.actions
  if rules.chances and rules.player then
    moves = with_outcomes(rules.actions, rules.player, rules.chances)
  end
  if problem.start == nil then
    problem.start = rules.start
  end
  problem.result, problem.show, problem.game = rules.result, rules.show, game
  function problem.actions(state)
    if utility(state) then
      return {}
    end
    return moves(state)
  end
  return problem
end

return M
