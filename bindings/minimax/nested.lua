-- A game from nested lists. Its states are the numbers of its nodes, level by level from 1.
local errors = require("moonlab.support.errors")
local options = require("moonlab.support.options")
local show = require("moonlab.support.show")

local M = {}

---A list of subtrees and payoffs. A table that stands twice is one position.
---@class moonlab.minimax.Branch
---@field player? integer|"chance" Who moves here; by default the players alternate.
---@field probabilities? number[] Makes it a chance node: one for each subtree. By default they are equal.
---@field estimate? number Its value at a depth limit.
---@field name? string Its label; by default A, B, C and so on.

local FIELDS = {
  player = options.either(options.integer(1, 1000), options.choice({ "chance" })),
  probabilities = options.list(options.number(0, 1)),
  estimate = options.number(),
  name = options.string(),
}
local LONGEST_PATH = 12

---@class moonlab.minimax.Place
---@field written any
---@field turn integer Who moves here unless it says otherwise.
---@field parent? moonlab.minimax.Place
---@field index? integer

---@param place moonlab.minimax.Place
---@return string
local function path_of(place)
  local path = ""
  for _ = 1, LONGEST_PATH do
    if not place.parent then
      return "tree" .. path
    end
    path, place = ("[%d]%s"):format(place.index, path), place.parent
  end
  return "tree..." .. path
end

---Checks a branch, and gives its named fields.
---@param place moonlab.minimax.Place
---@return moonlab.minimax.Branch
local function fields_of(place)
  local branch, named = place.written, {}
  if type(branch) ~= "table" or #branch == 0 then
    local message = "minimax.tree: %s is %s. It must be a number, or a list of numbers and such lists."
    errors.raise(message, path_of(place), show.brief(branch))
  end
  local listed = 0
  for key, value in next, branch do
    if math.type(key) ~= "integer" or key < 1 or key > #branch then
      named[key] = value
    else
      listed = listed + 1
    end
  end
  if listed ~= #branch then
    errors.raise("minimax.tree: %s has a gap: %s.", path_of(place), show.brief(branch))
  end
  if next(named) then
    named = options.check("minimax.tree: " .. path_of(place), named, FIELDS)
  end
  if named.probabilities then
    local total = 0
    for _, probability in ipairs(named.probabilities) do
      total = total + probability
    end
    if #named.probabilities ~= #branch or math.abs(total - 1) > 1e-6 or (named.player or "chance") ~= "chance" then
      local message = "minimax.tree: %s needs %d probabilities that add up to 1, and no player. It has %s."
      errors.raise(message, path_of(place), #branch, show.brief(named.probabilities))
    end
    named.player = "chance"
  end
  return named
end

---@param count integer From 0.
---@return string
local function letter(count)
  return string.char(("A"):byte() + count % 26) .. (count >= 26 and count // 26 or "")
end

---@param root moonlab.minimax.Branch|number
---@return moonlab.Game
function M.game(root)
  ---@type moonlab.minimax.Place[]
  local places = { { written = root, turn = 1 } }
  local numbers = { {}, {} } -- of the tables met so far, by turn
  local children, players, values, odds, names, branches = {}, {}, {}, {}, {}, 0
  if type(root) == "table" then
    numbers[1][root] = 1
  end

  ---@param place moonlab.minimax.Place
  ---@return integer
  local function number_of(place)
    local known = numbers[place.turn]
    if type(place.written) == "table" and known[place.written] then
      return known[place.written]
    elseif type(place.written) == "table" then
      known[place.written] = #places + 1
    end
    places[#places + 1] = place
    return #places
  end

  for node, place in ipairs(places) do
    children[node], odds[node], players[node], values[node], names[node] = {}, {}, place.turn, place.written, ""
    if not options.number().accepts(place.written) then
      local fields, count = fields_of(place), #place.written
      players[node], values[node] = fields.player or place.turn, fields.estimate or 0
      names[node], branches = fields.name or letter(branches), branches + 1
      local by_chance = players[node] == "chance"
      local turn = by_chance and place.turn or players[node] == 1 and 2 or 1
      for index = 1, count do
        local child = { written = place.written[index], turn = turn, parent = place, index = index }
        children[node][index] = number_of(child)
        if by_chance then
          odds[node][index] = { index, fields.probabilities and fields.probabilities[index] or 1 / count }
        end
      end
    end
  end

  local game = { name = "a game tree", start = 1, written = true }

  function game.player(node)
    return players[node]
  end

  function game.actions(node)
    local indices = {}
    for index = 1, #children[node] do
      indices[index] = index
    end
    return indices
  end

  function game.chances(node)
    return odds[node]
  end

  function game.result(node, index)
    return children[node][index]
  end

  function game.utility(node)
    if not children[node] then
      errors.raise("the states of this tree are its nodes, from 1 to %d, and %s is none.", #children, show.brief(node))
    end
    return #children[node] == 0 and values[node] or nil
  end

  function game.evaluate(node)
    return values[node]
  end

  function game.show(node)
    return names[node]
  end

  return game
end

return M
