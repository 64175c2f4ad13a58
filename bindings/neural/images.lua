-- One filter or one pooling step, applied to an image by the layers that nets use.
local errors = require("moonlab.support.errors")
local layers = require("moonlab.neural.layers")
local native = require("moonlab.native.neural")
local network = require("moonlab.neural.network")
local options = require("moonlab.support.options")

local M = {}

local MOST_VALUES = 1 << 23 -- as for any layer

---@alias moonlab.neural.Image number[][]|number[][][]

---@param caller string
---@param name string
---@param image moonlab.neural.Image
---@return integer[] shape
local function shape_of(caller, name, image)
  if type(image) ~= "table" or type(image[1]) ~= "table" or image[1][1] == nil then
    local shown = require("moonlab.support.show").brief(image)
    errors.raise("%s: %s must be a list of rows, such as {{1, 0}, {0, 1}}, got %s.", caller, name, shown)
  end
  local function channels(pixel)
    return type(pixel) == "table" and rawlen(pixel) or 1
  end
  local shape = { rawlen(image), rawlen(image[1]), channels(image[1][1]) }
  if 1.0 * shape[1] * shape[2] * shape[3] > MOST_VALUES then
    errors.raise("%s: %s is %d by %d, and may hold at most %d values.", caller, name, shape[1], shape[2], MOST_VALUES)
  end
  for y = 1, shape[1] do
    if type(image[y]) ~= "table" or rawlen(image[y]) ~= shape[2] then
      errors.raise("%s: row %d of %s is not %d wide, as the first is.", caller, y, name, shape[2])
    end
    for x = 1, shape[2] do
      if channels(image[y][x]) ~= shape[3] then
        errors.raise("%s: in row %d of %s, pixel %d has other channels than the first.", caller, y, name, x)
      end
    end
  end
  return shape
end

---@param caller string
---@param image moonlab.neural.Image
---@param layer moonlab.neural.Layer
---@param weights? string
---@return moonlab.neural.Image
local function apply(caller, image, layer, weights)
  local net = network.build(caller, { shape = shape_of(caller, "the image", image), layers = { layer } })
  native.set_weights(net.handle, weights or "")
  local values, rows = native.forward(net.handle, image), {}
  local height, width, channels = table.unpack(net.layers[1].shape)
  for y = 1, height do
    rows[y] = {}
    for x = 1, width do
      local last = ((y - 1) * width + x) * channels
      local pixel = table.move(values, last - channels + 1, last, 1, {})
      rows[y][x] = channels > 1 and pixel or math.tointeger(pixel[1]) or pixel[1]
    end
  end
  return rows
end

---@class moonlab.neural.ConvOptions
---@field stride? integer|integer[] How far the filter moves; 1.
---@field padding? integer|integer[]|"same" Zeroes around the image; 0. "same" keeps its size.

---@class moonlab.neural.FilterOptions: moonlab.neural.ConvOptions
---@field bias? number Added to each sum; 0.
---@field activation? moonlab.neural.Activation "linear" by default.

local FILTER = options.merge(layers.CONV, { bias = options.number(-1e38, 1e38, 0), activation = layers.activation })

---@param image moonlab.neural.Image
---@param kernel moonlab.neural.Image
---@param given? moonlab.neural.FilterOptions
---@return number[][]
function M.filter(image, kernel, given)
  local checked = options.check("neural.filter", given, FILTER)
  local size = shape_of("neural.filter", "the kernel", kernel)
  local channels = shape_of("neural.filter", "the image", image)[3]
  if size[3] ~= channels then
    errors.raise("neural.filter: the image's pixels have %d channels, and the kernel's have %d.", channels, size[3])
  end
  local window = { stride = checked.stride, padding = checked.padding }
  local weights = native.pack({ kernel, checked.bias }, "neural.filter: the kernel")
  return apply("neural.filter", image, layers.conv(1, { size[1], size[2] }, checked.activation, window), weights)
end

---@param image moonlab.neural.Image
---@param size integer|integer[]
---@param given? "max"|"average"|table
---@return moonlab.neural.Image
function M.subsample(image, size, given)
  return apply("neural.subsample", image, layers.pool(size, given))
end

return M
