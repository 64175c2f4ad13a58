-- Pictures of a grid world, a policy or an episode on it, and of how a policy was found.
local axes = require("moonlab.plot.axis")
local kinds = require("moonlab.support.kinds")
local nodes = require("moonlab.plot.nodes")
local palette = require("moonlab.plot.palette")
local series = require("moonlab.plot.series")
local text = require("moonlab.support.text")

local ARROWS, WALL, SMOOTHED_OVER = { up = "↑", down = "↓", left = "←", right = "→" }, 0x3A3A3A, 20
local GOOD, BAD = palette.tint(palette.GREEN, 0.5), palette.tint(palette.RED, 0.5)
local NO_REWARD = 0xB8B8B8 -- an exit that pays nothing and is not the goal, such as a hole in a lake

---@param cell moonlab.rl.Cell
---@return integer colour
---@return string? text
local function ground_of(cell)
  if cell.wall then
    return WALL
  elseif cell.cliff then
    return palette.tint(palette.RED, 0.25), "cliff"
  elseif (cell.reward or 0) ~= 0 then
    local colour = cell.reward > 0 and GOOD or BAD
    return cell.exit and colour or palette.tint(colour, 0.5),
      (cell.reward > 0 and "+" or "") .. nodes.number(cell.reward)
  elseif cell.exit then
    return cell.symbol == "G" and GOOD or NO_REWARD, cell.symbol
  end
  return palette.PAPER, cell.symbol ~= "." and cell.symbol or nil
end

---@param cells moonlab.rl.Cell[][]
---@return table picture
local function grid_picture(cells)
  local picture = { form = "cells", columns = #cells[1], rows = #cells, width = 760 }
  function picture.cell(x, y)
    return ground_of(cells[y][x])
  end
  function picture.symbol(x, y)
    return ARROWS[cells[y][x].action] or cells[y][x].symbol
  end
  return picture
end

---@param result table
---@return table picture
local function planning_progress(result)
  local picture = { form = "chart", y_label = "largest change of a value", log_y = true }
  picture.layers = { series.of_records(result.history, "sweep", "change") }
  picture.x_label = result.rounds == result.sweeps and "round" or "sweep"
  local named = series.of_records(result.history, "sweep", "change", "rl." .. result.method)
  picture.among_others = { layers = { named }, x_label = "sweep or round" }
  return picture
end

---@param numbers number[]
---@param window integer
---@return number[]
local function moving_means(numbers, window)
  local means, sum = {}, 0
  for i, number in ipairs(numbers) do
    sum = sum + number - (numbers[i - window] or 0)
    means[i] = sum / math.min(i, window)
  end
  return means
end

---@param result table
---@return table picture
local function progress(result)
  if result.sweeps then
    return planning_progress(result)
  end
  local rewards = series.of_records(result.history, "episode", "reward", "each episode")
  local picture = { form = "chart", layers = { rewards }, x_label = "episode", y_label = "reward" }
  if not rewards then
    return picture
  end
  local window = math.max(1, #rewards.y // SMOOTHED_OVER)
  local means = moving_means(rewards.y, window)
  if window > 1 then
    rewards.colour = palette.tint(palette.BLUE, 0.3)
    picture.layers[2] = { kind = "line", x = rewards.x, y = means, name = ("mean of %d"):format(window), index = 1 }
  end
  local named = { kind = "line", x = rewards.x, y = means, name = "rl." .. (result.method or "agent") }
  picture.among_others = { layers = { named }, x_label = "episode", y_label = "mean reward" }
  return picture
end

---@param result table
---@return table? picture
local function policy(result)
  local cells, extent = result:cells(), axes.extent()
  if not cells then
    return nil
  end
  for _, row in ipairs(cells) do
    for _, cell in ipairs(row) do
      axes.cover(extent, { cell.action and cell.value or nil })
    end
  end
  local picture = grid_picture(cells)
  local shading = palette.shading(math.min(extent.low, extent.high, 1e300), math.max(extent.high, -1e300), "pale")
  function picture.cell(x, y)
    local cell = cells[y][x]
    if not (cell.action and cell.value) then
      return ground_of(cell)
    end
    return shading.colour(cell.value), ARROWS[cell.action], nodes.number(cell.value)
  end
  picture.shading, picture.title = shading, "The policy, and each state's value"
  function picture.as_chart()
    return progress(result)
  end
  return picture
end

---@param episode table
---@param settings table
---@return table picture
local function path(episode, settings)
  local picture = { form = "graph", nodes = {}, edges = {}, sideways = #episode.states <= 8 }
  if kinds.of(episode.world) == "rl.Grid" then
    picture = grid_picture(episode.world.cells)
    local visited, symbol = {}, picture.symbol
    for _, state in ipairs(episode.states) do
      visited[state[1] .. " " .. state[2]] = true
    end
    function picture.symbol(x, y)
      return symbol(x, y) == "." and visited[x .. " " .. y] and "*" or symbol(x, y)
    end
    picture.route = episode.states
  else
    for i = 1, math.min(#episode.states, settings.nodes) do
      picture.nodes[i] = nodes.of_state(episode.states[i], episode.world.show)
      if i > 1 then
        local label = ("%s (%s)"):format(nodes.words(episode.actions[i - 1]), nodes.number(episode.rewards[i - 1]))
        picture.edges[i - 1] = { from = i - 1, to = i, label = label }
      end
    end
    picture.note = #episode.states > settings.nodes and nodes.cut_note(settings.nodes, #episode.states) or nil
  end
  picture.title = ("A reward of %s in %s"):format(nodes.number(episode.reward), text.count(episode.steps, "step"))
  return picture
end

---@param grid table
---@return table picture
local function world(grid)
  return grid_picture(grid.cells)
end

return {
  Result = { { "policy", policy }, { "progress", progress } },
  Grid = { { "grid", world } },
  Episode = { { "path", path } },
  Training = { { "progress", progress } },
  Agent = { { "progress", progress } },
}
