-- A filter by hand, subsampling, dense layers and the loss
local lesson = require("moonlab.lesson")

local SIZE = 8
local CROSS = { { 0, 1, 0 }, { 1, 1, 1 }, { 0, 1, 0 } }
local RING = { { 1, 1, 1 }, { 1, 0, 1 }, { 1, 1, 1 } }

---A blank picture with the shape's top left corner at x, y.
---@param shape integer[][]
---@param x integer
---@param y integer
---@return integer[][]
local function picture(shape, x, y)
  local rows = {}
  for row = 1, SIZE do
    rows[row] = {}
    for column = 1, SIZE do
      rows[row][column] = (shape[row - y + 1] or {})[column - x + 1] or 0
    end
  end
  return rows
end

---@param rows number[][]
---@return number greatest
---@return integer x
---@return integer y
local function peak(rows)
  local greatest, at_x, at_y = -math.huge, 0, 0
  for y, row in ipairs(rows) do
    for x, value in ipairs(row) do
      if value > greatest then
        greatest, at_x, at_y = value, x, y
      end
    end
  end
  return greatest, at_x, at_y
end

lesson.step("One filter, everywhere")
local filter = { { -1, 1, -1 }, { 1, 1, 1 }, { -1, 1, -1 } }
lesson.say("These nine weights reward a cross, and punish ink beside it. We slide them over the whole picture.")
lesson.show(plot.heatmap(filter, { title = "The filter" }))
lesson.say("At each place, the response is the sum of each weight times the pixel under it. Ink is 1, and paper 0.")
lesson.show(plot.images({ CROSS, RING }, { labels = { "cross", "ring" } }))
lesson.ask({
  question = "The filter lies exactly on the ring. What is its response?",
  answer = neural.filter(RING, filter)[1][1],
  why = "The four sides earn 1 each, the four corners lose 1 each, and the middle is blank.",
})
local responses
for _, corner in ipairs({ { 1, 2 }, { 5, 4 } }) do
  local image = picture(CROSS, corner[1], corner[2])
  responses = neural.filter(image, filter)
  lesson.show(plot.images({ image }))
  lesson.show(plot.heatmap(responses, { title = "The response" }))
  lesson.say("The response peaks at {}, in column {} and row {}.", peak(responses))
end
lesson.say("A ring gets no more than {}.", (peak(neural.filter(picture(RING, 3, 3), filter))))

lesson.step("Subsampling")
lesson.say("Keep the greatest of each 2 × 2 block. What was found stays, and just where matters less.")
lesson.show(plot.heatmap(neural.subsample(responses, 2)))

lesson.step("Dense layers and the loss")
lesson.say([[A dense layer weighs the filters' findings into a score for each class, and softmax makes probabilities of
  the scores. The loss is −ln of the true class's probability. If the truth is a cross:]])
local losses = {}
for i, scores in ipairs({ { 5, 2 }, { 2, 2 }, { 2, 5 } }) do
  local chance = neural.softmax(scores)[1]
  losses[i] = { scores[1], scores[2], chance, -math.log(chance) }
end
lesson.table({ "score of cross", "score of ring", "P(cross)", "loss" }, losses)

lesson.step("Letting it learn the filters")
---Both shapes, at each height, with their left edges in these columns.
---@param first integer
---@param last integer
---@return moonlab.Dataset
local function shapes(first, last)
  local rows = {}
  for name, shape in pairs({ cross = CROSS, ring = RING }) do
    for place = 0, (last - first + 1) * (SIZE - 2) - 1 do
      local cells = {}
      for _, row in ipairs(picture(shape, first + place // (SIZE - 2), 1 + place % (SIZE - 2))) do
        table.move(row, 1, SIZE, #cells + 1, cells)
      end
      cells[#cells + 1] = name
      rows[#rows + 1] = cells
    end
  end
  return data.table({ rows = rows })
end
local left, right = shapes(1, 2), shapes(5, 6)
lesson.say("Two nets see crosses and rings on the left only, and are then tested on the right.")
local scores = {}
for name, layers in pairs({
  convolutional = { neural.conv(4, 3, "relu"), neural.pool(SIZE - 2), neural.dense(2, "softmax") },
  dense = { neural.dense(16, "relu"), neural.dense(2, "softmax") },
}) do
  local net = neural.train(left, { layers = layers, shape = { SIZE, SIZE, 1 }, scale = "none", rate = 0.02, seed = 1 })
  scores[#scores + 1] = { name, #net:weights(), net:score(left), net:score(right) }
end
lesson.table({ "net", "weights", "accuracy, left", "right" }, scores)
lesson.say("A filter's weights are shared by all places, so what it learns in one holds in the others.")
