-- A fitness of genetic programming, as the compiler is shown it. The engine's program stays in C, and the fitness gets
-- one stand-in for all programs, which runs the current one. None of this is ever interpreted.
local M = {}

---@param ... any
---@return any
local function decline(...) -- luacheck: ignore 212
  error("the interpreter does this")
end

-- The compiler knows these two by their identity.

---@param ... number
---@return number
function M.run(...)
  return decline(...)
end

---@return integer
function M.size()
  return decline()
end

local run, size = M.run, M.size

---@param value any
---@return any
local function as_number(value)
  if type(value) == "boolean" then
    return value and 1 or 0
  end
  return value
end

---@param row table
---@param name string
---@param place integer
---@return any
local function from_row(row, name, place)
  local value = row[name]
  if value == nil then
    return as_number(row[place])
  end
  return as_number(value)
end

-- `run` takes each input as an argument of its own, so the call is written out for the inputs' names.
local CALL = [[
local run, as_number, from_row, type, select = ...
return function(_, ...)
  local first = ...
  if type(first) == "table" and select("#", ...) == 1 then
    return run(%s)
  end
  local %s = ...
  return run(%s)
end]]

---@param inputs string[]
---@return table stand_in
local function stand_in_for(inputs)
  local cells, arguments, numbers = {}, {}, {}
  for i, name in ipairs(inputs) do
    cells[i] = ("from_row(first, %q, %d)"):format(name, i)
    arguments[i], numbers[i] = "x" .. i, ("as_number(x%d)"):format(i)
  end
  local source = CALL:format(table.concat(cells, ", "), table.concat(arguments, ", "), table.concat(numbers, ", "))
  return setmetatable({}, {
    __call = assert(load(source, "=a program's call"))(run, as_number, from_row, type, select),
    __len = function()
      return size()
    end,
    __index = decline,
    __newindex = decline,
    __pairs = decline,
    __tostring = decline,
  })
end

-- They are kept by their inputs' names, so that a later run can take up an earlier one's build.
local stand_ins = {}

---@param fitness fun(program: any): any
---@param inputs string[] Their names.
---@return function fitness_of_genes
function M.wrap(fitness, inputs)
  local names = table.concat(inputs, " ")
  stand_ins[names] = stand_ins[names] or stand_in_for(inputs)
  local current = stand_ins[names]
  return function()
    return (fitness(current))
  end
end

return M
