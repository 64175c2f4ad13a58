-- The type of imported data, from one walk over what is there now.
-- It is wider than that data needs, so that later data is likely to fit too.
local core = require("moonlab.native.core")
local shapes = require("moonlab.compiler.infer.shapes")
local types = require("moonlab.compiler.infer.types")
local world = require("moonlab.compiler.read.world")

local M = {}

local ITEM, OTHER, KEY, META = shapes.ITEM, shapes.OTHER, shapes.KEY, shapes.META
local MOST_GROUPS, DEEPEST_LIST, MOST_FUNCTIONS, MOST_SORTED = 200, 6, 64, 100
-- After so many mismatches, every integer takes eight bytes, and then every number may be of either kind.
local WIDE_AFTER, MIXED_AFTER = 3, 5
local RANGES = { { 0, 95 }, { -8, 95 }, { 0, 0x7FFFFFFF }, { -0x7FFFFFFF, 0x7FFFFFFF } }

---The tables that stand in like places, which get one shape.
---@class moonlab.compiler.Group
---@field shape moonlab.compiler.Shape
---@field parent? moonlab.compiler.Group
---@field via? string|integer The parent's slot.
---@field depth integer
---@field slots table<string|integer, moonlab.compiler.Summary>
---@field fields integer
---@field has_items? boolean
---@field has_gaps? boolean
---@field metatable? table The one that was met last.

---The values met in one slot.
---@class moonlab.compiler.Summary
---@field kinds integer
---@field low integer
---@field high integer
---@field group? moonlab.compiler.Group
---@field functions moonlab.compiler.Type

---@class moonlab.compiler.Walk
---@field program moonlab.compiler.Program
---@field variable moonlab.compiler.Variable
---@field groups moonlab.compiler.Group[]
---@field waiting table[]
---@field holders table<table, table> Where each table was first met.
---@field keys table<table, any>
local Walk = {}
Walk.__index = Walk

local THROUGH_METATABLE = {}

local function new_summary()
  return { kinds = 0, low = math.maxinteger, high = math.mininteger, functions = types.none }
end

