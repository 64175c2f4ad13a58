---Neural nets: from one hand-set unit to convolutional nets and models of text.
---@class moonlab.neural
local M = {}

local design = require("moonlab.neural.design")
local layers = require("moonlab.neural.layers")
local models = require("moonlab.model.encoding")

---Trains a net on a table or on images. It learns its own encoding of categories, gaps and scales.
---Given options alone, it gives a learner that has them built in.
---```lua
---local net = neural.train(data.load("iris"), {
---  layers = { neural.dense(8, "relu"), neural.dense(3, "softmax") },
---  epochs = 100,
---})
---```
---@param d moonlab.Dataset|moonlab.neural.Options
---@param options? moonlab.neural.Options
---@return moonlab.neural.Net
function M.train(d, options)
  return models.fit("neural.train", design.OPTIONS, design.train, d, options)
end

---An untrained net that takes and gives lists of numbers: to set by hand, to evolve, or to train on such lists.
---```lua
---local net = neural.net({ inputs = 2, layers = { neural.dense(1, "tanh") } })
---net:set_weights({ 0.5, -1, 0 })
---print(net:forward({ 1, 0 })[1])
---```
---@param options moonlab.neural.NetOptions
---@return moonlab.neural.Net
function M.net(options)
  return design.net(options)
end

---Trains a recurrent net to predict the next character of a UTF-8 text.
---```lua
---local writer = neural.text(("to be or not to be "):rep(20), { hidden = 32, steps = 100 })
---print(writer:sample({ prime = "to ", length = 40 }))
---```
---@param text string
---@param options? moonlab.neural.TextOptions
---@return moonlab.neural.Text
function M.text(text, options)
  return require("moonlab.neural.text").new(text, options)
end

---Trains a recurrent net to predict the next item of a list: of symbols, of numbers, or of lists of numbers.
---@param items any[]
---@param options? moonlab.neural.SequenceOptions
---@return moonlab.neural.Sequence
function M.sequence(items, options)
  return require("moonlab.neural.sequence").new(items, options)
end

---The net whose training was last cut short, by Ctrl-C or by an error in its callback. It can predict and train on.
---@return moonlab.neural.Network?
function M.interrupted()
  return require("moonlab.neural.training").interrupted()
end

---A layer in which every unit sees every input. The activation is "linear" by default.
---@type fun(units: integer, activation?: moonlab.neural.Activation): moonlab.neural.Layer
M.dense = layers.dense

---A layer of filters that slide over an image. The size is one number, or `{height, width}`.
---@param filters integer
---@param size integer|integer[]
---@param activation? moonlab.neural.Activation
---@param options? moonlab.neural.ConvOptions
---@return moonlab.neural.Layer
function M.conv(filters, size, activation, options)
  return layers.conv(filters, size, activation, options)
end

---@class moonlab.neural.PoolOptions
---@field kind? "max"|"average" "max" by default. It may be given in place of the options.
---@field stride? integer|integer[] How far the window moves; by default its size.

---A layer that keeps the greatest or the mean value of each window.
---@type fun(size: integer|integer[], options?: "max"|"average"|moonlab.neural.PoolOptions): moonlab.neural.Layer
M.pool = layers.pool

---A layer that silences a random share of its inputs, in training only.
---@type fun(rate: number): moonlab.neural.Layer
M.dropout = layers.dropout

---A first layer that gives each symbol `size` numbers. Only in `neural.net` must you say how many symbols there are.
---@type fun(size: integer, symbols?: integer): moonlab.neural.Layer
M.embedding = layers.embedding

---A layer that reads a sequence, and sees its own last output at each step. The activation is "tanh" by default.
---@type fun(units: integer, activation?: moonlab.neural.Activation): moonlab.neural.Layer
M.recurrent = layers.recurrent

---A recurrent layer with gates, which remembers for longer.
---@type fun(units: integer): moonlab.neural.Layer
M.lstm = layers.lstm

---Slides one hand-set filter over an image. Both are lists of rows; a colour pixel is a list.
---```lua
---local edges = neural.filter({ { 0, 0, 1 }, { 0, 0, 1 } }, { { -1, 1 } })
---```
---@param image moonlab.neural.Image
---@param kernel moonlab.neural.Image
---@param options? moonlab.neural.FilterOptions
---@return number[][]
function M.filter(image, kernel, options)
  return require("moonlab.neural.images").filter(image, kernel, options)
