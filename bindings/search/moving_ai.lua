-- The .map and .scen files of the Moving AI benchmarks.
local errors = require("moonlab.support.errors")
local maps = require("moonlab.search.map")
local show = require("moonlab.support.show")
local text = require("moonlab.support.text")

local M = {}

-- S is swamp, which can be entered. W is water, which cannot be entered from land.
local USUAL = { open = ".GS", walls = "@OTW", neighbours = 8 }

---The lines that are not blank, trimmed, and the number of each.
---@param source string
---@param place string
---@return string[] lines
---@return integer[] numbers
local function read_lines(source, place)
  if source:find("\0", 1, true) then
    errors.raise("%s: this is not plain text. If it is UTF-16, save it as UTF-8; if it is packed, unpack it.", place)
  end
  local lines, numbers = {}, {}
  for number, line in ipairs(text.lines(text.valid(source))) do
    if line:find("%S") then
      table.insert(lines, text.trim(line))
      table.insert(numbers, number)
    end
  end
  if #lines == 0 then
    errors.raise("%s: the file is empty.", place)
  end
  return lines, numbers
end

---@param lines string[]
---@param place string
---@return integer width
---@return integer height
---@return integer length The lines of the header.
local function read_header(lines, place)
  local header, length = {}, 0
  repeat
    length = length + 1
    local name, value = (lines[length] or ""):lower():match("^(%a+)%f[%A]%s*(%w*)$")
    if name and value:find("^0*[1-9]") then
      header[name] = math.tointeger(tonumber(value))
    end
  until name ~= "type" and name ~= "width" and name ~= "height"
  if not (header.width and header.height and (lines[length] or ""):lower() == "map") then
    local message = '%s: a .map file begins with the lines "type octile", "height N", "width N" and "map".\n'
      .. "For a maze with no header, read the file and call search.grid(text)."
    errors.raise(message, place)
  end
  return header.width, header.height, length
end

---@param source string
---@param name string Of the file.
---@param options table Checked.
---@return moonlab.search.Map
function M.parse_map(source, name, options)
  local legend = maps.legend("search.read_map", options, USUAL)
  local lines, numbers = read_lines(source, name)
  local width, height, skipped = read_header(lines, name)
  maps.check_size(name, width, height)
  if #lines - skipped ~= height then
    local rows = text.count(#lines - skipped, "row")
    errors.raise("%s: the header says height %d, but the map has %s.", name, height, rows)
  end
  for i = skipped + 1, #lines do
    if text.width(lines[i]) ~= width then
      local cells = text.count(text.width(lines[i]), "cell")
      errors.raise("%s:%d: the header says width %d, but this row has %s.", name, numbers[i], width, cells)
    end
  end
  legend.caller = name
  return maps.new(table.move(lines, skipped + 1, #lines, 1, {}), legend)
end

---@class moonlab.search.Scenario
---@field start integer[] `{x, y}`, from 1.
---@field goal integer[] `{x, y}`, from 1.
---@field cost number Of the cheapest path, as the file rounds it.
---@field bucket integer The file's class of difficulty.
---@field map string The name of its map.
---@field width integer The size of map that it is meant for. `map:problem` scales a map of another size to this.
---@field height integer The same, in rows.

---The map's name may hold spaces, so the numbers are counted from the end.
---@param line string
---@return moonlab.search.Scenario?
local function read_scenario(line)
  local words, whole = {}, {}
  for word in line:gmatch("%S+") do
    words[#words + 1] = word
  end
  if #words < 9 then
    return nil
  end
  for i, word in ipairs({ words[1], table.unpack(words, #words - 6, #words - 1) }) do
    whole[i] = #word < 10 and tonumber(word:match("^%d+$"))
    if not whole[i] then
      return nil
    end
  end
  local cost = tonumber(words[#words])
  if not cost then
    return nil
  end
  return {
    bucket = whole[1],
    map = table.concat(words, " ", 2, #words - 7),
    width = whole[2],
    height = whole[3],
    start = { whole[4] + 1, whole[5] + 1 },
    goal = { whole[6] + 1, whole[7] + 1 },
    cost = cost,
  }
end

---@param source string
---@param name string Of the file.
---@return moonlab.search.Scenario[]
function M.parse_scenarios(source, name)
  local lines, numbers = read_lines(source, name)
  local scenarios = {}
  local has_version = lines[1]:lower():find("^version%s")
  for i = has_version and 2 or 1, #lines do
    local scenario = read_scenario(lines[i])
    if not scenario then
      local fields = "A line has: bucket, map, width, height, start x, start y, goal x, goal y, cost."
      errors.raise("%s:%d: %s is no scenario.\n%s", name, numbers[i], show.brief(lines[i]), fields)
    end
    table.insert(scenarios, scenario)
  end
  return scenarios
end

return M
