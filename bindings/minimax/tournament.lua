-- Matches and round-robin tournaments.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local games = require("moonlab.minimax.games")
local kinds = require("moonlab.support.kinds")
local options = require("moonlab.support.options")
local players = require("moonlab.minimax.players")
local progress = require("moonlab.support.progress")
local ratings = require("moonlab.minimax.ratings")
local referee = require("moonlab.minimax.referee")
local text = require("moonlab.support.text")

local M = {}

---@class moonlab.minimax.MatchOptions
---@field players table A list of players, or a table of name = player. "random", "best" and "mcts" stand for players.
---@field games? integer For each pair, who take turns to be player 1; 10 by default.
---@field opening? integer Moves made at random, the same in each two games, before the players take over.
---@field max_moves? integer A game this long is a draw; 1,000 by default.
---@field move_seconds? number A player who took longer over a move forfeits.
---@field state? any Where each game begins.
---@field seed? integer Fixes the openings, chance, and the random numbers that players draw.

local OPTIONS = {
  players = options.table(),
  games = options.integer(1, nil, 10),
  opening = options.integer(0, nil, 0),
  max_moves = options.integer(1, nil, 1000),
  move_seconds = options.seconds,
  state = options.any(),
  seed = options.seed,
}
local EXAMPLE = 'Write { players = { my_player, "random" } }.'

---@class moonlab.minimax.Standing
---@field name string
---@field games integer
---@field wins integer
---@field draws integer
---@field losses integer
---@field forfeits integer Among the losses.
---@field points number 1 for a win and ½ for a draw.
---@field score number The share of the points on offer.
---@field low number With `high`, a 95% interval for the score.
---@field high number
---@field elo number The mean of all ratings is 0.