---A field that comes again on the way down, as `next` does in a linked list, is taken to lead to tables of one kind.
---@param parent moonlab.compiler.Group?
---@param via string|integer?
---@return moonlab.compiler.Group
function Walk:group_under(parent, via)
  local ancestor = parent and (type(via) == "string" or parent.depth >= DEEPEST_LIST) and parent
  while ancestor and ancestor.via ~= via do
    ancestor = ancestor.parent
  end
  if parent and (ancestor or #self.groups >= MOST_GROUPS) then
    return ancestor or parent
  end
  local group = {
    shape = shapes.new(self.program), parent = parent, via = via, depth = parent and parent.depth + 1 or 0, slots = {},
    fields = 0,
  }
  table.insert(self.groups, group)
  return group
end

---A function or a metatable is a constant, so the facts must say where to find it.
---@param holder table?
---@param key any
function Walk:record_path(holder, key)
  local seen, steps = self.program.world, {}
  while holder do
    table.insert(steps, { holder, key })
    holder, key = self.holders[holder], self.keys[holder]
  end
  seen:look(self.variable.look, self.variable.holder, self.variable.key)
  for i = #steps, 1, -1 do
    holder, key = steps[i][1], steps[i][2]
    if key == nil then
      self.program:refuse(("%s has a key that is a function or an object"):format(self.variable.name))
    elseif key == THROUGH_METATABLE then
      seen:look("metatable", holder)
    else
      seen:look("field", holder, key)
    end
  end
end

---@param value table|function
---@param holder table?
---@param key any Nil when the value is itself a key.
---@return moonlab.compiler.Type
function Walk:constant(value, holder, key)
  if not self.program.world.numbers[value] then
    self:record_path(holder, key)
  end
  return self.program:type_of(value, self.program.world)
end

function Walk:add_table(summary, value, holder, key, parent, via)
  local program = self.program
  local met = program.group_of[value]
  summary.group = summary.group or self:group_under(parent, via)
  if met then
    met.shape:merge(summary.group.shape)
  else
    if program.constants[value] then
      program:add_import(program.imports.tables, value)
    end
    program.group_of[value], self.holders[value], self.keys[value] = summary.group, holder, key
    table.insert(self.waiting, value)
  end
end

local KINDS = { boolean = types.BOOLEAN, float = types.FLOAT, string = types.STRING, ["nil"] = types.NIL }

---@param summary moonlab.compiler.Summary
---@param value any
---@param holder table?
---@param key any
---@param parent moonlab.compiler.Group?
---@param via string|integer?
function Walk:add(summary, value, holder, key, parent, via)
  local kind = math.type(value) or type(value)
  if kind == "integer" then
    summary.kinds = summary.kinds | types.INTEGER
    summary.low, summary.high = math.min(summary.low, value), math.max(summary.high, value)
  elseif KINDS[kind] then
    summary.kinds = summary.kinds | KINDS[kind]
  elseif kind == "table" then
    self:add_table(summary, value, holder, key, parent, via)
  elseif kind == "function" then
    summary.functions = types.join(summary.functions, self:constant(value, holder, key))
    if #summary.functions.callees > MOST_FUNCTIONS then
      self.program:refuse(("%s changes, and holds more than %d functions"):format(self.variable.name, MOST_FUNCTIONS))
    end
  else
    self.program:refuse(("%s changes, and holds a heap, a model, a dataset, a file or a coroutine"):format(
      self.variable.name))
  end
end

function Walk:add_to(group, slot, value, holder, key)
  local summary = group.slots[slot]
  if not summary then
    summary = new_summary()
    group.slots[slot] = summary
    if type(slot) == "string" then
      group.fields = group.fields + 1
    end
  end
  self:add(summary, value, holder, key, group, slot)
end

---The order of `next` differs from run to run. Were it followed, so would the C, and no build would be found again.
---@param t table
---@param length integer
---@return any[] keys All but 1 to `length`. The names of a record come sorted.
local function other_keys(t, length)
  local keys, are_names = {}, true
  for key in next, t do
    if math.type(key) ~= "integer" or key < 1 or key > length then
      keys[#keys + 1] = key
      are_names = are_names and type(key) == "string"
    end
  end
  if are_names and #keys <= MOST_SORTED then
    core.sort(keys)
  end
  return keys
end

---@param t table
function Walk:visit(t)
  local group, length = self.program.group_of[t], 0
  while rawget(t, length + 1) ~= nil do
    length = length + 1
    self:add_to(group, ITEM, rawget(t, length), t, length)
  end
  group.has_items = group.has_items or length > 0
  for _, key in ipairs(other_keys(t, length)) do
    local value = rawget(t, key)
    if type(key) == "string" and (group.slots[key] or group.fields <= shapes.MOST_FIELDS) then
      self:add_to(group, key, value, t, key)
    else
      group.has_gaps = group.has_gaps or type(key) == "number"
      local slot = type(key) == "number" and ITEM or OTHER
      if world.is_scalar(key) then
        self:add_to(group, slot, value, t, key)
      else
        self:add_to(group, slot, value, t, nil)
      end
      self:add_to(group, KEY, key, t, nil)
    end
  end
  local metatable = debug.getmetatable(t)
  if metatable and self.program:is_imported(metatable) then
    self:add_to(group, META, metatable, t, THROUGH_METATABLE)
  elseif metatable and group.metatable ~= metatable then
    group.metatable = metatable
    group.shape:add_metatable(self:constant(metatable, t, THROUGH_METATABLE).object)
  end
end

---@param summary moonlab.compiler.Summary
---@param narrowest integer Among the RANGES.
---@return moonlab.compiler.Type
function Walk:type_of(summary, narrowest)
  local mismatches, kinds = self.program.mismatches, summary.kinds
  if kinds & types.NUMBER ~= 0 and mismatches >= MIXED_AFTER then
    kinds = kinds | types.NUMBER
  end
  local t = types.with(types.integer, { kinds = kinds })
  for i = narrowest, #RANGES do
    local low, high = table.unpack(RANGES[i])
    if mismatches < WIDE_AFTER and low <= summary.low and summary.high <= high then
      t.low, t.high = low, high
      break
    end
  end
  t = types.join(t, summary.functions)
  return summary.group and types.join(t, { kinds = types.TABLE, shape = summary.group.shape, old = true }) or t
end

---@param group moonlab.compiler.Group
function Walk:settle(group)
  local shape = group.shape
  shape:mark("imported")
  shape:mark("from one")
  if group.has_items then
    shape:mark("filled")
    shape:hold(KEY, types.range(1, types.LONGEST), true)
  end
  if group.has_gaps then
    shape:mark("sparse")
  end
  for slot, summary in core.pairs(group.slots) do
    shape:hold(slot, self:type_of(summary, slot == KEY and #RANGES or 1), true)
  end
end

---@param program moonlab.compiler.Program
---@param variable moonlab.compiler.Variable
---@return moonlab.compiler.Type
function M.of(program, variable)
  local walk = { program = program, variable = variable, groups = {}, waiting = {}, holders = {}, keys = {} }
  local summary = new_summary()
  setmetatable(walk, Walk):add(summary, world.peek(variable.look, variable.holder, variable.key))
  for _, t in ipairs(walk.waiting) do
    walk:visit(t)
  end
  for _, group in ipairs(walk.groups) do
    walk:settle(group)
  end
  return walk:type_of(summary, #RANGES - 1)
end

return M
