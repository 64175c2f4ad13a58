-- Finding columns by name or by number.
local errors = require("moonlab.support.errors")
local options = require("moonlab.support.options")

local M = {}

M.MOST = 1 << 20
M.MOST_GENERATED_ROWS = 10000000
M.NAME = options.custom("a name", function(name)
  return type(name) == "string" and name ~= "" and not name:find("\0", 1, true)
end, nil, "string")
M.NAMES = options.list(M.NAME)
M.ONE = options.either(options.string(), options.integer())
M.MANY = options.either(M.ONE, options.list(M.ONE))
M.TARGET = M.ONE:describe("The column to predict; the last by default.")
M.TYPES = options.table():describe(
  "For columns whose values do not settle it.",
  'table<string|integer, "number"|"category">'
)

local TYPE = options.choice({ "number", "category" })

---Whether a column can hold the value: a string, a boolean or a finite number.
---@param value any
---@return boolean
function M.is_cell(value)
  if type(value) == "number" then
    return -math.huge < value and value < math.huge
  end
  return type(value) == "string" or type(value) == "boolean"
end

---Each name's number.
---@param caller string
---@param names string[]
---@return table<string, integer>
function M.index(caller, names)
  if #names == 0 or #names > M.MOST then
    errors.raise("%s: a dataset has 1 to %d columns, not %d.", caller, M.MOST, #names)
  end
  local places = {}
  for place, name in ipairs(names) do
    if places[name] then
      errors.raise('%s: the column "%s" is named twice.', caller, name)
    end
    places[name] = place
  end
  return places
end

---@param caller string
---@param names string[]
---@param column string|integer
---@param places? table<string, integer> From `index`, to find many columns quickly.
---@return integer
function M.find(caller, names, column, places)
  column = options.argument(caller, "the column", column, M.ONE)
  if type(column) == "number" then
    if not names[column] then
      errors.raise("%s: there is no column %d: they run from 1 to %d.", caller, column, #names)
    end
    return column
  end
  local place = (places or M.index(caller, names))[column]
  if not place then
    errors.raise('%s: there is no column "%s". %s', caller, column, errors.suggest(column, names))
  end
  return place
end

---@param caller string
---@param names string[]
---@param wanted string|integer|(string|integer)[]
---@return integer[]
function M.find_all(caller, names, wanted)
  options.argument(caller, "the columns", wanted, M.MANY)
  local found, places = {}, M.index(caller, names)
  for i, column in ipairs(type(wanted) == "table" and wanted or { wanted }) do
    found[i] = M.find(caller, names, column --[[@as string|integer]], places)
  end
  return found
end

---The numbers of the columns that are left without `dropped`.
---@param caller string
---@param names string[]
---@param dropped string|integer|(string|integer)[]
---@return integer[]
function M.others(caller, names, dropped)
  local gone, kept = {}, {}
  for _, place in ipairs(M.find_all(caller, names, dropped)) do
    gone[place] = true
  end
  for place in ipairs(names) do
    if not gone[place] then
      table.insert(kept, place)
    end
  end
  if #kept == 0 then
    errors.raise("%s: that would drop every column.", caller)
  end
  return kept
end

---A `types` option, by the columns' numbers.
---@param caller string
---@param names string[]
---@param types? table<string|integer, string>
---@return table<integer, "number"|"category">
function M.types(caller, names, types)
  local by_place, places = {}, M.index(caller, names)
  for column, name in require("moonlab.native.core").pairs(types or {}) do
    local place = M.find(caller, names, column, places)
    by_place[place] = options.argument(caller, ('the type of "%s"'):format(names[place]), name, TYPE)
  end
  return by_place
end

---The name itself or, when that is taken, the first free one of name_2, name_3, ... It is then taken.
---@param name string
---@param taken table<string, any>
---@return string
function M.unused(name, taken)
  local free, number = name, 1
  while taken[free] do
    number = number + 1
    free = ("%s_%d"):format(name, number)
  end
  taken[free] = true
  return free
end

---A column's name as it is written before `=` in a Lua table.
---@param name string
---@return string
function M.as_key(name)
  local show = require("moonlab.support.show")
  if name:find("^[%a_][%w_]*$") and not show.keywords[name] then
    return name
  end
  return "[" .. show.brief(name) .. "]"
end

return M
