-- Reads TSPLIB 95 files (G. Reinelt): instances of the travelling salesman problem, and tours.
local errors = require("moonlab.support.errors")
local show = require("moonlab.support.show")
local text = require("moonlab.support.text")

local M = {}

M.MOST_CITIES = 5000 -- the table of distances grows with the square

---@param x number
---@return integer
local function nearest(x)
  return math.floor(x + 0.5)
end

---@param a number[]
---@param b number[]
---@return number
local function squared(a, b)
  return (a[1] - b[1]) ^ 2 + (a[2] - b[2]) ^ 2 + ((a[3] or 0) - (b[3] or 0)) ^ 2
end

---@param a number[]
---@param b number[]
---@return number
local function straight(a, b)
  return math.sqrt(squared(a, b))
end

-- The published optima use these values, and whole degrees cut toward zero.
local PI, EARTH_RADIUS = 3.141592, 6378.388

---@param coordinate number Degrees, with the minutes after the point.
---@return number
local function radians(coordinate)
  local degrees, minutes = math.modf(coordinate)
  return PI * (degrees + 5 * minutes / 3) / 180
end

---@type table<string, fun(a: number[], b: number[]): integer>
local METRICS = {
  EUC_2D = function(a, b)
    return nearest(straight(a, b))
  end,
  CEIL_2D = function(a, b)
    return math.ceil(straight(a, b))
  end,
  ATT = function(a, b)
    return math.ceil(math.sqrt(squared(a, b) / 10))
  end,
  MAN_2D = function(a, b)
    return nearest(math.abs(a[1] - b[1]) + math.abs(a[2] - b[2]))
  end,
  MAX_2D = function(a, b)
    return nearest(math.max(math.abs(a[1] - b[1]), math.abs(a[2] - b[2])))
  end,
  GEO = function(a, b)
    local across = math.cos(radians(a[2]) - radians(b[2]))
    local apart, together = math.cos(radians(a[1]) - radians(b[1])), math.cos(radians(a[1]) + radians(b[1]))
    local cosine = 0.5 * ((1 + across) * apart - (1 - across) * together)
    return math.floor(EARTH_RADIUS * math.acos(math.max(-1, math.min(cosine, 1))) + 1)
  end,
}
METRICS.EUC_3D = METRICS.EUC_2D

-- What each row lists, of the cells before, on and after the diagonal. A triangle by columns is the
-- opposite triangle by rows.
local LAYOUTS = {
  FULL_MATRIX = { before = true, on = true, after = true },
  UPPER_ROW = { after = true },
  LOWER_ROW = { before = true },
  UPPER_DIAG_ROW = { on = true, after = true },
  LOWER_DIAG_ROW = { before = true, on = true },
  UPPER_COL = { before = true },
  LOWER_COL = { after = true },
  UPPER_DIAG_COL = { before = true, on = true },
  LOWER_DIAG_COL = { on = true, after = true },
}

---@class moonlab.ga.TsplibFile
---@field source string
---@field headers table<string, string>
---@field sections table<string, number[]>
local File = {}
File.__index = File

---@param format string
---@param ... any
function File:fail(format, ...)
  errors.raise("%s: %s", self.source, format:format(...))
end

---@param content string
---@param source string
---@return moonlab.ga.TsplibFile
local function scan(content, source)
  local file, numbers = setmetatable({ source = source, headers = {}, sections = {} }, File), nil
  for number, line in ipairs(text.lines(content)) do
    local keyword, rest = text.trim(line):match("^(%a[%w_]*)%s*:?%s*(.*)")
    keyword = keyword and keyword:upper()
    if keyword == "EOF" then
      break
    elseif keyword and keyword:find("_SECTION$") then
      numbers, line = {}, rest
      file.sections[keyword] = numbers
    elseif keyword and line:find(":", 1, true) then
      file.headers[keyword], numbers, line = rest, nil, ""
    end
    for word in line:gmatch("%S+") do
      local value = tonumber(word)
      if not (numbers and value and value > -1e15 and value < 1e15) then
        local wanted = numbers and "a number below 1e15" or '"KEYWORD: value" or the name of a section'
        errors.raise("%s:%d: expected %s, got %s.", source, number, wanted, show.brief(word))
      end
      table.insert(assert(numbers), value)
    end
  end
  return file
end

