-- A heat map for each head of attention.
local charts = require("moonlab.plot.charts")
local errors = require("moonlab.support.errors")
local palette = require("moonlab.plot.palette")
local text = require("moonlab.support.text")

local M = {}

local MOST_HEADS, STEP_SIZE, SMALLEST, LARGEST = 16, 20, 200, 640

---@param head number[][]
---@param names string[]
---@param title string
---@return table picture
local function heat_map(head, names, title)
  local shading, side = palette.shading(0, 1), math.min(math.max(STEP_SIZE * #head, SMALLEST), LARGEST)
  return {
    form = "cells",
    title = title,
    columns = #head,
    rows = #head,
    width = side,
    height = side,
    row_names = #names == #head and names or nil,
    column_names = #names == #head and names or nil,
    shading = shading,
    cell = function(column, row)
      return shading.colour(head[row][column])
    end,
  }
end

---@param attention moonlab.neural.Attention
---@param settings table
---@return table picture
function M.heads(attention, settings)
  if settings.layer and settings.layer > #attention then
    errors.raise("plot: layer is %d, and the net has %s of attention.", settings.layer, text.count(#attention, "layer"))
  end
  local panels, total = {}, 0
  for index = settings.layer or 1, settings.layer or #attention do
    for number, head in ipairs(attention[index]) do
      total = total + 1
      if total <= MOST_HEADS then
        panels[total] = heat_map(head, attention.names, ("Layer %d, head %d"):format(index, number))
      end
    end
  end
  local note = "Each row shows how its step shares its attention among the columns. "
  return { form = "panels", panels = panels, note = note .. (charts.first_of(#panels, total, "head") or "") }
end

return M
