---Neural nets: from one hand-set unit to convolutional nets and models of text.
---@class moonlab.neural
local M = {}

local design = require("moonlab.neural.design")
local layers = require("moonlab.neural.layers")
local models = require("moonlab.support.models")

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

return M
