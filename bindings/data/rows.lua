-- Hands each row of a dataset to a function of the script's, and explains the slips that it makes with them.
local errors = require("moonlab.support.errors")
local native = require("moonlab.native.data")

local M = {}

-- From this many columns on, making each row whole costs more than finding out whether that is needed.
local WIDE = 16

---@class moonlab.data.Visit
---@field caller string
---@field d moonlab.Dataset
---@field number integer Of the row.
---@field missing? string The last column in which the function found no value in this row.

---The library may try any name, as a model does with its own columns. A script that does so has made a slip.
---@param visit moonlab.data.Visit
---@param name any
local function refuse_name(visit, name)
  local reader = debug.getinfo(3, "S")
  if reader and reader.what ~= "C" and not errors.is_library(reader.source) then
    local shown = require("moonlab.support.show").brief(name)
    errors.raise("%s: there is no column %s. %s", visit.caller, shown, errors.suggest(name, visit.d.columns))
  end
end

---Plain tables, which the function may keep or pass on. Their metatable lists the columns, as a model expects.
---@param visit moonlab.data.Visit
---@return fun(d: moonlab.Dataset, number: integer): table
local function whole_rows(visit)
  local metatable = visit.d.columns --[[@as table]]
  function metatable.__index(_, name)
    if type(name) == "string" and native.find(visit.d, name) then
      visit.missing = name
    else
      refuse_name(visit, name)
    end
    return nil
  end
  return function(d, number)
    return setmetatable(native.row(d, number), metatable)
  end
end

---One stand-in for all rows, which fetches only the cells that are asked for.
---@param visit moonlab.data.Visit
---@return fun(): table
local function lazy_rows(visit)
  local d, holders, places = visit.d, {}, {}
  local function fetch(_, name)
    if not places[name] and type(name) == "string" then
      holders[name], places[name] = native.holder(d, name)
    end
    local place = places[name]
    if not place then
      local file = native.row(d, visit.number)[name]
      if file == nil then
        refuse_name(visit, name)
      end
      return file
    end
    local value = native.cell(holders[name], visit.number, place)
    if value == nil then
      visit.missing = name
    end
    return value
  end
  local row = setmetatable({}, { __index = fetch })
  return function()
    return row
  end
end

---What the function gives for each row.
---@param caller string
---@param d moonlab.Dataset
---@param rule fun(row: table, number: integer): any
---@return any[] results With holes where it gives nil.
function M.map(caller, d, rule)
  local visit, results = { caller = caller, d = d, number = 0 }, {}
  local is_lazy = native.column_count(d) >= WIDE and require("moonlab.data.escape").only_indexes(rule)
  local row_of = is_lazy and lazy_rows(visit) or whole_rows(visit)
  local ok, problem, error_type = errors.try(function()
    for number = 1, #d do
      visit.number, visit.missing = number, nil
      results[number] = rule(row_of(d, number), number)
    end
  end)
  if ok then
    return results
  elseif visit.missing and error_type == "error" and type(problem) == "string" then
    local shown = require("moonlab.support.show").brief(visit.missing)
    local wording = "%s\nIn row %d, %s is a missing value. Test it for nil, or take d:complete(%s) first."
    problem = wording:format(problem, visit.number, shown, shown)
  end
  return errors.throw(error_type, problem)
end

return M
