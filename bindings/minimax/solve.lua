-- Runs an engine on a game.
local Result = require("moonlab.minimax.result")
local advice = require("moonlab.minimax.advice")
local errors = require("moonlab.support.errors")
local games = require("moonlab.minimax.games")
local native = require("moonlab.native.minimax")
local options = require("moonlab.support.options")

local M = {}

local USUAL_PLAYOUTS = 1000

---@param cap? number
---@return integer? cap Nil when it is too large ever to be reached.
local function reachable(cap)
  return cap and math.tointeger(cap)
end

---The rules and the settings as the engine takes them.
---@param name string Such as "best".
---@param game moonlab.Game
---@param chosen table Options that have been checked.
---@param deepens? boolean Whether any limit, and not only a depth, brings in `evaluate`.
---@return moonlab.Game rules
---@return table settings
function M.prepare(name, game, chosen, deepens)
  local rules = games.rules("minimax." .. name, game)
  local settings = options.merge(chosen)
  for _, limit in ipairs({ "depth", "max_nodes", "playouts" }) do
    settings[limit] = reachable(chosen[limit])
  end
  if chosen.seconds == math.huge then
    settings.seconds = nil
  end
  local is_limited = settings.seconds or settings.max_nodes
  if not (is_limited or chosen.playouts) then
    settings.playouts = USUAL_PLAYOUTS
  end
  if chosen.state ~= nil then
    rules.start = chosen.state
  end
  settings.guided = name == "mcts" and chosen.evaluate ~= nil
  if settings.guided then
    rules.evaluate = advice.rule(chosen.evaluate, rules.player, rules.actions)
  elseif settings.depth or deepens and is_limited then
    rules.evaluate = chosen.evaluate or rules.evaluate
  else
    rules.evaluate = nil
  end
  if not settings.guided and (chosen.noise or 0) > 0 then
    errors.raise("minimax.mcts: noise is added to the priors of evaluate, so it needs that option too.")
  end
  if rules.range then
    settings.least, settings.most = rules.range[1], rules.range[2]
  end
  rules.range, rules.show = nil, nil
  settings.algorithm, settings.estimates = name, rules.evaluate ~= nil
  return rules, settings
end

---Raises what a search with these settings has found wrong.
---@param game moonlab.Game
---@param settings table
---@param fault moonlab.minimax.Fault
function M.raise(game, settings, fault)
  if fault.kind == "bad_advice" then
    native.blame(settings.evaluate, advice.explain(settings.evaluate, game.actions, fault.state))
  end
  games.raise(game, fault)
end

---@param name string
---@param game moonlab.Game
---@param chosen table
---@param deepens? boolean
---@return moonlab.minimax.Result
function M.run(name, game, chosen, deepens)
  local rules, settings = M.prepare(name, game, chosen, deepens)
  local trace = chosen.trace and {} or nil
  local result, fault = native.solve(rules, settings, trace)
  if not result then
    M.raise(game, settings, fault)
  end
  result.action, result.trace = result.line[1], trace
  result.algorithm, result.game, result.state = name, game, rules.start
  return setmetatable(result, Result)
end

return M
