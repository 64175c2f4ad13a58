-- The emit stage: writes the typed rules as one C file, which exports an rt_module.
local code = require("moonlab.compiler.emit.code")
local embedded = require("moonlab.native.embedded")
local forms = require("moonlab.compiler.emit.forms")
local genes = require("moonlab.compiler.emit.genes")
local helpers = require("moonlab.compiler.emit.helpers")
local infer = require("moonlab.compiler.infer")
local outer = require("moonlab.compiler.emit.outer")
local shapes = require("moonlab.compiler.infer.shapes")
local types = require("moonlab.compiler.infer.types")
local units = require("moonlab.compiler.emit.unit")

local M = {}

local function write_rule(unit, name)
  if not unit.program.entries[name] then
    return "0"
  end
  unit:add("functions", "static rt_value rule_%s(rt_run *run, const rt_node *node, rt_bits index)\n{\n"
    .. "    return enter_%s(run, node->state, %s, %s);\n}\n", name, name,
    (name == "result" or name == "cost") and "action(run, node, index)" or "RT_NO_VALUE",
    name == "cost" and "node[1].state" or "RT_NO_VALUE")
  return "rule_" .. name
end

---The host has seen that the list has no gaps, and that each chance is a pair.
local function write_action(unit)
  local function item_of(t, list, index)
    if t.kinds & types.TABLE == 0 then
      return "RT_NO_VALUE", types.none
    end
    local layout = unit:layout(types.shape(t))
    return ("rt_read(&shapes[%d].item, %s->items, %s, 0)"):format(layout.number, list, index),
      layout.shape:slot(shapes.ITEM)
  end
  local entries = unit.program.entries
  local action = item_of(entries.actions and entries.actions.result or types.none, "node->list", "index")
  if entries.chances then
    local pair, pair_type = item_of(entries.chances.result, "node->list", "index")
    action = ("node->listing == RT_CHANCES ? %s : %s")
      :format(item_of(pair_type, ("rt_as_table(%s)"):format(pair), 0), action)
  end
  unit:add("functions", "RT_INLINE rt_value action(rt_run *run, const rt_node *node, rt_bits index)\n{\n"
    .. "%s    if (index >= node->list->count)\n        FAIL();\n    return %s;\n}\n",
    unit.crosses and "    if (node->actions)\n        return node->actions[index];\n" or "", action)
end

local function write_whole(unit)
  local entry = unit.program.entries.whole
  if entry then
    unit:add("functions", "static rt_value whole(rt_run *run)\n%s\n", code.body(unit, entry))
  end
  return entry and "whole" or "0"
end

local function write_state_functions(unit)
  local state = unit.program.state
  unit:add("declarations", "static const rt_slot state = %s;", unit:slot(state, "VALUE"))
  unit:add("functions", "static unsigned char *put_state(rt_run *run, unsigned char *at, rt_value v)\n"
    .. "{\n    return %s;\n}\n", helpers.put(unit, state, "state"))
  unit:add("functions", "static int same_state(rt_run *run, rt_value x, rt_value y)\n{\n    return %s;\n}\n",
    state.kinds == types.TABLE and helpers.name(unit, "same", state) .. "(run, rt_as_table(x), rt_as_table(y))"
      or helpers.same(unit, state))
end

---@param collects boolean
---@return string text With which every build begins.
function M.runtime(collects)
  local parts = { ("#define RT_COLLECTS(run) %d\n"):format(collects and 1 or 0), embedded.read("src/core/random.h") }
  for _, name in ipairs({ "abi", "values", "scalars", "tables", "effects" }) do
    table.insert(parts, embedded.read("bindings/compiler/runtime/" .. name .. ".h"))
  end
  return table.concat(parts, "\n")
end

---@param program moonlab.compiler.Program
---@param expects_gaps boolean
---@return string source
function M.emit(program, expects_gaps)
  local unit, rules, library = units.new(program, expects_gaps), {}, {}
  write_action(unit)
  for _, name in ipairs(infer.RULES) do
    if program.entries[name] then
      unit:add("functions", "RT_INLINE rt_value enter_%s(rt_run *run, rt_value p1, rt_value p2, rt_value p3)\n%s\n",
        name, code.body(unit, program.entries[name]))
    end
    if not infer.TAKES_GENES[name] then
      table.insert(rules, write_rule(unit, name))
    end
  end
  local fitness, operators = genes.write_fitness(unit), genes.write_operators(unit)
  write_state_functions(unit)
  local whole = write_whole(unit)
  local outer_data = outer.write(unit)
  local parts = { M.runtime(unit.collects), "/* The rules. */\n\n" .. unit:finish() }
  for i, name in ipairs(unit.library) do
    library[i] = forms.text(name) .. ", "
  end
  parts[#parts + 1] = ([[
static const rt_constant_map maps[] = {%s{0}};
static const char *const library[] = {%s0};
const rt_module moonlab_rules = %s;
]]):format(table.concat(unit.maps), table.concat(library), forms.structure({
    shapes = "shapes", state = "&state", irregular = program.irregular, rules = "{" .. table.concat(rules, ", ") .. "}",
    action = "action", fitness = fitness, operators = operators, whole = whole, outer = outer_data,
    put_state = "put_state", same_state = "same_state", maps = "maps", library = "library",
  }))
  return table.concat(parts, "\n")
end

return M