---@param keyword string
---@param choices table<string, any>
---@return any
function File:choice(keyword, choices)
  local word = (self.headers[keyword] or ""):match("^%S*"):upper()
  if not choices[word] then
    local fault = word == "" and "is missing" or show.brief(word) .. " cannot be read"
    self:fail("%s %s. %s", keyword, fault, errors.suggest(word, errors.names(choices)))
  end
  return choices[word]
end

---@param name string
---@param count integer
---@param size integer
---@return number[]
function File:section(name, count, size)
  local numbers = self.sections[name] or self:fail("there is no %s.", name)
  if #numbers ~= count then
    self:fail("%s holds %d numbers, and a DIMENSION of %d needs %d.", name, #numbers, size, count)
  end
  return numbers
end

---@param name string
---@param size integer
---@param axes integer
---@return number[][]
function File:points(name, size, axes)
  local numbers, points = self:section(name, size * (axes + 1), size), {}
  for at = 1, #numbers, axes + 1 do
    local city = math.tointeger(numbers[at]) or 0
    if city < 1 or city > size or points[city] then
      self:fail("%s must list each city from 1 to %d once, and has %s.", name, size, numbers[at])
    end
    points[city] = { table.unpack(numbers, at + 1, at + axes) }
  end
  return points
end

---@param size integer
---@return number[][]
function File:matrix(size)
  local layout = self:choice("EDGE_WEIGHT_FORMAT", LAYOUTS)
  local triangles = layout.before and layout.after and 2 or 1
  local count = triangles * size * (size - 1) // 2 + (layout.on and size or 0)
  local numbers, at, distances = self:section("EDGE_WEIGHT_SECTION", count, size), 0, {}
  for city = 1, size do
    distances[city] = {}
  end
  for row = 1, size do
    for column = 1, size do
      if (column < row and layout.before) or (column == row and layout.on) or (column > row and layout.after) then
        at = at + 1
        distances[row][column] = numbers[at]
        distances[column][row] = distances[column][row] or numbers[at]
      end
    end
    distances[row][row] = 0
  end
  return distances
end

---The distance from each city to each other.
---@param cities number[][]
---@param metric? fun(a: number[], b: number[]): number A straight line by default.
---@return number[][]
function M.distances(cities, metric)
  local distances = {}
  for from, a in ipairs(cities) do
    local row = {}
    for to = 1, from - 1 do
      row[to] = distances[to][from]
    end
    row[from] = 0
    for to = from + 1, #cities do
      row[to] = (metric or straight)(a, cities[to])
    end
    distances[from] = row
  end
  return distances
end

---Reads an instance of the type TSP or ATSP.
---@param content string
---@param source string Its name, for messages.
---@return { name: string?, cities: number[][]?, distances: number[][] }
function M.instance(content, source)
  local file = scan(content, source)
  if file.headers.TYPE then
    file:choice("TYPE", { TSP = true, ATSP = true })
  end
  local size = math.tointeger(tonumber(file.headers.DIMENSION or "")) or 0
  if size < 1 or size > M.MOST_CITIES then
    local given = show.brief(file.headers.DIMENSION)
    file:fail("DIMENSION must be the number of cities, from 1 to %d, got %s.", M.MOST_CITIES, given)
  elseif file.sections.FIXED_EDGES_SECTION then
    file:fail("a tour with fixed edges cannot be read.")
  end
  local kind = (file.headers.EDGE_WEIGHT_TYPE or ""):upper()
  if kind == "EXPLICIT" then
    local cities = file.sections.DISPLAY_DATA_SECTION and file:points("DISPLAY_DATA_SECTION", size, 2)
    return { name = file.headers.NAME, cities = cities, distances = file:matrix(size) }
  end
  local metric = file:choice("EDGE_WEIGHT_TYPE", METRICS)
  local cities = file:points("NODE_COORD_SECTION", size, kind == "EUC_3D" and 3 or 2)
  return { name = file.headers.NAME, cities = cities, distances = M.distances(cities, metric) }
end

---Reads the first tour of a file of the type TOUR.
---@param content string
---@param source string
---@return integer[]
function M.tour(content, source)
  local file, tour, seen = scan(content, source), {}, {}
  for _, number in ipairs(file.sections.TOUR_SECTION or file:fail("there is no TOUR_SECTION.")) do
    if number == -1 then
      break
    end
    tour[#tour + 1], seen[number] = math.tointeger(number) or 0, true
  end
  for city = 1, math.max(#tour, tonumber(file.headers.DIMENSION or "") or 1) do
    if not seen[city] then
      file:fail("the tour leaves out city %d.", city)
    end
  end
  return tour
end

return M
