-- Lua's basic functions.
local builder = require("moonlab.compiler.infer.builder")
local common = require("moonlab.compiler.infer.library.common")
local copying = require("moonlab.compiler.read.copying")
local errors = require("moonlab.compiler.infer.library.errors")
local metatables = require("moonlab.compiler.infer.metatables")
local numbers = require("moonlab.compiler.infer.numbers")
local operators = require("moonlab.compiler.infer.operators")
local ops = require("moonlab.compiler.ir.operations")
local pure = require("moonlab.compiler.infer.library.pure")
local shapes = require("moonlab.compiler.infer.shapes")
local tables = require("moonlab.compiler.infer.tables")
local types = require("moonlab.compiler.infer.types")

local NIL, STRING, TABLE = types.NIL, types.STRING, types.TABLE
local constant = builder.constant
local given, a_table, a_string = common.given, common.a_table, common.a_string
local an_integer, just = common.an_integer, common.just
local LIBRARY, VARIADIC = common.LIBRARY, common.VARIADIC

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
  if option and types.value_of(option.type) ~= "collect" then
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
    if value.type.kinds & operators.KINDS[name] ~= 0 then
      names = types.join(names, types.of(name))
    end
  end
  local function from(i)
    local name = names.strings[i]
    if i == #names.strings then
      return constant(name)
    end
    return b:split(value, operators.KINDS[name], just(name), function() return from(i + 1) end)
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

local MAY_GIVE_FALSE = "next is not compiled where it may give false"

---Compiled code cannot follow Lua's own order. So of a table with several pairs it knows only that there is a first.
function LIBRARY.next(b, t, key)
  if key and key.type.kinds ~= NIL then
    b:refuse(copying.REFUSAL)
  end
  t = a_table(b, t)
  local is_one_value = not b.instruction.open and #b.instruction.outs <= 1
  types.shape(t.type)
  return b:choose(b:compute(ops.is_empty, types.boolean, t), function() return { constant(nil) } end, function()
    return b:choose(b:compute(ops.has_one_pair, types.boolean, t), function()
      return b:in_lua("only_pair", { type = b.program:builtin("pairs step") }, t)
    end, function()
      b:guard(b:is(tables.raw_get(b, t, constant(false)), NIL), MAY_GIVE_FALSE)
      if not is_one_value then
        for name, held in next, types.shape(t.type).slots do
          b:guard(constant(held.kinds & types.FALSE == 0 or name == shapes.KEY), MAY_GIVE_FALSE)
        end
      end
      return { { type = types.opaque }, { type = types.opaque } }
    end)
  end)
end

function LIBRARY.select(b, which, ...)
  local values, index = { ... }, types.value_of(given(b, which).type)
  if index == "#" then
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
  if index == -1 then
    return { given(b, values[#values]) }
  end
  return from(1)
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
