-- What the models of `learn` share. A model is its facts, its encoder, and the parts that the engine reads.
local core = require("moonlab.native.core")
local encoding = require("moonlab.model.encoding")
local native = require("moonlab.native.learn")
local options = require("moonlab.support.options")
local protocol = require("moonlab.model.protocol")
local store = require("moonlab.model.store")

local M = {}

---@class moonlab.learn.Model: moonlab.Model
---@field encoder moonlab.Encoder How it turns a row into numbers; `model.encoder:encode(row)` shows them.
---@field _parts table Private. Its `family` names the engine that answers.

---@class moonlab.learn.Kind
---@field name string
---@field report fun(model: any): string
---@field describe? fun(model: any, parts: table) Adds the kind's own fields to a new or loaded model.

---What its file holds.
---@param model moonlab.learn.Model
---@return table fields
---@return integer format
function M.fields(model)
  local parts = options.merge(model._parts)
  parts.threads, parts.index = nil, nil
  return { encoder = model.encoder:fields(), parts = parts }, (parts.coded or parts.row_weights) and 2 or 1
end

local SHARED = {
  saved = { encoder = options.table(), parts = options.table() },
  predict = function(model, subject)
    return native.predict(model.encoder, subject, model._parts)
  end,
  fields = M.fields,
}

---For a kind whose engine gives each class a share.
---@param model moonlab.learn.Model
---@param subject table|moonlab.Dataset
---@return table
function M.probabilities(model, subject)
  return native.probabilities(model.encoder, subject, model._parts)
end

---For a kind whose engine gives each class a score.
---@param model moonlab.learn.Model
---@param subject table|moonlab.Dataset
---@return table
function M.scores(model, subject)
  options.argument("decision", "the argument", subject, protocol.SUBJECT)
  return native.scores(model.encoder, subject, model._parts)
end

---The limit that cut an iterative fit short.
---@param parts { late?: boolean, converged?: boolean, stopped?: boolean }
---@return string?
function M.reason(parts)
  if parts.late then
    return "seconds"
  elseif not (parts.converged or parts.stopped) then
    return "iterations"
  end
  return nil
end

-- The parts that Lua reads, by their type. The engine checks the strings that it reads.
local PARTS = {
  boolean = { "converged", "lasso", "late", "stopped" },
  number = { "c", "degree", "gamma", "inertia", "iterations", "k", "log_likelihood", "objective", "penalty", "rank" },
  string = { "covariance", "kernel", "left_out", "linkage", "target", "weights_column" },
}
local LISTS_OF_COUNTS = { "sizes", "support" }

---@param parts table From a file.
local function check_parts(parts)
  local wording = 'its part "%s" is not valid'
  for wanted, names in core.pairs(PARTS) do
    for _, name in ipairs(names) do
      store.expect(parts[name] == nil or type(parts[name]) == wanted, wording:format(name))
    end
  end
  for _, name in ipairs(LISTS_OF_COUNTS) do
    store.expect(parts[name] == nil or options.list(options.integer(0)).accepts(parts[name]), wording:format(name))
  end
end

---Defines a kind of model that the engine answers for. It may also have any field of a moonlab.model.Kind.
---@param kind moonlab.learn.Kind
---@return table class
---@return fun(encoder: moonlab.Encoder, parts: table, d?: moonlab.Dataset): any new
function M.define(kind)
  local class
  local function new(encoder, parts, d)
    local model = setmetatable(protocol.facts(encoder.schema, d), class)
    model.encoder, model._parts = encoder, parts
    if kind.describe then
      kind.describe(model, parts)
    end
    parts.index = nil -- They may be a copy of another model's parts.
    parts.index = native.index(encoder, nil, parts)
    return model
  end
  -- The engine checks the parts at each prediction, so one trial shows any damage. So does one report.
  local function restore(fields)
    local encoder = encoding.restore_encoder(fields.encoder)
    check_parts(fields.parts)
    fields.parts.index, fields.parts.word_scores = nil, nil
    native.predict(encoder, {}, fields.parts)
    local model = new(encoder, fields.parts)
    return kind.report(model) and model
  end
  class = protocol.define(options.merge(SHARED, { restore = restore }, kind))
  return class, new
end

---@type fun(bytes: string): number[]
M.unpack_numbers = native.unpack

---@param numbers number[]
---@return string
function M.pack_numbers(numbers)
  local parts = {}
  for i, number in ipairs(numbers) do
    parts[i] = ("d"):pack(number)
  end
  return table.concat(parts)
end

return M
