-- What every learner shares: its calling form, its schema and encoder, its score, and its file.
local errors = require("moonlab.support.errors")
local native = require("moonlab.native.data")
local options = require("moonlab.support.options")

local M = {}

---@type fun(value: any): boolean
M.is_dataset = native.is_dataset

M.dataset = options.custom("a dataset, from data.read, data.table or data.load", native.is_dataset)
M.task = options.choice({ "classify", "regress" })
M.scale = options.choice({ "none", "standard", "minmax" })

---@alias moonlab.Learner fun(d: moonlab.Dataset, options?: table): table

---Trains on a dataset. Given options in its place, it gives a learner that has them built in.
---@param caller string Such as "tree.cart".
---@param description table<string, moonlab.OptionType>
---@param train fun(d: moonlab.Dataset, options: table): any Gets the checked options.
---@param d? moonlab.Dataset|table
---@param given? table
---@return any model_or_learner
function M.fit(caller, description, train, d, given)
  if type(d) ~= "table" or given ~= nil or rawget(d, 1) ~= nil or rawget(d, "rows") ~= nil then
    options.argument(caller, "the first argument", d, M.dataset)
    return train(d --[[@as moonlab.Dataset]], options.check(caller, given, description))
  end
  options.check(caller, d, description)
  local built_in = options.merge(d)
  return function(subject, more)
    if not M.is_dataset(subject) and type(subject) == "table" and more == nil then
      return M.fit(caller, description, train, options.merge(built_in, subject))
    end
    options.check(caller, more, description)
    return M.fit(caller, description, train, subject, options.merge(built_in, more))
  end
end

---A learner whose calls go through `fit`.
---@param caller string
---@param description table<string, moonlab.OptionType>
---@param train fun(d: moonlab.Dataset, options: table): any
---@return fun(d: moonlab.Dataset|table, options?: table): any
function M.learner(caller, description, train)
  return function(d, given)
    return M.fit(caller, description, train, d, given)
  end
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
  end
  return not (summary.whole and native.distinct(d, place) <= MOST_CLASSES) and "regress" or nil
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

---What a model must remember of the columns that it learns from.
---@param caller string
---@param d moonlab.Dataset
---@param task? "classify"|"regress"|"ignore_target"|"all_columns" Left out, the target settles it.
---@return moonlab.Schema schema
---@return moonlab.Dataset training The rows that have a target.
function M.schema(caller, d, task)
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
  return native.schema(d, task or M.task_of(caller, d)), d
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

---@param fields any From `encoder:fields()`.
---@return moonlab.Encoder
function M.restore_encoder(fields)
  if type(fields) ~= "table" then
    M.damaged("the encoding is lacking")
  end
  return native.restore_encoder(native.restore_schema(fields.schema), fields.features)
end

---@param actual number[]
---@param predictions number[]
---@param rows integer[]
---@return number
local function r_squared(actual, predictions, rows)
  local largest, first, sum, residual, total = 0, actual[rows[1]], 0, 0, 0
  for _, row in ipairs(rows) do
    largest = math.max(largest, math.abs(actual[row] + 0.0))
  end
  local unit = largest > 0 and largest or 1 -- so that no square overflows
  for _, row in ipairs(rows) do
    sum = sum + (actual[row] / unit - first / unit)
  end
  local mean = first / unit + sum / #rows
  for _, row in ipairs(rows) do
    residual = residual + (actual[row] / unit - predictions[row] / unit) ^ 2
    total = total + (actual[row] / unit - mean) ^ 2
  end
  if total == 0 then
    return residual < 1e-24 * #rows and 1.0 or 0.0
  end
  return 1 - residual / total
end

---Accuracy, or R² for numbers, over the rows that have a target.
---@param schema moonlab.Schema
---@param d moonlab.Dataset
---@param predictions any[] One for each row.
---@return number
function M.score(schema, d, predictions)
  options.argument("score", "the argument", d, M.dataset)
  local actual, rows, right = schema:targets(d), {}, 0
  for row = 1, #d do
    if actual[row] ~= nil then
      rows[#rows + 1], right = row, predictions[row] == actual[row] and right + 1 or right
    end
  end
  if #rows == 0 then
    errors.raise('score: no row has a value for the target "%s".', schema.target)
  end
  return schema.task == "classify" and right / #rows or r_squared(actual, predictions, rows)
end

---Writes a model whole or not at all.
---@param path string
---@param kind string "module.name": `require("moonlab.module.restore").name(fields)` makes the model again.
---@param fields table Booleans, numbers, strings and tables of these. A binary array is a string.
function M.save(path, kind, fields)
  options.argument("save", "the path", path, options.path)
  require("moonlab.support.files").write(path, require("moonlab.model.file").encode(kind, fields), true)
end

---For a restore function whose fields make no sense.
---@param format string
---@param ... any
function M.damaged(format, ...)
  error(format:format(...), 0)
end

-- A file names its kind, and so must not be able to name any other module.
local LEARNERS = { tree = true, neural = true, learn = true }

---A model from the bytes of its file.
---@param bytes string
---@param name string Of the file, for messages.
---@return table
function M.decode(bytes, name)
  local kind, fields = require("moonlab.model.file").decode(bytes)
  if not kind then
    errors.raise("%s %s", name, fields)
  end
  local module, class = assert(kind):match("^(%a+)%.([%w_]+)$")
  local restore = LEARNERS[module] and require("moonlab." .. module .. ".restore")[class]
  if type(restore) ~= "function" then
    local shown = require("moonlab.support.show").brief(kind)
    errors.raise("%s holds a %s, which this moonlab does not know. A newer one may have saved it.", name, shown)
  end
  local ok, model, error_type = errors.try(restore --[[@as function]], fields)
  if ok then
    return model
  elseif type(model) ~= "string" or error_type == "interrupt" or error_type == "memory" then
    error(model, 0)
  elseif error_type == "internal" then -- Lua's own complaint about a field of the wrong type
    model = ("its fields are not those of a %s."):format(kind)
  end
  return errors.raise("%s is damaged: %s", name, (model:gsub("^[^\n]-:%d+: ", ""))) --[[@as table]]
end

---Reads any saved model.
---@param path string
---@return table
function M.load(path)
  options.argument("moonlab.load", "the path", path, options.path)
  return M.decode(require("moonlab.support.files").read(path), path)
end

return M
