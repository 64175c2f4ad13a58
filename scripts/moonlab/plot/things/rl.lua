-- Pictures of a policy on its grid, and of how it was found.
local axes = require("moonlab.plot.axis")
local palette = require("moonlab.plot.palette")
local series = require("moonlab.plot.series")

local ARROWS, WALL = { up = "↑", down = "↓", left = "←", right = "→" }, 0x3A3A3A

---@param result table
---@return table? picture
local function policy(result)
  local on_grid, cells = pcall(result.cells, result)
  if not (on_grid and cells) then
    return nil
  end
  local extent = axes.extent()
  for _, row in ipairs(cells) do
    for _, cell in ipairs(row) do
      axes.cover(extent, { not cell.exit and cell.value or nil })
    end
  end
  local shading = palette.shading(math.min(extent.low, extent.high, 1e300), math.max(extent.high, -1e300))
  local function cell_at(x, y)
    local cell = cells[y][x]
    if cell.wall then
      return WALL
    elseif cell.exit or not cell.value then
      return palette.tint(palette.ORANGE, cell.exit and 0.45 or 0.2), cell.symbol
    end
    return shading.colour(cell.value), ARROWS[cell.action] or "·", ("%.3f"):format(cell.value)
  end
  local function symbol(x, y)
    return cells[y][x].wall and "#" or select(2, cell_at(x, y))
  end
  local title = "The policy, and each state's value"
  return {
    form = "cells",
    columns = #cells[1],
    rows = #cells,
    cell = cell_at,
    symbol = symbol,
    shading = shading,
    title = title,
    width = 760,
  }
end

local SMOOTHED_OVER = 20

---@param result table
---@return table picture
local function progress(result)
  local rewards = series.of_records(result.history, "episode", "reward", "each episode")
  if not rewards then
    local layers = { series.of_records(result.history, "sweep", "change") }
    return { form = "chart", layers = layers, x_label = "sweep", y_label = "largest change of a value", log_y = true }
  end
  local window, sum = math.max(1, #rewards.y // SMOOTHED_OVER), 0
  local mean = { kind = "line", x = rewards.x, y = {}, name = ("mean of %d"):format(window), index = 1 }
  for i, reward in ipairs(rewards.y) do
    sum = sum + reward - (rewards.y[i - window] or 0)
    mean.y[i] = sum / math.min(i, window)
  end
  rewards.colour = palette.tint(palette.BLUE, 0.3)
  return { form = "chart", layers = { rewards, mean }, x_label = "episode", y_label = "reward" }
end

return { Result = { { "policy", policy }, { "progress", progress } } }
