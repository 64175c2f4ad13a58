-- The string library. What is not here is in pure.lua.
local common = require("moonlab.compiler.infer.library.common")
local operators = require("moonlab.compiler.infer.operators")
local ops = require("moonlab.compiler.ir.operations")
local patterns = require("moonlab.compiler.infer.library.patterns")
local pure = require("moonlab.compiler.infer.library.pure")
local types = require("moonlab.compiler.infer.types")

local TABLE = types.TABLE
local given, a_string, an_integer = common.given, common.a_string, common.an_integer
local just = common.just
local LIBRARY = common.LIBRARY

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
  return patterns.gmatch(b, given(b, text), pattern) or b:in_lua("gmatch", text, pattern)
end

LIBRARY["string.format"] = function(b, ...)
  local text = patterns.format(b, ...)
  return text and { text } or pure.call(b, "string.format", { ... })
end

LIBRARY["string.gsub"] = function(b, text, pattern, replacement, most)
  if given(b, replacement).type.kinds & (TABLE | types.FUNCTION) == 0 then
    return pure.call(b, "string.gsub", { text, pattern, replacement, most })
  end
  most = an_integer(b, most, just(math.maxinteger))
  return b:in_lua("gsub", a_string(b, text), a_string(b, pattern), replacement, most)
end
