local arguments = require("moonlab.support.arguments")
local options = require("moonlab.support.options")

local command = {
  summary = "Let students' game agents meet, each in a confined process.",
  usage = "moonlab tournament GAME SUBMISSION... [OPTION...]",
  details = [[
GAME is a game of the library, such as connect4, or a file that returns one. A submission returns
{ play = function(game, state) ... end }. An error, an illegal move or a move out of time forfeits the game.]],
  options = {
    { name = "games", value = "N", kind = options.integer(1), help = "for each pair; 10 by default" },
    { name = "seconds", value = "S", kind = options.number(0.001, 3600), help = "for each move; 1 by default" },
    { name = "opening", value = "N", kind = options.integer(0), help = "random moves at the start; 2 by default" },
    { name = "withhold", value = "NAME", many = true, help = "a module or a function; by default minimax" },
    { name = "allow", value = "NAME", many = true, help = "a function of a withheld module" },
    { name = "random", help = "add a player that moves at random" },
    { name = "seed", value = "N", kind = options.seed, help = "for the openings and for chance" },
    { name = "csv", value = "FILE", help = "the standings" },
    { name = "unconfined", help = "go without seccomp, for code that you trust" },
  },
}

local COLUMNS = { "name", "games", "wins", "draws", "losses", "forfeits", "score", "low", "high", "elo" }

---@param words string[]
function command.run(words)
  local given, paths = arguments.parse(command, words)
  local game = table.remove(paths, 1)
  local class, passed_over = require("moonlab.grade.class").read(paths, "agent.lua")
  if #class + (given.random and 1 or 0) < 2 then
    arguments.refuse("a tournament needs a game and two players: moonlab tournament connect4 a.lua b.lua")
  end
  local result = require("moonlab.grade.tournament").run(game, class, given)
  print(require("moonlab.grade.results").printable(tostring(result)))
  for _, line in ipairs(passed_over) do
    print("Passed over " .. line .. ".")
  end
  if given.csv then
    local rows = { COLUMNS }
    for i, standing in ipairs(result.standings) do
      rows[i + 1] = {}
      for column, name in ipairs(COLUMNS) do
        rows[i + 1][column] = standing[name]
      end
    end
    require("moonlab.support.files").write(given.csv, require("moonlab.data.csv").format(rows))
  end
end

return command
