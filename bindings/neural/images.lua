-- One filter or one pooling step, applied to an image by the layers that nets use.
local declare = require("moonlab.support.declare")
local errors = require("moonlab.support.errors")
local layers = require("moonlab.neural.layers")
local native = require("moonlab.native.neural")
local network = require("moonlab.neural.network")
local options = require("moonlab.support.options")

local MOST_VALUES = require("moonlab.neural.layer").MOST_UNITS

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

declare.call({
  name = "neural.filter",
  help = "Slides one hand-set filter over an image. Both are lists of rows; a colour pixel is a list.",
  example = "local edges = neural.filter({ { 0, 0, 1 }, { 0, 0, 1 } }, { { -1, 1 } })",
  takes = { { "image", "moonlab.neural.Image" }, { "kernel", "moonlab.neural.Image", "The filter's weights." } },
  options = options.merge(layers.CONV, { bias = options.number(-1e38, 1e38, 0):describe("Added to each sum.") }),
  gives = "number[][]",
  run = function(image, kernel, given)
    local size = shape_of("neural.filter", "the kernel", kernel)
    local channels = shape_of("neural.filter", "the image", image)[3]
    if size[3] ~= channels then
      errors.raise("neural.filter: the image's pixels have %d channels, and the kernel's have %d.", channels, size[3])
    end
    local window = { stride = given.stride, padding = given.padding }
    local weights = native.pack({ kernel, given.bias }, "neural.filter: the kernel")
    return apply("neural.filter", image, layers.conv(1, { size[1], size[2] }, given.activation, window), weights)
  end,
})

declare.call({
  name = "neural.subsample",
  help = "Applies one pooling step to an image.",
  example = "print(neural.subsample({ { 1, 2 }, { 3, 4 } }, 2)[1][1])",
  takes = {
    { "image", "moonlab.neural.Image" },
    { "size", layers.SIZE },
    { "options?", '"max"|"average"|moonlab.neural.PoolOptions' },
  },
  gives = "moonlab.neural.Image",
  run = function(image, size, given)
    return apply("neural.subsample", image, layers.pool(size, given))
  end,
})
