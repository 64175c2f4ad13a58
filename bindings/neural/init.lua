---Neural nets: from one hand-set unit to convolutional nets and models of text.
---@class moonlab.neural
local M = {}

local hopfield = require("moonlab.neural.classic.hopfield")
local layered = require("moonlab.neural.classic.layered")

require("moonlab.neural.blocks")
require("moonlab.neural.design")
require("moonlab.neural.images")
require("moonlab.neural.text")
require("moonlab.neural.sequence")
require("moonlab.neural.classic.rules")
require("moonlab.neural.classic.competition")

---The net whose training was last cut short, by Ctrl-C or by an error in its callback. It can predict and train on.
---@return moonlab.neural.Network?
function M.interrupted()
  return require("moonlab.neural.training").interrupted()
end

---Turns scores into probabilities, as a softmax layer does.
---@param scores number[]
---@return number[]
function M.softmax(scores)
  local native = require("moonlab.native.neural")
  return native.softmax(native.pack(scores, "neural.softmax: the scores"))
end

---The thresholds at which these weights fire on one set of points and not on the other: any above `low`, up to and
---including `high`. For a strict unit, `low` is included and `high` is not. Gives nil and a reason when none does.
---@param weights number[]
---@param yes number[][] The points on which it must fire.
---@param no number[][] The points on which it must not.
---@return number? low
---@return number|string high
function M.thresholds(weights, yes, no)
  return require("moonlab.neural.classic.separation").thresholds(weights, yes, no)
end

---A unit that fires on one set of points and not on the other, with small whole weights where it finds some.
---@param yes number[][] The points on which it must fire.
---@param no number[][]
---@return moonlab.neural.Unit? unit
---@return string? reason Present when there is none.
function M.separate(yes, no)
  return require("moonlab.neural.classic.separation").separate(yes, no)
end

---A net of hand-set units: a list of layers, each a list of units or of their options.
---```lua
---local XOR = neural.layered({
---  { { weights = { 1, -1 }, threshold = 0.5 }, { weights = { -1, 1 }, threshold = 0.5 } },
---  { { weights = { 1, 1 }, threshold = 0.5 } },
---})
---print(XOR:table())
---```
---@param list (moonlab.neural.Unit|moonlab.neural.UnitOptions)[][]
---@return moonlab.neural.Layered
function M.layered(list)
  return layered.new(list)
end

---A net for any truth table: a hidden unit for each true row, under an OR.
---@param truth (integer|boolean)[]|moonlab.Dataset|function The outputs for 00, 01, 10, 11; or a function of 0s and 1s.
---@param inputs? integer For a function; by default as many as it names.
---@return moonlab.neural.Layered
function M.from_truth(truth, inputs)
  return require("moonlab.neural.classic.constructions").from_truth(truth, inputs)
end

---A net that fires inside a convex polygon, with one hidden layer; or inside any of several, with two.
---@param ... number[][] Each a list of `{ x, y }` corners, in order.
---@return moonlab.neural.Layered
function M.region(...)
  return require("moonlab.neural.classic.constructions").region(...)
end

---A Hopfield memory of some patterns: lists of 1 and -1 (or 1 and 0), lists of such rows, or lines of "#" and ".".
---```lua
---local memory = neural.hopfield({ "###\n.#.\n.#.", "#..\n#..\n###" })
---print(memory:recall("##.\n.#.\n.#."))
---```
---@param patterns moonlab.neural.Pattern[]
---@return moonlab.neural.Hopfield
function M.hopfield(patterns)
  return hopfield.new(patterns)
end

return require("moonlab.support.declare").export("neural", M)
