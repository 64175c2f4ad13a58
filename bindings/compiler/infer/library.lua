-- The C functions that compiled rules may call.
local builder = require("moonlab.compiler.infer.builder")
local errors = require("moonlab.compiler.infer.errors")
local metatables = require("moonlab.compiler.infer.metatables")
local numbers = require("moonlab.compiler.infer.numbers")
local operators = require("moonlab.compiler.infer.operators")
local ops = require("moonlab.compiler.ir.operations")
local outside = require("moonlab.compiler.infer.outside")
local pure = require("moonlab.compiler.infer.pure")
local shapes = require("moonlab.compiler.infer.shapes")
local strings = require("moonlab.compiler.infer.strings")
local tables = require("moonlab.compiler.infer.tables")
local types = require("moonlab.compiler.infer.types")

local M = {}

local NIL, INTEGER, STRING, TABLE = types.NIL, types.INTEGER, types.STRING, types.TABLE
local constant = builder.constant

---@type table<string, fun(b: moonlab.compiler.Builder, ...: moonlab.compiler.Value): moonlab.compiler.Values>
local LIBRARY = {}
---These take the arguments as they come, a list of unknown length included. With nil they leave the call to LIBRARY.
---@type table<string, fun(b: moonlab.compiler.Builder, arguments: moonlab.compiler.Values): moonlab.compiler.Values?>
local VARIADIC = {}

local function given(b, value)
  return value or b:stop()
end

local function a_table(b, value)
  return b:narrow(given(b, value), TABLE, "a table was expected")
end

---The functions of `table` would call __len.
local function a_list(b, value)
  value = a_table(b, value)
  if metatables.may_have(value.type, "__len") then
    b:refuse("the table library is not compiled for a table with __len")
  end
  return value
end

local function a_string(b, value)
  return b:split(given(b, value), STRING, function(text) return text end,
    function(other) return operators.concat(b, { other }) end)
end

local function an_integer(b, value, otherwise)
  if not otherwise then
    return numbers.integer(b, given(b, value))
  end
  return b:split(value or constant(nil), NIL, otherwise, function(number) return numbers.integer(b, number) end)
end

local function just(value)
  return function() return constant(value) end
end

-- The basic functions.

function LIBRARY.require(b, name)
  local known, text = types.scalar(given(b, name).type)
  local seen = b.program.world
  local module = known and type(text) == "string"
    and b.program:type_of(seen:look("module", b.program.loaded.value, text), seen)
  if not module or module.kinds & types.FALSY ~= 0 then
    b:refuse("require is compiled only for a module that is loaded already")
  end
  return { { type = module } }
end

VARIADIC.error, VARIADIC.assert, VARIADIC.pcall = errors.error, errors.assert, errors.pcall

function VARIADIC.xpcall(b, arguments)
  return b:call(b:from_prelude("xpcall"), arguments)
end

---Compiled code has a collector of its own, which needs no telling.
function LIBRARY.collectgarbage(b, option)
  if option and select(2, types.scalar(option.type)) ~= "collect" then
    b:refuse("collectgarbage is compiled only with no option")
  end
  return { constant(0) }
end

function VARIADIC.decline(b)
  return b:stop()
end

function LIBRARY.type(b, value)
  value = b:narrow(given(b, value), ~types.OPAQUE, "the type of this value is not known to compiled code")
  local names = types.none
  for _, name in ipairs({ "boolean", "function", "nil", "number", "string", "table" }) do
    names = value.type.kinds & operators.KINDS[name] ~= 0 and types.join(names, types.of(name)) or names
  end
  local function from(i)
    return i == #names.strings and constant(names.strings[i])
      or b:split(value, operators.KINDS[names.strings[i]], just(names.strings[i]), function() return from(i + 1) end)
  end
  local name = from(1)
  name.type_of = value
  return { name }
end

function LIBRARY.ipairs(b, t)
  return { { type = b.program:builtin("ipairs step") }, given(b, t), constant(0) }
end

LIBRARY["moonlab.pairs"] = function(b, t)
  t = a_table(b, t)
  return metatables.by_metatable(b, t, "__pairs", function(handler)
    return b:take(b:call(handler, { t }), 3)
  end, function()
    if metatables.may_have(t.type, "__pairs") then
      b:stop("tables with and without __pairs meet in one loop")
    end
    return { { type = b.program:builtin("pairs step") }, t, constant(nil) }
  end)
end

