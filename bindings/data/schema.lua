-- The schema: what a model remembers of the columns that it learned from.
local errors = require("moonlab.support.errors")
local native = require("moonlab.native.data")
local options = require("moonlab.support.options")

local M = {}

M.IDENTIFIERS = options.boolean(false):describe("Also learn from columns that all but name their rows.")

local MOST_SHOWN = 12

---A list for a message, cut short when it is long.
---@param values any[]
---@param show fun(value: any): string
---@return string
function M.first_few(values, show)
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
  local names = M.first_few(self.identifiers, tostring)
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
  facts.identifiers, facts.identifier_places = {}, {}
  for i, identifier in ipairs(identifiers) do
    facts.identifiers[i], facts.identifier_places[identifier.place] = identifier.name, true
  end
  local target = facts.target
  if target then
    facts.target, facts.classes = target.name, target.levels
    facts.task = target.levels and "classify" or "regress"
  end
  return setmetatable(facts, Schema)
end

local BOOLEANS = { ["true"] = true, ["false"] = false }

---A level is found by its text too, and the text "3" or "true" by that value.
---@param levels any[]
---@return table<any, integer>
function M.codes_of(levels)
  local codes = {}
  for code = #levels, 1, -1 do
    local level = levels[code]
    local twin = tostring(level) ---@type any
    if type(level) == "string" then
      twin = tonumber(level) or BOOLEANS[level]
    end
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
    lookup[place], lookup[#inputs + place] = input.name, input.levels and M.codes_of(input.levels)
  end
  return lookup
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

return M
