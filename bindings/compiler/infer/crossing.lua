-- What follows from the values that cross between compiled code and the script: which tables are imported, which memory
-- the build needs, and whether each value can cross at all.
local core = require("moonlab.native.core")
local prelude = require("moonlab.compiler.infer.prelude")
local refusal = require("moonlab.compiler.refusal")
local replay = require("moonlab.compiler.replay")
local types = require("moonlab.compiler.infer.types")

local M = {}

---A value that goes from compiled code to Lua.
---@class moonlab.compiler.Crossing
---@field type moonlab.compiler.Type
---@field place? string
---@field how string Completes a message, as "is returned" does.

---@param program moonlab.compiler.Program
---@return moonlab.compiler.Crossing[]
local function all_crossings(program)
  local all = table.move(program.crossings, 1, #program.crossings, 1, {})
  for _, variable in ipairs(program.variables) do
    table.insert(all, { type = variable.type, place = variable.written_at, how = "is kept in " .. variable.name })
  end
  if program.action and M.has_effects(program) then
    table.insert(all, { type = program.action, how = "is an action of rules that have side effects" })
  end
  return all
end

---@param program moonlab.compiler.Program
---@return boolean
function M.has_effects(program)
  for _, variable in ipairs(program.variables) do
    if variable.written_at then
      return true
    end
  end
  return program.has_effects or program.collects
end

---Whether a table or a string can outlive the call that made it.
---@param program moonlab.compiler.Program
---@return boolean
local function needs_collector(program)
  if program.is_whole or program.imports.logs and program.written_at then
    return true
  end
  for _, variable in ipairs(program.variables) do
    local t = variable.type
    local holds_new_table = t.kinds & types.TABLE ~= 0 and not t.object
    local holds_new_string = t.kinds & types.STRING ~= 0 and not t.strings
    if variable.written_at and (holds_new_table or holds_new_string) then
      return true
    end
  end
  return false
end

---Visits each type that a value can reach, through tables and closures, and each shape on the way. A constant table
---crosses as it is, unless another table holds it.
---@param t moonlab.compiler.Type
---@param visit fun(t: moonlab.compiler.Type, shape: moonlab.compiler.Shape?)
local function each_reached(t, visit)
  local waiting, met = { t }, {}
  for _, reached in ipairs(waiting) do
    local shape = reached.kinds & types.TABLE ~= 0 and not reached.object and types.shape(reached) or nil
    visit(reached, shape)
    if shape and not met[shape] then
      met[shape] = true
      for _, held in core.pairs(shape.slots) do
        waiting[#waiting + 1] = held
      end
    end
    for _, callee in ipairs(types.callees(reached)) do
      if callee.captured and not met[callee] then
        met[callee] = true
        table.move(callee.captured, 1, #callee.captured, #waiting + 1, waiting)
      end
    end
  end
end

---Comes after each pass, and may change types or make more tables imported.
---@param program moonlab.compiler.Program
function M.review(program)
  for _, variable in ipairs(program.variables) do
    each_reached(variable.type, function(_, shape)
      if shape then
        shape:mark("imported")
      end
    end)
  end
  program.collects = needs_collector(program)
  for _, object in ipairs(program.objects) do
    local is_written = object.shape and object.shape:root().marks.written
    if program.collects and is_written or object.shape and object:has_variables() then
      program:add_import(program.imports.tables, object.value)
    end
  end
end

local function check_value(program, t, crossing)
  local what = t.kinds & types.OPAQUE ~= 0 and "an error's message, a model, a dataset or a file"
  for _, callee in ipairs(types.callees(t)) do
    if callee.captured and program.is_whole and not callee.internal then
      if not callee.leaves then
        callee.leaves = true
        table.insert(program.leaving, callee)
      end
    elseif not program.world.numbers[callee.closure] then
      what = program.is_whole and "one of the library's iterators" or "a function that is made while the code runs"
    elseif replay.stands_in_for(callee.builtin) then
      what = callee.builtin
    end
  end
  if what then
    refusal.raise(crossing.place, ("%s %s, which is not compiled"):format(what, crossing.how))
  end
end

---See mlb_provider_allow_changes.
local function check_changes(program)
  local place, name = program.imports.logs and program.written_at, "table"
  for _, variable in ipairs(program.variables) do
    if variable.written_at then
      place, name = variable.written_at, "variable " .. variable.name
    end
  end
  if place and not program.is_whole and not program.world:look("field", program.world.root, "allows_changes") then
    refusal.raise(place, ("the outer %s is changed, and other code of this job may read it"):format(name))
  end
end

---Comes when the types have settled.
---@param program moonlab.compiler.Program
function M.check(program)
  check_changes(program)
  for _, object in ipairs(program.objects) do
    if program:is_imported(object.value) then
      refusal.raise(nil, "a table that changes is also a key of a constant table, an alphabet or a state's metatable")
    end
  end
  for _, crossing in ipairs(all_crossings(program)) do
    each_reached(crossing.type, function(t, shape)
      check_value(program, t, crossing)
      if shape and shape:slot(prelude.HEAP_MARK).kinds ~= 0 then
        refusal.raise(crossing.place, ("a heap %s, which is not compiled"):format(crossing.how))
      end
    end)
  end
end

---Gives each variable its index. Those that are written come first.
---@param program moonlab.compiler.Program
function M.number_variables(program)
  local ordered = {}
  for _, wants_written in ipairs({ true, false }) do
    for _, variable in ipairs(program.variables) do
      if (variable.written_at ~= nil) == wants_written then
        variable.index = #ordered
        table.insert(ordered, variable)
      end
    end
  end
  program.variables = ordered
end

return M
