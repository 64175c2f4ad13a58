-- The statements of the intermediate form, into which infer lowers each block, and from which emit writes C.
-- A temporary is set once, or once in each way of an `if`. A register is set only by the jump to its block.
local M = {}

---A value whose type has one member needs nothing more. Any other has one of the five fields after `type`.
---@class moonlab.compiler.Value
---@field type moonlab.compiler.Type
---@field id? integer A temporary.
---@field register? integer As it stands at the start of the block.
---@field parameter? integer
---@field upvalue? integer
---@field from? moonlab.compiler.Value The same value, of which more is known here.
---@field tagged? boolean Held with its tag, whatever its type.
---@field test? { value: moonlab.compiler.Value, kinds: integer, one_way: boolean? } What it tells when it is true.
---@field literal? boolean It is written in the source.
---@field is_length? boolean It came from `#`.
---@field type_of? moonlab.compiler.Value It is the `type` of that.

---Arguments or results. Those after the first `least` may be absent, and then read as nil.
---@class moonlab.compiler.Values
---@field [integer] moonlab.compiler.Value
---@field least? integer By default all.
---@field counted? integer The run's `results` tells how many there are, after this many.
---@field rest? moonlab.compiler.Value A list with no gaps, whose items follow.

---@class moonlab.compiler.Statement
---@field op string The name of the function here that made it.

---@class moonlab.compiler.Compute: moonlab.compiler.Statement
---@field operation moonlab.compiler.Operation
---@field arguments any[] As the operation takes them.
---@field out? moonlab.compiler.Value

---@param operation moonlab.compiler.Operation
---@param arguments any[]
---@param out? moonlab.compiler.Value
---@return moonlab.compiler.Compute
function M.compute(operation, arguments, out)
  assert(#arguments == #operation.takes and (out ~= nil) == (operation.gives ~= nil), operation.name)
  return { op = "compute", operation = operation, arguments = arguments, out = out }
end

---@class moonlab.compiler.Is: moonlab.compiler.Statement
---@field out moonlab.compiler.Value
---@field value moonlab.compiler.Value
---@field kinds integer

---Tests the kind of a value.
---@param out moonlab.compiler.Value
---@param value moonlab.compiler.Value
---@param kinds integer
---@return moonlab.compiler.Is
function M.is(out, value, kinds)
  return { op = "is", out = out, value = value, kinds = kinds }
end

---@class moonlab.compiler.Branch: moonlab.compiler.Statement
---@field condition moonlab.compiler.Value
---@field yes moonlab.compiler.Statement[]
---@field no moonlab.compiler.Statement[]

---@param condition moonlab.compiler.Value
---@param yes moonlab.compiler.Statement[]
---@param no moonlab.compiler.Statement[]
---@return moonlab.compiler.Branch
function M.branch(condition, yes, no)
  return { op = "branch", condition = condition, yes = yes, no = no }
end

---@class moonlab.compiler.Assign: moonlab.compiler.Statement
---@field out moonlab.compiler.Value
---@field value moonlab.compiler.Value

---@param out moonlab.compiler.Value
---@param value moonlab.compiler.Value
---@return moonlab.compiler.Assign
function M.assign(out, value)
  return { op = "assign", out = out, value = value }
end

---@class moonlab.compiler.Stop: moonlab.compiler.Statement
---@field why? string

---Leaves the whole call to the interpreter.
---@param why? string Left out when Lua raises an error here.
---@return moonlab.compiler.Stop
function M.stop(why)
  return { op = "stop", why = why }
end

---Charges for one more turn of an innermost loop. The turns are counted in a local, and charged for now and then.
---@return moonlab.compiler.Statement
function M.tick()
  return { op = "tick" }
end

---@class moonlab.compiler.Raise: moonlab.compiler.Statement
---@field value moonlab.compiler.Value

---Raises an error that a pcall may catch. Where there is none, it stops.
---@param value moonlab.compiler.Value
---@return moonlab.compiler.Raise
function M.raise(value)
  return { op = "raise", value = value }
end

---@class moonlab.compiler.Jump: moonlab.compiler.Statement
---@field target moonlab.compiler.Node
---@field values table<integer, moonlab.compiler.Value>

---@param target moonlab.compiler.Node
---@param values table<integer, moonlab.compiler.Value> For its live registers.
---@return moonlab.compiler.Jump
function M.jump(target, values)
  return { op = "jump", target = target, values = values }
end

---@class moonlab.compiler.Leave: moonlab.compiler.Statement
---@field values moonlab.compiler.Values

---Returns to compiled code.
---@param values moonlab.compiler.Values
---@return moonlab.compiler.Leave
function M.leave(values)
  return { op = "leave", values = values }
end

---@class moonlab.compiler.Answer: moonlab.compiler.Statement
---@field value moonlab.compiler.Value

---Returns to the host.
---@param value moonlab.compiler.Value
---@return moonlab.compiler.Answer
function M.answer(value)
  return { op = "answer", value = value }
end

---@class moonlab.compiler.Call: moonlab.compiler.Statement
---@field instance moonlab.compiler.Instance
---@field closure? moonlab.compiler.Value
---@field values moonlab.compiler.Values
---@field outs moonlab.compiler.Values
---@field succeeded? moonlab.compiler.Value

---@param instance moonlab.compiler.Instance
---@param closure moonlab.compiler.Value? Of a function that was made while the rules ran.
---@param values moonlab.compiler.Values
---@param outs moonlab.compiler.Values
---@param succeeded? moonlab.compiler.Value Makes it a pcall, which sets `outs` only when this is true.
---@return moonlab.compiler.Call
function M.call(instance, closure, values, outs, succeeded)
  return { op = "call", instance = instance, closure = closure, values = values, outs = outs, succeeded = succeeded }
end

---@class moonlab.compiler.MakeClosure: moonlab.compiler.Statement
---@field out moonlab.compiler.Value
---@field callee moonlab.compiler.Callee
---@field values moonlab.compiler.Value[]

---@param out moonlab.compiler.Value
---@param callee moonlab.compiler.Callee
---@param values moonlab.compiler.Value[] Its upvalues.
---@return moonlab.compiler.MakeClosure
function M.closure(out, callee, values)
  return { op = "closure", out = out, callee = callee, values = values }
end

---@class moonlab.compiler.Fill: moonlab.compiler.Statement
---@field shape moonlab.compiler.Shape
---@field table moonlab.compiler.Value
---@field filled integer
---@field values moonlab.compiler.Value[]

---The list part of a constructor.
---@param shape moonlab.compiler.Shape
---@param t moonlab.compiler.Value
---@param filled integer How many items it has already.
---@param values moonlab.compiler.Value[]
---@return moonlab.compiler.Fill
function M.fill(shape, t, filled, values)
  return { op = "fill", shape = shape, table = t, filled = filled, values = values }
end

---@class moonlab.compiler.LibraryCall: moonlab.compiler.Statement
---@field name string
---@field values moonlab.compiler.Value[]
---@field outs moonlab.compiler.Values

---Calls one of Lua's own pure functions, with scalars.
---@param name string
---@param values moonlab.compiler.Value[]
---@param outs moonlab.compiler.Values
---@return moonlab.compiler.LibraryCall
function M.library(name, values, outs)
  return { op = "library", name = name, values = values, outs = outs }
end

return M
