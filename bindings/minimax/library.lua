-- The games that come with moonlab, and the options that each takes.
local options = require("moonlab.support.options")

local M = {}

local SIDE = options.integer(1, 26)

local GAMES = {
  eleven = { sticks = options.integer(1), take = options.integer(1, 1000) },
  nim = { heaps = options.list(options.integer(0, 1000)), misere = options.boolean() },
  tictactoe = {},
  mnk = { columns = SIDE, rows = SIDE, connect = SIDE },
  connect4 = { columns = SIDE, rows = SIDE },
  othello = {
    size = options.custom("an even number from 4 to 26", function(size)
      return SIDE.accepts(size) and size >= 4 and size % 2 == 0
    end),
  },
  kalah = { pits = SIDE, seeds = options.integer(1, 100) },
  pig = { goal = options.integer(1) },
}
GAMES.othello.size.whole = true

---@param name string
---@param given? table
---@return moonlab.Game
function M.load(name, given)
  options.argument("minimax.load", "the name", name, options.choice(require("moonlab.support.errors").names(GAMES)))
  return require("moonlab.games." .. name)(options.check(("minimax.load(%q)"):format(name), given, GAMES[name]))
end

return M
