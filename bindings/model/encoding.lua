-- What a model remembers of its training columns: the task, the schema, and how rows become numbers.
local errors = require("moonlab.support.errors")
local native = require("moonlab.native.data")
local options = require("moonlab.support.options")

local M = {}

---@type fun(value: any): boolean
M.is_dataset = native.is_dataset

M.dataset =
  options.custom("a dataset, from data.read, data.table or data.load", native.is_dataset, nil, "moonlab.Dataset")

function M.dataset.advise(given)
  if type(given) == "table" and type(rawget(given, 1)) == "table" then
    return "\nA list of rows becomes one by data.table{ rows = rows }, with each row's target as its last cell."
  end
  if require("moonlab.support.kinds").of(given) == "neural.Net" then
    return " To train a net, use net:train."
  end
  return nil
end

M.task = options.choice({ "classify", "regress" }):describe("Whether a target of numbers is classes or amounts.")

---The option `scale`.
---@param default "none"|"standard"|"minmax"
---@return moonlab.OptionType
function M.scale(default)
  local help = "How numbers are scaled, as learned from the training rows."
  return options.choice({ "none", "standard", "minmax" }, default):describe(help)
end

local MOST_CLASSES = 30

---@type table<string, "classify"|"regress"|nil>
local settled = {}

---Settles the task for a target of numbers, until the handle is closed. A sample of a table is then
---treated as the whole table is, although a few rows of amounts may look like classes.
---@param target string
---@param task? "classify"|"regress"
---@return table handle
function M.settle_task(target, task)
  local before = settled[target]
  settled[target] = task
  return setmetatable({}, {
    __close = function()
      settled[target] = before
    end,
  })
end

---Whether the target is classes or amounts, where its values leave no doubt.
---@param d moonlab.Dataset
---@return "classify"|"regress"|nil
function M.plain_task(d)
  local place = native.find(d, d.target)
  local summary = native.summary(d, place)
  if settled[d.target] and not summary.levels then
    return settled[d.target]
  elseif summary.levels or (summary.whole and summary.least >= 0 and summary.most <= 1) then
    return "classify"
  elseif summary.whole and native.distinct(d, place) <= MOST_CLASSES then
    return nil
  end
  return "regress"
end

---Whether the target is classes or amounts, for a learner that does both.
---@param caller string
---@param d moonlab.Dataset
---@return "classify"|"regress"
function M.task_of(caller, d)
  local task = M.plain_task(d)
  if task then
    return task
  end
  local place = native.find(d, d.target)
  local summary, count = native.summary(d, place), native.distinct(d, place)
  return errors.raise(
    '%s: the target "%s" has %s from %.15g to %.15g, which may be classes or amounts.\n'
      .. 'Say which, with task = "classify" or task = "regress".',
    caller,
    d.target,
    require("moonlab.support.text").count(count, "whole number"),
    summary.least,
    summary.most
  )
end

---For a learner that only classifies. A class for each price would fit the training rows, and predict nothing.
---@param caller string
---@param d moonlab.Dataset
function M.refuse_amounts(caller, d)
  local place = native.find(d, d.target)
  local summary = native.summary(d, place)
  local has_fractions = not (summary.levels or summary.whole)
  if has_fractions and settled[d.target] ~= "classify" and native.distinct(d, place) > MOST_CLASSES then
    local advice = "Try tree.cart or learn.linear, or read that column as a category."
    errors.raise('%s: it tells classes apart, and the target "%s" holds amounts.\n%s', caller, d.target, advice)
  end
end

---What a model must remember of the columns that it learns from.
---@param caller string
---@param d moonlab.Dataset
---@param task? "classify"|"regress"|"ignore_target"|"all_columns" Left out, the target settles it.
---@param keep_identifiers? boolean Columns that only name the rows are inputs too.
---@return moonlab.Schema schema
---@return moonlab.Dataset training The rows that have a target.
function M.schema(caller, d, task, keep_identifiers)
  if #options.argument(caller, "the first argument", d, M.dataset) == 0 then
    errors.raise("%s: the dataset has no rows.", caller)
  elseif task ~= "ignore_target" and task ~= "all_columns" then
    local place = native.find(d, d.target)
    d = native.complete(d, place)
    if #d == 0 then
      errors.raise('%s: no row has a value for the target "%s". Choose one with d:with_target(name).', caller, d.target)
    elseif task == "regress" and native.heading(d, place).levels then
      errors.raise('%s: regression needs numbers, and the target "%s" holds categories.', caller, d.target)
    end
  end
  return require("moonlab.data.schema").learn(d, task or M.task_of(caller, d), keep_identifiers)
end

---For a learner that needs an input: says so when only identifiers were there.
---@param caller string
---@param schema moonlab.Schema
function M.refuse_only_identifiers(caller, schema)
  if #schema.inputs == 0 and schema:note() then
    errors.raise("%s: no column is left to learn from.\n%s", caller, schema:note())
  end
end

---How rows become numbers, learned from the rows that the schema was learned from.
---@param schema moonlab.Schema
---@param d moonlab.Dataset
---@param given? { scale?: "none"|"standard"|"minmax", drop_first?: boolean }
---@return moonlab.Encoder
function M.encoder(schema, d, given)
  return native.encoder(schema, d, given or {})
end

---@type fun(fields: any): moonlab.Schema
M.restore_schema = native.restore_schema

---@param fields table From `encoder:fields()`.
---@return moonlab.Encoder
function M.restore_encoder(fields)
  return native.restore_encoder(native.restore_schema(fields.schema), fields.features)
end

return M
