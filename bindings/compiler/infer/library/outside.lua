-- Calls that leave compiled code: output, clocks, and the library's models.
local builder = require("moonlab.compiler.infer.builder")
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local generator = require("moonlab.support.generator")
local kinds = require("moonlab.support.kinds")
local metatables = require("moonlab.compiler.infer.metatables")
local ops = require("moonlab.compiler.ir.operations")
local shapes = require("moonlab.compiler.infer.shapes")
local types = require("moonlab.compiler.infer.types")

local M = {}

local NUMBER, TABLE = types.NUMBER, types.TABLE
local ANSWER = types.with(types.number, { kinds = NUMBER | types.STRING | types.BOOLEAN })

---An rt_call_out.
---@class moonlab.compiler.CallOut
---@field target any The function, or a net's handle.
---@field kind "PURE"|"OUTPUT"|"CLOCK"|"PREDICT"|"NET_FORWARD"|"NET_WEIGHTS"
---@field result moonlab.compiler.Type
---@field index integer

---@param b moonlab.compiler.Builder
---@param target any
---@param kind string
---@param result moonlab.compiler.Type
---@param arguments moonlab.compiler.Value[]
---@return moonlab.compiler.Value
local function call_out(b, target, kind, result, arguments)
  local calls = b.program.calls_out
  local call = b:own(b:own(target, function() return {} end), function() return {} end)
  if not call[kind] then
    call[kind] = { target = target, kind = kind, index = #calls }
    table.insert(calls, call[kind])
  end
  call[kind].result = result
  return b:compute(ops.call_out, result, call[kind].index, arguments)
end

local function has_only_library_classes(shape)
  for _, metatable in ipairs(shape.metatables) do
    local is_named = metatable:field("__name").kinds == types.STRING
    local report = types.callees(metatable:field("__tostring"))[1]
    if not (is_named and report and report.proto and errors.is_library(report.proto.file)) then
      return false
    end
  end
  return shape:slot(shapes.META).kinds == 0
end

---Lua gets a copy of the value, and must not run the script's code on it: that would see the outer variables as they
---were before the compiled code began.
local function copied(b, value, name)
  value = b:narrow(value, ~types.OPAQUE, "this value cannot be given to " .. name .. " by compiled code")
  table.insert(b.program.crossings, { type = value.type, place = b:place(), how = "is given to " .. name })
  local events = { "__tostring", "__pairs" }
  if name ~= "print" then
    table.insert(events, "__index")
  end
  shapes.each_within(value.type, function(shape)
    if has_only_library_classes(shape) then
      return
    end
    for _, event in ipairs(events) do
      if metatables.may_have({ kinds = TABLE, shape = shape }, event) then
        b:refuse("a table with %s is given to %s, which is not compiled", event, name)
      end
    end
  end)
  return value
end

local function only_in_whole(b, name)
  if not b.program.is_whole then
    b:refuse("%s is compiled only in a function given to moonlab.compile", name)
  end
end

---@param b moonlab.compiler.Builder
---@param callee moonlab.compiler.Callee
---@param values moonlab.compiler.Value[]
---@return moonlab.compiler.Values
local function write(b, callee, values)
  local name = callee.builtin --[[@as string]]
  only_in_whole(b, name)
  local file = name:find("^file") and values[1] or { type = types.opaque }
  for i, value in ipairs(values) do
    if value.type.userdata and value.type.kinds == types.OPAQUE then
      values[i] = b:compute(ops.object, types.or_nil(types.opaque), b.program.world.numbers[value.type.userdata])
    elseif name == "print" and value.type.kinds == TABLE and metatables.may_have(value.type, "__tostring")
      and not metatables.may_have(value.type, "__name") then
      values[i] = metatables.by_event(b, value, "__tostring", function(handler)
        return b:narrow(b:take(b:call(handler, { value }), 1)[1], types.STRING, "__tostring gives no string")
      end, function() return b:stop("tables with and without __tostring are printed at one place") end)
    elseif name ~= "print" then
      -- It would fail after writing the values before this one, which the interpreter would write again.
      values[i] = b:narrow(value, NUMBER | types.STRING, name .. " is given a value that is no string or number")
    else
      values[i] = copied(b, value, name)
    end
  end
  call_out(b, callee.closure, "OUTPUT", types.null, values)
  if name == "print" then
    return {}
  end
  return { name == "file.flush" and { type = types.opaque } or file }
end

local function clock(result)
  return function(b, callee, values)
    only_in_whole(b, callee.builtin)
    if values[1] then
      b:refuse("%s with an argument is not compiled", callee.builtin)
    end
    return { call_out(b, callee.closure, "CLOCK", result, {}) }
  end
end

local function seed(b, callee, values)
  if callee.closure ~= core.randomseed and generator.is_stock() then
    b:refuse("%s is not compiled in this Lua, whose math.random is its own", callee.builtin)
  end
  for i, value in ipairs(values) do
    values[i] = b:narrow(value, NUMBER, "a seed is no number")
  end
  b.program.has_effects = true
  local first = call_out(b, callee.closure, "PURE", types.or_nil(types.integer), values)
  return callee.closure == core.randomseed and { first, { type = types.opaque } } or {}
end

local function show(b, callee, values)
  for i, value in ipairs(values) do
    values[i] = copied(b, value, "moonlab.show")
  end
  return { call_out(b, callee.closure, "PURE", types.string, values) }
end

---By the library's name for each.
---@type table<string, fun(b: moonlab.compiler.Builder, callee: moonlab.compiler.Callee, values: table): table>
M.BUILTINS = {
  ["math.randomseed"] = seed, ["moonlab.seed"] = seed, ["moonlab.show"] = show,
  print = write, ["io.write"] = write, ["io.flush"] = write, ["file.write"] = write, ["file.flush"] = write,
  ["os.clock"] = clock(types.float), ["moonlab.clock"] = clock(types.float), ["os.time"] = clock(types.integer),
}

---@param b moonlab.compiler.Builder
---@param key moonlab.compiler.Type
---@param held moonlab.compiler.Type
---@return moonlab.compiler.Type
local function new_table(b, key, held)
  local shape = b:own("answer", function() return shapes.new(b.program) end)
  shape:mark("changed")
  shape:mark(key == ANSWER and "sparse" or "filled")
  shape:store(key, held, true)
  return { kinds = TABLE, shape = shape }
end

local function list_of_floats(b)
  return new_table(b, types.range(1, types.LONGEST), types.float)
end

local function is_list_of_numbers(t)
  local shape = t.kinds == TABLE and types.shape(t)
  return shape and shape:slot(shapes.ITEM).kinds & ~NUMBER == 0 and not shape:fields()[1]
    and not metatables.constant_metatables(t)[1]
end

---@param b moonlab.compiler.Builder
---@param model moonlab.compiler.Object
---@param name string
---@param method moonlab.compiler.Callee
---@param subject moonlab.compiler.Value
---@return moonlab.compiler.Values
local function use_model(b, model, name, method, subject)
  local handle = model:field("handle").userdata
  local is_plain_net = kinds.of(model.value) == "neural.Net" and model:field("schema").kinds == types.NIL
  subject = b:narrow(subject, ~types.NIL)
  if name == "set_weights" then
    if not is_list_of_numbers(subject.type) then
      b:refuse("set_weights is compiled only for a flat list of numbers")
    end
    b.program.has_effects = true
    call_out(b, handle, "NET_WEIGHTS", types.null, { subject })
    return {}
  elseif is_plain_net and name ~= "probabilities" and is_list_of_numbers(subject.type) then
    return { call_out(b, handle, "NET_FORWARD", list_of_floats(b), { subject }) }
  end
  local kind, result = "PREDICT", ANSWER
  if name == "probabilities" then
    kind, result = "PURE", new_table(b, ANSWER, types.number)
  elseif name == "forward" or is_plain_net then
    kind, result = "PURE", list_of_floats(b)
  end
  local self = { type = b.program:type_of(model.value, model.world) }
  return { call_out(b, method.closure, kind, result, { self, copied(b, subject, name) }) }
end

local METHODS = { "predict", "probabilities", "forward", "set_weights" }

---@param b moonlab.compiler.Builder
---@param callee moonlab.compiler.Callee Of a Lua function.
---@param arguments moonlab.compiler.Values
---@return moonlab.compiler.Values? results Nil unless it is a method of one of the library's models.
function M.call_method(b, callee, arguments)
  local self = callee.closure and errors.is_library(callee.proto.file) and arguments[1] and arguments[1].type
  if not self then
    return nil
  end
  for _, class in ipairs(metatables.constant_metatables(self)) do
    for _, name in ipairs(METHODS) do
      if rawget(class.value, name) == callee.closure then
        if not (self.object and self.kinds == TABLE) or arguments[3] then
          b:refuse("%s is compiled only for one model that is made outside, and one argument", name)
        end
        return use_model(b, self.object, name, callee, b:take(arguments, 2)[2] or builder.constant(nil))
      end
    end
  end
end

return M
