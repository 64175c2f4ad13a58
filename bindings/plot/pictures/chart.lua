-- Lines, points and bars between two axes.
local axes = require("moonlab.plot.axis")
local figures = require("moonlab.plot.figure")
local geometry = require("moonlab.plot.geometry")
local legends = require("moonlab.plot.legend")
local nodes = require("moonlab.plot.nodes")
local palette = require("moonlab.plot.palette")

local M = {}

---@class moonlab.plot.ChartPicture: moonlab.plot.Picture
---@field layers moonlab.plot.Layer[]
---@field names? string[] For x = 1, 2, ...
---@field x_label? string
---@field y_label? string
---@field log_x? boolean
---@field log_y? boolean
---@field on_log_x? fun(): table The fields that replace its own when the x axis is made logarithmic.
---@field x_range? number[]
---@field y_range? number[]
---@field padding? number The share of the values' range that is left free at each end of both axes.
---@field series_colours? table<integer, integer> Those that the user chose.
---@field boxed? boolean It is a box plot, with a layer for each name.
---@field keyless? boolean Its legend stands beside another chart.
---@field square? boolean A unit is as long on both axes.
---@field field? fun(xs: number[], ys: number[]): integer[] The series that each point of the background belongs to.
---@field shading? moonlab.plot.Shading With this, the field gives numbers to shade by.

local MARGIN, FEW_POINTS, MANY_POINTS, FIELD_PIXEL, LONGEST_NAME = figures.MARGIN, 30, 5000, 2, 36
local SMALLEST_WIDTH, SMALLEST_HEIGHT = 200, 150

---@param layer moonlab.plot.Layer
---@param place integer
---@return moonlab.plot.Key
function M.key_of(layer, place)
  local index = layer.index or place
  local dashed = layer.dashed or (layer.kind == "line" and index > palette.SERIES_COUNT)
  return {
    name = layer.name,
    colour = layer.colour or palette.series(index),
    kind = layer.kind,
    index = index,
    dashed = dashed,
    ring = layer.ring,
  }
end

