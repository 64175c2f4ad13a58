-- A game at the terminal, against a person.
local core = require("moonlab.native.core")
local games = require("moonlab.minimax.games")
local options = require("moonlab.support.options")
local players = require("moonlab.minimax.players")
local referee = require("moonlab.minimax.referee")
local solve = require("moonlab.minimax.solve")
local system = require("moonlab.native.system")
local text = require("moonlab.support.text")

local M = {}

---@class moonlab.minimax.PlayOptions
---@field human? integer The person's side: 1, the default, or 2.
---@field opponent? moonlab.minimax.Player|string A player, or "human"; by default `best`.
---@field seconds? number The default opponent's time for a move; 1 when there is no depth.
---@field depth? integer The default opponent's depth.
---@field state? any Where the game begins.
---@field seed? integer For chance and the opponent; by default a fresh one.

local OPTIONS = {
  human = options.integer(1, 2, 1),
  opponent = options.either(players.KIND, options.choice({ "human" })),
  seconds = options.seconds,
  depth = options.integer(1, 1000000),
  state = options.any(),
  seed = options.seed,
}
local MOST_LISTED = 30

---@param ... string
local function say(...)
  io.stdout:write(...):write("\n")
end

---What is left of a move when case and punctuation are put aside: {2, 3} may be typed as 2 3.
---@param typed string
---@return string
local function essence(typed)
  return text.trim((typed:lower():gsub('[%s{}(),"]+', " ")))
end

---@param actions any[]
---@param typed string
---@return any action
local function find_action(actions, typed)
  for _, plain in ipairs({ text.trim, essence }) do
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

---@class moonlab.minimax.Sitting
---@field game moonlab.Game
---@field rules moonlab.Game
---@field record moonlab.minimax.Record
---@field limits moonlab.minimax.Options
---@field earlier {state: any, moves: integer}[] Where a person was to move.

---@param sitting moonlab.minimax.Sitting
local function take_back(sitting)
  local record, before = sitting.record, table.remove(sitting.earlier)
  if not before then
    return say("There is no move to take back.")
  end
  record.state, record.moves = before.state, table.move(record.moves, 1, before.moves, 1, {})
end

---Asks until the person has moved, taken a move back or left.
---@param sitting moonlab.minimax.Sitting
---@param prompt string
---@param actions any[]
local function ask_person(sitting, prompt, actions)
  local record = sitting.record
  while true do
    io.stdout:write(("%s (%s): "):format(prompt, list(actions))):flush()
    local typed = io.stdin:read("l")
    if not (typed and system.terminal(0)) then
      say(typed or "")
    end
    local action, word = find_action(actions, typed or "#0"), essence(typed or "quit")
    if action ~= nil then
      table.insert(sitting.earlier, { state = record.state, moves = #record.moves })
      return referee.apply(sitting.rules, record, action)
    elseif word == "quit" then
      record.ending = "quit"
      return
    elseif word == "undo" then
      return take_back(sitting)
    elseif word == "hint" then
      local limits = options.merge(sitting.limits, { state = record.state })
      say(tostring(solve.run("best", sitting.game, limits)))
    else
      say("That is not one of the moves. You can also type hint, undo or quit.")
    end
  end
end

---@param sitting moonlab.minimax.Sitting
---@param opponent moonlab.minimax.Player
---@param side integer
---@param actions any[]
local function ask_machine(sitting, opponent, side, actions)
  local action, fault, raised = referee.ask(opponent, sitting.game, sitting.record.state, actions)
  if fault then
    return referee.forfeit(sitting.rules, sitting.record, side, fault, raised)
  end
  say("The machine plays ", games.action_text(action), ".")
  referee.apply(sitting.rules, sitting.record, action)
end

---@param game moonlab.Game
---@param given? moonlab.minimax.PlayOptions
---@return moonlab.minimax.Record
function M.play(game, given)
  local settings = options.check("minimax.play", given, OPTIONS)
  local rules = games.private_rules("minimax.play", game, settings.state)
  local limits = { depth = settings.depth, seconds = settings.seconds or (not settings.depth and 1 or nil) }
  local names, opponent = { "player 1", "player 2" }, nil
  if settings.opponent ~= "human" then
    opponent = settings.opponent and players.resolve(settings.opponent) or players.new("best", limits)
    names[settings.human], names[3 - settings.human] = "you", "the machine"
  end
  referee.vet(rules, rules.start)
  local record = referee.begin(rules.start, names)
  local sitting = { game = game, rules = rules, record = record, limits = limits, earlier = {} }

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
        ask_machine(sitting, opponent, side --[[@as integer]], choices)
      elseif side then
        ask_person(sitting, opponent and "Your move" or "Player " .. side, choices)
      end
    end
  end
  say((tostring(record):gsub("^%l", string.upper)), ".")
  return record
end

return M
