-- A chart's layers in the unit square, cut to it and thinned to what can be seen.
local axes = require("moonlab.plot.axis")

local M = {}

---@class moonlab.plot.Layer
---@field kind "line"|"points"|"bars"|"boxes"
---@field x number[]
---@field y number[] Bars may have missing values.
---@field low? number[] With `high`: a band round a line, or whiskers.
---@field high? number[]
---@field boxes? moonlab.plot.Box[] One for each x. Then `y` holds the medians, and `low` and `high` the extremes.
---@field name? string
---@field index? integer Picks its colour and marker; by default its place.
---@field colour? integer
---@field colours? integer[] One for each point.
---@field dashed? boolean
---@field marks? boolean Of a line: mark its points. By default when they are few.
---@field radius? number
---@field radii? number[] One for each point.
---@field labels? string[] Beside the points.
---@field breadth? number Of a bar, in units of x.
---@field in_decades? boolean The breadth is in units of the logarithm of x.
---@field numbered? boolean Each bar shows its value, where that fits.
---@field thickness? number
---@field ring? boolean Its points are empty circles.
---@field plane? number[] a, b and c: it is the line a x + b y = c, right across the chart.
---@field sides? integer[] The series whose tints lie below and above c; 0 for none.
---@field in_pieces? boolean Of a line: NaN only parts its pieces, and is no missing value.
---@field unranged? boolean It does not widen the y axis.

---A bar of no height is rightly drawn as nothing, on a logarithmic axis too.
---@param heights number[]
---@return number[]
local function without_zeroes(heights)
  local kept = {}
  for _, height in ipairs(heights) do
    if height ~= 0 then
      table.insert(kept, height)
    end
  end
  return kept
end

---@param layer moonlab.plot.Layer
---@param i integer
---@return number left
---@return number right
function M.bar_sides(layer, i)
  local x, half = layer.x[i], layer.breadth / 2
  if layer.in_decades then
    return math.max(x / 10 ^ half, 1e-300), math.min(x * 10 ^ half, 1e300)
  end
  return x - half, x + half
end