---Asks the chart's field about the middle of each cell, in rows from the top.
---@param chart moonlab.plot.ChartPicture
---@param x_axis moonlab.plot.Axis
---@param y_axis moonlab.plot.Axis
---@param columns integer
---@param rows integer
---@return integer[]
function M.sample_field(chart, x_axis, y_axis, columns, rows)
  local function value_at(axis, log, share)
    return log and axis.low * (axis.high / axis.low) ^ share or axis.low + (axis.high - axis.low) * share
  end
  local xs, ys = {}, {}
  for i = 1, columns * rows do
    xs[i] = value_at(x_axis, chart.log_x, ((i - 1) % columns + 0.5) / columns)
    ys[i] = value_at(y_axis, chart.log_y, 1 - ((i - 1) // columns + 0.5) / rows)
  end
  return chart.field(xs, ys)
end

---@class moonlab.plot.Area
---@field figure moonlab.plot.Figure
---@field x number
---@field y number
---@field width number
---@field height number
---@field x_axis moonlab.plot.Axis
---@field y_axis moonlab.plot.Axis
---@field series_colours? table<integer, integer>
---@field sideways boolean The x axis runs down the left side.

---From the unit square to the page, in place.
---@param area moonlab.plot.Area
---@param points number[]
---@return number[]
local function onto(area, points)
  for i = 1, #points, 2 do
    local across, down = points[i], 1 - points[i + 1]
    if area.sideways then
      across, down = points[i + 1], points[i]
    end
    points[i], points[i + 1] = area.x + across * area.width, area.y + down * area.height
  end
  return points
end

---@param area moonlab.plot.Area
---@param layer moonlab.plot.Layer
---@param colour integer
local function draw_whiskers(area, layer, colour)
  if not layer.low then
    return
  end
  local cap = 4 / (area.sideways and area.height or area.width)
  for i = 1, #layer.x do
    local x, high = area.x_axis.share(layer.x[i]), area.y_axis.share(layer.high[i])
    if x and high and x == geometry.clamp(x) then
      local from, to = geometry.clamp(area.y_axis.share(layer.low[i]) or 0), geometry.clamp(high)
      local outline = { x - cap, from, x + cap, from, x, from, x, to, x - cap, to, x + cap, to }
      area.figure:path(onto(area, outline), { stroke = colour, thickness = 1.4 })
    end
  end
end

---So many points are drawn as their density.
---@param area moonlab.plot.Area
---@param layers moonlab.plot.Layer[]
---@param keys moonlab.plot.Key[]
---@param background fun(column: integer, row: integer): integer
local function draw_density(area, layers, keys, background)
  local columns, rows = area.width // FIELD_PIXEL | 0, area.height // FIELD_PIXEL | 0
  local counts, colours, most = {}, {}, 1
  for place, layer in next, layers do
    geometry.each_point(layer, area.x_axis, area.y_axis, function(x, y)
      local cell = (1 - y) * (rows - 1e-9) // 1 * columns + x * (columns - 1e-9) // 1
      local count, colour = (counts[cell] or 0) + 1, keys[place].colour
      counts[cell], most = count, count > most and count or most
      local before = colours[cell] or colour
      colours[cell] = before == colour and colour or palette.mix(before, colour, 1 / count)
    end)
  end
  area.figure:image({ x = area.x, y = area.y, width = area.width, height = area.height }, columns, rows, function(x, y)
    local cell = (y - 1) * columns + x - 1
    local strength = counts[cell] and 0.4 + 0.6 * math.log(counts[cell]) / math.log(most + 1)
    return strength and palette.mix(background(x, y), colours[cell], strength) or background(x, y)
  end)
end

---@type table<string, fun(area: moonlab.plot.Area, layer: moonlab.plot.Layer, key: moonlab.plot.Key)>
local DRAW = {}

function DRAW.points(area, layer, key)
  local crowded = #layer.x > 600
  local radius = layer.radius or (crowded and 2.2 or 4)
  local paint = { fill = key.colour, stroke = not crowded and palette.PAPER or nil, thickness = 0.7 }
  paint.opacity = crowded and 0.6 or nil
  paint = layer.ring and { stroke = key.colour, thickness = 2.5 } or paint
  geometry.each_point(layer, area.x_axis, area.y_axis, function(x, y, i)
    local at = onto(area, { x, y })
    if layer.colours then
      paint.fill, paint.stroke, paint.opacity = layer.colours[i], palette.INK, nil
    end
    area.figure:marker(at[1], at[2], layer.radii and layer.radii[i] or radius, paint, key.index)
    if layer.labels and layer.labels[i] then
      local lettering = { size = figures.SMALL, anchor = x > 0.85 and 1 or 0 }
      area.figure:text(at[1] + (x > 0.85 and -7 or 7), at[2] - 8, figures.label(layer.labels[i], 16), lettering)
    end
  end)
  if layer.kind == "points" then
    draw_whiskers(area, layer, key.colour)
  end
end

function DRAW.line(area, layer, key)
  if layer.low then
    for _, outline in ipairs(geometry.bands(layer, area.x_axis, area.y_axis, area.width)) do
      area.figure:path(onto(area, outline), { fill = key.colour, opacity = 0.18 }, "closed")
    end
  end
  local paint =
    { stroke = key.colour, thickness = layer.thickness or (#layer.x > MANY_POINTS and 1 or 2.2), dashed = key.dashed }
  for _, run in ipairs(geometry.runs(layer, area.x_axis, area.y_axis, area.width)) do
    if #onto(area, run) == 2 then
      area.figure:marker(run[1], run[2], 2.5, { fill = key.colour })
    else
      area.figure:path(run, paint)
    end
  end
  if layer.marks or (layer.marks == nil and #layer.x <= FEW_POINTS) then
    DRAW.points(area, layer, key)
  end
end

---Writes a bar's value inside its tip, or just past the tip of a short one.
---@param area moonlab.plot.Area
---@param box number[] A corner at its base, and the opposite one.
---@param label string
---@param colour integer
local function number_bar(area, box, label, colour)
  local along, across, width = area.sideways and 1 or 2, area.sideways and 2 or 1, figures.measure(label, figures.SMALL)
  local length, needed = box[along + 2] - box[along], area.sideways and width + 10 or 22
  local outward = length ~= 0 and length / math.abs(length) or (area.sideways and 1 or -1)
  local inside, at = math.abs(length) >= needed, {}
  at[along], at[across] = box[along + 2] + outward * needed / (inside and -2 or 2), (box[across] + box[across + 2]) / 2
  if math.abs(box[across + 2] - box[across]) >= (area.sideways and 12 or width + 2) then
    area.figure:text(
      at[1],
      at[2],
      label,
      { size = figures.SMALL, anchor = 0.5, fill = inside and palette.ink_on(colour) or nil }
    )
  end
end

function DRAW.bars(area, layer, key)
  local base = geometry.clamp(area.y_axis.share(0) or 0)
  for i in ipairs(layer.x) do
    local from, to = geometry.bar_sides(layer, i)
    local left, right, top = area.x_axis.share(from) or 0, area.x_axis.share(to), area.y_axis.share(layer.y[i])
    if top and right then
      left, right, top = geometry.clamp(left), geometry.clamp(right), geometry.clamp(top)
      local paint = {
        fill = layer.low and not layer.name and palette.tint(key.colour, 0.5) or key.colour,
        stroke = #layer.x <= 100 and palette.PAPER or nil,
        thickness = 0.7,
      }
      area.figure:path(onto(area, { left, base, left, top, right, top, right, base }), paint, "closed")
      if layer.numbered then
        number_bar(area, onto(area, { left, base, right, top }), nodes.number(layer.y[i]), key.colour)
      end
    end
  end
  draw_whiskers(area, layer, palette.INK)
end

function DRAW.boxes(area, layer, key)
  local function height_of(value)
    return geometry.clamp(area.y_axis.share(value) or 0)
  end
  for i, x in ipairs(layer.x) do
    local box = layer.boxes[i]
    local left, right = area.x_axis.share(x - 0.25), area.x_axis.share(x + 0.25)
    local bottom, top, median = height_of(box.lower), height_of(box.upper), height_of(box.median)
    local paint = { fill = palette.tint(key.colour, 0.3), stroke = key.colour, thickness = 1.4 }
    draw_whiskers(area, { kind = "points", x = { x }, y = {}, low = { box.low }, high = { box.high } }, key.colour)
    area.figure:path(onto(area, { left, bottom, left, top, right, top, right, bottom }), paint, "closed")
    area.figure:path(onto(area, { left, median, right, median }), { stroke = palette.INK, thickness = 2.4 })
    local outliers = { kind = "points", x = {}, y = box.outliers, radius = 3 }
    for j in ipairs(box.outliers) do
      outliers.x[j] = x
    end
    DRAW.points(area, outliers, { name = key.name, colour = key.colour, index = 1 })
  end
end

---A boundary, and the tints of its two sides.
---@param area moonlab.plot.Area
---@param layer moonlab.plot.Layer
---@param key moonlab.plot.Key
---@param tinted boolean
local function draw_plane(area, layer, key, tinted)
  local ends, outline = geometry.half_plane(layer.plane, area.x_axis, area.y_axis)
  local whole_square = { 0, 0, 1, 0, 1, 1, 0, 1 }
  for side, points in ipairs({ whole_square, outline }) do
    if tinted and layer.sides[side] > 0 and points[1] then
      local tint = palette.tint(palette.series(layer.sides[side], area.series_colours))
      area.figure:path(onto(area, points), { fill = tint }, "closed")
    end
  end
  if ends[4] then
    area.figure:path(onto(area, ends), { stroke = key.colour, thickness = layer.thickness or 2.2, dashed = key.dashed })
  end
end

---@param axis moonlab.plot.Axis
---@return number
local function widest_tick(axis)
  local widest = 0
  for i = 1, #axis.ticks, #axis.ticks // 200 + 1 do
    widest = math.max(widest, figures.measure(axis.ticks[i].label, 13))
  end
  return widest
end

---@param area moonlab.plot.Area
---@param axis moonlab.plot.Axis
---@param below boolean It is the axis under the chart, not the one beside it.
---@param ruled boolean
local function draw_ticks(area, axis, below, ruled)
  local figure, room, last = area.figure, below and widest_tick(axis) + 8 or 15, -math.huge
  for _, tick in ipairs(axis.ticks) do
    local share = geometry.clamp(axis.share(tick.value) or 0)
    local x, y = area.x + share * area.width, area.y + (area.sideways and share or 1 - share) * area.height
    if math.abs((below and x or y) - last) >= room then
      last = below and x or y
      local bottom, right = area.y + area.height, area.x + area.width
      if ruled then
        figure:path(below and { x, area.y, x, bottom } or { area.x, y, right, y }, { stroke = palette.RULE })
      end
      figure:path(below and { x, bottom, x, bottom + 4 } or { area.x - 4, y, area.x, y }, { stroke = palette.SOFT })
      figure:text(
        below and x or area.x - 8,
        below and bottom + 15 or y,
        tick.label,
        { size = 13, anchor = below and 0.5 or 1 }
      )
    end
  end
end

---Widens one extent until a unit is as long on both axes.
---@param x moonlab.plot.Extent
---@param y moonlab.plot.Extent
---@param aspect number
local function make_square(x, y, aspect)
  local half = math.max((x.high - x.low) / aspect, y.high - y.low) / 2
  if half > 0 and half < 1e300 then
    local across, up = (x.low + x.high) / 2, (y.low + y.high) / 2
    x.low, x.high, y.low, y.high = across - half * aspect, across + half * aspect, up - half, up + half
  end
end

---@param chart moonlab.plot.ChartPicture
---@param least_height number What its legend needs.
---@return moonlab.plot.Area
---@return integer skipped
local function lay_out(chart, least_height)
  local x, y, has_bars = geometry.extents(chart)
  local shrink, names = chart.shrink or 1, {}
  local width = math.max((chart.width or 640) / shrink, SMALLEST_WIDTH)
  local height = math.max((chart.height or 400) / shrink, least_height, SMALLEST_HEIGHT)
  for i, name in ipairs(chart.names or {}) do
    names[i] = figures.label(name, LONGEST_NAME)
  end
  local x_axis = chart.names and axes.of_names(names)
  local sideways = x_axis and widest_tick(x_axis) + 8 > (width - 90) / (#names + 0.2) or false
  if sideways and not chart.height then
    local row_height = math.max(24, 14 * (chart.boxed and 1 or #chart.layers))
    height = math.max(least_height, math.min(math.max(6, #names) * row_height + 90, 1400))
  end
  local under, beside = chart.x_label, chart.y_label
  if sideways then
    under, beside = beside, under
  end
  local area = { y = MARGIN, height = height - MARGIN - (under and 56 or 34), sideways = sideways }
  if chart.square then
    make_square(x, y, (width - 80) / area.height)
  end
  area.y_axis = axes.new(
    y,
    sideways and 5 or area.height / 45,
    { range = chart.y_range, from_zero = has_bars, padding = chart.padding }
  )
  area.x = MARGIN + (beside and 24 or 0) + widest_tick(sideways and x_axis or area.y_axis) + 8
  area.x_axis = x_axis or axes.new(x, width / 85, { range = chart.x_range, padding = chart.padding or 0.025 })
  local overhang =
    math.max(MARGIN, chart.names and not sideways and 0 or widest_tick(sideways and area.y_axis or area.x_axis) / 2)
  area.width = math.max(width - area.x - overhang, width / 2)
  area.figure = figures.new(area.x + area.width + overhang, height)
  area.series_colours = chart.series_colours
  if under then
    area.figure:text(area.x + area.width / 2, height - 18, figures.label(under, area.width // 8 | 0), { anchor = 0.5 })
  end
  if beside then
    local label = figures.label(beside, area.height // 8 | 0)
    area.figure:text(MARGIN + 6, area.y + area.height / 2, label, { anchor = 0.5, turned = true })
  end
  return area, x.skipped + y.skipped
end

---@param chart moonlab.plot.ChartPicture
---@return moonlab.plot.Figure
---@return string? note
function M.draw(chart)
  local keys, named, dense = {}, {}, {}
  local straight = not (chart.log_x or chart.log_y)
  local halved = false -- A boundary tints its two sides.
  for place, layer in ipairs(chart.layers) do
    keys[place] = M.key_of(layer, place)
    if layer.name and not chart.keyless then
      table.insert(named, keys[place])
    end
    halved = halved or (straight and layer.sides ~= nil)
    if layer.kind == "points" and #layer.x > MANY_POINTS and not chart.names then
      dense[place] = layer
    end
  end
  local has_keys_beside = (chart.legend or "right") == "right" and not chart.shading
  local area, skipped = lay_out(chart, has_keys_beside and legends.keys(named).height + 30 or 0)
  local painted = (chart.field and not halved) or next(dense)
  if painted then
    local columns, rows = area.width // FIELD_PIXEL | 0, area.height // FIELD_PIXEL | 0
    local owners, tints = chart.field and M.sample_field(chart, area.x_axis, area.y_axis, columns, rows) or {}, {}
    tints[0] = palette.PAPER
    draw_density(area, dense, keys, function(column, row)
      local owner = owners[(row - 1) * columns + column] or 0
      if chart.shading then
        return chart.shading.colour(owner)
      end
      tints[owner] = tints[owner] or palette.tint(palette.series(owner, chart.series_colours))
      return tints[owner]
    end)
  end
  for place, layer in ipairs(chart.layers) do
    if straight and layer.plane then
      draw_plane(area, layer, keys[place], layer.sides ~= nil and not painted)
    end
  end
  draw_ticks(area, area.x_axis, not area.sideways, not (painted or halved or chart.names))
  draw_ticks(area, area.y_axis, area.sideways, not (painted or halved))
  for place, layer in ipairs(chart.layers) do
    if not dense[place] then
      DRAW[layer.kind](area, layer, keys[place])
    end
  end
  local bottom = area.y + area.height
  area.figure:path({ area.x, area.y, area.x, bottom, area.x + area.width, bottom }, { stroke = palette.SOFT })
  local figure = legends.attach(area.figure, chart, named, area)
  return figure, axes.left_out_note(skipped, chart.log_x or chart.log_y)
end

return M
