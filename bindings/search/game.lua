-- A game's positions as a problem.
local options = require("moonlab.support.options")

local M = {}

---@class moonlab.search.GameOptions
---@field goal? any A function of a position that gives true at a goal, or the goal position itself.
---@field heuristic? fun(state: any): number An estimate of the moves to a goal.
---@field cost? fun(state: any, action: any, new_state: any): number The cost of a move; 1 without it.
---@field start? any Begin from this position instead of the game's.

local OPTIONS = { goal = options.any(), heuristic = options.func(), cost = options.func(), start = options.any() }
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
---@param given? moonlab.search.GameOptions
---@return moonlab.search.Problem
function M.problem(game, given)
  local rules = options.fields("search.from_game", "game", game, FIELDS, { "start", "actions", "result", "utility" })
  local problem = options.check("search.from_game", given, OPTIONS)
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
