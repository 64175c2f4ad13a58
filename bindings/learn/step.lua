-- A step learns from training rows how to change a table, and predicts nothing. It stands in a chain before a learner.
local declare = require("moonlab.support.declare")
local encoding = require("moonlab.model.encoding")
local learner = require("moonlab.model.learner")
local native = require("moonlab.native.data")
local options = require("moonlab.support.options")
local store = require("moonlab.model.store")

local M = {}

local SUBJECT = options.custom("a row such as { name = value }, or a dataset", function(subject)
  return encoding.is_dataset(subject) or type(subject) == "table" and subject[1] == nil
end)

---@class moonlab.learn.StepKind: moonlab.model.StoredKind
---@field of_row fun(step: any, row: table) Changes a copy of the row.
---@field of_dataset fun(step: any, d: moonlab.Dataset): moonlab.Dataset

---What `learn.fill`, `learn.scale` and `learn.words` give.
---@class moonlab.learn.Step: moonlab.Stored
---@field package __kind moonlab.learn.StepKind
local Step = {}

---A row or a dataset, changed as the training rows taught. The target stays as it is.
---@generic T: table|moonlab.Dataset
---@param subject T
---@return T
function Step:transform(subject)
  if type(options.argument("transform", "the argument", subject, SUBJECT)) ~= "table" then
    return self.__kind.of_dataset(self, subject)
  end
  local row = setmetatable(options.merge(subject), debug.getmetatable(subject))
  self.__kind.of_row(self, row)
  return row
end

---@param kind moonlab.learn.StepKind
---@return table class
function M.define(kind)
  local class = store.define(kind)
  class.__kind, class.transform = kind, Step.transform
  return class
end

---@param descriptor moonlab.Descriptor
---@param learn function
---@param built_in table
---@return function
local function configured(descriptor, learn, built_in)
  local function step(d, given)
    if type(d) == "table" and given == nil then
      if descriptor.options then
        options.check(descriptor.name, d, descriptor.options)
      end
      return configured(descriptor, learn, options.merge(built_in, d))
    elseif given ~= nil and type(given) ~= "table" then
      return learn(d, given)
    end
    return learn(d, options.merge(built_in, given))
  end
  return learner.adopt(step, { name = descriptor.name, options = descriptor.options or {}, built_in = built_in })
end

---Declares a step. Like a learner, it is called with a dataset and a table, or with that table alone to build it in.
---@param descriptor moonlab.Descriptor
function M.declare(descriptor)
  local settings = descriptor.options and "options: $Options" or "rules: table"
  descriptor.overloads = { ("fun(%s): fun(d: moonlab.Dataset): %s"):format(settings, descriptor.gives) }
  descriptor.call = configured(descriptor, declare.call(descriptor), {})
end

---A table with some of its columns taken out, and others put in.
---@param d moonlab.Dataset
---@param made moonlab.Dataset The new columns.
---@param instead table<integer, integer[]> For the number of an old column, those of the new ones in its place.
---@return moonlab.Dataset
function M.replace_columns(d, made, instead)
  local count, old_target, places, target = native.column_count(d), native.find(d, d.target), {}, nil
  for old = 1, count do
    for _, new in ipairs(instead[old] or {}) do
      places[#places + 1] = count + new
    end
    if not instead[old] then
      places[#places + 1] = old
    end
    target = old == old_target and #places or target
  end
  local is_named = native.target_named(d) and not instead[old_target]
  return native.gather(native.beside({ d, made }), places, target, nil, is_named)
end

return M
