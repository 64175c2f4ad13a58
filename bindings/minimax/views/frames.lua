-- A game, or the line of play that a search expects, as an animation.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local games = require("moonlab.minimax.games")
local referee = require("moonlab.minimax.referee")
local text = require("moonlab.support.text")

---Plays the moves again, since a record keeps only the last position.
---@param game moonlab.Game
---@param start any
---@param moves any[]
---@param names string[]
---@return moonlab.plot.Storyboard
local function replay(game, start, moves, names)
  local states, sentences = { start }, { "The start." }
  for i, move in ipairs(moves) do
    local player = game.player(core.copy(states[i]))
    local mover = player == "chance" and "Chance" or names[math.min(player --[[@as integer]], 2)] or "Player " .. player
    states[i + 1] = game.result(core.copy(states[i]), move)
    sentences[i + 1] = ("%s: %s."):format(mover, games.action_text(move))
  end
  local function sentence(index)
    return sentences[index]
  end
  return { title = "", states = states, sentence = sentence, show = game.show, looks = game.looks }
end

---@param record moonlab.minimax.Record
---@param caller string
---@return moonlab.plot.Storyboard
local function of_record(record, caller)
  local origin = referee.origins[record]
    or errors.raise("%s: this is a copy of a game's record. Give the one that the match gave.", caller)
  local board = replay(origin.game, origin.start, record.moves, record.names)
  board.title = ("%s against %s: %s"):format(record.names[1], record.names[2], record)
  return board
end

---@param result moonlab.minimax.Result
---@return moonlab.plot.Storyboard
local function of_line(result)
  local board = replay(result.game, result.state, result.line, {})
  board.title = "The expected line of play: " .. text.count(#result.line, "move")
  return board
end

---@param caller string
local function of_many(_, caller)
  errors.raise("%s: this holds many games. Give one, such as result.games[1].", caller)
end

return { Record = of_record, Result = of_line, Tournament = of_many }
