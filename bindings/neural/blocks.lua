-- The layers of a transformer, and blocks, which stand for several layers.
local layer = require("moonlab.neural.layer")
local layers = require("moonlab.neural.layers")
local options = require("moonlab.support.options")
local text = require("moonlab.support.text")

local M = {}

local UNITS = layer.UNITS

-- A transformer's block widens each place by this much between its two pointwise layers.
local WIDENING = 4

M.pointwise = layer.declare({
  name = "neural.pointwise",
  help = "The same dense layer at each step of a sequence, or at each place of an image.",
  example = 'print(neural.pointwise(32, "gelu"))',
  takes = { { "units", UNITS }, { "activation?", layers.ACTIVATION } },
  reads = "steps",
})

M.norm = layer.declare({
  name = "neural.norm",
  help = "Layer normalisation: the numbers at each place get a mean of 0 and a variance of 1, and then a learned\n"
    .. "gain and bias each.",
  example = "print(neural.norm())",
  takes = {},
  keeps_shape = true,
  layout = function(norm)
    return { first = 1, { count = norm.sums, step = 1 } }
  end,
})

M.positions = layer.declare({
  name = "neural.positions",
  help = "Adds a learned vector to each step of a sequence, so that attention can tell their order.",
  example = "print(neural.positions())",
  takes = { { "count?", UNITS, "How many vectors there are; by default one for each step." } },
  fields = { count = options.integer(0, layer.MOST_UNITS, 0) },
  make = function(count)
    return { count = count or 0 }
  end,
  describe = function(positions)
    return positions.count > 0 and "positions " .. text.number(positions.count) or "positions"
  end,
  reads = "steps",
  keeps_shape = true,
  lacks_biases = true,
  layout = function(positions)
    local width = positions.sums
    return { first = 1, { count = positions.weights // width, step = width }, { count = width, step = 1 } }
  end,
})

local CAUSAL = options.boolean(false):describe("Whether each step attends only to itself and those before it.")

M.attention = layer.declare({
  name = "neural.attention",
  help = "Self-attention: each step of a sequence gathers from the steps whose keys match its query.\n"
    .. "The heads share the numbers of a step equally, and each attends on its own.",
  example = "print(neural.attention(4, { causal = true }))",
  takes = { { "heads", UNITS } },
  options = { causal = CAUSAL },
  fields = { heads = UNITS, causal = CAUSAL },
  make = function(heads, given)
    return { heads = heads, causal = given.causal }
  end,
  describe = function(attention)
    return ("attention, %s%s"):format(text.count(attention.heads, "head"), attention.causal and ", causal" or "")
  end,
  reads = "steps",
  keeps_shape = true,
})

M.residual = layer.declare({
  name = "neural.residual",
  help = "A block that adds its input to what its layers make of it, so they must keep its shape.\n"
    .. 'In a net it stands as those layers, and then one of the kind "add".',
  example = 'print(neural.residual({ neural.dense(32, "relu"), neural.dense(8) }))',
  takes = { { "layers", layer.list }, { "activation?", layers.ACTIVATION, "What the sum is put through." } },
  kinds = { "residual", "add" },
  fields = { span = UNITS, activation = layers.ACTIVATION },
  make = function(list, activation)
    local inside = layer.flatten(list)
    table.insert(inside, layer.restore({ kind = "add", span = #inside, activation = activation }))
    return { layers = inside }
  end,
  describe = function(residual)
    if residual.layers then
      local words = {}
      for i, each in ipairs(residual.layers) do
        words[i] = layer.describe(each)
      end
      return "residual block: " .. table.concat(words, " → ")
    end
    local activation = residual.activation ~= "linear" and ", " .. residual.activation or ""
    return ("add, around %s%s"):format(text.count(residual.span, "layer"), activation)
  end,
  keeps_shape = true,
})

M.HEADS = options.integer(1, layer.MOST_UNITS, 4):describe("Heads of attention.")

M.transformer = layer.declare({
  name = "neural.transformer",
  help = "A transformer's block, for steps of `width` numbers. It is two residual blocks: a norm and attention; then\n"
    .. "a norm, a pointwise layer of four times the width under gelu, and one of the width.",
  example = "print(neural.transformer(32, { heads = 2 }))",
  takes = { { "width", options.integer(2, layer.MOST_UNITS // WIDENING) } },
  options = {
    heads = M.HEADS,
    causal = CAUSAL,
    dropout = layers.SHARE:describe("The share silenced at the end of each residual block; 0."),
  },
  make = function(width, given)
    local attending = { M.norm(), M.attention(given.heads, { causal = given.causal }) }
    local feeding = { M.norm(), M.pointwise(WIDENING * width, "gelu"), M.pointwise(width) }
    if (given.dropout or 0) > 0 then
      table.insert(attending, layers.dropout(given.dropout))
      table.insert(feeding, layers.dropout(given.dropout))
    end
    local inside = layer.flatten({ M.residual(attending), M.residual(feeding) })
    return { units = width, heads = given.heads, layers = inside }
  end,
  describe = function(block)
    return ("transformer block %s, %s"):format(text.number(block.units), text.count(block.heads, "head"))
  end,
})

return M
