-- A filter, ReLU and pooling on a small image, and the weights that sharing saves.
local containers = require("moonlab.support.containers")
local draws = require("moonlab.exercises.draws")
local neural = require("moonlab.neural")

local IMAGE_SIDE, POOL = 5, 2

---@param name string
---@param rows number[][]
---@param is_blank? boolean
---@return moonlab.exercises.Block
local function grid(name, rows, is_blank)
  local header, labelled = { name }, {}
  for column in ipairs(rows[1]) do
    header[column + 1] = tostring(column)
  end
  for i, row in ipairs(rows) do
    labelled[i] = { "row " .. i }
    if not is_blank then
      table.move(row, 1, #row, 2, labelled[i])
    end
  end
  return { header = header, rows = labelled }
end

---@param random moonlab.exercises.Random
---@return integer[][]
local function draw_image(random)
  local image = {}
  for row = 1, IMAGE_SIDE do
    image[row] = {}
    for column = 1, IMAGE_SIDE do
      image[row][column] = random(0, 1)
    end
  end
  return image
end

---@param random moonlab.exercises.Random
---@return moonlab.exercises.Exercise?
return function(random)
  -- The four weights differ, so a filter that is flipped or turned gives another map.
  local weights = draws.shuffle(random, { -2, -1, 1, 2, 3 })
  local filter = { { weights[1], weights[2] }, { weights[3], weights[4] } }
  local image, bias = draw_image(random), -random(2)
  local sums = neural.filter(image, filter, { bias = bias })
  local map = neural.filter(image, filter, { bias = bias, activation = "relu" })
  local pooled = neural.subsample(map, POOL)
  local before_relu = neural.subsample(sums, POOL) --[[@as number[][] ]]
  local different = containers.set({ pooled[1][1], pooled[1][2], pooled[2][1], pooled[2][2] })
  -- ReLU must matter even after the pooling.
  if #different < 3 or math.min(before_relu[1][1], before_relu[1][2], before_relu[2][1], before_relu[2][2]) >= 0 then
    return nil
  end
  local filters, side, size = random(2, 8), random(3, 5), random(8, 14)
  local across = size - side + 1
  local units = filters * across * across
  local asks = {
    "(c) How many units do its maps have in all?",
    "(d) How many weights does it have, with the biases?",
    "(e) How many would a dense layer of as many units have, with their biases?",
  }
  return {
    title = "Convolution",
    sheet = {
      "Lay the filter on the image, not flipped, in each place where it fits. Add up each weight times the pixel under "
        .. ("it, and add the bias, which is %d. ReLU then turns a sum below 0 into 0."):format(bias),
      "(a) Fill in the map of the results. (b) Pool it: keep the greatest of each of its four 2 × 2 blocks.",
      grid("image", image),
      grid("filter", filter),
      grid("map", map, true),
      grid("pooled", pooled, true),
      ("Another layer has %d filters of %d × %d, each with a bias, "):format(filters, side, side)
        .. ("on images of %d × %d pixels. A unit is one filter in one place where it fits."):format(size, size),
      { ask = asks[1] },
      { ask = asks[2] },
      { ask = asks[3] },
    },
    key = {
      "(a) and (b): the sums, the map after ReLU, and the pooled map.",
      grid("sums", sums),
      grid("map", map),
      grid("pooled", pooled),
      { ask = asks[1], answer = ("%d × %d × %d = %d"):format(filters, across, across, units) },
      { ask = asks[2], answer = ("%d × (%d × %d + 1) = %d"):format(filters, side, side, filters * (side * side + 1)) },
      { ask = asks[3], answer = ("%d × (%d × %d + 1) = %d"):format(units, size, size, units * (size * size + 1)) },
    },
  }
end
