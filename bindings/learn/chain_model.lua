-- What a chain has learned: its steps, and the model that answers after them.
local answers = require("moonlab.model.answers")
local columns = require("moonlab.data.columns")
local encoding = require("moonlab.model.encoding")
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local native = require("moonlab.native.data")
local options = require("moonlab.support.options")
local protocol = require("moonlab.model.protocol")
local show = require("moonlab.support.show")
local store = require("moonlab.model.store")

local M = {}

local SUBJECT = options.custom("a row such as { name = value }, a dataset, or a text", function(subject)
  return type(subject) == "table" or type(subject) == "string" or encoding.is_dataset(subject)
end)

---A row by its columns' names. A misspelt name is caught here, since a step might fill in what seems to be missing.
---@param chain moonlab.learn.Chain
---@param row table|string
---@return table
local function named_row(chain, row)
  if type(row) == "string" then
    if not chain._text then
      local wording = "predict: the argument must be a row such as { name = value }, or a dataset, got %s."
      errors.raise(wording, show.brief(row))
    end
    return setmetatable({ [chain._text] = row }, chain.columns)
  end
  local named, is_whole = {}, true
  for place, name in ipairs(chain.columns) do
    named[name] = rawget(row, name)
    if named[name] == nil then
      named[name], is_whole = rawget(row, place), false
    end
  end
  if not is_whole then
    local inputs = {}
    for place, name in ipairs(chain.columns) do
      inputs[place] = { name = name }
    end
    local like_a_schema = { inputs = inputs, identifiers = {}, target = chain.target } --[[@as any]]
    require("moonlab.data.mismatches").check_keys(like_a_schema, row)
  end
  return setmetatable(named, chain.columns) -- as a dataset's row has, to say that nil is a missing value
end

---@param step table
---@param d moonlab.Dataset
---@return moonlab.Dataset
function M.transform_dataset(step, d)
  local made = step:transform(d)
  if not encoding.is_dataset(made) or #made ~= #d then
    errors.raise("learn.chain: a step's transform must give a dataset with the same rows, got %s.", show.brief(made))
  end
  return made
end

---A script's step is always given a dataset. That has a target column, as in training, but with no values in it.
---@param chain moonlab.learn.Chain
---@param step table
---@param subject table|moonlab.Dataset
---@return table|moonlab.Dataset
local function through_own_step(chain, step, subject)
  local target, d = chain._target, subject
  if type(subject) == "table" then
    local names = options.merge(subject, { [target] = true })
    for _, name in ipairs(debug.getmetatable(subject) or {}) do
      names[name] = true
    end
    d = require("moonlab.data").table({ columns = errors.names(names), rows = { subject }, target = target })
  end
  local made = M.transform_dataset(step, d:derive(target, function() end):with_target(target))
  if type(subject) == "table" then
    return made:row(1)
  end
  return native.find(d, target) and native.with_column(made, d:select(target)) or made
end

---@param chain moonlab.learn.Chain
---@param subject table|moonlab.Dataset|string
---@return table|moonlab.Dataset
local function prepare(chain, subject)
  local prepared = encoding.is_dataset(subject) and subject or named_row(chain, subject --[[@as table|string]])
  for _, step in ipairs(chain.steps) do
    if store.kinds[kinds.of(step)] then
      prepared = step:transform(prepared)
    else
      prepared = through_own_step(chain, step, prepared --[[@as table]])
    end
  end
  return prepared
end

---Asks the last model. A script's own is asked row by row, and never sees the target.
---@param chain moonlab.learn.Chain
---@param method "predict"|"probabilities"
---@param subject table|moonlab.Dataset|string
---@return any
local function ask(chain, method, subject)
  local model, prepared = chain.model, prepare(chain, subject)
  if protocol.is_model(model) then
    return model[method](model, prepared)
  end
  local is_certain = method == "probabilities" and (type(model) == "function" or not model.probabilities)
  local answer_of = answers.as_function(model, is_certain and "predict" or method)
  local function answer_row(row)
    row[chain._target] = nil
    local answer = answer_of(row)
    if answer == nil then
      errors.raise("learn.chain: its last model answered nil for a row.")
    end
    return is_certain and { [answer] = 1 } or answer
  end
  if type(prepared) == "table" then
    return answer_row(prepared)
  end
  return require("moonlab.data.rows").map("learn.chain", prepared, answer_row)
end

local Chain

