-- A game at the terminal, against a person.
local algorithms = require("moonlab.minimax.algorithms")
local core = require("moonlab.native.core")
local games = require("moonlab.minimax.games")
local options = require("moonlab.support.options")
local players = require("moonlab.minimax.players")
local referee = require("moonlab.minimax.referee")
local system = require("moonlab.native.system")
local text = require("moonlab.support.text")

local M = {}

local MOST_LISTED = 30

---@param ... string
local function say(...)
  io.stdout:write(...):write("\n")
end

---What is left of a move when case and punctuation are put aside: {2, 3} may be typed as 2 3.
---@param typed string
---@return string
local function simplified(typed)
  return text.trim((typed:lower():gsub('[%s{}(),"]+', " ")))
end

---@param actions any[]
---@param typed string
---@return any action
local function find_action(actions, typed)
  for _, plain in ipairs({ text.trim, simplified }) do
    for _, action in ipairs(actions) do
      if plain(games.action_text(action)) == plain(typed) then
        return action
      end
    end
  end
  return actions[math.tointeger(tonumber(typed:match("^%s*#(%d+)%s*$") or 0))]
end

---@param actions any[]
---@return string
local function list(actions)
  local shown = {}
  for i = 1, math.min(#actions, MOST_LISTED) do
    shown[i] = games.action_text(actions[i])
  end
  return table.concat(shown, ", ") .. (#actions > #shown and ", ..." or "")
end

---@class moonlab.minimax.Session
---@field game moonlab.Game
---@field rules moonlab.Game
---@field record moonlab.minimax.Record
---@field limits table The options of the default opponent, and of a hint.
---@field earlier {state: any, moves: integer}[] Where a person was to move.

---@param session moonlab.minimax.Session
local function take_back(session)
  local record, before = session.record, table.remove(session.earlier)
  if not before then
    return say("There is no move to take back.")
  end
  record.state, record.moves = before.state, table.move(record.moves, 1, before.moves, 1, {})
end

---Asks until the person has moved, taken a move back or left.
---@param session moonlab.minimax.Session
---@param prompt string
---@param actions any[]
local function ask_person(session, prompt, actions)
  local record = session.record
  while true do
    io.stdout:write(("%s (%s): "):format(prompt, list(actions))):flush()
    local typed = io.stdin:read("l")
    if not (typed and system.terminal(0)) then
      say(typed or "")
    end
    local action, word = find_action(actions, typed or "#0"), simplified(typed or "quit")
    if action ~= nil then
      table.insert(session.earlier, { state = record.state, moves = #record.moves })
      return referee.apply(session.rules, record, action)
    elseif word == "quit" then
      record.ending = "quit"
      return
    elseif word == "undo" then
      return take_back(session)
    elseif word == "hint" then
      local limits = options.merge(session.limits, { state = record.state })
      say(tostring(algorithms.searches.best.call(session.game, limits)))
    else
      say("That is not one of the moves. You can also type hint, undo or quit.")
    end
  end
end

---@param session moonlab.minimax.Session
---@param opponent moonlab.minimax.Player
---@param side integer
---@param actions any[]
local function ask_machine(session, opponent, side, actions)
  local action, fault, raised = referee.ask(opponent, session.game, session.record.state, actions)
  if fault then
    return referee.forfeit(session.rules, session.record, side, fault, raised)
  end
  say("The machine plays ", games.action_text(action), ".")
  referee.apply(session.rules, session.record, action)
end

---@param game moonlab.Game
---@param settings table
---@return moonlab.minimax.Record
function M.play(game, settings)
  local rules = games.private_rules("minimax.play", game, settings.state)
  local limits = { depth = settings.depth, seconds = settings.seconds }
  if not (limits.depth or limits.seconds) then
    limits.seconds = 1
  end
  local names, opponent = { "player 1", "player 2" }, nil
  if settings.opponent ~= "human" then
    opponent = settings.opponent and players.resolve(settings.opponent) or players.new("best", limits)
    names[settings.human], names[3 - settings.human] = "you", "the machine"
  end
  referee.check_state(rules, rules.start)
  local record = referee.begin(rules.start, names, game)
  local session = { game = game, rules = rules, record = record, limits = limits, earlier = {} }

  local _ <close> = require("moonlab.support.generator").borrow()
  core.randomseed(settings.seed or system.entropy())
  say("Type a move, or hint, undo or quit.")
  while not record.ending do
    local side, choices = referee.turn(rules, record, core.random)
    if side == "chance" then
      say("Chance gives ", games.action_text(choices), ".")
      referee.apply(rules, record, choices)
    else
      say("\n", games.show(rules, record.state))
      if side and opponent and side ~= settings.human then
        ask_machine(session, opponent, side --[[@as integer]], choices)
      elseif side then
        ask_person(session, opponent and "Your move" or "Player " .. side, choices)
      end
    end
  end
  say((tostring(record):gsub("^%l", string.upper)), ".")
  return record
end

return M
