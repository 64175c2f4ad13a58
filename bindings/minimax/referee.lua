-- Keeps the record of one game, and trusts no player.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local games = require("moonlab.minimax.games")
local kinds = require("moonlab.support.kinds")
local show = require("moonlab.support.show")
local solve = require("moonlab.minimax.solve")
local text = require("moonlab.support.text")

local M = {}

local LONGEST_FAULT, TRIAL_MOVES = 300, 100

---@param record moonlab.minimax.Record
---@return string
local function report(record)
  local length = text.count(#record.moves, "move")
  if record.ending == "forfeit" then
    return ("%s forfeited after %s: %s"):format(record.names[3 - record.winner], length, record.fault)
  elseif record.ending ~= "rules" then
    return ("%s after %s"):format(record.ending == "quit" and "stopped" or "a draw by the move limit,", length)
  end
  return ("%s in %s"):format(record.winner and record.names[record.winner] .. " won" or "a draw", length)
end

---One game as it was played.
---@class moonlab.minimax.Record
---@field names string[] Who had player 1's side, and who the other.
---@field moves any[] The actions, those of chance too.
---@field state any The last position.
---@field ending? "rules"|"forfeit"|"max_moves"|"quit" What ended the game.
---@field winner? integer The side, 1 or 2; nil for a draw.
---@field utility? number Player 1's payoff, when the rules ended the game.
---@field fault? string What the loser did to forfeit.
local Record = kinds.define("minimax.Record", report)

---What is needed to play a record again. It is kept apart, so that a record stays plain data.
---@type table<moonlab.minimax.Record, { game: moonlab.Game, start: any }>
M.origins = setmetatable({}, { __mode = "k" })

---Makes a record of plain data, such as comes from another process, one that the user can print and replay.
---@param record table
---@param game moonlab.Game
---@param start any
function M.adopt(record, game, start)
  M.origins[setmetatable(record, Record)] = { game = game, start = start }
end

---@param start any
---@param names string[]
---@param game? moonlab.Game For a record that the user gets.
---@return moonlab.minimax.Record
function M.begin(start, names, game)
  local record = setmetatable({ names = names, moves = {}, state = core.copy(start) }, Record)
  if game then
    M.adopt(record, game, start)
  end
  return record
end

---A search one move deep finds all that the engines would refuse in a state, and raises it in their words.
---@param rules moonlab.Game
---@param state any
---@return integer nodes
function M.check_state(rules, state)
  return solve.run("plain", rules, { state = state, depth = 1, compile = false }).nodes
end

---@param rules moonlab.Game
---@param state any
local function blame_rules(rules, state)
  M.check_state(rules, state)
  errors.raise("the rules gave different answers for one state: %s", show.brief(state))
end

---@param rules moonlab.Game
---@param state any
---@param action any
---@return any after
function M.result(rules, state, action)
  local after = rules.result(core.copy(state), action)
  if after == nil then
    blame_rules(rules, state)
  end
  return after
end

---@param rules moonlab.Game
---@param record moonlab.minimax.Record
---@param action any
function M.apply(rules, record, action)
  record.state, record.moves[#record.moves + 1] = M.result(rules, record.state, action), action
end

---@param rules moonlab.Game
---@param state any
---@param random fun(): number
---@return any action
local function draw_outcome(rules, state, random)
  M.check_state(rules, state) -- checks the probabilities
  local left, drawn = random(), nil
  for _, outcome in ipairs(rules.chances(state)) do
    if left >= 0 and outcome[2] > 0 then
      left, drawn = left - outcome[2], outcome[1]
    end
  end
  return drawn
end

---Says what comes next. When the game is over, it completes the record and gives nothing.
---@param rules moonlab.Game
---@param record moonlab.minimax.Record
---@param random fun(): number
---@return integer|"chance"|nil side 1, or 2 for any minimiser.
---@return any choices The legal actions, or the one that chance has drawn.
function M.turn(rules, record, random)
  local state = record.state
  local utility = rules.utility(state)
  if utility then
    if type(utility) ~= "number" or utility ~= utility then
      blame_rules(rules, state)
    end
    local draw = games.draw(rules)
    record.ending, record.utility = "rules", utility
    if utility ~= draw then
      record.winner = utility > draw and 1 or 2
    end
    return nil
  end
  local player = rules.player(state)
  if player == "chance" then
    return player, draw_outcome(rules, state, random)
  end
  local actions = rules.actions(state)
  if type(player) ~= "number" or player < 1 or type(actions) ~= "table" or actions[1] == nil then
    blame_rules(rules, state)
  end
  local legal = {}
  for i, action in ipairs(actions) do
    legal[i] = action
  end
  return player == 1 and 1 or 2, legal
end

---The count that a finished game adds to, for one of its sides.
---@param side integer
---@param record moonlab.minimax.Record
---@return "wins"|"draws"|"losses"
function M.outcome_for(side, record)
  if not record.winner then
    return "draws"
  end
  return record.winner == side and "wins" or "losses"
end

---A player's error, as the fault of a forfeit.
---@param problem any
---@return string
function M.error_text(problem)
  local message = type(problem) == "string" and problem:match("[^\n]*") or show.brief(problem)
  return "an error: " .. text.cut(message, LONGEST_FAULT):gsub("%c", " ")
end

---Asks a player for its move. Gives the game's own copy of that action, or else nil and the fault.
---@param player moonlab.minimax.Player
---@param game moonlab.Game
---@param state any
---@param actions any[]
---@param seconds? number
---@return any action
---@return string? fault
---@return boolean? raised The fault is an error of the player's.
function M.ask(player, game, state, actions, seconds)
  local copy, started = core.copy(state), core.clock()
  local ok, answer = errors.catch(player, game, copy)
  if not ok then
    return nil, M.error_text(answer), true
  elseif seconds and core.clock() - started > seconds then
    return nil, ("a move took over %s"):format(text.count(seconds, "second"))
  end
  for _, action in ipairs(actions) do
    if core.equal(action, answer) then
      return action
    end
  end
  return nil, "the illegal move " .. show.brief(answer)
end

---A random one of the choices that `turn` gave.
---@param side integer|"chance"
---@param choices any
---@param random function
---@return any action
function M.any_move(side, choices, random)
  if side == "chance" then
    return choices
  end
  return choices[random(#choices)]
end

---Plays on at random, since a player's error may come from a fault of the rules further on. That is then raised.
---@param rules moonlab.Game
---@param state any
local function try_rules(rules, state)
  local trial, random = M.begin(state, {}), core.generator(1)
  for _ = 1, TRIAL_MOVES do
    M.check_state(rules, trial.state)
    local side, choices = M.turn(rules, trial, random)
    if not side then
      return
    end
    M.apply(rules, trial, M.any_move(side, choices, random))
  end
end

---@param rules moonlab.Game
---@param record moonlab.minimax.Record
---@param side integer
---@param fault string
---@param raised? boolean The player raised an error, which may be the game's own.
function M.forfeit(rules, record, side, fault, raised)
  if raised then
    try_rules(rules, record.state)
  end
  record.ending, record.winner, record.fault = "forfeit", 3 - side, fault
end

return M
