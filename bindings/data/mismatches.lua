-- Explains why a row or a dataset does not fit a schema: a misspelt name or level, or a value of the wrong type.
local columns = require("moonlab.data.columns")
local errors = require("moonlab.support.errors")
local native = require("moonlab.native.data")
local schemas = require("moonlab.data.schema")
local spelling = require("moonlab.data.spelling")

local brief = require("moonlab.support.show").brief
local codes_of, first_few = schemas.codes_of, schemas.first_few

local M = {}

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
---@return any
local function value_in(schema, row, place)
  local value = row[schema.inputs[place].name]
  if value == nil then
    return row[place]
  end
  return value
end

---@param schema moonlab.Schema
---@param row table
---@param place integer
function M.explain_value(schema, row, place)
  local input = schema.inputs[place]
  if type(row[1]) == "table" then
    errors.raise("this is a list of rows. Give one row at a time, or a dataset: data.table{ rows = rows }.")
  end
  errors.raise(
    'the row has %s for "%s", which must be %s, or nil when it is missing.',
    brief(value_in(schema, row, place)),
    input.name,
    input.levels and "a category" or "a finite number"
  )
end

---@class moonlab.data.Spellings
---@field levels any[]
---@field codes table<any, integer>
---@field by_spelling table<string|number, any>

---@param levels any[]
---@return moonlab.data.Spellings
local function new_spellings(levels)
  return { levels = levels, codes = codes_of(levels), by_spelling = spelling.index(levels) }
end

---For each schema, those of its inputs and then of its target. They are made when they are first needed.
---@type table<moonlab.Schema, table<integer, moonlab.data.Spellings>>
local known_spellings = setmetatable({}, { __mode = "k" })

---@param schema moonlab.Schema
---@param place integer Of an input, or one more for the target.
---@return moonlab.data.Spellings
local function spellings_of(schema, place)
  known_spellings[schema] = known_spellings[schema] or {}
  local kept, input = known_spellings[schema], schema.inputs[place]
  kept[place] = kept[place] or new_spellings(input and input.levels or schema.classes or {})
  return kept[place]
end

---@param known moonlab.data.Spellings
---@param value any
---@param beside? table<any, integer> The levels of the value's own column. When it has both words, they differ.
---@return any level The one that `value` is another spelling of, or nil.
local function level_meant(known, value, beside)
  if known.codes[value] then
    return nil
  end
  local meant = known.by_spelling[spelling.plain(value)]
  if meant ~= nil then
    return meant
  end
  meant = spelling.mistyped(value, known.levels)
  if beside and beside[meant] then
    return nil
  end
  return meant
end

---Raises when the row's value, which the model has not seen, is another spelling of one that it has.
---@param schema moonlab.Schema
---@param row table
---@param place integer
function M.check_unseen(schema, row, place)
  local value = value_in(schema, row, place)
  local meant = level_meant(spellings_of(schema, place), value)
  if meant ~= nil then
    local wording = 'the row has %s for "%s", which the model has not seen. Did you mean %s?'
    errors.raise(wording, brief(value), schema.inputs[place].name, brief(meant))
  end
end

---@param known moonlab.data.Spellings
---@param values any[]
---@param levels any[] Of their column, also those that no row of this part of it has.
---@param what string Names the column.
local function check_spellings(known, values, levels, what)
  local beside = codes_of(levels)
  for _, value in ipairs(values) do
    local meant = level_meant(known, value, beside)
    if meant ~= nil then
      local wording = "%s has %s where the model has %s. Spell them alike, in the file or with d:derive."
      errors.raise(wording, what, brief(value), brief(meant))
    end
  end
end

