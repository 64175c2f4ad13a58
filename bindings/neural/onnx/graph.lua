-- Builds an ONNX graph, and writes it as a protocol buffer. The numbers of the fields are those of onnx.proto.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")

local M = {}

local IR_VERSION, OPERATORS_VERSION, ML_OPERATORS_VERSION = 8, 17, 2
local ML_DOMAIN = "ai.onnx.ml"

---@alias moonlab.neural.OnnxType "float"|"uint8"|"int64"|"string"|"double"

M.TYPES = { float = 1, uint8 = 2, int64 = 7, string = 8, double = 11 }
local PACKINGS = { float = "<f", int64 = "<i8", double = "<d" }

---Seven bits a byte, the lowest first.
---@param number integer
---@return string
local function varint(number)
  local bytes = ""
  while number >> 7 ~= 0 do
    bytes, number = bytes .. string.char(number & 0x7F | 0x80), number >> 7
  end
  return bytes .. string.char(number)
end

---One field of a message. A list is a repeated field.
---@param number integer
---@param value integer|number|string|any[]
---@return string
local function field(number, value)
  if type(value) == "table" then
    local parts = {}
    for i, item in ipairs(value) do
      parts[i] = field(number, item)
    end
    return table.concat(parts)
  elseif type(value) == "string" then
    return varint(number << 3 | 2) .. varint(#value) .. value
  elseif math.type(value) == "integer" then
    return varint(number << 3) .. varint(value --[[@as integer]])
  end
  return varint(number << 3 | 5) .. string.pack("<f", value)
end

-- By the type of an attribute's value: its field and its code, alone and in a list.
local ATTRIBUTES = {
  float = { single = { 2, 1 }, list = { 7, 6 } },
  integer = { single = { 3, 2 }, list = { 8, 7 } },
  string = { single = { 4, 3 }, list = { 9, 8 } },
}

---@param name string
---@param value number|string|any[]
---@return string
local function attribute(name, value)
  local is_list = type(value) == "table"
  local item = is_list and value[1] or value
  local number, code = table.unpack(ATTRIBUTES[math.type(item) or "string"][is_list and "list" or "single"])
  return field(1, name) .. field(number, value) .. field(20, code)
end

---@param name string
---@param element moonlab.neural.OnnxType
---@param shape (integer|string)[] A name stands for a size that the user picks.
---@return string
local function value_info(name, element, shape)
  local dimensions = {}
  for i, size in ipairs(shape) do
    dimensions[i] = field(type(size) == "string" and 2 or 1, size)
  end
  return field(1, name) .. field(2, field(1, field(1, M.TYPES[element]) .. field(2, field(1, dimensions))))
end

---Each method that makes a value gives its name.
---@class moonlab.neural.OnnxGraph
---@field package uses table<string, integer>
---@field package nodes string[]
---@field package constants string[]
---@field package inputs string[]
---@field package outputs string[]
local Graph = {}
Graph.__index = Graph

---@param output_names string[] No other value gets one of these names.
---@return moonlab.neural.OnnxGraph
function M.new(output_names)
  local uses = {}
  for _, name in ipairs(output_names) do
    uses[name] = 1
  end
  return setmetatable({ uses = uses, nodes = {}, constants = {}, inputs = {}, outputs = {} }, Graph)
end

---@param graph moonlab.neural.OnnxGraph
---@param stem string
---@return string
local function new_name(graph, stem)
  local name = stem
  while graph.uses[name] do
    graph.uses[stem] = graph.uses[stem] + 1
    name = stem .. "_" .. graph.uses[stem]
  end
  graph.uses[name] = 1
  return name
end

---@param name string It gets a number when it is taken.
---@param element moonlab.neural.OnnxType
---@param shape (integer|string)[]
---@return string
function Graph:input(name, element, shape)
  name = new_name(self, name)
  table.insert(self.inputs, value_info(name, element, shape))
  return name
end

---@param name string One of the names that the graph was made with.
---@param value string
---@param element moonlab.neural.OnnxType
---@param shape (integer|string)[]
function Graph:output(name, value, element, shape)
  table.insert(self.nodes, field(1, value) .. field(2, name) .. field(4, "Identity"))
  table.insert(self.outputs, value_info(name, element, shape))
end

---@param element moonlab.neural.OnnxType
---@param values any[]|string A list, or its packed numbers.
---@param shape? integer[] By default that of the list.
---@return string
function Graph:constant(element, values, shape)
  local name = new_name(self, "/constant")
  local head = field(1, shape or { #values }) .. field(2, M.TYPES[element]) .. field(8, name)
  if type(values) == "table" and element ~= "string" then
    local packed = {}
    for i, value in ipairs(values) do
      packed[i] = PACKINGS[element]:pack(value)
    end
    values = table.concat(packed)
  end
  table.insert(self.constants, head .. field(element == "string" and 6 or 9, values))
  return name
end

---@param element moonlab.neural.OnnxType
---@param value number
---@return string
function Graph:scalar(element, value)
  return self:constant(element, { value }, {})
end

---@param operator string
---@param inputs (string|integer[])[] A list stands for a constant of those integers.
---@param attributes? table<string, number|string|any[]> Integers and floats are different types.
---@return string
function Graph:apply(operator, inputs, attributes)
  local names, encoded = {}, {}
  for i, input in ipairs(inputs) do
    names[i] = type(input) == "table" and self:constant("int64", input) or input
  end
  for i, name in ipairs(errors.names(attributes or {})) do
    encoded[i] = attribute(name, attributes --[[@as table]][name])
  end
  local output = new_name(self, "/" .. operator)
  local domain = operator == "LabelEncoder" and field(7, ML_DOMAIN) or ""
  table.insert(self.nodes, field(1, names) .. field(2, output) .. field(4, operator) .. field(5, encoded) .. domain)
  return output
end

---@param value string
---@param element moonlab.neural.OnnxType
---@return string
function Graph:cast(value, element)
  return self:apply("Cast", { value }, { to = M.TYPES[element] })
end

---The file.
---@param name string
---@param properties table<string, string>
---@return string
function Graph:bytes(name, properties)
  local graph = field(1, self.nodes) .. field(2, name) .. field(5, self.constants)
  local entries = {}
  for i, key in ipairs(errors.names(properties)) do
    entries[i] = field(1, key) .. field(2, properties[key])
  end
  return table.concat({
    field(1, IR_VERSION),
    field(2, "moonlab"),
    field(3, core.version),
    field(7, graph .. field(11, self.inputs) .. field(12, self.outputs)),
    field(8, { field(1, "") .. field(2, OPERATORS_VERSION), field(1, ML_DOMAIN) .. field(2, ML_OPERATORS_VERSION) }),
    field(14, entries),
  })
end

return M
