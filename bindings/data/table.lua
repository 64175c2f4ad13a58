-- Datasets written in Lua.
local columns = require("moonlab.data.columns")
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local native = require("moonlab.native.data")
local options = require("moonlab.support.options")

local M = {}

local LEVELS = options.list(options.any())

---@param rows table[]
---@return string[] names
---@return boolean named Whether the rows gave the names.
local function names_of(rows)
  local seen, widest = {}, 0
  for _, row in ipairs(rows) do
    for key in next, type(row) == "table" and row or {} do
      seen[key] = true
      if math.type(key) == "integer" and key <= columns.MOST then
        widest = math.max(widest, key)
      end
    end
  end
  local names = errors.names(seen)
  if #names > 0 then
    return names, true
  end
  for place = 1, widest do
    names[place] = "x" .. place
  end
  return names, false
end

---@param rows table
local function check_list(rows)
  local count = 0
  for _ in next, rows do
    count = count + 1
    if rawget(rows, count) == nil then
      errors.raise("data.table: rows must be a list with no holes, and there is no row %d.", count)
    end
  end
end

---@param caller string
---@param given moonlab.data.TableOptions
---@return moonlab.Dataset
function M.build(caller, given)
  check_list(options.argument(caller, "rows", given.rows, options.table()) --[[@as table]])
  local names, named = given.columns, false
  if not names then
    names, named = names_of(given.rows)
  end
  if named and #names > 1 and type(given.target) ~= "string" then
    errors.raise('%s: named cells have no order, so none is last. Add target = "..." or columns = { ... }.', caller)
  end
  local headings, types = {}, columns.types(caller, names, given.types)
  for place, name in ipairs(names) do
    headings[place] = { name = name, type = types[place] }
  end
  for name, levels in core.pairs(given.levels or {}) do
    local heading = headings[columns.find(caller, names, name)]
    heading.type, heading.levels = "category", options.argument(caller, "levels." .. name, levels, LEVELS)
  end
  local d = native.table(headings, given.rows, columns.find(caller, names, given.target or #names), caller)
  return given.target and d:with_target(d.target) or d
end

---@param make fun(random: moonlab.data.Random, number: integer): table
---@param given moonlab.data.GenerateOptions
---@return moonlab.Dataset
function M.generate(make, given)
  local random, rows = core.generator(given.seed or core.random(0)), {}
  for number = 1, given.rows do
    rows[number] = make(random, number) or false
  end
  return M.build("data.generate", options.merge(given, { rows = rows }))
end

---@param names string[]
---@param row any
---@return string
local function row_fault(names, row)
  local brief = require("moonlab.support.show").brief
  if type(row) ~= "table" then
    return ("must be a list of cells, got %s."):format(brief(row))
  end
  local places = columns.index("data.table", names)
  for key in core.pairs(row) do
    if type(key) == "string" and not places[key] then
      return ('has "%s", which is no column. %s'):format(key, errors.suggest(key, names))
    end
  end
  return ("has more cells than the %d columns: %s"):format(#names, brief(row))
end

---Why the native builder refused a cell or, with column 0, a row.
---@param caller string
---@param headings { name: string }[]
---@param rows table[]
---@param number integer
---@param column integer
---@return string
function M.explain(caller, headings, rows, number, column)
  local names, row = {}, rows[number]
  for place, heading in ipairs(headings) do
    names[place] = heading.name
  end
  if column == 0 then
    return ("%s: row %d %s"):format(caller, number, row_fault(names, row))
  end
  local name, value = names[column], row[column]
  if value == nil then
    value = row[name]
  end
  local start = ('%s: row %d has %s in "%s"'):format(caller, number, require("moonlab.support.show").brief(value), name)
  if not columns.is_cell(value) then
    return start .. ". A cell is a finite number, a string, a boolean, or nil for a missing value."
  end
  local remedy = ('types = { %s = "category" }'):format(columns.as_key(name))
  if caller == "Dataset:derive" then
    remedy = 'type = "category"'
  end
  return ("%s, which holds %s.\nWrite nil for a missing value. To make every value a category, add %s."):format(
    start,
    type(value) == "number" and "categories" or "numbers",
    remedy
  )
end

return M
