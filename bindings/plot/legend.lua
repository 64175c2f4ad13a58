-- The keys that stand to the right of a picture, where they cover nothing.
local axes = require("moonlab.plot.axis")
local figures = require("moonlab.plot.figure")
local palette = require("moonlab.plot.palette")

local M = {}

local ROW, SWATCH, MOST_KEYS, LONGEST = 21, 30, 16, 32

---@class moonlab.plot.Key
---@field name string
---@field colour integer
---@field kind? "line"|"points"|"bars"
---@field symbol? string What stands for it among the cells.
---@field index? integer
---@field dashed? boolean

---@param keys moonlab.plot.Key[]
---@return moonlab.plot.Figure legend Of no width when there are no keys.
function M.keys(keys)
  local names = {}
  for i = 1, math.min(#keys, MOST_KEYS) do
    local symbol = keys[i].symbol ~= keys[i].name and keys[i].symbol
    names[i] = figures.label((symbol and symbol .. ": " or "") .. keys[i].name, LONGEST)
  end
  if #keys > MOST_KEYS then
    table.insert(names, ("and %d more"):format(#keys - MOST_KEYS))
  end
  local legend = figures.new(#names > 0 and SWATCH + figures.widest(names, 13) + figures.MARGIN or 0, #names * ROW)
  for i, name in ipairs(names) do
    local key, y = i <= MOST_KEYS and keys[i], (i - 0.5) * ROW
    legend:text(SWATCH, y, name, { size = 13 })
    if key and key.kind == "line" then
      legend:path({ 2, y, 24, y }, { stroke = key.colour, thickness = 2.5, dashed = key.dashed })
    elseif key and key.kind == "points" then
      legend:marker(13, y, 4.5, { fill = key.colour }, key.index)
    elseif key then
      legend:box(6, y - 7, 14, 14, { fill = key.colour, stroke = palette.FAINT })
    end
  end
  return legend
end

---@param shading moonlab.plot.Shading
---@param height number
---@return moonlab.plot.Figure
function M.scale(shading, height)
  local extent, labels, steps = axes.extent(), {}, 128
  axes.cover(extent, { shading.low, shading.high })
  extent.whole = extent.whole and shading.high - shading.low > 2
  local axis = axes.new(extent, height / 45, { padding = 0 })
  for i, tick in ipairs(axis.ticks) do
    labels[i] = tick.label
  end
  local legend = figures.new(24 + figures.widest(labels, figures.SMALL) + figures.MARGIN, height)
  legend:image({ x = 2, y = 0, width = 14, height = height }, 1, steps, function(_, row)
    local share = (row - 0.5) / steps
    return shading.colour(axis.high * (1 - share) + axis.low * share)
  end)
  legend:box(2, 0, 14, height, { stroke = palette.FAINT })
  for _, tick in ipairs(axis.ticks) do
    legend:text(22, height * (1 - axis.share(tick.value)), tick.label, { size = figures.SMALL })
  end
  return legend
end

return M
