-- A shape stands for all tables that can meet in one variable, and says what they hold.
local core = require("moonlab.native.core")
local types = require("moonlab.compiler.infer.types")

local M = {}

-- The slots that are not fields: values under numbers, values under any other key, all those keys, and metatables that
-- are no constants.
local ITEM, OTHER, KEY, META = 1, 2, 3, 4
local MOST_FIELDS = 16
M.ITEM, M.OTHER, M.KEY, M.META, M.MOST_FIELDS = ITEM, OTHER, KEY, META, MOST_FIELDS
M.UNCOMPILED_EVENTS = { "__mode", "__gc", "__metatable" }

---@class moonlab.compiler.Shape
---@field program moonlab.compiler.Program
---@field merged? moonlab.compiler.Shape
---@field slots table<integer|string, moonlab.compiler.Type> Never nil: any key may be absent.
---@field marks table<string, true> See `mark`.
---@field metatables moonlab.compiler.Object[]
---@field length moonlab.compiler.Type Of the tables that exist before the rules run.
local Shape = {}
Shape.__index = Shape

---@param program moonlab.compiler.Program
---@return moonlab.compiler.Shape
function M.new(program)
  return setmetatable({ program = program, slots = {}, marks = {}, metatables = {}, length = types.none }, Shape)
end

---Shapes are merged by union-find. This is the one that stands for all that have met this one.
---@return moonlab.compiler.Shape
function Shape:root()
  local shape = self
  while shape.merged do
    shape = shape.merged --[[@as moonlab.compiler.Shape]]
  end
  if shape ~= self then
    self.merged = shape -- the next search is then shorter
  end
  return shape
end

---@param name integer|string
---@return moonlab.compiler.Type
function Shape:slot(name)
  return self:root().slots[name] or types.none
end

---@return string[] names In the order of `pairs`.
function Shape:fields()
  local names = {}
  for name in core.pairs(self:root().slots) do
    if type(name) == "string" then
      table.insert(names, name)
    end
  end
  return names
end

---@alias moonlab.compiler.Mark
---| "dictionary" Strings are keys like any other, and there are no fields.
---| "changed" The code makes or writes such tables.
---| "written" It may write one that an earlier call made.
---| "copied" Their items are copied as raw memory.
---| "state" They are part of a state.
---| "imported" A variable can reach them.
---| "filled" Items are stored in order, which suggests that there are no gaps.
---| "scattered" Items are stored at other places too.
---| "sparse" One has gaps, or is sure to get them.
---| "listed" A constructor may list nil before other items.
---| "from zero" One that exists already has the key 0.
---| "from one" One that exists already lacks it.
---| "wide" Each item must take eight bytes.

---Notes how the tables are used.
---@param mark moonlab.compiler.Mark
function Shape:mark(mark)
  local shape = self:root()
  if shape.marks[mark] then
    return
  end
  shape.marks[mark], shape.program.changed = true, true
  if mark == "dictionary" then
    for _, name in ipairs(shape:fields()) do
      local held = shape.slots[name]
      shape.slots[name] = nil
      shape:hold(name, held)
    end
  end
end

---@param name integer|string
---@param held moonlab.compiler.Type
---@param exact? boolean Do not widen: it is data, of which there is only so much.
function Shape:hold(name, held, exact)
  self.program:in_turn(function()
    local shape = self:root()
    if type(name) == "string" and shape.marks.dictionary then
      shape:hold(KEY, types.of(name))
      return shape:hold(OTHER, held, exact)
    end
    local before = shape:slot(name)
    local after = types.join(before, types.stored(held), not exact)
    if after ~= before then
      shape.slots[name], shape.program.changed = after, true
      if before == types.none and #shape:fields() > MOST_FIELDS then
        shape:mark("dictionary")
      end
    end
  end)
end

