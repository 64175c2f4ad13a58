-- The math library. What is not here is in pure.lua.
local builder = require("moonlab.compiler.infer.builder")
local common = require("moonlab.compiler.infer.library.common")
local numbers = require("moonlab.compiler.infer.numbers")
local ops = require("moonlab.compiler.ir.operations")
local types = require("moonlab.compiler.infer.types")

local NIL, INTEGER = types.NIL, types.INTEGER
local constant = builder.constant
local given, an_integer, just = common.given, common.an_integer, common.just
local LIBRARY, VARIADIC = common.LIBRARY, common.VARIADIC

LIBRARY["math.random"] = function(b, low, high, extra)
  b.program.has_effects = true
  if extra then
    b:stop()
  elseif not low then
    return { b:compute(ops.random_float, types.float) }
  end
  local is_any = not high and low.type.kinds == INTEGER and types.value_of(low.type) == 0
  if high then
    low, high = an_integer(b, low), an_integer(b, high)
  else
    low, high = constant(1), an_integer(b, low)
  end
  b:guard(is_any and constant(true) or numbers.compare(b, "le", low, high))
  local least, most = assert(low.type.low), assert(high.type.high)
  local drawn = is_any and types.integer or types.range(least, math.max(least, most))
  return { b:compute(ops.random_integer, drawn, low, high) }
end

for _, name in ipairs({ "sqrt", "sin", "cos", "tan", "asin", "acos", "exp" }) do
  LIBRARY["math." .. name] = function(b, x)
    return { b:compute(ops["math_" .. name], types.float, numbers.float(b, given(b, x))) }
  end
end

LIBRARY["math.atan"] = function(b, y, x)
  y = numbers.float(b, given(b, y))
  return { b:split(x or constant(nil), NIL,
    function() return b:compute(ops.math_atan2, types.float, y, constant(1.0)) end,
    function(number) return b:compute(ops.math_atan2, types.float, y, numbers.float(b, number)) end) }
end

LIBRARY["math.log"] = function(b, x, base)
  x = numbers.float(b, given(b, x))
  return { b:split(base or constant(nil), NIL,
    function() return b:compute(ops.math_log, types.float, x) end,
    function(number) return b:compute(ops.math_log_base, types.float, x, numbers.float(b, number)) end) }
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
    if arguments.rest then
      local best_so_far = arguments[1] and LIBRARY["math." .. name](b, table.unpack(arguments))[1]
      return b:in_lua(name, arguments.rest, best_so_far)
    end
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
