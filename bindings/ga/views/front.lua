-- The front of a run with several objectives, and how it moved.
local fronts = require("moonlab.ga.front")
local palette = require("moonlab.plot.palette")
local results = require("moonlab.ga.result")
local text = require("moonlab.support.text")

local M = {}

local MOST_OBJECTIVES_DRAWN, MOST_MOMENTS, ROWS = 4, 100, 10

---@param points number[][]
---@param x integer An objective.
---@param y integer Another.
---@param looks table
---@return table layer
local function layer_of(points, x, y, looks)
  looks.kind, looks.x, looks.y = "points", {}, {}
  for i, point in ipairs(points) do
    looks.x[i], looks.y[i] = point[x], point[y]
  end
  return looks
end

---One chart for two objectives, and for more a panel for each pair.
---@param names string[]
---@param layers_for fun(x: integer, y: integer): table[]
---@return table picture
local function charts_of(names, layers_for)
  local panels, count = {}, math.min(#names, MOST_OBJECTIVES_DRAWN)
  for x = 1, math.max(1, count - 1) do
    for y = math.min(x + 1, count), count do
      table.insert(panels, { form = "chart", layers = layers_for(x, y), x_label = names[x], y_label = names[y] })
    end
  end
  if #panels == 1 then
    return panels[1]
  end
  for _, panel in ipairs(panels) do
    panel.width, panel.height = 340, 280
  end
  return { form = "panels", panels = panels, columns = 3 }
end

---@param result moonlab.ga.Front
---@return number[][]
local function last_points(result)
  local points = {}
  for i, member in ipairs(result.front) do
    points[i] = member.fitness
  end
  return points
end

---@param result moonlab.ga.Front
---@return table picture
function M.picture(result)
  local picture = charts_of(fronts.objective_names(result), function(x, y)
    return { layer_of(last_points(result), x, y, {}) }
  end)
  picture.title = "The front after " .. text.count(result.generations, "generation")
  return picture
end

---@param event moonlab.ga.Event
---@param size integer The number of objectives.
---@return number[][]
local function points_in(event, size)
  local points = {}
  for i = 1, #event.points // size do
    points[i] = table.move(event.points, (i - 1) * size + 1, i * size, 1, {})
  end
  return points
end

---@param result moonlab.ga.Front
---@return integer? count
---@return function
function M.steps(result)
  local events, names = {}, fronts.objective_names(result)
  for _, event in ipairs(result.trace or {}) do
    if event.kind == "front" then
      table.insert(events, event)
    end
  end
  local count = math.min(#events, MOST_MOMENTS)
  local function step_at(step)
    local event = events[results.spaced(events, count, step)]
    local points = points_in(event, #names)
    local picture = charts_of(names, function(x, y)
      return {
        layer_of(points_in(events[1], #names), x, y, { name = "at the start", colour = palette.SOFT, radius = 2 }),
        layer_of(last_points(result), x, y, { name = "at the end", colour = palette.BLUE, radius = 2 }),
        layer_of(points, x, y, { name = "now", colour = palette.RED }),
      }
    end)
    local members = text.count(#points, "member")
    return {
      sentence = ("In generation %d the front has %s, which no other dominates."):format(event.generation, members),
      picture = picture,
      header = names,
      rows = table.move(points, 1, math.min(#points, ROWS), 1, {}),
    }
  end
  return count > 0 and count or nil, step_at
end

return M
