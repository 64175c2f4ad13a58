-- What scripts see of a schema, and why a row or a dataset does not fit one.
local columns = require("moonlab.data.columns")
local errors = require("moonlab.support.errors")
local native = require("moonlab.native.data")
local options = require("moonlab.support.options")

local M = {}

M.IDENTIFIERS = options.boolean(false):describe("Also learn from columns that all but name their rows.")

local MOST_SHOWN = 12

---@param value any
---@return string
local function brief(value)
  return require("moonlab.support.show").brief(value)
end

---Only a value that a model has not seen needs this module.
local function spelling()
  return require("moonlab.data.spelling")
end

---@param values any[]
---@param show fun(value: any): string
---@return string
local function first_few(values, show)
  local shown = {}
  for i = 1, math.min(#values, MOST_SHOWN) do
    shown[i] = show(values[i])
  end
  return table.concat(shown, ", ") .. (#values > MOST_SHOWN and ", ..." or "")
end

---@class moonlab.data.Heading
---@field name string
---@field type "number"|"category"|"pixel"
---@field levels? any[] The values of a category.

---What a model remembers of its training columns.
---@class moonlab.Schema
---@field inputs moonlab.data.Heading[]
---@field identifiers string[] The columns that are no inputs, because they all but name their rows.
---@field package identifier_places table<integer, true> Where those stood in a list of all the inputs.
---@field package spellings table<integer, moonlab.data.Spellings> For each input and then the target, once needed.
---@field target? string
---@field task? "classify"|"regress"
---@field classes? any[]
---@field height? integer Of images, as are `width` and `channels`.
---@field width? integer
---@field channels? integer
local Schema = {}
Schema.__index = Schema

---A number for each input: a level's code from 0, -1 for an unseen level, NaN for a missing value.
---@type fun(self: moonlab.Schema, row: table): number[]
Schema.values = native.values

---The target of each row, as the model would name it, with the length in `n`.
---@type fun(self: moonlab.Schema, d: moonlab.Dataset): any[]
Schema.targets = native.targets

---The schema as plain data.
---@type fun(self: moonlab.Schema): table
Schema.fields = native.schema_fields

---A line for a model's report that names the columns that were left out.
---@return string?
function Schema:note()
  if not self.identifiers[1] then
    return nil
  end
  local names = first_few(self.identifiers, tostring)
  return ("Left out, as their values seldom repeat: %s (see the option `identifiers`)"):format(names)
end

---@class moonlab.data.Identifier
---@field name string
---@field place integer Among the inputs, had none been left out.

---A checked copy, since the list may come from a file.
---@param list any
---@return moonlab.data.Identifier[]?
function M.copy_identifiers(list)
  local copy = {}
  for i, identifier in ipairs(type(list) == "table" and list or { list }) do
    if type(identifier) ~= "table" or type(identifier.name) ~= "string" or math.type(identifier.place) ~= "integer" then
      errors.raise("a column that was left out has no name or no place.")
    end
    copy[i] = { name = identifier.name, place = identifier.place }
  end
  return copy[1] and copy
end

---The table without its identifiers. Its last column stays when it is the only one.
---@param d moonlab.Dataset
---@param has_target boolean
---@return moonlab.Dataset
---@return moonlab.data.Identifier[]?
local function take_out_identifiers(d, has_target)
  local found = native.identifiers(d)
  if not found[1] then
    return d, nil
  end
  local names, target = d.columns, has_target and native.find(d, d.target) or math.huge
  local identifiers, dropped = {}, {}
  for _, place in ipairs(found) do
    if place ~= target and #dropped + 1 < #names then
      table.insert(identifiers, { name = names[place], place = place > target and place - 1 or place })
      table.insert(dropped, place)
    end
  end
  return d:drop(dropped), identifiers
end

---What a model must remember of the columns that it learns from, by the rules that all learners share.
---@param d moonlab.Dataset
---@param task "classify"|"regress"|"ignore_target"|"all_columns"
---@param keep_identifiers? boolean
---@return moonlab.Schema schema
---@return moonlab.Dataset rows To train on: a column that is constant but for rounding has one number there.
function M.learn(d, task, keep_identifiers)
  local has_target = task ~= "all_columns"
  local rows = native.settle_constants(d, not has_target)
  if keep_identifiers then
    return native.schema(rows, task), rows
  end
  local used, identifiers = take_out_identifiers(rows, has_target)
  return native.schema(used, task, identifiers), rows
end

---@param schema moonlab.Schema
---@return table
function M.facts(schema)
  local facts = native.schema_fields(schema)
  local identifiers = facts.identifiers or {}
  facts.identifiers, facts.identifier_places, facts.spellings = {}, {}, {}
  for i, identifier in ipairs(identifiers) do
    facts.identifiers[i], facts.identifier_places[identifier.place] = identifier.name, true
  end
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

---A list of values may also hold those of the columns that were left out.
---@param schema moonlab.Schema
---@param row table
---@return table row
function M.without_identifiers(schema, row)
  if #row ~= #schema.inputs + #schema.identifiers then
    return row
  end
  local named, input = {}, 1
  for place = 1, #row do
    if not schema.identifier_places[place] and schema.inputs[input] then
      named[schema.inputs[input].name], input = row[place], input + 1
    end
  end
  return named
end

---@class moonlab.data.Spellings
---@field levels any[]
---@field codes table<any, integer>
---@field by_spelling table<string|number, any>

---@param levels any[]
---@return moonlab.data.Spellings
local function new_spellings(levels)
  return { levels = levels, codes = codes_of(levels), by_spelling = spelling().index(levels) }
end

---@param schema moonlab.Schema
---@param place integer Of an input, or one more for the target.
---@return moonlab.data.Spellings
local function spellings_of(schema, place)
  local kept, input = schema.spellings, schema.inputs[place]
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
  local meant = known.by_spelling[spelling().plain(value)]
  if meant ~= nil then
    return meant
  end
  meant = spelling().mistyped(value, known.levels)
  return not (beside and beside[meant]) and meant or nil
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
