-- Reads what string.dump gives for a Lua 5.4 function: see ldump.c.
local refusal = require("moonlab.compiler.refusal")

local M = {}

---@class moonlab.compiler.Prototype
---@field parameters integer
---@field vararg boolean
---@field frame_size integer
---@field code integer[]
---@field constants table<integer, any> From 0.
---@field upvalues { in_stack: boolean, index: integer, name: string? }[]
---@field children moonlab.compiler.Prototype[]
---@field lines integer[] Of each instruction; empty when stripped.
---@field file string
---@field dump { bytes: string, source: string, first: integer, last: integer } Where it stands in the dump.
---@field line integer
---@field blocks? table<integer, moonlab.compiler.Block> Set by the flow stage.

local HEADER = "\27Lua\x54\0\x19\x93\r\n\x1a\n" .. string.pack("=BBBjn", 4, 8, 8, 0x5678, 370.5)
local FALSE, TRUE, INTEGER, FLOAT, NIL = 1, 17, 3, 19, 0
local ABSOLUTE_LINE = -0x80

---@class moonlab.compiler.Reader
---@field bytes string
---@field at integer
local Reader = {}
Reader.__index = Reader

---@param format string
---@return any
function Reader:take(format)
  local value
  value, self.at = string.unpack(format, self.bytes, self.at)
  return value
end

---@return integer
function Reader:size()
  local size = 0
  repeat
    local byte = self:take("B")
    size = size << 7 | byte & 0x7F
  until byte >= 0x80
  return size
end

---@return string?
function Reader:text()
  local size = self:size()
  return size > 0 and self:take("c" .. size - 1) or nil
end

---@param read_item fun(): any
---@param first? integer
---@return table
function Reader:list(read_item, first)
  local items, from = {}, first or 1
  for i = from, from + self:size() - 1 do
    items[i] = read_item()
  end
  return items
end

---@return any
function Reader:constant()
  local kind = self:take("B")
  if kind == INTEGER or kind == FLOAT then
    return self:take(kind == INTEGER and "=j" or "=n")
  elseif kind == FALSE or kind == TRUE then
    return kind == TRUE
  end
  return kind ~= NIL and self:text() or nil
end

---@param line integer Where the function begins.
---@return integer[]
function Reader:lines(line)
  local lines = self:list(function() return self:take("b") end)
  local absolute = {}
  for _ = 1, self:size() do
    local pc = self:size()
    absolute[pc + 1] = self:size()
  end
  for pc, step in ipairs(lines) do
    line = step == ABSOLUTE_LINE and absolute[pc] or line + step
    lines[pc] = line
  end
  return lines
end

---@param file string
---@return moonlab.compiler.Prototype
function Reader:prototype(file)
  local start = self.at
  self:text()
  self.source = self.source or self.bytes:sub(start, self.at - 1) -- only the outermost function has it
  local dump = { bytes = self.bytes, source = self.source, first = self.at }
  local proto = { file = file, dump = dump, line = self:size() }
  self:size()
  proto.parameters = self:take("B")
  proto.vararg = self:take("B") ~= 0
  proto.frame_size = self:take("B")
  proto.code = self:list(function() return self:take("=I4") end)
  proto.constants = self:list(function() return self:constant() end, 0)
  proto.upvalues = self:list(function()
    local in_stack, index = self:take("B"), self:take("Bx")
    return { in_stack = in_stack ~= 0, index = index }
  end)
  proto.children = self:list(function() return self:prototype(file) end)
  proto.lines = self:lines(proto.line)
  self:list(function() return { self:text(), self:size(), self:size() } end) -- the local variables
  for i, name in ipairs(self:list(function() return self:text() end)) do
    proto.upvalues[i].name = name
  end
  dump.last = self.at - 1
  return proto
end

---@param proto moonlab.compiler.Prototype
---@return string chunk What `string.dump` would give for a closure of it.
function M.chunk_of(proto)
  local dump = proto.dump
  return HEADER .. string.char(#proto.upvalues) .. dump.source .. dump.bytes:sub(dump.first, dump.last)
end

---@param closure function A Lua function.
---@return moonlab.compiler.Prototype
function M.read(closure)
  local bytes = string.dump(closure)
  if bytes:sub(1, #HEADER) ~= HEADER then
    refusal.raise(nil, "this Lua's bytecode is not that of a standard Lua 5.4")
  end
  local reader = setmetatable({ bytes = bytes, at = #HEADER + 2 }, Reader)
  return reader:prototype(debug.getinfo(closure, "S").short_src)
end

return M
