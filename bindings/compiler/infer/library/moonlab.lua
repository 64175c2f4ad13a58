-- moonlab's own functions, and the program of genetic programming.
local builder = require("moonlab.compiler.infer.builder")
local common = require("moonlab.compiler.infer.library.common")
local metatables = require("moonlab.compiler.infer.metatables")
local numbers = require("moonlab.compiler.infer.numbers")
local ops = require("moonlab.compiler.ir.operations")
local shapes = require("moonlab.compiler.infer.shapes")
local types = require("moonlab.compiler.infer.types")

local NIL, STRING, TABLE = types.NIL, types.STRING, types.TABLE
local constant = builder.constant
local given = common.given
local LIBRARY, VARIADIC = common.LIBRARY, common.VARIADIC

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
