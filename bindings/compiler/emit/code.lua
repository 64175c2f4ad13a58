-- Writes an instance of a Lua function as a C function, statement by statement.
local appends = require("moonlab.compiler.emit.appends")
local forms = require("moonlab.compiler.emit.forms")
local helpers = require("moonlab.compiler.emit.helpers")
local structs = require("moonlab.compiler.emit.structs")
local types = require("moonlab.compiler.infer.types")
local writer = require("moonlab.compiler.emit.writer")

local M = {}

---@class moonlab.compiler.Writer
local Writer = writer.Writer

---@type table<string, fun(w: moonlab.compiler.Writer, s: any)>
local WRITE = {}

---@param statements moonlab.compiler.Statement[]
function Writer:block(statements)
  local indent = self.indent
  self.indent = indent .. "    "
  for _, statement in ipairs(statements) do
    WRITE[statement.op](self, statement)
  end
  self.indent = indent
end

---@param s moonlab.compiler.Compute
function WRITE.compute(w, s)
  local name, arguments = s.operation.name, { "run" }
  for i, takes in ipairs(s.operation.takes) do
    if takes == "request" then
      name = helpers.name(w.unit, name, s.arguments[i])
    else
      arguments[#arguments + 1] = w:argument(takes, s.arguments[i])
    end
  end
  w:line("%s%s(%s);", w:setting(s.out), name, table.concat(arguments, ", "))
end

---@param s moonlab.compiler.Is
function WRITE.is(w, s)
  local t = s.value.type
  local form, text, wanted, others = forms.of(t), w:value(s.value), t.kinds & s.kinds, t.kinds & ~s.kinds
  local test = ("RT_KIND(%s.tag) & %d"):format(text, wanted)
  if form ~= "value" then
    test = (wanted & types.FALSY ~= 0 and "!%s" or "!!%s"):format(text)
  elseif forms.TAG_OF[wanted] then
    test = ("%s.tag == %d"):format(text, forms.TAG_OF[wanted])
  elseif forms.TAG_OF[others] then
    test = ("%s.tag != %d"):format(text, forms.TAG_OF[others])
  end
  w:line("%s!!(%s);", w:setting(s.out), test)
end

---@param s moonlab.compiler.Branch
function WRITE.branch(w, s)
  local append = appends.find(w.unit, s)
  if append then
    return w:append(s.condition, append)
  elseif #s.yes == 0 then
    w:line("if (!%s) {", w:value(s.condition))
  else
    w:line("if (%s) {", w:value(s.condition))
    w:block(s.yes)
    w:line("} else {")
  end
  w:block(s.no)
  w:line("}")
end

---@param s moonlab.compiler.Assign
function WRITE.assign(w, s)
  if not types.is_constant(s.out.type) then
    w:line("%s%s;", w:setting(s.out), w:value(s.value, writer.form_held(s.out)))
  end
end

---@param s moonlab.compiler.Stop
function WRITE.stop(w, s)
  w:line("give_up(run, %s);", s.why and forms.text(s.why) or "0")
end

function WRITE.tick(w)
  if not w.names.ticks then
    w.names.ticks = "ticks"
    table.insert(w.variables, "    unsigned char ticks = 0;")
  end
  w:line("if (RT_RARELY(!++ticks))")
  w:line("    charge(run, 256);")
end

---@param s moonlab.compiler.Raise
function WRITE.raise(w, s)
  w:line("raise_error(run, %s);", w:value(s.value, "value"))
end

---The registers are set all at once, as one may be given another's value.
---@param s moonlab.compiler.Jump
function Writer:set_registers(s)
  local reads, writes = {}, {}
  for _, register in ipairs(s.target.block.live) do
    local t = s.target.types[register]
    if not types.is_constant(t) then
      local form = forms.of(t)
      local name, text = self:register(register, form), self:value(s.values[register], form)
      if name ~= text then
        table.insert(reads, ("%s n%d = %s;"):format(forms.C_TYPES[form], register, text))
        table.insert(writes, ("%s = n%d;"):format(name, register))
      end
    end
  end
  if reads[1] then
    self:line("{ %s %s }", table.concat(reads, " "), table.concat(writes, " "))
  end
end

---@param condition moonlab.compiler.Value
---@param append moonlab.compiler.Append
function Writer:append(condition, append)
  local request, list, _, item = table.unpack(append.store.arguments)
  self:line("{ int wanted = %s%s;", append.when and "!!" or "!", self:value(condition))
  self:set_registers(append.enter)
  self:block(append.before)
  self:line("append_if(run, &shapes[%d], %s, wanted, %s); }", self.unit:layout(request.shape).number, self:value(list),
    self:value(item, "value"))
  WRITE.jump(self, append.leave)
end

---@param s moonlab.compiler.Jump
function WRITE.jump(w, s)
  w:set_registers(s)
  w:line("goto %s;", w:name(s.target, "block"))
end

---@param s moonlab.compiler.Leave
function WRITE.leave(w, s)
  if w.instance.recursive then
    w:line("run->depth -= %d;", w.instance.callee.proto.frame_size)
  end
  w:line("return (%s){%s};", structs.results(w.unit, w.instance), w:passed(w.instance.results, s.values, {}))
end

---@param s moonlab.compiler.Answer
function WRITE.answer(w, s)
  w:line("return %s;", w:value(s.value, "value"))
end

---The host catches the error, so the arguments and the results go through a frame.
---@param w moonlab.compiler.Writer
---@param s moonlab.compiler.Call
---@param settings string[]
local function write_protected_call(w, s, settings)
  local unit, instance = w.unit, s.instance
  local results, called, arguments = structs.results(unit, instance), M.name(unit, instance), { "run" }
  local listed = structs.members(instance.parameters, "p")
  for i, member in ipairs(listed) do
    arguments[i + 1] = "frame->" .. member:match("p%d+$")
  end
  local frame = structs.define(unit, "frame", { results .. " got", table.unpack(listed) })
  local body = unit:name("protected " .. called, "protected", function(name)
    unit:add("functions", "static void %s(rt_run *run, void *given)\n{\n    %s *frame = given;\n"
      .. "    frame->got = %s(%s);\n}\n", name, frame, called, table.concat(arguments, ", "))
  end)
  w:line("{ %s frame = {%s}; %srun->host->protect(run, %s, &frame); %s got = frame.got; %s }", frame,
    w:passed(instance.parameters, s.values, { "{}" }), w:setting(s.succeeded), body, results,
    table.concat(settings, " "))
end

---@param s moonlab.compiler.Call
function WRITE.call(w, s)
  local instance, settings = s.instance, {}
  for i, out in ipairs(s.outs) do
    if not types.is_constant(out.type) then
      table.insert(settings, ("%sgot.v%d;"):format(w:setting(out), i))
    end
  end
  if s.succeeded then
    return write_protected_call(w, s, settings)
  end
  local first = { "run" }
  if s.closure then
    table.insert(first, "(void *)" .. w:value(s.closure))
  end
  local call = ("%s(%s)"):format(M.name(w.unit, instance), w:passed(instance.parameters, s.values, first))
  if settings[1] then
    w:line("{ %s got = %s; %s }", structs.results(w.unit, instance), call, table.concat(settings, " "))
  else
    w:line("%s;", call)
  end
end

---@param s moonlab.compiler.MakeClosure
function WRITE.closure(w, s)
  local name, made = structs.closure(w.unit, s.callee), w:variable(s.out)
  w:line("%s = rt_allocate(run, rt_chunks(sizeof(%s)));", made, name)
  w:line("*(%s *)%s = (%s){%s};", name, made, name,
    w:passed(s.callee.captured, s.values, { "{" .. s.callee.id .. "}" }))
end

---@param s moonlab.compiler.Fill
function WRITE.fill(w, s)
  local number, t, count = w.unit:layout(s.shape).number, w:value(s.table), #s.values
  local tests = { ("can_fill(%s, %d, %d)"):format(t, s.filled, count) }
  for _, value in ipairs(s.values) do
    if value.type.kinds & types.NIL ~= 0 then
      table.insert(tests, w:value(value, "value") .. ".tag != RT_NIL")
    end
  end
  w:line("if (RT_LIKELY(%s)) {", table.concat(tests, " && "))
  for i, value in ipairs(s.values) do
    w:line("    rt_write(&shapes[%d].item, %s->items, %d, %s);", number, t, s.filled + i - 1, w:value(value, "value"))
  end
  w:line("    %s->count = %d;", t, s.filled + count)
  w:line("} else {")
  w:line("    run->host->fill(run, %s, %d, %d, %s);", t, s.filled, count, w:array(s.values))
  w:line("}")
end

---@param s moonlab.compiler.LibraryCall
function WRITE.library(w, s)
  local library, settings = w.unit.library, {}
  if not library[s.name] then
    library[s.name] = #library
    table.insert(library, s.name)
  end
  for i, out in ipairs(s.outs) do
    settings[i] = ("%sgot[%d];"):format(w:setting(out), i - 1)
  end
  w:line("{ rt_value got[%d]; run->host->library(run, %d, %d, %s, %d, got); %s }", #s.outs, library[s.name], #s.values,
    w:array(s.values), #s.outs, table.concat(settings, " "))
end

---@param unit moonlab.compiler.Unit
---@param instance moonlab.compiler.Instance
---@return string body
function M.body(unit, instance)
  local w = writer.new(unit, instance)
  local proto = instance.callee.proto
  if instance.recursive and proto then
    local why = ("%s:%d: the recursion is very deep"):format(proto.file, proto.line)
    w:line("    descend(run, %d, %s);", proto.frame_size, forms.text(why))
  end
  local nodes = table.move(instance.reached, 1, #instance.reached, 1, {})
  table.sort(nodes, function(a, b) return a.block.pc < b.block.pc or a.block.pc == b.block.pc and a.id < b.id end)
  for _, node in ipairs(nodes) do
    if proto and node ~= instance.entry then
      w:line("%s: /* line %d */", w:name(node, "block"), proto.lines[node.block.pc] or proto.line)
    end
    w:block(node.statements)
  end
  return ("{\n%s\n%s\n}"):format(table.concat(w.variables, "\n"), table.concat(w.lines, "\n"))
end

---@param unit moonlab.compiler.Unit
---@param instance moonlab.compiler.Instance
---@return string name Of its C function, which is written if need be.
function M.name(unit, instance)
  if unit.names[instance] then
    return unit.names[instance]
  end
  local callee = instance.callee
  local parameters = { "rt_run *run" }
  if callee.captured then
    table.insert(parameters, structs.closure(unit, callee) .. " *self")
  end
  local listed = structs.members(instance.parameters, "p")
  local head = ("static %s %%s(%s)"):format(structs.results(unit, instance),
    table.concat(table.move(listed, 1, #listed, #parameters + 1, parameters), ", "))
  local stem = ("line%d_"):format(callee.proto.line)
  local function write(name, body)
    unit:add("declarations", "%s;", head:format(name))
    unit:add("functions", "%s\n%s\n", head:format(name), body or M.body(unit, instance))
  end
  if instance.recursive or callee.shared then
    return unit:name(instance, stem, write)
  end
  local body = M.body(unit, instance)
  unit.names[instance] = unit:name(head .. body, stem, function(name) write(name, body) end)
  return unit.names[instance]
end

return M
