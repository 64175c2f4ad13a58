-- The reflex agent: it recalls what it was taught for a percept, and otherwise induces an answer.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local models = require("moonlab.model.encoding")
local options = require("moonlab.support.options")
local show = require("moonlab.support.show")
local text = require("moonlab.support.text")

local M = {}

---@class moonlab.rl.Reflex
---@field examples table[] Rows: each a percept, with its action under the name `target`.
---@field target string The name of the column that holds the action.
---@field package learner function
---@field package columns string[] The names in the percepts.
---@field package types table<string, string>
---@field package places table<string, integer> Of the examples, by percept.
---@field package induced? any
local Reflex = kinds.define("rl.Reflex", function(agent)
  return ("A reflex agent that remembers %s."):format(text.count(#agent.examples, "example"))
end)

local CELL = options.custom("a finite number, a string or a boolean", function(value)
  return type(value) == "string" or type(value) == "boolean" or type(value) == "number" and value - value == 0
end)

---A copy of the percept, without the action that a dataset's row also holds.
---@param agent moonlab.rl.Reflex
---@param caller string
---@param percept table
---@return table
local function features(agent, caller, percept)
  local row = {}
  for name, value in core.pairs(options.argument(caller, "the percept", percept, options.table())) do
    if type(name) ~= "string" then
      local format = '%s: a percept is written { name = value }, such as { light = "red" }, got %s.'
      errors.raise(format, caller, show.brief(percept))
    end
    row[name] = options.argument(caller, "percept." .. name, value, CELL)
  end
  row[agent.target] = nil
  return row
end

---Remembers the action for this percept, in place of any that it had.
---@param percept table `{ name = value }`.
---@param action string|number|boolean
function Reflex:learn(percept, action)
  local row = features(self, "agent:learn", percept)
  options.argument("agent:learn", "the action", action, CELL)
  for _, name in ipairs(errors.names(row)) do
    if self.types[name] == nil then
      table.insert(self.columns, name)
      self.types[name] = "number"
    end
    if type(row[name]) ~= "number" then
      self.types[name] = "category"
    end
  end
  local key = core.key(row)
  row[self.target], self.places[key] = action, self.places[key] or #self.examples + 1
  self.examples[self.places[key]], self.induced = row, nil
end

---The model that the learner makes of the examples. It is made again only when they have changed.
---@return any
function Reflex:model()
  if #self.examples == 0 then
    errors.raise("the reflex agent has no example to go by. Teach it with agent:learn(percept, action).")
  elseif not self.induced then
    local columns = table.move(self.columns, 1, #self.columns, 1, {})
    columns[#columns + 1] = self.target
    local examples = require("moonlab.data").table({ columns = columns, rows = self.examples, types = self.types })
    self.induced = self.learner(examples)
  end
  return self.induced
end

---The action for a percept.
---@param percept table `{ name = value }`.
---@return any action
---@return "recalled"|"induced" how Whether it was taught this percept, or its model answered.
function Reflex:act(percept)
  local row = features(self, "agent:act", percept)
  local example = self.examples[self.places[core.key(row)]]
  if example then
    return example[self.target], "recalled"
  end
  return self:model():predict(row), "induced"
end

---@param learner function
---@param examples? moonlab.Dataset
---@return moonlab.rl.Reflex
function M.new(learner, examples)
  options.argument("rl.reflex", "the learner, such as tree.id3,", learner, options.func())
  local target = "action"
  if examples then
    target = options.argument("rl.reflex", "the examples", examples, models.dataset).target or target
  end
  local agent = { learner = learner, target = target, examples = {}, places = {}, columns = {} }
  agent.types = { [target] = "category" }
  setmetatable(agent, Reflex)
  if examples then
    for _, name in ipairs(examples.columns) do
      if name ~= target then
        agent.columns[#agent.columns + 1] = name
        agent.types[name] = examples:type(name) == "category" and "category" or "number"
      end
    end
    for i = 1, #examples do
      local row = examples:row(i)
      if row[target] ~= nil then
        agent:learn(row, row[target])
      end
    end
  end
  return agent
end

return M