---@param parts table The steps and the last model; the `columns`, `target` and `text` of the rows; and the `schema`.
---@param d? moonlab.Dataset
---@return moonlab.learn.Chain
function M.new(parts, d)
  local chain, model = parts.schema and protocol.facts(parts.schema, d) or { data = d }, parts.model
  chain.steps, chain.model, chain.columns = parts.steps, model, parts.columns
  chain._target, chain._text = parts.target, parts.text
  for _, part in ipairs({ model, table.unpack(parts.steps) }) do
    if not chain.reason and protocol.is_model(part) and part.status == "limit" then
      chain.reason = part.reason
    end
  end
  if protocol.is_model(model) then
    chain.ignored, chain._ranks_by_decision = model.ignored, model._ranks_by_decision
    for _, method in ipairs({ "decision", "transform" }) do
      if model[method] then
        chain[method] = function(self, subject)
          if self ~= chain then
            kinds.raise_missing_colon(method, "learn.Chain")
          end
          return model[method](model, chain:prepare(subject))
        end
      end
    end
  end
  return setmetatable(chain, Chain)
end

---@param chain moonlab.learn.Chain
---@return table fields
---@return integer format
local function fields_of(chain)
  local parts, format = {}, 1
  for place = 1, #chain.steps + 1 do
    local thing = chain.steps[place] or chain.model
    if not store.kinds[kinds.of(thing)] then
      errors.raise("save: step %d of the chain is a function of yours, and a model file holds no code.", place)
    end
    local part, needed = store.part(thing)
    parts[place], format = part, math.max(format, needed)
  end
  local fields = { parts = parts, columns = chain.columns, target = chain._target, text = chain._text }
  fields.schema = chain.schema and chain.schema:fields()
  return fields, format
end

---@param fields table
---@return moonlab.learn.Chain
local function restore(fields)
  local steps = {}
  for place, part in ipairs(fields.parts) do
    steps[place] = store.restore_part(part)
    store.expect(place == #fields.parts or protocol.is_step(steps[place]), "a part that is not its last is no step")
  end
  local model = table.remove(steps)
  store.expect(protocol.is_model(model), "its last part is no model")
  local schema = fields.schema and encoding.restore_schema(fields.schema)
  store.expect(model.task == (schema and schema.task), "its target is not that of its last model")
  return M.new(options.merge(fields, { steps = steps, model = model, schema = schema }))
end

---Steps and a model. It answers for rows as they were before the first step.
---@class moonlab.learn.Chain: moonlab.Model
---@field steps table[] What each step learned.
---@field model any The last one, which answers.
---@field columns string[] Those that it reads.
---@field decision? fun(self: moonlab.learn.Chain, subject: any): table Where the last model has it.
---@field transform? fun(self: moonlab.learn.Chain, subject: any): any Likewise.
---@field package _target string Of the training rows, also when the last model predicts none.
---@field package _text? string The column that a lone text stands for.
Chain = protocol.define({
  name = "learn.Chain",
  reads = SUBJECT,
  places_note = true,
  report = function(chain)
    local parts = {}
    for place = 1, #chain.steps + 1 do
      local thing = chain.steps[place] or chain.model
      parts[place] = kinds.of(thing) and ("%d. %s\n%s"):format(place, kinds.of(thing), thing) or place .. ". your own"
    end
    return table.concat(parts, "\n\n")
  end,
  predict = function(chain, subject)
    return ask(chain, "predict", subject)
  end,
  probabilities = function(chain, subject)
    return ask(chain, "probabilities", subject)
  end,
  outcomes = function(chain)
    local outcomes = not chain.schema and chain.model.__kind.outcomes
    return outcomes and outcomes(chain.model) or nil
  end,
  score = function(chain, d)
    options.argument("score", "the argument", d, encoding.dataset)
    if not chain.schema then
      return chain.model:score(prepare(chain, d))
    end
    return require("moonlab.model.scoring").of(chain.schema, d, ask(chain, "predict", d))
  end,
  saved = { parts = options.list(options.table()), columns = columns.NAMES, target = columns.NAME },
  optional = { schema = options.table(), text = options.string() },
  fields = fields_of,
  restore = restore,
})

---A row or a dataset after all the steps, as the last model gets it.
---@param subject table|moonlab.Dataset|string
---@return table|moonlab.Dataset
function Chain:prepare(subject)
  return prepare(self, options.argument("prepare", "the argument", subject, SUBJECT))
end

return M