---Notes that `held` is stored under `key`.
---@param key moonlab.compiler.Type
---@param held moonlab.compiler.Type
---@param exact? boolean
function Shape:store(key, held, exact)
  if held.kinds == types.NIL then
    return
  elseif key.kinds & types.NUMBER ~= 0 then
    self:hold(ITEM, held, exact)
    self:hold(KEY, key.kinds & types.FLOAT ~= 0 and types.number or types.only(key, types.INTEGER), exact)
  end
  if key.kinds & types.STRING ~= 0 and key.strings then
    for _, name in ipairs(key.strings) do
      self:hold(name, held, exact)
    end
  elseif key.kinds & types.STRING ~= 0 then
    self:mark("dictionary")
  end
  local others = types.only(key, ~(types.NIL | types.NUMBER | (key.strings and types.STRING or 0)))
  if others.kinds ~= 0 then
    self:hold(OTHER, held, exact)
    self:hold(KEY, others)
  end
end

---@param key moonlab.compiler.Type
---@return moonlab.compiler.Type found Nil included.
function Shape:find(key)
  local shape, found = self:root(), types.null
  if key.kinds & types.NUMBER ~= 0 then
    found = types.join(found, shape:slot(ITEM))
  end
  if key.kinds & types.STRING ~= 0 then
    for _, name in ipairs(key.strings or shape:fields()) do
      found = types.join(found, shape:slot(name))
    end
  end
  if key.kinds & shape:slot(KEY).kinds & ~types.NUMBER ~= 0 or key.kinds & types.BOOLEAN ~= 0 then
    found = types.join(found, shape:slot(OTHER))
  end
  return found
end

---@param metatable moonlab.compiler.Object
function Shape:add_metatable(metatable)
  local shape = self:root()
  for _, known in ipairs(shape.metatables) do
    if known == metatable then
      return
    end
  end
  table.insert(shape.metatables, metatable)
  shape.program:number_metatable(metatable)
  shape.program.changed = true
end

---@param other moonlab.compiler.Shape
function Shape:merge(other)
  if self:root() == other:root() then
    return
  end
  self.program:in_turn(function()
    local kept, gone = self:root(), other:root()
    if kept == gone then
      return
    end
    gone.merged, kept.program.changed = kept, true
    kept.length = types.join(kept.length, gone.length)
    for mark in core.pairs(gone.marks) do
      kept:mark(mark)
    end
    for _, metatable in ipairs(gone.metatables) do
      kept:add_metatable(metatable)
    end
    for name, held in core.pairs(gone.slots) do
      kept:hold(name, held, true)
    end
  end)
end

---Takes in a table that exists already.
---@param keys any[] In the order of `pairs`.
---@param type_at fun(key: any): moonlab.compiler.Type, moonlab.compiler.Type The types of the key and of its value.
function Shape:absorb(keys, type_at)
  local length = 0
  self:mark(keys[1] == 0 and "from zero" or "from one")
  for _, key in ipairs(keys) do
    if key == length + 1 then
      length = key
      self:mark("filled")
    elseif type(key) == "number" and key ~= 0 then
      self:mark("sparse")
    end
    local key_type, held = type_at(key)
    self:store(key_type, held, true)
  end
  self:root().length = types.join(self:root().length, types.of(length))
end

---@return integer? length When every such table is a list of that length.
function Shape:fixed_length()
  local shape = self:root()
  local marks = shape.marks
  if not (marks.changed or marks.state or marks.sparse or marks.imported) then
    return types.value_of(shape.length)
  end
end

---Visits each shape that a value of the type can hold, once.
---@param t moonlab.compiler.Type
---@param visit fun(shape: moonlab.compiler.Shape)
---@return boolean recursive Whether one of them can hold itself.
function M.each_within(t, visit)
  local open, recursive = {}, false
  local function enter(held)
    local shape = held.kinds & types.TABLE ~= 0 and types.shape(held)
    if shape and open[shape] == nil then
      open[shape] = true
      visit(shape)
      for _, inner in core.pairs(shape:root().slots) do
        enter(inner)
      end
      open[shape] = false
    elseif shape then
      recursive = recursive or open[shape]
    end
  end
  enter(t)
  return recursive
end

return M
