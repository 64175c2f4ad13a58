-- A model cut down to the symbols of one sequence. A tagger has thousands of words and a sentence has few, so handing
-- the engine every emission would take far longer than the inference does.
local native = require("moonlab.native.prob")

local M = {}

local FEWEST_SYMBOLS, SYMBOLS_FOR_A_STEP = 256, 8
local ANY_OTHER = {}

---The place of each symbol, by the list of them. A script can change that list, so a place is checked when it is used.
local places_by_list = setmetatable({}, { __mode = "k" })

---@param symbols moonlab.prob.Value[]
---@return table<moonlab.prob.Value, integer>
local function places_in(symbols)
  if not places_by_list[symbols] then
    local places = {}
    for place, symbol in ipairs(symbols) do
      places[symbol] = place
    end
    places_by_list[symbols] = places
  end
  return places_by_list[symbols]
end

---@param symbols moonlab.prob.Value[]
---@param seen any[]
---@param unseen string What stands for a step at which nothing was seen.
---@return integer[]? columns The place of each symbol that occurs, once. Nil when one is no symbol.
local function columns_of(symbols, seen, unseen)
  local places, columns, is_listed = places_in(symbols), {}, {}
  for step = 1, #seen do
    local place = places[seen[step]]
    if place and symbols[place] == seen[step] then
      if not is_listed[place] then
        is_listed[place] = true
        table.insert(columns, place)
      end
    elseif seen[step] ~= unseen then
      places_by_list[symbols] = nil
      return nil
    end
  end
  return columns
end

---@param row number[]
---@param columns integer[]
---@return number[] row Those entries, and then what is left for all the others.
local function narrow_row(row, columns)
  local narrow, rest = {}, 1
  for i, column in ipairs(columns) do
    narrow[i], rest = row[column], rest - row[column]
  end
  narrow[#columns + 1] = math.max(rest, 0)
  return narrow
end

---A model that gives the same beliefs for this sequence. It is the model itself where nothing would be gained, and
---where something is wrong, so that the usual checks can explain it.
---@param model moonlab.prob.Markov
---@param seen any
---@param unseen string
---@return moonlab.prob.Markov
function M.for_sequence(model, seen, unseen)
  local symbols, emissions = model.symbols, model.emissions
  if type(symbols) ~= "table" or type(emissions) ~= "table" or type(seen) ~= "table" then
    return model
  elseif #symbols < math.max(FEWEST_SYMBOLS, SYMBOLS_FOR_A_STEP * #seen) then
    return model
  end
  local columns = columns_of(symbols, seen, unseen)
  if not columns then
    return model
  end
  local narrow = { states = model.states, start = model.start, transitions = model.transitions }
  narrow.symbols, narrow.emissions = {}, {}
  for i, column in ipairs(columns) do
    narrow.symbols[i] = symbols[column]
  end
  table.insert(narrow.symbols, ANY_OTHER)
  for state, row in ipairs(emissions) do
    if not native.adds_up(row, #symbols) then -- a script can change any entry
      return model
    end
    narrow.emissions[state] = narrow_row(row, columns)
  end
  return narrow --[[@as moonlab.prob.Markov]]
end

return M
