-- A taxi fetches a passenger from one stand and drives them to another. After Dietterich's task.
local options = require("moonlab.support.options")

local TOWN = {
  "A.#.B",
  "..#..",
  ".....",
  ".#.#.",
  "C#..D",
}
local STANDS = { "A", "B", "C", "D" }
local MOVES = { up = { 0, -1 }, right = { 1, 0 }, down = { 0, 1 }, left = { -1, 0 } }
local FARE, EACH_STEP, BLUNDER = 20, -1, -10

---@class moonlab.rl.TaxiState
---@field x integer
---@field y integer
---@field passenger string A stand, "aboard" or "arrived".
---@field destination string A stand.

---@param x integer
---@param y integer
---@return string
local function cell(x, y)
  if not TOWN[y] or x < 1 or x > #TOWN[y] then
    return "#"
  end
  return TOWN[y]:sub(x, x)
end

---@param state moonlab.rl.TaxiState
---@return string[]
local function actions(state)
  return state.passenger == "arrived" and {} or { "up", "right", "down", "left", "pick up", "drop off" }
end

---@param state moonlab.rl.TaxiState
---@param action string
---@return any[][]
local function transitions(state, action)
  local x, y, passenger, reward, move = state.x, state.y, state.passenger, EACH_STEP, MOVES[action]
  if move then
    if cell(x + move[1], y + move[2]) ~= "#" then
      x, y = x + move[1], y + move[2]
    end
  elseif action == "pick up" and passenger == cell(x, y) then
    passenger = "aboard"
  elseif action == "drop off" and passenger == "aboard" and state.destination == cell(x, y) then
    passenger, reward = "arrived", FARE
  else
    reward = BLUNDER
  end
  return { { { x = x, y = y, passenger = passenger, destination = state.destination }, 1, reward } }
end

---@param state moonlab.rl.TaxiState
---@return string
local function show(state)
  local lines = {}
  for y, row in ipairs(TOWN) do
    local drawn = y == state.y and row:sub(1, state.x - 1) .. "@" .. row:sub(state.x + 1) or row
    lines[y] = drawn:gsub(".", "%0 "):sub(1, -2)
  end
  return ("%s\npassenger: %s, bound for %s"):format(table.concat(lines, "\n"), state.passenger, state.destination)
end

---@return moonlab.rl.TaxiState[]
local function every_start()
  local starts = {}
  for y, row in ipairs(TOWN) do
    for x in row:gmatch("()[^#]") do
      for _, from in ipairs(STANDS) do
        for _, to in ipairs(STANDS) do
          if from ~= to then
            table.insert(starts, { x = x, y = y, passenger = from, destination = to })
          end
        end
      end
    end
  end
  return starts
end

---@param given? { discount: number? }
---@return moonlab.rl.World
return function(given)
  local starts = every_start()
  return {
    start = function()
      local state = starts[math.random(#starts)]
      return { x = state.x, y = state.y, passenger = state.passenger, destination = state.destination }
    end,
    states = starts,
    actions = actions,
    transitions = transitions,
    discount = options.check("taxi", given, { discount = options.number(0, 1, 0.95) }).discount,
    show = show,
  }
end
