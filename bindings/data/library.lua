-- The built-in datasets. Each is a module moonlab.datasets.NAME: a function from options to a dataset.
local errors = require("moonlab.support.errors")
local options = require("moonlab.support.options")

local M = {}

local NAMES = {
  "restaurant", "weather", "cars", "iris", "digits",
  "and", "or", "not", "nand", "nor", "xor", "xnor", "parity",
  "blobs", "moons", "circles", "spirals", "line", "wave",
}
local GATE = options.choice({ "and", "or", "not", "nand", "nor", "xor", "xnor", "parity" })

---@return string[]
function M.names()
  return table.move(NAMES, 1, #NAMES, 1, {})
end

---@param name string
---@param given? table
---@return moonlab.Dataset
function M.load(name, given)
  local wanted = options.argument("data.load", "the name", name, options.string()):lower()
  if GATE.accepts(wanted) then
    return require("moonlab.datasets.gates")(wanted, given)
  elseif not options.choice(NAMES).accepts(wanted) then
    local hint = name:find("[./]") and "For a file, use data.read." or errors.suggest(name, NAMES)
    errors.raise('data.load: there is no dataset "%s". %s', name, hint)
  end
  return require("moonlab.datasets." .. wanted)(given)
end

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
  local rows = options.integer(1, require("moonlab.data.table").MOST_GENERATED, 200)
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

return M