---@param result moonlab.minimax.Tournament
---@return string
local function report(result)
  local rows, lines, blamed = {}, {}, {}
  for i, row in ipairs(result.standings) do
    local score = ("%3.0f%%  (%.0f%% to %.0f%%)"):format(100 * row.score, 100 * row.low, 100 * row.high)
    rows[i] = { row.name, row.games, row.wins, row.draws, row.losses, score, math.floor(row.elo + 0.5) }
  end
  lines[1] = text.table({ "player", "games", "won", "drawn", "lost", "score (95% interval)", "Elo" }, rows)
  for _, record in ipairs(result.games) do
    local loser = record.ending == "forfeit" and record.names[3 - record.winner]
    if loser and not blamed[loser] then
      lines[#lines + 1], blamed[loser] = tostring(record), true
    end
  end
  if result.repeated then
    lines[#lines + 1] = "Some players repeated the same two games, which count once in the intervals. Try opening = 2."
  end
  return table.concat(lines, "\n")
end

---@class moonlab.minimax.Tournament
---@field standings moonlab.minimax.Standing[] The best first.
---@field players table<string, moonlab.minimax.Standing> The same, by name.
---@field games moonlab.minimax.Record[] In the order of play.
---@field repeated boolean Whether some pair only ever repeated its first two games.
---@field wins? integer A match: the first player's.
---@field draws? integer
---@field losses? integer
---@field score? number A match: the first player's share of the points, from `low` to `high` with 95% confidence.
---@field low? number
---@field high? number
---@field elo? number A match: the first player's lead in rating.
local Tournament = kinds.define("minimax.Tournament", report)

---@param game moonlab.Game
---@param rules moonlab.Game The referee's own copy, which no player can change.
---@param sides moonlab.minimax.Entrant[]
---@param settings table
---@param random function For the opening and for chance.
---@return moonlab.minimax.Record
local function play_game(game, rules, sides, settings, random)
  local record, opening = referee.begin(rules.start, { sides[1].name, sides[2].name }), settings.opening
  while not record.ending do
    local side, choices = referee.turn(rules, record, random)
    if side and #record.moves == settings.max_moves then
      record.ending = "max_moves"
    elseif side == "chance" then
      referee.apply(rules, record, choices)
    elseif side and opening > 0 then
      opening = opening - 1
      referee.apply(rules, record, choices[random(#choices)])
    elseif side then
      local action, fault, raised =
        referee.ask(sides[side].move, game, record.state, choices, settings.move_seconds)
      if fault then
        referee.forfeit(rules, record, side --[[@as integer]], fault, raised)
      else
        referee.apply(rules, record, action)
      end
    end
  end
  return record
end

---@param rows table<string, moonlab.minimax.Standing>
---@param record moonlab.minimax.Record
local function tally(rows, record)
  for side, name in ipairs(record.names) do
    local row, count = rows[name], not record.winner and "draws" or record.winner == side and "wins" or "losses"
    row.games, row[count] = row.games + 1, row[count] + 1
    row.forfeits = row.forfeits + (count == "losses" and record.ending == "forfeit" and 1 or 0)
  end
end

---Whether the last `count` games only repeat the first two of them.
---@param records moonlab.minimax.Record[]
---@param count integer
---@return boolean
local function only_repeats(records, count)
  for i = #records - count + 3, #records do
    if not core.equal(records[i].moves, records[i - 2].moves) then
      return false
    end
  end
  return count > 2
end

---@param result moonlab.minimax.Tournament
---@param independent table<string, integer> The games that count in each player's interval.
---@param games_a_pair integer
local function rank(result, independent, games_a_pair)
  local points = {}
  for i, row in ipairs(result.standings) do
    row.points = row.wins + row.draws / 2
    row.score, points[i] = row.points / row.games, row.points
    row.low, row.high = ratings.interval(row.score, independent[row.name])
  end
  for i, rating in ipairs(ratings.elo(points, games_a_pair)) do
    result.standings[i].elo = rating
  end
  core.sort(result.standings, function(a, b)
    return a.points > b.points
  end)
end

---@param caller string
---@param game moonlab.Game
---@param given moonlab.minimax.MatchOptions
---@param most number Of players.
---@return moonlab.minimax.Tournament
---@return moonlab.minimax.Entrant[]
local function run(caller, game, given, most)
  if players.KIND.accepts(given) or (type(given) == "table" and given[1] ~= nil) then
    errors.raise("%s: the players are an option. %s", caller, EXAMPLE)
  end
  local settings = options.check(caller, given, OPTIONS)
  local rules = games.private_rules(caller, game, settings.state)
  local entrants = players.entrants(caller, settings.players or {})
  if #entrants < 2 or #entrants > most then
    errors.raise("%s: it takes two players%s, got %d. %s", caller, most > 2 and " or more" or "", #entrants, EXAMPLE)
  end
  local result = setmetatable({ standings = {}, players = {}, games = {}, repeated = false }, Tournament)
  local independent = {}
  for i, entrant in ipairs(entrants) do
    local row = { name = entrant.name, games = 0, wins = 0, draws = 0, losses = 0, forfeits = 0 }
    result.standings[i], result.players[entrant.name], independent[entrant.name] = row, row, 0
  end

  local seed = settings.seed or core.random(0)
  local _ <close> = require("moonlab.support.generator").borrow()
  local bar <close> = progress.new(settings.games * #entrants * (#entrants - 1) // 2, "games")
  for i, first in ipairs(entrants) do
    for j = i + 1, #entrants do
      local second = entrants[j]
      for round = 1, settings.games do
        bar:show(#result.games)
        core.randomseed(seed, -round)
        local sides = round % 2 == 1 and { first, second } or { second, first }
        local record = play_game(game, rules, sides, settings, core.generator(seed, (round + 1) // 2))
        table.insert(result.games, record)
        tally(result.players, record)
      end
      local repeats = only_repeats(result.games, settings.games)
      result.repeated = result.repeated or repeats
      for _, entrant in ipairs({ first, second }) do
        independent[entrant.name] = independent[entrant.name] + (repeats and 2 or settings.games)
      end
    end
  end
  rank(result, independent, settings.games)
  return result, entrants
end

---@param game moonlab.Game
---@param given moonlab.minimax.MatchOptions
---@return moonlab.minimax.Tournament
function M.tournament(game, given)
  return (run("minimax.tournament", game, given, math.huge))
end

---@param game moonlab.Game
---@param given moonlab.minimax.MatchOptions
---@return moonlab.minimax.Tournament
function M.match(game, given)
  local result, entrants = run("minimax.match", game, given, 2)
  local first, second = result.players[entrants[1].name], result.players[entrants[2].name]
  result.wins, result.draws, result.losses = first.wins, first.draws, first.losses
  result.score, result.low, result.high, result.elo = first.score, first.low, first.high, first.elo - second.elo
  return result
end

return M