end

---Applies one pooling step to an image.
---@param image moonlab.neural.Image
---@param size integer|integer[]
---@param options? "max"|"average"|moonlab.neural.PoolOptions
---@return moonlab.neural.Image
function M.subsample(image, size, options)
  return require("moonlab.neural.images").subsample(image, size, options)
end

---Turns scores into probabilities, as a softmax layer does.
---@param scores number[]
---@return number[]
function M.softmax(scores)
  local native = require("moonlab.native.neural")
  return native.softmax(native.pack(scores, "neural.softmax: the scores"))
end

---A unit with hand-set weights, which fires when their sum reaches its threshold.
---```lua
---local AND = neural.unit({ weights = { 1, 1 }, threshold = 1.5 })
---print(AND({ 1, 1 }))
---print(AND:table())
---```
---@param options moonlab.neural.UnitOptions
---@return moonlab.neural.Unit
function M.unit(options)
  return require("moonlab.neural.classic.unit").new(options)
end

---The thresholds at which these weights fire on one set of points and not on the other: any above `low`, up to and
---including `high`. For a strict unit, `low` is included and `high` is not. Gives nil and a reason when none does.
---@param weights number[]
---@param yes number[][]
---@param no number[][]
---@return number? low
---@return number|string high
function M.thresholds(weights, yes, no)
  return require("moonlab.neural.classic.separation").thresholds(weights, yes, no)
end

---A unit that fires on one set of points and not on the other, with small whole weights where it finds some.
---@param yes number[][]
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
  return require("moonlab.neural.classic.layered").new(list)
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

---Trains a threshold unit by the delta rule, until it gets every row right or it is clear that it never will.
---```lua
---local p = neural.perceptron(data.load("and"), { trace = true })
---print(p:table())
---```
---@param d moonlab.Dataset|moonlab.neural.PerceptronOptions
---@param options? moonlab.neural.PerceptronOptions
---@return moonlab.neural.Perceptron
function M.perceptron(d, options)
  local rules = require("moonlab.neural.classic.rules")
  return models.fit("neural.perceptron", rules.DELTA, rules.delta, d, options)
end

---Trains a threshold unit by Hebb's rule: one pass, in which each weight grows by its input times the target.
---@param d moonlab.Dataset|moonlab.neural.HebbOptions
---@param options? moonlab.neural.HebbOptions
---@return moonlab.neural.Perceptron
function M.hebb(d, options)
  local rules = require("moonlab.neural.classic.rules")
  return models.fit("neural.hebb", rules.HEBB, rules.hebb, d, options)
end

---A Hopfield memory of some patterns: lists of 1 and -1 (or 1 and 0), lists of such rows, or lines of "#" and ".".
---```lua
---local memory = neural.hopfield({ "###\n.#.\n.#.", "#..\n#..\n###" })
---print(memory:recall("##.\n.#.\n.#."))
---```
---@param patterns moonlab.neural.Pattern[]
---@return moonlab.neural.Hopfield
function M.hopfield(patterns)
  return require("moonlab.neural.classic.hopfield").new(patterns)
end

---Competitive learning: for each row the nearest unit wins, and moves towards it.
---@param d moonlab.Dataset|moonlab.neural.CompeteOptions
---@param options? moonlab.neural.CompeteOptions
---@return moonlab.neural.Map
function M.compete(d, options)
  local competition = require("moonlab.neural.classic.competition")
  return models.fit("neural.compete", competition.COMPETE, competition.compete, d, options)
end

---A self-organising map: the winner pulls its neighbours on a grid along, so that like rows land close together.
---```lua
---local map = neural.som(data.load("iris"), { width = 6 })
---print(map:place({ 5.1, 3.5, 1.4, 0.2 }))
---```
---@param d moonlab.Dataset|moonlab.neural.SomOptions
---@param options? moonlab.neural.SomOptions
---@return moonlab.neural.Map
function M.som(d, options)
  local competition = require("moonlab.neural.classic.competition")
  return models.fit("neural.som", competition.SOM, competition.som, d, options)
end

return M
