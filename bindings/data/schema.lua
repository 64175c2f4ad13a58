-- What scripts see of a schema, and why a row or a dataset does not fit one.
local columns = require("moonlab.data.columns")
local errors = require("moonlab.support.errors")
local native = require("moonlab.native.data")

local M = {}

---@class moonlab.data.Heading
---@field name string
---@field type "number"|"category"|"pixel"
---@field levels? any[] The values of a category.

---What a model remembers of its training columns.
---@class moonlab.Schema
---@field inputs moonlab.data.Heading[]
---@field target? string
---@field task? "classify"|"regress"
---@field classes? any[]
---@field height? integer Of images, as are `width` and `channels`.
---@field width? integer
---@field channels? integer
local Schema = {}
Schema.__index = Schema

---A number for each input: a level's code from 0, -1 for an unseen level, NaN for a gap.
---@type fun(self: moonlab.Schema, row: table): number[]
Schema.values = native.values

---The target of each row, as the model would name it, with the length in `n`.
---@type fun(self: moonlab.Schema, d: moonlab.Dataset): any[]
Schema.targets = native.targets

---The schema as plain data.
---@type fun(self: moonlab.Schema): table
Schema.fields = native.schema_fields

---@param schema moonlab.Schema
---@return table
function M.facts(schema)
  local facts = native.schema_fields(schema)
  local target = facts.target
  if target then
    facts.target, facts.classes, facts.task = target.name, target.levels, target.levels and "classify" or "regress"
  end
  return setmetatable(facts, Schema)
end

local BOOLEANS = { ["true"] = true, ["false"] = false }

---A level is found by its text too, and the text "3" or "true" by that value.
---@param levels any[]
---@return table<any, integer>
local function codes_of(levels)
  local codes = {}
  for code = #levels, 1, -1 do
    local level = levels[code]
    local twin = type(level) ~= "string" and tostring(level) or tonumber(level) or BOOLEANS[level]
    if twin ~= nil then
      codes[twin] = code
    end
  end
  for code, level in ipairs(levels) do
    codes[level] = code
  end
  return codes
end

---The inputs' names, followed by each input's codes.
---@param schema moonlab.Schema
---@return table
function M.lookup(schema)
  local inputs, lookup = native.schema_fields(schema).inputs, {}
  for place, input in ipairs(inputs) do
    lookup[place], lookup[#inputs + place] = input.name, input.levels and codes_of(input.levels)
  end
  return lookup
end

---@param d moonlab.Dataset
---@param name string
function M.explain_lacking(d, name)
  local nearest = errors.nearest(name, d.columns)
  local hint = nearest and (' It has "%s": try d:rename{ %s = "%s" }.'):format(nearest, columns.as_key(nearest), name)
  errors.raise('the model needs the column "%s", which this dataset lacks.%s', name, hint or "")
end

---@param schema moonlab.Schema
---@param row table
---@param place integer
function M.explain_value(schema, row, place)
  local input = schema.inputs[place]
  local value = row[input.name]
  errors.raise(
    'the row has %s for "%s", which must be %s, or nil when it is missing.',
    require("moonlab.support.show").brief(value == nil and row[place] or value),
    input.name,
    input.levels and "a category" or "a finite number"
  )
end

---Raises when a gap in the row looks like a slip. A row may hold columns that the model never used.
---@param schema moonlab.Schema
---@param row table
function M.check_keys(schema, row)
  local names, lacking, known = {}, {}, { [schema.target or ""] = true }
  local true_gaps = {} -- a dataset's row with gaps has the list of its columns as its metatable
  for _, name in ipairs(debug.getmetatable(row) or {}) do
    true_gaps[name] = true
  end
  for place, input in ipairs(schema.inputs) do
    names[place], known[input.name] = input.name, true
    lacking[#lacking + 1] = row[input.name] == nil and not true_gaps[input.name] and input.name or nil
  end
  if #row > #names or (#row > 0 and #row < #names) then
    local listed = table.concat(names, ", ", 1, math.min(#names, 12)) .. (#names > 12 and ", ..." or "")
    errors.raise("the row lists %d values, and the model takes %d: %s\nWrite a row with gaps as { name = value }.",
      #row, #names, listed)
  end
  local stranger
  for _, key in ipairs(errors.names(row)) do
    local meant = not known[key] and errors.nearest(key, lacking)
    -- x3 is another column than x2, and b than a.
    if meant and (meant:lower() == key:lower() or #key > 2 and meant:gsub("%d", "") ~= key:gsub("%d", "")) then
      errors.raise('the row has "%s", but the model knows no such column. Did you mean "%s"?', key, meant)
    end
    stranger = stranger or not known[key] and key
  end
  if stranger and #row == 0 and #lacking == #names and (schema.target == nil or row[schema.target] == nil) then
    errors.raise('the row has "%s", and none of the model\'s columns. %s', stranger, errors.suggest(stranger, names))
  end
end

return M
