-- Ready-made players in a match. The engine makes their moves, on rules that stay open and compiled for a game.
local errors = require("moonlab.support.errors")
local native = require("moonlab.native.minimax")
local players = require("moonlab.minimax.players")
local referee = require("moonlab.minimax.referee")
local solve = require("moonlab.minimax.solve")

local M = {}

---What a ready-made player needs for the games of one match.
---@class moonlab.minimax.Seat
---@field rules moonlab.Game
---@field settings table
---@field is_random boolean

---@param rules moonlab.Game The referee's.
---@param player moonlab.minimax.Player
---@return moonlab.minimax.Seat? seat Nil for a player of the script's own.
function M.new(rules, player)
  local recipe = players.recipes[player]
  if not recipe then
    return nil
  end
  local prepared, settings = solve.prepare(recipe.name, rules, recipe.options, recipe.deepens)
  prepared.start = rules.start
  return { rules = prepared, settings = settings, is_random = recipe.name == "random" }
end

---Open rules, and those who play by them.
---@class moonlab.minimax.Board
---@field seat moonlab.minimax.Seat
---@field players table<integer, table|true> By side: the settings of a search, or true for random moves.
---@field provider? any

---@class moonlab.minimax.Seating
---@field package rules moonlab.Game
---@field package boards table<integer, moonlab.minimax.Board> By side.
local Seating = {}
Seating.__index = Seating

function Seating:__close()
  for side = 1, 2 do
    local _ <close> = self.boards[side] and self.boards[side].provider
  end
end

---Whether `guest` can play on the open rules of `host`. If those rules must compile and cannot, the mover forfeits,
---and that must not happen to a player who did not ask for it.
---@param guest moonlab.minimax.Seat
---@param host moonlab.minimax.Seat
---@return boolean
local function can_share(guest, host)
  if guest.is_random then
    return host.settings.compile ~= true
  end
  return guest.rules.evaluate == host.rules.evaluate and guest.settings.compile == host.settings.compile
end

---Keep it in a <close> variable for one game.
---@param rules moonlab.Game
---@param first? moonlab.minimax.Seat
---@param second? moonlab.minimax.Seat
---@return moonlab.minimax.Seating
function M.take(rules, first, second)
  local boards = { first and { seat = first, players = {} }, second and { seat = second, players = {} } }
  if first and second and can_share(first, second) then
    boards[1] = boards[2]
  elseif first and second and can_share(second, first) then
    boards[2] = boards[1]
  end
  for side, seat in next, { first, second } do
    boards[side].players[side] = seat.is_random or seat.settings
  end
  return setmetatable({ rules = rules, boards = boards }, Seating)
end

---@package
---@param record moonlab.minimax.Record
---@param side integer?
---@param limits { max_moves: number, deadline: number }
function Seating:take_turns(record, side, limits)
  -- A turn is pure when its rules have changed no variable. The two boards alternate, so after two pure turns nothing
  -- has changed since the next board last ran, and it need not check its compiled rules again.
  local pure_turns = 0
  while self.boards[side] do
    local board = self.boards[side]
    board.provider = board.provider or native.open(board.seat.rules, board.seat.settings)
    local state, waiting, is_pure, fault = native.play(
      board.provider, board.players, record.state, record.moves, limits.max_moves, limits.deadline, pure_turns >= 2
    )
    record.state, side, pure_turns = state, waiting, is_pure and pure_turns + 1 or 0
    if fault then
      solve.raise(self.rules, board.seat.settings, fault)
    end
  end
end

---Plays on for as long as a ready-made player is to move.
---@param record moonlab.minimax.Record
---@param side integer The one to move.
---@param limits { max_moves: number, deadline: number }
---@return boolean played False when the referee must ask for this move.
function Seating:play_on(record, side, limits)
  if not self.boards[side] then
    return false
  end
  local state, known = record.state, #record.moves
  local ok, problem = errors.catch(self.take_turns, self, record, side, limits)
  if not ok then
    -- The error has taken the position with it.
    record.state = state
    for i = known + 1, #record.moves do
      record.state = referee.result(self.rules, record.state, record.moves[i])
    end
    referee.check_state(self.rules, record.state)
    local mover = self.rules.player(record.state) == 1 and 1 or 2
    referee.forfeit(self.rules, record, mover, referee.error_text(problem), true)
  end
  return not ok or #record.moves > known
end

return M
