-- Runs an engine on a game.
local Result = require("moonlab.minimax.result")
local games = require("moonlab.minimax.games")
local native = require("moonlab.native.minimax")
local options = require("moonlab.support.options")

local M = {}

---@class moonlab.minimax.Options
---@field state? any Where to search from; by default the game's start.
---@field depth? integer The most moves to look ahead. Extra turns, passes and chance outcomes each count.
---@field seconds? number A time limit.
---@field max_nodes? integer A limit on the positions visited.
---@field trace? boolean Keep the steps in `result.trace`.
---@field compile? boolean|"auto" Whether to turn the rules into native code.
---@field prune_equal? boolean `alphabeta`: prune when α equals β, too; true by default.
---@field playouts? integer `mcts`: the number of random games; 1,000 when there is no other limit.
---@field exploration? number `mcts`: the constant in UCB1, for payoffs scaled to 0 to 1; √2 by default.
---@field seed? integer `mcts`: fixes the random games.

local SHARED = {
  state = options.any(),
  depth = options.integer(0, native.longest_game),
  seconds = options.seconds,
  max_nodes = options.integer(1),
  trace = options.boolean(false),
  compile = options.compile,
}

M.OPTIONS = {
  plain = SHARED,
  alphabeta = options.merge(SHARED, { prune_equal = options.boolean(true) }),
  best = SHARED,
  mcts = options.merge(SHARED, {
    playouts = options.integer(1),
    exploration = options.number(0, 1e9),
    seed = options.seed,
  }),
}

local USUAL_PLAYOUTS = 1000

---@param algorithm string
---@param game moonlab.Game
---@param given? moonlab.minimax.Options
---@return moonlab.minimax.Result
function M.run(algorithm, game, given)
  local caller = "minimax." .. algorithm
  local rules = games.rules(caller, game)
  local settings = options.check(caller, given, M.OPTIONS[algorithm])
  local limited = settings.seconds or settings.max_nodes
  if algorithm == "mcts" and not limited then
    settings.playouts = settings.playouts or USUAL_PLAYOUTS
  end
  if settings.state ~= nil then
    rules.start = settings.state
  end
  if not (settings.depth or (algorithm == "best" and limited)) then
    rules.evaluate = nil
  end
  settings.least, settings.most = table.unpack(rules.range or {})
  rules.range, rules.show = nil, nil

  local trace = settings.trace and {} or nil
  local result, fault = native.solve(algorithm, rules, settings, trace)
  if not result then
    games.raise(game, fault)
  end
  result.action, result.trace = result.line[1], trace
  result.algorithm, result.game, result.state = algorithm, game, rules.start
  return setmetatable(result, Result)
end

return M
