-- What the files of scripts/datasets share. Each of those gives a function from options to a dataset.
local columns = require("moonlab.data.columns")
local options = require("moonlab.support.options")

local M = {}

---Checks a set's options.
---@param name string
---@param given? table
---@param description? table<string, moonlab.OptionType>
---@return table
function M.options(name, given, description)
  return options.check(('data.load("%s")'):format(name), given, description or {})
end

---Checks the options of a generator: `rows`, `noise`, `seed`, and any of its own.
---@param name string
---@param given? table
---@param noise number The default.
---@param own? table<string, moonlab.OptionType>
---@return table
function M.drawing_options(name, given, noise, own)
  local rows = options.integer(1, columns.MOST_GENERATED_ROWS, 200)
  local shared = { rows = rows, noise = options.number(0, 1e6, noise), seed = options.seed }
  return M.options(name, given, options.merge(shared, own))
end

---A draw with mean 0 and deviation 1, by the Box-Muller method.
---@param random fun(): number
---@return number
function M.normal(random)
  return math.sqrt(-2 * math.log(1 - random())) * math.cos(2 * math.pi * random())
end

---Points in the plane, with classes "a", "b", ... in turn, each moved by noise.
---@param given { rows: integer, noise: number, seed?: integer, classes?: integer }
---@param place fun(class: integer, along: number): number, number From the class, counted from 0, and a draw in [0, 1).
---@return moonlab.Dataset
function M.points(given, place)
  return require("moonlab.data").generate(function(random, number)
    local class = (number - 1) % (given.classes or 2)
    local x, y = place(class, random())
    return { x + given.noise * M.normal(random), y + given.noise * M.normal(random), string.char(("a"):byte() + class) }
  end, { rows = given.rows, seed = given.seed, columns = { "x1", "x2", "class" } })
end

---Points of a curve for x from 0 to 1, with noise on y.
---@param given { rows: integer, noise: number, seed?: integer }
---@param curve fun(x: number): number
---@return moonlab.Dataset
function M.curve(given, curve)
  return require("moonlab.data").generate(function(random)
    local x = random()
    return { x, curve(x) + given.noise * M.normal(random) }
  end, { rows = given.rows, seed = given.seed, columns = { "x", "y" } })
end

---The truth table of a logic gate, with inputs x1, x2, ... and the output y, all 0 or 1.
---@param inputs integer
---@param fires fun(on: integer, inputs: integer): boolean Whether y is 1 when `on` of the inputs are.
---@return moonlab.Dataset
function M.truth_table(inputs, fires)
  local names, rows = {}, {}
  for pattern = 0, (1 << inputs) - 1 do
    local row, on = {}, 0
    for i = 1, inputs do
      row[i] = pattern >> (inputs - i) & 1
      names[i], on = "x" .. i, on + row[i]
    end
    row[inputs + 1] = fires(on, inputs) and 1 or 0
    rows[pattern + 1] = row
  end
  names[inputs + 1] = "y"
  return require("moonlab.data").table({ columns = names, rows = rows })
end

---The loader of a gate that takes the option `inputs`.
---@param name string
---@param inputs integer The default.
---@param fires fun(on: integer, inputs: integer): boolean
---@return fun(given?: table): moonlab.Dataset
function M.gate(name, inputs, fires)
  return function(given)
    return M.truth_table(M.options(name, given, { inputs = options.integer(1, 16, inputs) }).inputs, fires)
  end
end

return M
