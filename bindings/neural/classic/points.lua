-- The points that hand-set units are shown, and the tables of their answers.
local errors = require("moonlab.support.errors")
local options = require("moonlab.support.options")
local text = require("moonlab.support.text")

local M = {}

M.MOST_BITS = 16

M.FINITE = options.custom("a finite number", function(value)
  return type(value) == "number" and math.abs(value) < math.huge
end)

local NUMBERS = options.list(M.FINITE)

M.POINT = options.custom("a list of finite numbers, such as { 1, -0.5 }", function(list)
  return NUMBERS.accepts(list) and #list > 0
end)

local BITS = { [true] = 1, [false] = 0 }

---The inputs of a call, given as one list or one by one. True and false are 1 and 0.
---@param noun string Such as "unit".
---@param width integer
---@param ... any
---@return number[]
function M.inputs(noun, width, ...)
  local given, inputs = ..., {}
  if type(given) ~= "table" then
    given = table.pack(...)
  end
  local count = given.n or #given
  if count ~= width then
    errors.raise("the %s takes %s, and was given %d.", noun, text.count(width, "input"), count)
  end
  for i = 1, width do
    inputs[i] = BITS[given[i]] or given[i]
    if not M.FINITE.accepts(inputs[i]) then
      options.argument("the " .. noun, "input " .. i, inputs[i], M.FINITE)
    end
  end
  return inputs
end

---Every row of a truth table, counting up from all zeros.
---@param width integer
---@return integer[][]
function M.corners(width)
  if width > M.MOST_BITS then
    errors.raise("a truth table has at most %d inputs, and this would have %d.", M.MOST_BITS, width)
  end
  local corners = {}
  for number = 0, (1 << width) - 1 do
    local corner = {}
    for i = 1, width do
      corner[i] = number >> (width - i) & 1
    end
    corners[number + 1] = corner
  end
  return corners
end

---@param caller string
---@param name string
---@param list any
---@param width? integer By default that of the first.
---@return number[][]
function M.check(caller, name, list, width)
  options.argument(caller, name, list, options.list(M.POINT))
  for i, point in ipairs(list) do
    if #point ~= (width or #list[1]) then
      local wanted = text.count(width or #list[1], "number")
      errors.raise("%s: each point must have %s, and point %d of %s has %d.", caller, wanted, i, name, #point)
    end
  end
  return list
end

---@param prefix string
---@param count integer
---@return string[] names Such as x1, x2.
function M.names(prefix, count)
  local names = {}
  for i = 1, count do
    names[i] = prefix .. i
  end
  return names
end

---@param point number[]
---@return string text Such as "(1, -0.5)".
function M.show(point)
  local parts = {}
  for i, value in ipairs(point) do
    parts[i] = ("%.6g"):format(value + 0.0)
  end
  return "(" .. table.concat(parts, ", ") .. ")"
end

---@param ... any[]
---@return any[] joined
function M.join(...)
  local joined = {}
  for _, list in ipairs({ ... }) do
    table.move(list, 1, #list, #joined + 1, joined)
  end
  return joined
end

---A table with a line for each point, or for each row of the truth table.
---@param names string[] Of the inputs.
---@param points? number[][]
---@param header string[] Of the columns after them.
---@param cells_of fun(point: number[]): any[]
---@return string
function M.table(names, points, header, cells_of)
  local rows = {}
  for i, point in ipairs(points and M.check("table", "the points", points, #names) or M.corners(#names)) do
    rows[i] = M.join(point, cells_of(point))
  end
  return text.table(M.join(names, header), rows)
end

return M
