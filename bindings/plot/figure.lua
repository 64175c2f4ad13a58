-- A figure is a size and a list of shapes: paths, dots, text and images. Every picture becomes one,
-- and SVG, PNG and PDF are written from it. Units are points, from the top left.
local native = require("moonlab.native.plot")
local palette = require("moonlab.plot.palette")
local text = require("moonlab.support.text")

local M = {}

M.TEXT, M.SMALL, M.TITLE, M.MARGIN = 14, 12, 17, 14

---@class moonlab.plot.Paint
---@field fill? integer
---@field stroke? integer
---@field thickness? number
---@field opacity? number
---@field dashed? boolean

---@class moonlab.plot.Lettering
---@field size? number
---@field bold? boolean
---@field fill? integer
---@field anchor? number 0 for the left end, 0.5 for the middle, 1 for the right end.
---@field turned? boolean It reads upwards.

---@class moonlab.plot.Figure
---@field width number
---@field height number
---@field focus? number[] The point that matters most, which a page keeps in view.
---@field [integer] table
local Figure = {}
Figure.__index = Figure

---@param width number
---@param height number
---@return moonlab.plot.Figure
function M.new(width, height)
  return setmetatable({ width = math.ceil(width), height = math.ceil(height) }, Figure)
end

---One line of valid text with no control character, of at most `most` characters.
---@param value any
---@param most? integer
---@return string
function M.label(value, most)
  local line = type(value) == "number" and text.number(value) or tostring(value)
  return text.cut(line:gsub("%c", " "):gsub("\xEF\xBF[\xBE\xBF]", "?"), most or 200)
end

---@param line string
---@param size? number
---@param bold? boolean
---@return number
function M.measure(line, size, bold)
  return native.measure(M.label(line), size or M.TEXT, bold)
end

---@param lines string[]
---@param size? number
---@return number
function M.widest(lines, size)
  local widest = 0
  for _, line in ipairs(lines) do
    widest = math.max(widest, M.measure(line, size))
  end
  return widest
end

