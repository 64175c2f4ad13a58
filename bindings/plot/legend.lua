-- The keys of a picture. By default they stand to its right, where they cover nothing.
local axes = require("moonlab.plot.axis")
local figures = require("moonlab.plot.figure")
local palette = require("moonlab.plot.palette")

local M = {}

local ROW, SWATCH, MOST_KEYS, LONGEST = 21, 30, 16, 32

---@class moonlab.plot.Key
---@field name string
---@field colour integer
---@field kind? "line"|"points"|"bars"|"boxes"
---@field symbol? string What stands for it among the cells.
---@field index? integer
---@field dashed? boolean
---@field ring? boolean

---@param keys moonlab.plot.Key[]
---@return string[]
local function names_of(keys)
  local names = {}
  for i = 1, math.min(#keys, MOST_KEYS) do
    local symbol = keys[i].symbol ~= keys[i].name and keys[i].symbol
    names[i] = figures.label((symbol and symbol .. ": " or "") .. keys[i].name, LONGEST)
  end
  if #keys > MOST_KEYS then
    table.insert(names, ("and %d more"):format(#keys - MOST_KEYS))
  end
  return names
end

---@param legend moonlab.plot.Figure
---@param key moonlab.plot.Key
---@param x number
---@param y number
local function draw_swatch(legend, key, x, y)
  if key.kind == "line" then
    legend:path({ x + 2, y, x + 24, y }, { stroke = key.colour, thickness = 2.5, dashed = key.dashed })
  elseif key.kind == "points" then
    local paint = key.ring and { stroke = key.colour, thickness = 2 } or { fill = key.colour }
    legend:marker(x + 13, y, 4.5, paint, key.index)
  else
    legend:box(x + 6, y - 7, 14, 14, { fill = key.colour, stroke = palette.FAINT })
  end
end

---@param keys moonlab.plot.Key[]
---@param room? number Keys stand side by side as far as this width allows; by default, one under another.
---@return moonlab.plot.Figure legend Of no width when there are no keys.
function M.keys(keys, room)
  local legend, x = figures.new(0, 0), math.huge
  for i, name in ipairs(names_of(keys)) do
    local width = SWATCH + figures.measure(name, 13) + figures.MARGIN
    if x + width > (room or 0) then
      x, legend.height = 0, legend.height + ROW
    end
    legend:text(x + SWATCH, legend.height - ROW / 2, name, { size = 13 })
    if i <= MOST_KEYS then
      draw_swatch(legend, keys[i], x, legend.height - ROW / 2)
    end
    x = x + width
    legend.width = math.max(legend.width, math.ceil(x))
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

local INSET, NARROWEST = 8, 380

---Puts the legend in a corner of the area, on paper of its own.
---@param body moonlab.plot.Figure
---@param legend moonlab.plot.Figure
---@param corner string
---@param area { x: number, y: number, width: number, height: number }
local function put_inside(body, legend, corner, area)
  local x = corner:find("left") and area.x + INSET or area.x + area.width - INSET - legend.width
  local y = corner:find("top") and area.y + INSET or area.y + area.height - INSET - legend.height
  x, y = math.max(0, x), math.max(2, y)
  body:box(x, y - 2, legend.width, legend.height + 4, { fill = palette.PAPER, stroke = palette.RULE, opacity = 0.9 }, 4)
  body:place(legend, x, y)
  body.width = math.max(body.width, math.ceil(x + legend.width))
  body.height = math.max(body.height, math.ceil(y + legend.height + 2))
end

---The body with its legend, where the picture wants that. A colour scale stands to the right or nowhere.
---@param body moonlab.plot.Figure
---@param picture { legend?: string, shading?: moonlab.plot.Shading }
---@param keys moonlab.plot.Key[]
---@param area { x: number, y: number, width: number, height: number } Where the body draws its contents.
---@return moonlab.plot.Figure
function M.attach(body, picture, keys, area)
  local place = picture.legend or "right"
  if place == "none" or not (keys[1] or picture.shading) then
    return body
  elseif place == "right" or picture.shading then
    local legend = picture.shading and M.scale(picture.shading, math.max(area.height, 60)) or M.keys(keys)
    body:place(legend, body.width, area.y)
    body.width = body.width + legend.width
    body.height = math.max(body.height, math.ceil(area.y + legend.height + figures.MARGIN))
    return body
  elseif place ~= "above" and place ~= "below" then
    put_inside(body, M.keys(keys), place, area)
    return body
  end
  local legend, above = M.keys(keys, math.max(body.width, NARROWEST)), place == "above"
  local whole = figures.new(math.max(body.width, legend.width), body.height + legend.height + INSET)
  whole:place(body, (whole.width - body.width) // 2, above and legend.height + INSET or 0)
  whole:place(legend, (whole.width - legend.width) // 2, above and INSET or body.height)
  return whole
end

return M
