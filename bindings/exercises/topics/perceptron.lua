-- Two epochs of the perceptron rule, on four points.
local data = require("moonlab.data")
local draws = require("moonlab.exercises.draws")
local figures = require("moonlab.plot.figure")
local neural = require("moonlab.neural")
local palette = require("moonlab.plot.palette")

local REACH, CELL, CENTRE = 4, 24, 108
local HEADER = { "x₁", "x₂", "target", "sum", "output", "w₁", "w₂", "θ" }

---Where the boundary crosses the edges of the grid.
---@param unit table
---@return number[] points
local function boundary(unit)
  local points = {}
  for axis = 1, 2 do
    for _, edge in ipairs({ -REACH, REACH }) do
      local point = { [axis] = edge }
      point[3 - axis] = (unit.threshold - unit.weights[axis] * edge) / unit.weights[3 - axis]
      if math.abs(point[3 - axis]) <= REACH then
        table.move({ CENTRE + point[1] * CELL, CENTRE - point[2] * CELL }, 1, 2, #points + 1, points)
      end
    end
  end
  return points
end

---@param examples integer[][]
---@param unit? table
---@return moonlab.plot.Figure
local function picture(examples, unit)
  local figure, near, far = figures.new(2 * CENTRE + 12, 2 * CENTRE), CENTRE - REACH * CELL, CENTRE + REACH * CELL
  for i = -REACH, REACH do
    local at, paint = CENTRE + i * CELL, { stroke = i == 0 and palette.SOFT or palette.RULE }
    figure:path({ at, near, at, far }, paint)
    figure:path({ near, at, far, at }, paint)
  end
  figure:text(far + 4, CENTRE, "x₁", { size = figures.SMALL })
  figure:text(CENTRE + 4, near - 5, "x₂", { size = figures.SMALL })
  if unit then
    figure:path(boundary(unit), { stroke = palette.BLUE, thickness = 2 })
  end
  for _, example in ipairs(examples) do
    local paint = { stroke = palette.INK, thickness = 1.5, fill = example[3] == 1 and palette.INK or palette.PAPER }
    figure:marker(CENTRE + example[1] * CELL, CENTRE - example[2] * CELL, 5, paint)
  end
  return figure
end

---@param random moonlab.exercises.Random
---@return moonlab.exercises.Exercise?
return function(random)
  local examples, places, start = {}, draws.numbers(random, 49), { random(-2, 2), random(-2, 2), random(-2, 2) }
  for i, target in ipairs(draws.shuffle(random, { 0, 0, 1, 1 })) do
    examples[i] = { (places[i] - 1) // 7 - 3, (places[i] - 1) % 7 - 3, target }
  end
  local run = neural.perceptron(
    data.table({ columns = { "x1", "x2", "y" }, rows = examples }),
    { weights = { start[1], start[2] }, threshold = start[3], rate = 1, epochs = 2, trace = true }
  )
  if run.updates < 3 or run.updates > 4 or not run.history[2] or run.history[2].mistakes == 0 then
    return nil
  end
  -- A sum never meets the threshold, so it does not matter whether a course fires at equality.
  local opening = { nil, nil, nil, nil, "start", table.unpack(start) }
  local blank, worked, threshold = { opening }, { opening }, start[3]
  for i, event in ipairs(run.trace) do
    local example = examples[event.row]
    if event.sum == threshold or run.unit(example[1], example[2]) ~= example[3] then
      return nil
    elseif run.unit:sum({ example[1], example[2] }) == run.threshold then
      return nil
    end
    threshold, blank[i + 1] = event.threshold, example
    worked[i + 1] = { example[1], example[2], example[3], event.sum, event.output }
    table.move({ event.weights[1], event.weights[2], threshold }, 1, 3, 6, worked[i + 1])
    if event.kind == "update" then
      table.insert(worked[i + 1], example[3] == 1 and "add x, θ − 1" or "subtract x, θ + 1")
    end
  end
  -- It is written with the weights of the last row as they stand, and not simplified.
  local first, second = run.unit.weights[1], run.unit.weights[2]
  local equation = ("%g x1 %s %g x2 = %g"):format(first, second < 0 and "-" or "+", math.abs(second), run.threshold)
  local ask = "The equation of the final boundary:"
  return {
    title = "The perceptron",
    sheet = {
      "A unit outputs 1 when its sum w₁x₁ + w₂x₂ is at least θ, and otherwise 0. After each example, add "
        .. "(target − output) × xᵢ to each wᵢ, and subtract (target − output) from θ. Fill in two epochs, with the "
        .. "weights as they stand after each row. Then draw the final boundary, on a grid of unit squares.",
      { header = HEADER, rows = blank },
      { figure = picture(examples) },
      { ask = ask },
    },
    key = {
      { header = table.move(HEADER, 1, #HEADER, 1, { [#HEADER + 1] = "update" }), rows = worked },
      { figure = picture(examples, run.unit) },
      { ask = ask, answer = equation },
    },
  }
end
