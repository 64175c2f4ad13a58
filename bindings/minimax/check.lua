-- Looks for faults in a game's rules by playing at random.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local games = require("moonlab.minimax.games")
local kinds = require("moonlab.support.kinds")
local progress = require("moonlab.support.progress")
local referee = require("moonlab.minimax.referee")
local brief = require("moonlab.support.show").brief
local solve = require("moonlab.minimax.solve")
local text = require("moonlab.support.text")

local M = {}

local USUAL_GAMES, USUAL_NODES = 100, 50000

---@class moonlab.minimax.Finding
---@field kind "error"|"unsteady"|"duplicate"|"estimate"|"endless"
---@field message string
---@field state any
---@field moves any[] From the start to that state.

---@param result moonlab.minimax.Check
---@return string
local function report(result)
  local played = ("%s (%s)"):format(text.count(result.games, "random game"), text.count(result.positions, "position"))
  local lines = { ("%s in %s."):format(result.ok and "No faults" or text.count(#result.faults, "fault"), played) }
  for _, fault in ipairs(result.faults) do
    table.insert(lines, "\n" .. fault.message)
    if #fault.moves > 0 then
      table.insert(lines, "  after the moves " .. brief(fault.moves))
    end
  end
  if result.ok then
    lines[2] = ("Player 1 won %d, drew %d and lost %d."):format(result.wins, result.draws, result.losses)
  end
  if result.reason then
    table.insert(lines, "The check ran out of time.")
  end
  table.move(result.notes, 1, #result.notes, #lines + 1, lines)
  return table.concat(lines, "\n")
end

---@class moonlab.minimax.Check: moonlab.Outcome
---@field ok boolean Whether no fault was found.
---@field faults moonlab.minimax.Finding[] The first of each kind.
---@field notes string[] What looks odd, but may be meant.
---@field games integer The random games that it played.
---@field positions integer The positions that it met in them.
---@field wins integer Player 1's.
---@field draws integer
---@field losses integer
local Check = kinds.define("minimax.Check", report)

---The highest or the lowest value that a rule gave, and where.
---@class moonlab.minimax.Extreme
---@field value number
---@field state any
---@field moves any[] Of that whole game.
---@field move_count integer How many of them lead to the state.

---@class moonlab.minimax.Inspection
---@field rules moonlab.Game
---@field result moonlab.minimax.Check
---@field record moonlab.minimax.Record Of the game in hand.
---@field nodes integer
---@field deadline number
---@field movers table<any, boolean>
---@field extremes table<string, moonlab.minimax.Extreme>
local Inspection = {}
Inspection.__index = Inspection

---@param kind string
---@param message string
---@param where? {state: any, moves: any[], move_count: integer?}
function Inspection:fault(kind, message, where)
  where = where or self.record
  for _, known in ipairs(self.result.faults) do
    if known.kind == kind then
      return
    end
  end
  local moves = core.copy(table.move(where.moves, 1, where.move_count or #where.moves, 1, {}))
  table.insert(self.result.faults, { kind = kind, message = message, state = where.state, moves = moves })
end

---Keeps the highest and the lowest value of a rule.
---@param rule string
---@param value number
function Inspection:note_extremes(rule, value)
  for name, sign in next, { ["highest " .. rule] = 1, ["lowest " .. rule] = -1 } do
    local known = self.extremes[name]
    if not known or sign * value > sign * known.value then
      local moves = self.record.moves
      self.extremes[name] = { value = value, state = self.record.state, moves = moves, move_count = #moves }
    end
  end
end

local UNSTEADY = [[
%s gave two different answers for one state.
  state:  %s
  first:  %s
  second: %s
A rule may depend only on its arguments. Keep all that changes in the state, and use a "chance" player for luck.]]

---Calls a rule twice.
---@param rule string
---@param ... any
---@return any
function Inspection:ask(rule, ...)
  local state = self.record.state
  local first = core.copy(self.rules[rule](core.copy(state), ...))
  local second = self.rules[rule](core.copy(state), ...)
  if not core.equal(first, second) then
    local call = rule .. (rule == "result" and "(state, action)" or "(state)")
    self:fault("unsteady", UNSTEADY:format(call, brief(state), brief(first), brief(second)))
  end
  return first
end

---@param actions any[]
function Inspection:look_for_duplicates(actions)
  local seen = {}
  for _, action in ipairs(actions) do
    local key = core.key(action, "action")
    if seen[key] then
      local message = "actions(state) lists %s twice.\n  state:  %s\nSearches would try it twice. List it once."
      self:fault("duplicate", message:format(brief(action), brief(self.record.state)))
    end
    seen[key] = true
  end
end

function Inspection:look_at_state()
  self.nodes = self.nodes + referee.check_state(self.rules, self.record.state)
  self.result.positions = self.result.positions + 1
  local utility = self:ask("utility")
  if utility then
    return self:note_extremes("utility", utility)
  end
  if self.rules.evaluate then
    local settings = { state = self.record.state, depth = 0, compile = false }
    self:note_extremes("estimate", solve.run("plain", self.rules, settings).value)
    self:ask("evaluate")
  end
  local player = self:ask("player")
  self.movers[player] = true
  if player == "chance" then
    self:ask("chances")
  else
    self:look_for_duplicates(self:ask("actions"))
  end
end

---@param random function
---@param max_moves number
function Inspection:play(random, max_moves)
  local record = self.record
  while core.clock() < self.deadline do
    self:look_at_state()
    local side, choices = referee.turn(self.rules, record, random)
    if not side then
      local count = referee.outcome_for(1, record)
      self.result[count] = self.result[count] + 1
    end
    if not side or #record.moves == max_moves then
      return
    end
    local action = referee.any_move(side, choices, random)
    self:ask("result", action)
    referee.apply(self.rules, record, action)
  end
  self.result.reason, self.result.games = "seconds", self.result.games - 1
end

local OUTRANKS = [[
evaluate(state) returned %s, an estimate that outranks a win: %s is worth only %s.
  state:  %s
A search would take that guess for as good as winning, or better. Scale the estimates down, or the utilities up.]]

---With no range, the best win that was seen is taken for the best that there is.
function Inspection:compare_estimates()
  local extremes, range = self.extremes, self.rules.range
  if not (extremes["highest estimate"] and (range or extremes["highest utility"])) then
    return
  end
  local least, most = table.unpack(range or { extremes["lowest utility"].value, extremes["highest utility"].value })
  if not range then
    -- A side that never won is taken to win as much as the other.
    least, most = least < 0 and least or -most, most > 0 and most or -least
  end
  local function refuse(estimate, win, worth)
    self:fault("estimate", OUTRANKS:format(brief(estimate.value), win, brief(worth), brief(estimate.state)), estimate)
  end
  local high, low = extremes["highest estimate"], extremes["lowest estimate"]
  if least < most and high.value >= most then
    refuse(high, "player 1's win", most)
  elseif least < most and low.value <= least then
    refuse(low, "player 2's win", least)
  end
end

local ENDLESS = [[
no game ended within %s.
  state:  %s
Does utility(state) return a number when the game is over? If games are this long, raise max_moves.]]

---@param max_moves number
function Inspection:look_at_outcomes(max_moves)
  local result = self.result
  local ended = result.wins + result.draws + result.losses
  if result.games == 0 then
    return
  elseif ended == 0 then
    return self:fault("endless", ENDLESS:format(text.count(max_moves, "move"), brief(self.record.state)))
  elseif ended < result.games then
    local limit = text.count(max_moves, "move")
    table.insert(result.notes, ("%d did not end within %s."):format(result.games - ended, limit))
  end
  self.movers.chance = nil
  local first_mover = next(self.movers)
  if first_mover and not next(self.movers, first_mover) then
    table.insert(result.notes, "Only one player ever moved. Does result(state, action) pass the turn?")
  elseif ended > 1 and ended == math.max(result.wins, result.losses) then
    table.insert(result.notes, "The same side always won. Is utility(state) player 1's payoff, whoever is to move?")
  end
end

---@param game moonlab.Game
---@param settings table
---@return moonlab.minimax.Check
function M.check(game, settings)
  local rules = games.private_rules("minimax.check", game, settings.state)
  local result = { faults = {}, notes = {}, games = 0, positions = 0, wins = 0, draws = 0, losses = 0 }
  local self = setmetatable({ rules = rules, result = result, nodes = 0, movers = {}, extremes = {} }, Inspection)
  self.deadline = core.clock() + (settings.seconds or math.huge)
  local most_games, most_nodes = settings.games or USUAL_GAMES, settings.games and math.huge or USUAL_NODES
  local random = core.generator(settings.seed or core.random(0))
  local bar <close> = progress.new(most_games, "games")
  local ran, message
  repeat
    bar:show(result.games)
    result.games, self.record = result.games + 1, referee.begin(rules.start, {})
    ran, message = errors.catch(self.play, self, random, settings.max_moves)
  until not ran or result.reason or result.games == most_games or self.nodes > most_nodes
  self:compare_estimates()
  if ran then
    self:look_at_outcomes(settings.max_moves)
  else
    self:fault("error", type(message) == "string" and message or brief(message))
  end
  result.ok = #result.faults == 0
  return setmetatable(result, Check)
end

return M
