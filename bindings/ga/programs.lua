-- The programs of genetic programming, as scripts see them: something to call, and a formula to read.
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local native = require("moonlab.native.ga")
local show = require("moonlab.support.show")
local text = require("moonlab.support.text")

local M = {}

-- An ml_node of src/ga/program.h: its kind, the number of an input, and the value of a constant.
local NODE = "=I4I4d"
local NODE_SIZE = NODE:packsize()

---The number and the arity of each kind of node, by its name.
---@type table<string, { kind: integer, arity: integer }>
M.NODES = {}
for kind, node in next, native.node_kinds do
  M.NODES[node.name] = { kind = kind, arity = node.arity }
end

-- How tightly each holds its operands. What has no entry is written as a call.
local BINDING = { ["or"] = 1, ["and"] = 2, ["+"] = 3, ["-"] = 3, ["*"] = 4, ["/"] = 4, neg = 5, ["not"] = 5 }
local PREFIXES, TIGHTEST = { neg = "-", ["not"] = "not " }, 6

---@class moonlab.ga.Node
---@field name string A function's, an input's, or a constant as text.
---@field children moonlab.ga.Node[] Its arguments.

---@param value number
---@return string
local function constant_text(value)
  local short = ("%.12g"):format(value)
  return tonumber(short) == value and short or ("%.17g"):format(value)
end

---@param program moonlab.ga.Program
---@return moonlab.ga.Node root
function M.tree(program)
  local stack = {}
  for place = 1, #program do
    local kind, input, value = NODE:unpack(program.code, place * NODE_SIZE + 1)
    local name, arity = native.node_kinds[kind].name, native.node_kinds[kind].arity
    local node = { name = name, children = {} }
    for i = arity, 1, -1 do
      node.children[i] = table.remove(stack)
    end
    if arity == 0 then
      node.name = name == "input" and program.inputs[input + 1] or constant_text(value)
    end
    table.insert(stack, node)
  end
  return stack[1]
end

---@param node moonlab.ga.Node
---@param least integer It gets brackets unless it binds this tightly.
---@return string
local function formula(node, least)
  local first, second = table.unpack(node.children)
  local binding = BINDING[node.name]
  local written
  if not first then
    binding, written = node.name:find("^%-") and BINDING.neg or TIGHTEST, node.name
  elseif not binding then
    local arguments = {}
    for i, argument in ipairs(node.children) do
      arguments[i] = formula(argument, 0)
    end
    binding, written = TIGHTEST, ("%s(%s)"):format(node.name, table.concat(arguments, ", "))
  elseif PREFIXES[node.name] then
    written = PREFIXES[node.name] .. formula(first, TIGHTEST)
  else
    written = ("%s %s %s"):format(formula(first, binding), node.name, formula(second, binding + 1))
  end
  return binding < least and "(" .. written .. ")" or written
end

---A candidate of genetic programming. Call it with one number for each input. It prints as a formula, and `#` counts
---its nodes.
---@class moonlab.ga.Program
---@field inputs string[] Their names.
---@field code string Its nodes, for the engine.
---@operator call(number): number
---@operator len: integer
local Program = kinds.define("ga.Program", function(program)
  return formula(M.tree(program), 0)
end)
Program.__call = native.call_program

function Program:__len()
  return #self.code // NODE_SIZE - 1
end

---A program with no code, which the engine copies.
---@param genome moonlab.ga.Genome
---@return moonlab.ga.Program
function M.prototype(genome)
  return setmetatable({ inputs = genome.inputs }, Program) --[[@as moonlab.ga.Program]]
end

---@param genome moonlab.ga.Genome
---@param code string
---@return moonlab.ga.Program
local function new(genome, code)
  local program = M.prototype(genome)
  program.code = code
  return program
end

