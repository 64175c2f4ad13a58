-- The table library.
local builder = require("moonlab.compiler.infer.builder")
local common = require("moonlab.compiler.infer.library.common")
local metatables = require("moonlab.compiler.infer.metatables")
local numbers = require("moonlab.compiler.infer.numbers")
local ops = require("moonlab.compiler.ir.operations")
local tables = require("moonlab.compiler.infer.tables")
local types = require("moonlab.compiler.infer.types")

local NIL = types.NIL
local constant = builder.constant
local a_list, a_string, an_integer = common.a_list, common.a_string, common.an_integer
local just = common.just
local LIBRARY = common.LIBRARY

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
