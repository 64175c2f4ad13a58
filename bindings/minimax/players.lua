-- Players: ready-made ones, and the ways in which a script may name them.
local algorithms = require("moonlab.minimax.algorithms")
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local options = require("moonlab.support.options")
local show = require("moonlab.support.show")

local M = {}

---Gives its move. It gets its own copy of the state.
---@alias moonlab.minimax.Player fun(game: moonlab.Game, state: any): any

---@type moonlab.minimax.Player
local function random(game, state)
  local actions = game.actions(state)
  return actions[core.random(#actions)]
end

---How a ready-made player was made, by which a match can have the engine make its moves.
---@class moonlab.minimax.Recipe
---@field name string
---@field options table
---@field deepens? boolean

---@type table<moonlab.minimax.Player, moonlab.minimax.Recipe>
M.recipes = setmetatable({ [random] = { name = "random", options = {} } }, { __mode = "k" })

---@param name string One of `algorithms.player_name`.
---@param given? table
---@return moonlab.minimax.Player
function M.new(name, given)
  local algorithm = algorithms.searches[name]
  local settings = options.check("minimax.player", given, algorithm and algorithm.options or {})
  if not algorithm then
    return random
  elseif settings.depth == 0 then
    errors.raise("minimax.player: a search of depth 0 chooses no move. Give a depth of 1 or more.")
  elseif not (settings.depth or settings.seconds or settings.max_nodes) then
    settings.max_nodes = algorithm.nodes_a_move
  end
  local function player(game, state)
    settings.state = state
    local action = algorithm.run(game, settings).action
    if action == nil then -- a limit stopped the search within its first move
      return game.actions(state)[1]
    end
    return action
  end
  M.recipes[player] = { name = name, options = settings, deepens = algorithm.deepens }
  return player
end

M.EXAMPLE = 'Write { players = { my_player, "random" } }.'

M.PLAYER = options.either(
  options.custom("a function(game, state)", function(player)
    local metatable = debug.getmetatable(player)
    return type(player) == "function" or (metatable and rawget(metatable, "__call"))
  end),
  algorithms.player_name
)

---@param player moonlab.minimax.Player|string
---@return moonlab.minimax.Player
function M.resolve(player)
  return type(player) == "string" and M.new(player) or player --[[@as moonlab.minimax.Player]]
end

---@class moonlab.minimax.Entrant
---@field name string
---@field move moonlab.minimax.Player
---@field seat? moonlab.minimax.Seat For a ready-made player.

---The players of a list in its order, and then the named ones in the order of their names.
---@param caller string
---@param players table
---@return moonlab.minimax.Entrant[]
function M.entrants(caller, players)
  local entrants, taken = {}, {}
  for key, player in core.pairs(players) do
    options.argument(caller, ("players[%s]"):format(show.brief(key)), player, M.PLAYER)
    local name = key
    if type(key) ~= "string" then
      name = type(player) == "string" and player or "player " .. tostring(key)
    end
    while taken[name] or (name ~= key and players[name]) do
      name = name .. "'"
    end
    entrants[#entrants + 1], taken[name] = { name = name, move = M.resolve(player) }, true
  end
  return entrants
end

return M