---@param shape table
---@param style table
---@package
function Figure:add(shape, style)
  for name, value in next, style do
    shape[name] = value or nil
  end
  self[#self + 1] = shape
end

---@param points number[] x and y in turn.
---@param paint moonlab.plot.Paint
---@param form? "closed"|"curved"|"closed curved" A curved path has three points for each step.
function Figure:path(points, paint, form)
  local closed, curved = (form or ""):find("closed") and true, (form or ""):find("curved") and true
  self:add({ kind = "path", points = points, closed = closed, curved = curved }, paint)
end

---@param x number
---@param y number
---@param width number
---@param height number
---@param paint moonlab.plot.Paint
---@param radius? number Of its corners.
function Figure:box(x, y, width, height, paint, radius)
  local right, bottom = x + width, y + height
  if not radius then
    return self:path({ x, y, right, y, right, bottom, x, bottom }, paint, "closed")
  end
  local points, pull = { x + radius, y }, radius * 0.448 -- the control points of a quarter circle
  for _, corner in ipairs({ { right, y, -1, 0 }, { right, bottom, 0, -1 }, { x, bottom, 1, 0 }, { x, y, 0, 1 } }) do
    local cx, cy, dx, dy = table.unpack(corner)
    local from_x, from_y = cx + dx * radius, cy + dy * radius
    local side = { points[#points - 1], points[#points], from_x, from_y, from_x, from_y }
    local arc = { cx + dx * pull, cy + dy * pull, cx + dy * pull, cy - dx * pull, cx + dy * radius, cy - dx * radius }
    table.move(side, 1, 6, #points + 1, points)
    table.move(arc, 1, 6, #points + 1, points)
  end
  self:path(points, paint, "closed curved")
end

local MARKERS = {
  false, -- a circle
  { -0.9, -0.9, 0.9, -0.9, 0.9, 0.9, -0.9, 0.9 },
  { 0, -1.25, 1.15, 0.85, -1.15, 0.85 },
  { 0, -1.25, 1.25, 0, 0, 1.25, -1.25, 0 },
  { 0, 1.25, 1.15, -0.85, -1.15, -0.85 },
}

---A circle, a square, a triangle and so on, so that series differ in more than colour.
---@param x number
---@param y number
---@param radius number
---@param paint moonlab.plot.Paint
---@param index? integer
function Figure:marker(x, y, radius, paint, index)
  local outline, points = MARKERS[((index or 1) - 1) % #MARKERS + 1], {}
  if not outline then
    return self:add({ kind = "dot", x = x, y = y, radius = radius }, paint)
  end
  for i = 1, #outline, 2 do
    points[i], points[i + 1] = x + outline[i] * radius, y + outline[i + 1] * radius
  end
  self:path(points, paint, "closed")
end

---Text with its middle at height y.
---@param x number
---@param y number
---@param line any
---@param lettering? moonlab.plot.Lettering
function Figure:text(x, y, line, lettering)
  lettering = lettering or {}
  local size = lettering.size or M.TEXT
  local across, down = lettering.turned and size * 0.35 or 0, lettering.turned and 0 or size * 0.35
  local shape = { kind = "text", x = x + across, y = y + down, text = M.label(line), size = size, fill = palette.INK }
  self:add(shape, lettering)
end

M.MOST_PIXELS = 1200

---An image with more than MOST_PIXELS on a side is sampled.
---@param box { x: number, y: number, width: number, height: number }
---@param columns integer
---@param rows integer
---@param colour_at fun(column: integer, row: integer): integer
function Figure:image(box, columns, rows, colour_at)
  local width, height = math.min(columns, M.MOST_PIXELS), math.min(rows, M.MOST_PIXELS)
  local lines, bytes = {}, {}
  for row = 1, height do
    local line = {}
    for column = 1, width do
      local colour = colour_at((column - 1) * columns // width + 1, (row - 1) * rows // height + 1)
      bytes[colour] = bytes[colour] or (">I3"):pack(colour)
      line[column] = bytes[colour]
    end
    lines[row] = table.concat(line)
  end
  self:add({ kind = "image", columns = width, rows = height, pixels = table.concat(lines) }, box)
end

---Adds the shapes that `draw` makes, as one group. They are made once for each key of `groups`, so that the steps of
---a page share them. Only SVG knows groups.
---@param groups table<any, moonlab.plot.Figure>
---@param key any
---@param draw fun(group: moonlab.plot.Figure)
function Figure:group(groups, key, draw)
  if not groups[key] then
    groups[key] = M.new(0, 0)
    draw(groups[key])
  end
  self[#self + 1] = { kind = "group", x = 0, y = 0, shapes = groups[key] }
end

---Moves the shapes of another figure into this one, with its corner at (x, y).
---@param other moonlab.plot.Figure
---@param x number
---@param y number
function Figure:place(other, x, y)
  for _, shape in ipairs(other) do
    local points = shape.points
    if points then
      for i = 1, #points, 2 do
        points[i], points[i + 1] = points[i] + x, points[i + 1] + y
      end
    else
      shape.x, shape.y = shape.x + x, shape.y + y
    end
    self[#self + 1] = shape
  end
  self.focus = self.focus or (other.focus and { other.focus[1] + x, other.focus[2] + y })
end

---A copy with the shapes of each group in the group's place.
---@return moonlab.plot.Figure
function Figure:ungrouped()
  local flat = M.new(self.width, self.height)
  flat.focus = self.focus
  for _, shape in ipairs(self) do
    if shape.kind == "group" then
      flat:place(require("moonlab.native.core").copy(shape.shapes), shape.x, shape.y)
    else
      flat[#flat + 1] = shape
    end
  end
  return flat
end

local LENGTHS = { "x", "y", "width", "height", "radius", "size", "thickness" }

---Makes a figure without groups larger or smaller.
---@param factor number
function Figure:scale(factor)
  self.width, self.height, self.focus = math.ceil(self.width * factor), math.ceil(self.height * factor), nil
  for _, shape in ipairs(self) do
    shape.thickness = shape.stroke and (shape.thickness or 1)
    for _, name in ipairs(LENGTHS) do
      shape[name] = shape[name] and shape[name] * factor
    end
    for i, coordinate in ipairs(shape.points or {}) do
      shape.points[i] = coordinate * factor
    end
  end
end

---The figure with a title above it and a note below it, each broken into lines that fit.
---@param body moonlab.plot.Figure
---@param title string?
---@param note string?
---@return moonlab.plot.Figure
function M.captioned(body, title, note)
  local width = math.max(body.width, (title or note) and 380 or 0)
  local function wrapped(words, size, bold)
    local lines = {}
    for word in (words or ""):gmatch("%S+") do
      local longer = lines[1] and lines[#lines] .. " " .. word
      if longer and #longer < 200 and M.measure(longer, size, bold) <= width - 2 * M.MARGIN then
        lines[#lines] = longer
      else
        lines[#lines + 1] = M.label(word, math.floor(width / size))
      end
    end
    return lines
  end
  local above, below = wrapped(title and M.label(title, 300), M.TITLE, true), wrapped(note, M.SMALL)
  local top = #above > 0 and #above * 23 + 10 or 0
  local figure = M.new(width, top + body.height + (#below > 0 and #below * 17 + 8 or 0))
  for i, line in ipairs(above) do
    figure:text(width / 2, i * 23, line, { size = M.TITLE, bold = true, anchor = 0.5 })
  end
  figure:place(body, (width - body.width) // 2, top)
  for i, line in ipairs(below) do
    figure:text(width / 2, top + body.height + i * 17 - 11, line, { size = M.SMALL, fill = palette.SOFT, anchor = 0.5 })
  end
  return figure
end

return M
