-- Matches and round-robin tournaments.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local fixtures = require("moonlab.minimax.fixtures")
local games = require("moonlab.minimax.games")
local kinds = require("moonlab.support.kinds")
local players = require("moonlab.minimax.players")
local progress = require("moonlab.support.progress")
local ratings = require("moonlab.minimax.ratings")
local referee = require("moonlab.minimax.referee")
local seats = require("moonlab.minimax.seats")
local text = require("moonlab.support.text")

local M = {}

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
---@field high number The upper end of that interval.
---@field elo number The mean of all ratings is 0.

---@param result moonlab.minimax.Tournament
---@return string
local function report(result)
  local rows, lines, blamed, too_long = {}, {}, {}, 0
  for i, row in ipairs(result.standings) do
    local score = ("%3.0f%%  (%.0f%% to %.0f%%)"):format(100 * row.score, 100 * row.low, 100 * row.high)
    rows[i] = { row.name, row.games, row.wins, row.draws, row.losses, score, math.floor(row.elo + 0.5) }
  end
  lines[1] = text.table({ "player", "games", "won", "drawn", "lost", "score (95% interval)", "Elo" }, rows)
  for _, record in ipairs(result.games) do
    local loser = record.ending == "forfeit" and record.names[3 - record.winner]
    if loser and not blamed[loser] then
      table.insert(lines, tostring(record))
      blamed[loser] = true
    elseif record.ending == "max_moves" then
      too_long = too_long + 1
    end
  end
  if too_long > 0 then
    table.insert(lines, ("%s reached max_moves, which counts as a draw."):format(text.count(too_long, "game")))
  end
  if result.reason == "seconds" then
    table.insert(lines, ("The time ran out after %s."):format(text.count(#result.games, "game")))
  end
  if result.repeated then
    lines[#lines + 1] = "Some players repeated the same two games, which count once in the intervals. Try opening = 2."
  end
  return table.concat(lines, "\n")
end

---@class moonlab.minimax.Tournament: moonlab.Outcome
---@field standings moonlab.minimax.Standing[] The best first.
---@field players table<string, moonlab.minimax.Standing> The same, by name.
---@field games moonlab.minimax.Record[] In the order of play.
---@field repeated boolean Whether some pair only ever repeated its first two games.
---@field wins? integer A match: the first player's.
---@field draws? integer
---@field losses? integer
---@field score? number A match: the first player's share of the points, from `low` to `high` with 95% confidence.
---@field low? number A match: the lower end of the interval of `score`.
---@field high? number A match: its upper end.
---@field elo? number A match: the first player's lead in rating.
local Tournament = kinds.define("minimax.Tournament", report)

---@param game moonlab.Game
---@param rules moonlab.Game The referee's own copy, which no player can change.
---@param sides moonlab.minimax.Entrant[]
---@param settings table
---@param random function For the opening and for chance.
---@return moonlab.minimax.Record? record Nil when the time ran out.
local function play_game(game, rules, sides, settings, random)
  local record, opening = referee.begin(rules.start, { sides[1].name, sides[2].name }), settings.opening
  local ready_made <close> = seats.take(rules, sides[1].seat, sides[2].seat)
  while not record.ending do
    local side, choices = referee.turn(rules, record, random)
    if core.clock() >= settings.deadline then
      return nil
    elseif side and #record.moves == settings.max_moves then
      record.ending = "max_moves"
    elseif side == "chance" then
      referee.apply(rules, record, choices)
    elseif side and opening > 0 then
      opening = opening - 1
      referee.apply(rules, record, choices[random(#choices)])
    elseif side and not ready_made:play_on(record, side --[[@as integer]], settings) then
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
    local row, count = rows[name], referee.outcome_for(side, record)
    row.games, row[count] = row.games + 1, row[count] + 1
    if count == "losses" and record.ending == "forfeit" then
      row.forfeits = row.forfeits + 1
    end
  end
end

---Two players, by their places in the list, and their games.
---@class moonlab.minimax.Pairing
---@field first integer
---@field second integer
---@field records moonlab.minimax.Record[]

---Whether the games only repeat the first two of them.
---@param records moonlab.minimax.Record[]
---@return boolean
local function only_repeats(records)
  for i = 3, #records do
    if not core.equal(records[i].moves, records[i - 2].moves) then
      return false
    end
  end
  return #records > 2
end

---@param result moonlab.minimax.Tournament
---@param pairings moonlab.minimax.Pairing[]
local function rank(result, pairings)
  local points, independent, played = {}, {}, {}
  for i, row in ipairs(result.standings) do
    row.points = row.wins + row.draws / 2
    points[i], independent[i], played[i] = row.points, 0, {}
  end
  for _, pairing in ipairs(pairings) do
    local i, j, count = pairing.first, pairing.second, #pairing.records
    played[i][j], played[j][i] = count, count
    if only_repeats(pairing.records) then
      result.repeated, count = true, 2
    end
    independent[i], independent[j] = independent[i] + count, independent[j] + count
  end
  local elo = ratings.elo(points, played)
  for i, row in ipairs(result.standings) do
    row.score, row.low, row.high, row.elo = 0.5, 0, 1, elo[i]
    if row.games > 0 then
      row.score = row.points / row.games
      row.low, row.high = ratings.interval(row.score, independent[i])
    end
  end
  core.sort(result.standings, function(a, b)
    return a.score > b.score
  end)
end

---@param result moonlab.minimax.Tournament
---@param pairing moonlab.minimax.Pairing
---@param record moonlab.minimax.Record
local function enter(result, pairing, record)
  if record.ending == "max_moves" then
    result.reason = "max_moves"
  end
  table.insert(pairing.records, record)
  table.insert(result.games, record)
  tally(result.players, record)
end

---@param caller string
---@param game moonlab.Game
---@param settings table
---@param most number Of players.
---@return moonlab.minimax.Tournament
---@return moonlab.minimax.Entrant[]
local function run(caller, game, settings, most)
  local rules = games.private_rules(caller, game, settings.state)
  local entrants = players.entrants(caller, settings.players or {})
  if #entrants < 2 or #entrants > most then
    local wanted = most > 2 and "two players or more" or "two players"
    errors.raise("%s: it takes %s, got %d. %s", caller, wanted, #entrants, players.EXAMPLE)
  end
  local result = setmetatable({ standings = {}, players = {}, games = {}, repeated = false }, Tournament)
  local pairings = {}
  for i, entrant in ipairs(entrants) do
    local row = { name = entrant.name, games = 0, wins = 0, draws = 0, losses = 0, forfeits = 0 }
    result.standings[i], result.players[entrant.name] = row, row
    -- The time of a move is judged by the referee alone.
    if not settings.move_seconds then
      entrant.seat = seats.new(rules, entrant.move)
    end
    for j = i + 1, #entrants do
      table.insert(pairings, { first = i, second = j, records = {} })
    end
  end

  local seed = settings.seed or core.random(0)
  local _ <close> = require("moonlab.support.generator").borrow()
  settings.deadline = core.clock() + (settings.seconds or math.huge)
  -- Every pair plays one game in each round, so that a time limit leaves them all about as many.
  local function play(number)
    local pairing, round = pairings[(number - 1) % #pairings + 1], (number - 1) // #pairings + 1
    local first, second = entrants[pairing.first], entrants[pairing.second]
    local sides = round % 2 == 1 and { first, second } or { second, first }
    core.randomseed(seed, -round)
    return play_game(game, rules, sides, settings, core.generator(seed, (round + 1) // 2))
  end
  local count = settings.games * (#pairings + 0.0)
  local bar <close> = progress.new(count, "games")
  for record in fixtures.records({ caller = caller, count = count, workers = settings.workers, play = play }) do
    referee.adopt(record, game, rules.start)
    enter(result, pairings[#result.games % #pairings + 1], record)
    bar:show(#result.games)
  end
  if #result.games < count then
    result.reason = "seconds"
  end
  rank(result, pairings)
  return result, entrants
end

---@param game moonlab.Game
---@param settings table
---@return moonlab.minimax.Tournament
function M.tournament(game, settings)
  return (run("minimax.tournament", game, settings, math.huge))
end

---@param game moonlab.Game
---@param settings table
---@return moonlab.minimax.Tournament
function M.match(game, settings)
  local result, entrants = run("minimax.match", game, settings, 2)
  local first, second = result.players[entrants[1].name], result.players[entrants[2].name]
  result.wins, result.draws, result.losses = first.wins, first.draws, first.losses
  result.score, result.low, result.high, result.elo = first.score, first.low, first.high, first.elo - second.elo
  return result
end

return M