---With no label in common, every prediction would count as wrong. A few numbers are spared that test, since a
---small sample of them may well hold only a class that is new.
---@param known moonlab.data.Spellings
---@param labels any[]
---@param what string
local function check_overlap(known, labels, what)
  local is_sample = #labels < math.max(2, #known.levels)
  for _, label in ipairs(labels) do
    if known.codes[label] or is_sample and tonumber(label) and tonumber(known.levels[1]) then
      return
    end
  end
  if labels[1] ~= nil then
    local wording = "%s has %s, and the model's classes are %s. Give the classes the same names in both."
    errors.raise(wording, what, first_few(labels, brief), first_few(known.levels, brief))
  end
end

---@param list table It may have holes, with its length in `n`.
---@return any[]
local function distinct_values(list)
  local values, seen = {}, {}
  for i = 1, list.n or #list do
    local value = list[i]
    if value ~= nil and value == value and not seen[value] then
      seen[value], values[#values + 1] = true, value
    end
  end
  return values
end

---Raises when a dataset spells a level otherwise than the model does, or its target has none of the model's classes.
---@param schema moonlab.Schema
---@param place integer Of an input, or one more for the target.
---@param d moonlab.Dataset
---@param column integer
function M.check_column(schema, place, d, column)
  local known, input = spellings_of(schema, place), schema.inputs[place]
  local values = distinct_values(native.column(d, column))
  local levels = d:levels(column) or values
  check_spellings(known, values, levels, ('the column "%s"'):format(input and input.name or schema.target))
  if not input then
    check_overlap(known, levels, ('the target "%s"'):format(schema.target))
  end
end

---Raises when predictions that come from no model spell a label otherwise than the true labels do, or are all others.
---@param predicted any[]
---@param classes any[] The levels of the target.
function M.check_labels(predicted, classes)
  local known, labels, is_any_known = new_spellings(classes), distinct_values(predicted), false
  for _, label in ipairs(labels) do
    local meant = level_meant(known, label)
    if meant ~= nil then
      errors.raise("a prediction is %s where the true labels have %s. Spell them alike.", brief(label), brief(meant))
    end
    is_any_known = is_any_known or known.codes[label] ~= nil
  end
  if not is_any_known and #labels > 1 and #classes > 1 then
    local wording = "the predictions are %s, and the true labels are %s. Give the classes the same names in both."
    errors.raise(wording, first_few(labels, brief), first_few(classes, brief))
  end
end

---Raises when a missing value in the row looks like a slip. A row may hold columns that the model never used.
---@param schema moonlab.Schema
---@param row table
function M.check_keys(schema, row)
  local names, lacking, known = {}, {}, { [schema.target or ""] = true }
  for _, name in ipairs(schema.identifiers) do
    known[name] = true
  end
  local source_has = {} -- A dataset's row with missing values has the list of its columns as its metatable.
  for _, name in ipairs(debug.getmetatable(row) or {}) do
    source_has[name] = true
  end
  for place, input in ipairs(schema.inputs) do
    names[place], known[input.name] = input.name, true
    if row[input.name] == nil and not source_has[input.name] then
      table.insert(lacking, input.name)
    end
  end
  if type(row[1]) == "table" then
    M.explain_value(schema, row, 1)
  elseif #row > 0 and #row ~= #names then
    local wording = "the row lists %d values, and the model takes %d: %s\n"
      .. "Write a row with missing values as { name = value }."
    errors.raise(wording, #row, #names, first_few(names, tostring))
  end
  local unknown
  for _, key in ipairs(errors.names(row)) do
    local meant = not known[key] and errors.nearest(key, lacking)
    -- x3 is another column than x2, and b than a.
    if meant and (meant:lower() == key:lower() or #key > 2 and meant:gsub("%d", "") ~= key:gsub("%d", "")) then
      errors.raise('the row has "%s", but the model knows no such column. Did you mean "%s"?', key, meant)
    end
    if not known[key] then
      unknown = unknown or key
    end
  end
  local has_target = schema.target ~= nil and row[schema.target] ~= nil
  if unknown and #row == 0 and #lacking == #names and not has_target then
    errors.raise('the row has "%s", and none of the model\'s columns. %s', unknown, errors.suggest(unknown, names))
  end
end

return M
