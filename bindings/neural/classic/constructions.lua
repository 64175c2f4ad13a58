-- Nets that are built, not trained: for a truth table, and for a region of the plane.
local encoding = require("moonlab.model.encoding")
local errors = require("moonlab.support.errors")
local layered = require("moonlab.neural.classic.layered")
local options = require("moonlab.support.options")
local points = require("moonlab.neural.classic.points")
local show = require("moonlab.support.show")

local M = {}

local TRUTH = "neural.from_truth"
local BITS = { [true] = 1, [false] = 0, [1] = 1, [0] = 0 }
local OUTPUTS = options.custom("a list of outputs, a dataset or a function", function(value)
  return type(value) == "table"
end)

---@param value any
---@param place string
---@return integer
local function bit(value, place)
  return BITS[value] or errors.raise("%s: %s must be 0, 1, true or false, got %s.", TRUTH, place, show.brief(value))
end

---A unit that fires when at least `needed` of the inputs from `first` to `last` do.
---@param width integer
---@param first integer
---@param last integer
---@param needed integer
---@return table
local function at_least(width, first, last, needed)
  local weights = {}
  for i = 1, width do
    weights[i] = (i >= first and i <= last) and 1 or 0
  end
  return { weights = weights, threshold = needed - 0.5 }
end

---@param d moonlab.Dataset
---@return integer[][] true_rows
---@return string[] names
local function rows_of_dataset(d)
  local names, rows, seen = {}, {}, {}
  for _, name in ipairs(d.columns) do
    if name ~= d.target then
      table.insert(names, name)
    end
  end
  for r = 1, #d do
    local row, corner = d:row(r), {}
    for i, name in ipairs(names) do
      corner[i] = bit(row[name], ('"%s" in row %d'):format(name, r))
    end
    local key, output = table.concat(corner), bit(row[d.target], ('"%s" in row %d'):format(d.target, r))
    if seen[key] and seen[key] ~= output then
      errors.raise("%s: the inputs %s are listed with both 0 and 1.", TRUTH, points.show(corner))
    end
    if output == 1 and not seen[key] then
      table.insert(rows, corner)
    end
    seen[key] = output
  end
  return rows, names
end

---@param source any
---@param width? integer
---@return integer[][] true_rows
---@return string[] names
local function true_rows(source, width)
  if encoding.is_dataset(source) then
    return rows_of_dataset(source)
  elseif type(source) == "function" then
    width = width or debug.getinfo(source, "u").nparams
  else
    options.argument(TRUTH, "the table", source, OUTPUTS)
    width = math.tointeger(math.log(math.max(#source, 1), 2))
    if not width or width == 0 then
      errors.raise("%s: a truth table has 2, 4, 8, 16, ... outputs, and this has %d.", TRUTH, #source)
    end
  end
  width = options.argument(TRUTH, "the number of inputs", width, options.integer(1, points.MOST_BITS))
  ---@cast width integer
  local rows = {}
  for i, corner in ipairs(points.corners(width)) do
    local output
    if type(source) == "table" then
      output = source[i]
    else
      output = source(table.unpack(corner))
    end
    if bit(output, "the output for " .. points.show(corner)) == 1 then
      table.insert(rows, corner)
    end
  end
  return rows, points.names("x", width)
end

---A hidden unit for each true row, which fires on that row alone, under an OR.
---@param source any
---@param width? integer
---@return moonlab.neural.Layered
function M.from_truth(source, width)
  local rows, names = true_rows(source, width)
  local hidden = {}
  for r, row in ipairs(rows) do
    local weights, ones = {}, 0
    for i, value in ipairs(row) do
      weights[i], ones = 2 * value - 1, ones + value
    end
    hidden[r] = { weights = weights, threshold = ones - 0.5, inputs = names }
  end
  if #hidden == 0 then -- no row is true, so the one hidden unit never fires
    hidden[1] = options.merge(at_least(#names, 1, 0, 1), { inputs = names })
  end
  return layered.new({ hidden, { at_least(#hidden, 1, #hidden, 1) } })
end

---A unit for each side, which fires on the polygon's side of it.
---@param polygon any
---@param name string
---@return table[]
local function sides_of(polygon, name)
  points.check("neural.region", name, polygon, 2)
  local area, sides = 0, {}
  for i, from in ipairs(polygon) do
    local to = polygon[i % #polygon + 1]
    area = area + (from[1] - polygon[1][1] + 0.0) * (to[2] - from[2]) - (from[2] - polygon[1][2]) * (to[1] - from[1])
  end
  if area == 0 then
    errors.raise("neural.region: %s has no area. List three or more corners, in order round it.", name)
  end
  local turn = area > 0 and 1 or -1
  for i, from in ipairs(polygon) do
    local to = polygon[i % #polygon + 1]
    local weights = { turn * (from[2] - to[2]), turn * (to[1] - from[1]) }
    local side = require("moonlab.neural.classic.unit").new({ weights = weights })
    side.threshold = side:sum(from)
    if not side:separates(polygon, {}) then
      local message = "neural.region: %s is not convex at the side from %s to %s. Give it as several convex pieces."
      errors.raise(message, name, points.show(from), points.show(to))
    end
    if weights[1] ~= 0 or weights[2] ~= 0 then
      table.insert(sides, side)
    end
  end
  return sides
end

---@param ... number[][]
---@return moonlab.neural.Layered
function M.region(...)
  local polygons, sides, ends, pieces = table.pack(...), {}, { [0] = 0 }, {}
  for p = 1, math.max(polygons.n, 1) do
    sides = points.join(sides, sides_of(polygons[p], "polygon " .. p))
    ends[p] = #sides
  end
  for p = 1, polygons.n do
    pieces[p] = at_least(#sides, ends[p - 1] + 1, ends[p], ends[p] - ends[p - 1])
  end
  return layered.new({ sides, pieces, #pieces > 1 and { at_least(#pieces, 1, #pieces, 1) } or nil })
end

return M