---Compiled code cannot follow Lua's own order. So of a table with several pairs it knows only that there is a first.
function LIBRARY.next(b, t, key)
  if key and key.type.kinds ~= NIL then
    b:refuse("next is compiled only to ask whether a table is empty, or to copy one; use pairs")
  end
  t = a_table(b, t)
  local is_one_value = not b.instruction.open and #b.instruction.outs <= 1
  types.shape(t.type)
  return b:choose(b:compute(ops.is_empty, types.boolean, t), function() return { constant(nil) } end, function()
    return b:choose(b:compute(ops.has_one_pair, types.boolean, t), function()
      return b:in_lua("only_pair", { type = b.program:builtin("pairs step") }, t)
    end, function()
      b:guard(b:is(tables.raw_get(b, t, constant(false)), NIL), "next is not compiled where it may give false")
      for name, held in next, is_one_value and {} or types.shape(t.type).slots do
        b:guard(constant(held.kinds & types.FALSE == 0 or name == shapes.KEY), "next is not compiled where it may give false")
      end
      return { { type = types.opaque }, { type = types.opaque } }
    end)
  end)
end

function LIBRARY.select(b, which, ...)
  local values, known, index = { ... }, types.scalar(given(b, which).type)
  if known and index == "#" then
    return { constant(#values) }
  end
  which = an_integer(b, which)
  local function from(i)
    if i > #values then
      b:guard(numbers.compare(b, "lt", constant(0), which), "select counts from the end")
      return {}
    end
    return b:choose(numbers.compare(b, "eq", which, constant(i)), function() return { table.unpack(values, i) } end,
      function() return from(i + 1) end)
  end
  return known and index == -1 and { given(b, values[#values]) } or from(1)
end

function LIBRARY.rawget(b, t, key)
  return { tables.raw_get(b, a_table(b, t), given(b, key)) }
end

function LIBRARY.rawset(b, t, key, value)
  tables.raw_set(b, a_table(b, t), given(b, key), given(b, value))
  return { b:current(t) }
end

function LIBRARY.rawlen(b, value)
  return { tables.raw_length(b, a_table(b, value)) }
end

function LIBRARY.rawequal(b, x, y)
  return { operators.raw_equal(b, given(b, x), given(b, y)) }
end

function LIBRARY.setmetatable(b, t, metatable)
  t, metatable = a_table(b, t), b:narrow(given(b, metatable), TABLE | NIL)
  tables.writable(b, t, constant(nil))
  metatables.set(b, t, metatable)
  return { t }
end

function LIBRARY.getmetatable(b, value)
  value = b:narrow(given(b, value), ~(STRING | types.OPAQUE), "this metatable is not known to compiled code")
  return metatables.by_metatable(b, value, nil,
    function(metatable) return { metatable } end, function() return { constant(nil) } end)
end

function LIBRARY.tostring(b, value)
  return { b:split(given(b, value), STRING | types.NUMBER, function(plain) return a_string(b, plain) end,
    function(other)
      return metatables.by_event(b, other, "__tostring", function(handler)
        return b:narrow(b:take(b:call(handler, { other }), 1)[1], STRING, "__tostring gives no string")
      end, function() return pure.call(b, "tostring", { other })[1] end)
    end) }
end

function LIBRARY.tonumber(b, value, base)
  if not base and given(b, value).type.kinds & ~types.NUMBER == 0 then
    return { value }
  end
  return pure.call(b, "tonumber", { value, base })
end

-- moonlab

---A container has its own ways to be copied and compared.
local function refuse_containers(b, value, event)
  shapes.each_within(value.type, function(shape)
    if metatables.may_have({ kinds = TABLE, shape = shape }, event) then
      b:refuse("copying or comparing a set, map, queue or heap is not compiled")
    end
  end)
  return value
end

LIBRARY["moonlab.copy"] = function(b, value)
  return { b:split(value or constant(nil), TABLE, function(t)
    local shape = types.shape(t.type)
    refuse_containers(b, t, "__duplicate")
    shapes.each_within(t.type, function(inner) inner:mark("copied") end)
    return b:compute(ops.copy, { kinds = TABLE, shape = shape }, { shape = shape }, t)
  end, function(other) return other end) }
end

LIBRARY["moonlab.equal"] = function(b, x, y)
  return { b:compute(ops.same_content, types.boolean, refuse_containers(b, x or constant(nil), "__content"),
    refuse_containers(b, y or constant(nil), "__content")) }
end

LIBRARY["moonlab.key"] = function(b, value, name)
  b:narrow(name or constant(nil), STRING | NIL, "a name was expected")
  return { b:compute(ops.key, types.string, refuse_containers(b, given(b, value), "__content")) }
end

for _, name in ipairs({ "heap", "heap_push", "heap_first" }) do
  VARIADIC["moonlab." .. name] = function(b, arguments)
    return b:call(b:from_prelude(name), arguments)
  end
end

LIBRARY["program.run"] = function(b, ...)
  local inputs = { ... }
  for i, input in ipairs(inputs) do
    inputs[i] = numbers.float(b, input)
  end
  return { b:compute(ops.run_program, types.float, inputs) }
end

LIBRARY["program.size"] = function(b)
  return { b:compute(ops.program_size, types.length) }
end

-- table

LIBRARY["table.insert"] = function(b, t, at, value, extra)
  t = a_list(b, t)
  if extra or not at then
    b:stop()
  elseif value then
    return b:in_lua("insert", t, an_integer(b, at), value)
  end
  tables.set(b, t, numbers.arithmetic(b, "add", tables.length(b, t), constant(1)), at)
  return {}
end

LIBRARY["table.remove"] = function(b, t, at)
  t = a_list(b, t)
  return b:in_lua("remove", t, an_integer(b, at, function() return tables.length(b, t) end))
end

LIBRARY["table.move"] = function(b, from, first, last, at, to)
  from = a_list(b, from)
  to = to and to.type.kinds ~= NIL and a_list(b, to) or from
  if metatables.may_have(from.type, "__eq") or metatables.may_have(to.type, "__eq") then
    b:refuse("table.move on tables with __eq is not compiled")
  end
  if not to.type.object then
    types.shape(to.type):mark("filled")
  end
  return b:in_lua("move", from, an_integer(b, first), an_integer(b, last), an_integer(b, at), to,
    b:compute(ops.identical, types.boolean, from, to))
end

local MOST_UNPACKED = 32

LIBRARY["table.unpack"] = function(b, t, first, last)
  t = a_list(b, t)
  local is_whole = not first and not last
  first, last = an_integer(b, first, just(1)), an_integer(b, last, function() return tables.length(b, t) end)
  local from, to = first.type.low, last.type.low
  if types.scalar(first.type) and types.scalar(last.type) and to + 0.0 - from < MOST_UNPACKED then
    local values = {}
    for i = from, to do
      values[#values + 1] = tables.get(b, t, constant(i))
    end
    return values
  end
  local rest = is_whole and t or b:in_lua("slice", t, first, last)[1]
  b:compute(ops.check_unpack, nil, { shape = types.shape(rest.type) }, rest)
  return { rest = rest }
end

LIBRARY["table.pack"] = function(b, ...)
  local t = tables.new(b, select("#", ...))
  tables.fill(b, t, 0, { ... })
  tables.set(b, t, constant("n"), constant(select("#", ...)))
  return { t }
end

LIBRARY["table.concat"] = function(b, t, separator, first, last)
  t = a_list(b, t)
  separator = b:split(separator or constant(nil), NIL, just(""), function(text) return a_string(b, text) end)
  if first then
    return b:in_lua("concat_slice", t, separator, an_integer(b, first, just(1)),
      an_integer(b, last, function() return tables.length(b, t) end))
  end
  types.shape(t.type)
  return { b:compute(ops.join, types.string, t, tables.length(b, t), separator) }
end

LIBRARY["moonlab.sort"] = function(b, t, before)
  t = a_list(b, t)
  return b:in_lua("sort", t, before)
end

-- string

LIBRARY["string.len"] = function(b, text)
  return { operators.length(b, a_string(b, text)) }
end

LIBRARY["string.sub"] = function(b, text, first, last)
  return {
    b:compute(ops.substring, types.string, a_string(b, text), an_integer(b, first), an_integer(b, last, just(-1))),
  }
end

local BYTE = types.or_nil(types.range(0, 255))

LIBRARY["string.byte"] = function(b, text, first, last)
  text, first = a_string(b, text), an_integer(b, first, just(1))
  if not last then
    return { b:compute(ops.byte, BYTE, text, first), least = 0 }
  end
  local part = b:compute(ops.substring, types.string, text, first, an_integer(b, last, function() return first end))
  local rest = b:in_lua("bytes", part)[1]
  b:compute(ops.check_unpack, nil, { shape = types.shape(rest.type) }, rest)
  return { rest = rest }
end

LIBRARY["string.gmatch"] = function(b, text, pattern, first)
  if first then
    b:refuse("string.gmatch with a third argument is not compiled")
  end
  return strings.gmatch(b, given(b, text), pattern) or b:in_lua("gmatch", text, pattern)
end

LIBRARY["string.format"] = function(b, ...)
  local text = strings.format(b, ...)
  return text and { text } or pure.call(b, "string.format", { ... })
end

LIBRARY["string.gsub"] = function(b, text, pattern, replacement, most)
  if given(b, replacement).type.kinds & (TABLE | types.FUNCTION) == 0 then
    return pure.call(b, "string.gsub", { text, pattern, replacement, most })
  end
  return b:in_lua("gsub", a_string(b, text), a_string(b, pattern), replacement, an_integer(b, most, just(math.maxinteger)))
end

-- math

LIBRARY["math.random"] = function(b, low, high, extra)
  b.program.has_effects = true
  if extra then
    b:stop()
  elseif not low then
    return { b:compute(ops.random_float, types.float) }
  end
  local is_any = not high and select(2, types.scalar(low.type)) == 0 and low.type.high == 0
  low, high = high and an_integer(b, low) or constant(1), an_integer(b, high or low)
  b:guard(is_any and constant(true) or numbers.compare(b, "le", low, high))
  local drawn = is_any and types.integer or types.range(low.type.low, math.max(low.type.low, high.type.high))
  return { b:compute(ops.random_integer, drawn, low, high) }
end

for _, name in ipairs({ "sqrt", "sin", "cos", "tan", "asin", "acos", "exp" }) do
  LIBRARY["math." .. name] = function(b, x)
    return { b:compute(ops["math_" .. name], types.float, numbers.float(b, given(b, x))) }
  end
end

for name, otherwise in next, { atan = 1.0, log = false } do
  LIBRARY["math." .. name] = function(b, x, y)
    x = numbers.float(b, given(b, x))
    return { b:split(y or constant(nil), NIL, function()
      return otherwise and b:compute(ops.math_atan2, types.float, x, constant(1.0))
        or b:compute(ops.math_log, types.float, x)
    end, function(second)
      return b:compute(otherwise and ops.math_atan2 or ops.math_log_base, types.float, x, numbers.float(b, second))
    end) }
  end
end

for _, name in ipairs({ "floor", "ceil" }) do
  LIBRARY["math." .. name] = function(b, x)
    return { b:split(numbers.number(b, given(b, x)), INTEGER, function(whole) return whole end, function(float)
      return b:compute(ops["math_" .. name], types.integer, float, "math." .. name .. " is given a huge number")
    end) }
  end
end

LIBRARY["math.abs"] = function(b, x)
  return { b:split(numbers.number(b, given(b, x)), INTEGER, function(whole)
    local low, high = whole.type.low, whole.type.high
    return b:compute(ops.abs_integer, low == math.mininteger and types.integer or types.range(0, math.max(-low, high)),
      whole)
  end, function(float) return b:compute(ops.abs_float, types.float, float) end) }
end

LIBRARY["math.type"] = function(b, x)
  x = b:narrow(given(b, x), ~types.OPAQUE, "the type of this value is not known to compiled code")
  return { b:split(x, INTEGER, just("integer"), function(other)
    return b:split(other, types.FLOAT, just("float"), just(nil))
  end) }
end

for _, name in ipairs({ "max", "min" }) do
  VARIADIC["math." .. name] = function(b, arguments)
    return arguments.rest
      and b:in_lua(name, arguments.rest, arguments[1] and LIBRARY["math." .. name](b, table.unpack(arguments))[1])
  end
  LIBRARY["math." .. name] = function(b, best, ...)
    best = numbers.number(b, given(b, best))
    for _, other in ipairs({ ... }) do
      local x, y = best, numbers.number(b, other)
      if x.type.kinds == INTEGER and y.type.kinds == INTEGER then
        local t = types.range(math[name](x.type.low, y.type.low), math[name](x.type.high, y.type.high))
        best = b:compute(ops[name .. "_integers"], t, x, y)
      else
        local replaces = name == "max" and numbers.compare(b, "lt", x, y) or numbers.compare(b, "lt", y, x)
        best = b:pick(replaces, function() return y end, function() return x end)
      end
    end
    return { best }
  end
end

local REFUSALS = {
  pairs = "this pairs has no fixed order; moonlab's own has",
  ["table.sort"] = "this table.sort has no fixed order for equal items; moonlab's own has",
  ["ipairs step"] = "the iterator of ipairs is compiled only in a for loop",
  ["pairs step"] = "the iterator of pairs is compiled only in a for loop",
}

---@param b moonlab.compiler.Builder
---@param callee moonlab.compiler.Callee Of a C function.
---@param arguments moonlab.compiler.Values
---@return moonlab.compiler.Values
function M.call(b, callee, arguments)
  local name = callee.builtin
  if not name then
    b:refuse("%s is a C function that the compiler does not know", callee.name or "what is called")
  elseif outside.BUILTINS[name] then
    return outside.BUILTINS[name](b, callee, b:all(arguments))
  elseif not (LIBRARY[name] or VARIADIC[name] or pure.knows(name)) then
    b:refuse("%s", REFUSALS[name] or name .. " is not compiled")
  end
  ---@cast name string
  local results = VARIADIC[name] and VARIADIC[name](b, arguments)
  if results then
    return results
  end
  return LIBRARY[name] and LIBRARY[name](b, table.unpack(b:all(arguments))) or pure.call(b, name, b:all(arguments))
end

return M