---@param genome moonlab.ga.Genome
---@param words integer[] A program as an event holds it.
---@return moonlab.ga.Program
function M.from_event(genome, words)
  return new(genome, ("=" .. ("i8"):rep(#words)):pack(table.unpack(words)))
end

---Says what is wrong with a call that C could not make.
---@param program moonlab.ga.Program
---@param ... any
function M.refuse_call(program, ...)
  local given = table.pack(...)
  local is_row = given.n == 1 and type(given[1]) == "table"
  if is_row then
    given = given[1]
  end
  for i, name in ipairs(program.inputs) do
    local value = given[i]
    if is_row and given[name] ~= nil then
      value = given[name]
    end
    if type(value) ~= "number" and type(value) ~= "boolean" then
      local names = table.concat(program.inputs, ", ")
      errors.raise("a program takes numbers, as in program(%s), and got %s for %s.", names, show.brief(value), name)
    end
  end
  errors.raise("this program's code has been changed, and is no longer a formula.")
end

---What stands for a part of a formula while Lua runs that. Its items are nodes, in the engine's order.
local Part = {}

---@param name string Of a kind of node.
---@param ... any Its arguments: parts or numbers.
---@return table part
local function combine(name, ...)
  local part = {}
  if select("#", ...) ~= M.NODES[name].arity then
    error(("%s takes %s"):format(name, text.count(M.NODES[name].arity, "argument")), 0)
  end
  for _, argument in ipairs({ ... }) do
    if type(argument) == "number" then
      argument = { NODE:pack(M.NODES.constant.kind, 0, argument) }
    elseif getmetatable(argument) ~= Part then
      error(("%s is given something that is no number"):format(name), 0)
    end
    table.move(argument, 1, #argument, #part + 1, part)
  end
  table.insert(part, NODE:pack(M.NODES[name].kind, 0, 0))
  return setmetatable(part, Part)
end

-- Lua's `and`, `or` and `not` cannot be given a meaning, so they are read as the operators that bind as they do.
local OPERATORS = { __add = "+", __sub = "-", __mul = "*", __div = "/", __band = "and", __bor = "or" }
local STAND_INS = { ["and"] = "&", ["or"] = "|", ["not"] = "~", ["if"] = "_ENV['if']" }
for event, name in next, OPERATORS do
  Part[event] = function(left, right)
    return combine(name, left, right)
  end
end

function Part.__unm(operand)
  return combine("neg", operand)
end

function Part.__bnot(operand)
  return combine("not", operand)
end

---@param genome moonlab.ga.Genome
---@param name string
---@return any
local function meaning_of(genome, name)
  for i, input in ipairs(genome.inputs) do
    if input == name then
      return setmetatable({ NODE:pack(M.NODES.input.kind, i - 1, 0) }, Part)
    end
  end
  if not (M.NODES[name] and M.NODES[name].arity > 0) then
    error(("%s is neither an input nor a function"):format(name), 0)
  end
  return function(...)
    return combine(name, ...)
  end
end

---Reads a formula, such as "x * x + 1". Lua's own parser does that, and works out a part that has only numbers.
---@param genome moonlab.ga.Genome
---@param written string
---@return moonlab.ga.Program
function M.parse(genome, written)
  local names = setmetatable({}, {
    __index = function(_, name)
      return meaning_of(genome, name)
    end,
  })
  ---@type boolean, any
  local ok, part = false, "it may hold only numbers, names, brackets, commas and + - * /"
  if written:find("^[%w_%s.,()*/+-]*$") and not written:find("%f[%w_]function%f[^%w_]") then
    local chunk = load("return (" .. written:gsub("[%a_][%w_]*", STAND_INS) .. "\n)", "=formula", "t", names)
    ok, part = errors.catch(chunk or error, "its brackets or operators are out of place", 0)
  end
  if type(part) == "number" then
    part = { NODE:pack(M.NODES.constant.kind, 0, part) }
  elseif not ok or getmetatable(part) ~= Part then
    errors.raise("%s is no formula: %s.", show.brief(written), ok and "it gives no number" or part)
  end
  return new(genome, NODE:pack(0, #part, 0) .. table.concat(part))
end

return M