---@param chart moonlab.plot.ChartPicture
---@return moonlab.plot.Extent x
---@return moonlab.plot.Extent y
---@return boolean has_bars
function M.extents(chart)
  local x, y, has_bars = axes.extent(chart.log_x), axes.extent(chart.log_y), false
  for _, layer in ipairs(chart.layers) do
    local skipped_x, skipped_y = x.skipped, y.skipped
    axes.cover(x, layer.x)
    if layer.kind == "bars" and layer.x[1] then
      has_bars = true
      local skipped = x.skipped
      axes.cover(x, { M.bar_sides(layer, 1) })
      axes.cover(x, { M.bar_sides(layer, #layer.x) })
      x.skipped = skipped
    end
    if not layer.unranged then
      if layer.kind == "bars" and chart.log_y then
        axes.cover(y, without_zeroes(layer.y))
      else
        axes.cover(y, layer.y, #layer.x)
      end
      local skipped = y.skipped
      axes.cover(y, layer.low, #layer.x)
      axes.cover(y, layer.high, #layer.x)
      y.skipped = skipped
    end
    if layer.in_pieces then
      x.skipped, y.skipped = skipped_x, skipped_y
    end
  end
  return x, y, has_bars
end

---The part of a segment inside the unit square, by Liang and Barsky's method.
---@param x number
---@param y number
---@param dx number
---@param dy number
---@return number from
---@return number to Less than `from` when nothing is inside.
local function visible_part(x, y, dx, dy)
  local from, to = 0, 1
  for _, side in ipairs({ { -dx, x }, { dx, 1 - x }, { -dy, y }, { dy, 1 - y } }) do
    local outward, room = side[1], side[2]
    if outward < 0 then
      from = math.max(from, room / outward)
    elseif outward > 0 then
      to = math.min(to, room / outward)
    elseif room < 0 then
      return 1, 0
    end
  end
  return from, to
end

---Of the points that follow one another in one column of pixels, keeps the ends and the extremes.
---@param run number[]
---@param columns number
---@return number[]
local function thinned(run, columns)
  local kept, first = {}, 1
  while first < #run do
    local column, last, lowest, highest = run[first] * columns // 1, first, first, first
    while last + 2 < #run and run[last + 2] * columns // 1 == column do
      last = last + 2
      lowest = run[last + 1] < run[lowest + 1] and last or lowest
      highest = run[last + 1] > run[highest + 1] and last or highest
    end
    local previous
    for _, i in ipairs({ first, math.min(lowest, highest), math.max(lowest, highest), last }) do
      if i ~= previous then
        kept[#kept + 1], kept[#kept + 2], previous = run[i], run[i + 1], i
      end
    end
    first = last + 2
  end
  return kept
end

---A line as unbroken runs of x and y in turn. It breaks at a missing value, and where it leaves the square.
---@param layer moonlab.plot.Layer
---@param x_axis moonlab.plot.Axis
---@param y_axis moonlab.plot.Axis
---@param columns number
---@return number[][]
function M.runs(layer, x_axis, y_axis, columns)
  local runs, run, size, last_x, last_y = {}, {}, 0, nil, nil
  local function close()
    if size > 0 then
      table.insert(runs, size > 4 * columns and thinned(run, columns) or run)
      run, size = {}, 0
    end
  end
  for i = 1, #layer.x do
    local x, y = x_axis.share(layer.x[i]), y_axis.share(layer.y[i])
    local inside = x and y and x >= 0 and x <= 1 and y >= 0 and y <= 1
    if inside and (size > 0 or not last_x) then
      run[size + 1], run[size + 2], size = x, y, size + 2
    elseif x and y and last_x and last_y then
      local dx, dy = x - last_x, y - last_y
      local from, to = visible_part(last_x, last_y, dx, dy)
      if from <= to and size == 0 then
        run[1], run[2], size = M.clamp(last_x + from * dx), M.clamp(last_y + from * dy), 2
      end
      if from <= to then
        run[size + 1], run[size + 2], size = M.clamp(last_x + to * dx), M.clamp(last_y + to * dy), size + 2
      end
    end
    if not inside then
      close()
    end
    last_x, last_y = y and x, y
  end
  close()
  return runs
end

---@param share number
---@return number
function M.clamp(share)
  return share > 0 and math.min(share, 1) or 0
end

---Calls `visit` for each point that is inside the square.
---@param layer moonlab.plot.Layer
---@param x_axis moonlab.plot.Axis
---@param y_axis moonlab.plot.Axis
---@param visit fun(x: number, y: number, index: integer)
function M.each_point(layer, x_axis, y_axis, visit)
  for i = 1, #layer.x do
    local x, y = x_axis.share(layer.x[i]), y_axis.share(layer.y[i])
    if x and y and x >= 0 and x <= 1 and y >= 0 and y <= 1 then
      visit(x, y, i)
    end
  end
end

---The outlines of a line's band, as x and y in turn.
---@param layer moonlab.plot.Layer
---@param x_axis moonlab.plot.Axis
---@param y_axis moonlab.plot.Axis
---@param columns number
---@return number[][]
function M.bands(layer, x_axis, y_axis, columns)
  local outlines, upper, lower = {}, {}, {}
  for i = 1, #layer.x + 1 do
    local x, high = x_axis.share(layer.x[i]), y_axis.share(layer.high[i])
    if x and high and layer.low[i] and layer.low[i] == layer.low[i] then
      upper[#upper + 1], upper[#upper + 2] = M.clamp(x), M.clamp(high)
      lower[#lower + 1], lower[#lower + 2] = M.clamp(x), M.clamp(y_axis.share(layer.low[i]) or 0)
    elseif upper[1] then
      upper, lower = thinned(upper, columns), thinned(lower, columns)
      for j = #lower - 1, 1, -2 do
        upper[#upper + 1], upper[#upper + 2] = lower[j], lower[j + 1]
      end
      table.insert(outlines, upper)
      upper, lower = {}, {}
    end
  end
  return outlines
end

---Where the line a x + b y = c crosses the unit square, and the part of that square which lies above c.
---@param plane number[]
---@param x_axis moonlab.plot.Axis
---@param y_axis moonlab.plot.Axis
---@return number[] ends Fewer than two points when it misses.
---@return number[] outline
function M.half_plane(plane, x_axis, y_axis)
  local corners, ends, outline = { { 0, 0 }, { 1, 0 }, { 1, 1 }, { 0, 1 } }, {}, {}
  local function above(corner)
    local x, y = corner[1] == 0 and x_axis.low or x_axis.high, corner[2] == 0 and y_axis.low or y_axis.high
    return plane[1] * x + plane[2] * y - plane[3]
  end
  for i, from in ipairs(corners) do
    local to = corners[i % 4 + 1]
    local along = above(from) / (above(from) - above(to))
    if above(from) >= 0 then
      table.move(from, 1, 2, #outline + 1, outline)
    end
    if (above(from) >= 0) ~= (above(to) >= 0) and along == along then
      local crossing = { from[1] + along * (to[1] - from[1]), from[2] + along * (to[2] - from[2]) }
      table.move(crossing, 1, 2, #outline + 1, outline)
      table.move(crossing, 1, 2, #ends + 1, ends)
    end
  end
  return ends, outline
end

return M
