-- A map as people type it.
local errors = require("moonlab.support.errors")
local maps = require("moonlab.search.map")
local options = require("moonlab.support.options")
local text = require("moonlab.support.text")

local M = {}

local CALLER = "search.grid"
local USUAL = { open = ". SG123456789", walls = "#@%+-|█", neighbours = 4 }

---The lines without the blank ones around them, their shared indentation, or spaces at their ends.
---@param source string
---@return string[]
local function unindent(source)
  local rows, indent = {}, math.maxinteger
  for _, line in ipairs(text.lines(source)) do
    local first = line:find("%S")
    indent = math.min(indent, first or indent)
    if first then
      table.insert(rows, line:match("^.*%S"))
    elseif #rows > 0 then
      table.insert(rows, "")
    end
  end
  while rows[#rows] == "" do
    rows[#rows] = nil
  end
  for y, row in ipairs(rows) do
    rows[y] = row:sub(indent)
  end
  return rows
end

---Whether a space or a tab stands between every two cells, as in "S . # G".
---@param rows string[]
---@return boolean
local function is_spaced(rows)
  for _, row in ipairs(rows) do
    if (row .. " "):gsub("[^%s\128-\191][\128-\191]*[ \t]", "") ~= "" then
      return false
    end
  end
  return true
end

---Where spaces are cells, an editor may have dropped those at a row's end. Elsewhere a short row is a mistake.
---@param rows string[]
local function square_off(rows)
  local width, has_spaces = 0, false
  for _, row in ipairs(rows) do
    width, has_spaces = math.max(width, text.width(row)), has_spaces or row:find("%S ") ~= nil
  end
  maps.check_size(CALLER, width, #rows)
  for y, row in ipairs(rows) do
    if has_spaces then
      rows[y] = text.pad(row, width)
    elseif text.width(row) ~= text.width(rows[1]) then
      local cells, usual = text.count(text.width(row), "cell"), text.width(rows[1])
      errors.raise("%s: row %d has %s, but row 1 has %d. Make all rows as long.", CALLER, y, cells, usual)
    end
  end
end

---@param map moonlab.search.Map
---@param symbol string
---@return integer[]?
local function find_only(map, symbol)
  local found
  for y, row in ipairs(map.rows) do
    for at in row:gmatch("()" .. symbol) do
      local x = text.width(row:sub(1, at --[[@as integer]]))
      if found then
        local message = "%s: the map has %s at {%d, %d} and again at {%d, %d}. Keep one, or give %s a cost in `costs`."
        errors.raise(message, CALLER, symbol, found[1], found[2], x, y, symbol)
      end
      found = { x, y }
    end
  end
  return found
end

---@param source string
---@param given table Checked options.
---@return moonlab.search.Map
function M.parse(source, given)
  options.argument(CALLER, "the map", source, options.string())
  local legend = maps.legend(CALLER, given, USUAL)
  if not utf8.len(source) then
    errors.raise("%s: the map is not UTF-8 text. Save it as UTF-8.", CALLER)
  end
  local rows = unindent(source)
  if #rows == 0 then
    errors.raise("%s: the map is empty.", CALLER)
  elseif is_spaced(rows) then
    for y, row in ipairs(rows) do
      rows[y] = row:gsub("%s", "")
    end
  end
  square_off(rows)
  local map = maps.new(rows, legend)
  local function find_end(symbol)
    local is_terrain = not legend.costs[symbol] or given.costs[symbol]
    if is_terrain then
      return nil
    end
    return find_only(map, symbol)
  end
  map.start, map.goal = find_end("S"), find_end("G")
  return map
end

return M
