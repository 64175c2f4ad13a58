-- The infer stage: runs the rules on types instead of values, again and again, until nothing more is learned.
-- That is the analysis. One more pass then lowers the rules to the intermediate form, and may learn nothing.
local builder = require("moonlab.compiler.infer.builder")
local calls = require("moonlab.compiler.infer.calls")
local changes = require("moonlab.compiler.read.changes")
local crossing = require("moonlab.compiler.infer.crossing")
local errors = require("moonlab.support.errors")
local outer = require("moonlab.compiler.infer.outer")
local programs = require("moonlab.compiler.infer.program")
local refusal = require("moonlab.compiler.refusal")
local shapes = require("moonlab.compiler.infer.shapes")
local statements = require("moonlab.compiler.ir.statements")
local tables = require("moonlab.compiler.infer.tables")
local types = require("moonlab.compiler.infer.types")
local core = require("moonlab.native.core")
local world = require("moonlab.compiler.read.world")

local M = {}

---In the order of rt_module.rules. Each comes after those that its arguments come from.
M.RULES = {
  "actions", "result", "goal", "cost", "heuristic", "player", "utility", "evaluate", "chances",
  "fitness", "selection", "crossover", "mutation",
}
---A build has a fitness, or a GA's own operators, or the other rules.
M.TAKES_GENES = { fitness = true, selection = true, crossover = true, mutation = true }
local MOST_PASSES, VARIED_SAMPLES = 200, 4
local BIT, INTEGER, REAL = 0, 1, 2 -- ml_gene_type

local ANY_OF_ITS_TYPE = { integer = types.integer, float = types.float, string = types.string }

---@param program moonlab.compiler.Program
---@param value any A state.
---@param metatables table<table, moonlab.compiler.Object>
---@param varied boolean Earlier starts differed, so that later ones will too.
---@return moonlab.compiler.Type
local function sample_type(program, value, metatables, varied)
  if type(value) ~= "table" then
    return varied and ANY_OF_ITS_TYPE[math.type(value) or type(value)] or types.of(value)
  end
  local shape = shapes.new(program)
  shape:absorb(world.sorted_keys(value), function(key)
    return types.of(key), sample_type(program, rawget(value, key), metatables, varied)
  end)
  if shape:slot(shapes.ITEM).kinds ~= 0 then
    shape:hold(shapes.KEY, types.range(1, types.LONGEST)) -- another start may be longer
  end
  if metatables[debug.getmetatable(value)] then
    shape:add_metatable(metatables[debug.getmetatable(value)])
  end
  return { kinds = types.TABLE, shape = shape, old = true }
end

local function learn_samples(program, root, samples)
  local list, metatables = root:field("metatables").object, {}
  if list then
    for i, metatable in ipairs(list.value) do
      metatables[metatable] = list:field(i).object
    end
  end
  for _, sample in ipairs(samples) do
    program:learn(program, "state", sample_type(program, sample, metatables, #samples > VARIED_SAMPLES))
  end
end

---@param program moonlab.compiler.Program
---@param item moonlab.compiler.Type
---@param length moonlab.compiler.Type
---@return moonlab.compiler.Type list That the host makes for one call.
local function fresh_list(program, item, length)
  local shape = shapes.new(program)
  shape:store(types.range(1, length.high), item, true)
  shape:mark("filled")
  shape:mark("from one")
  shape.length = length
  return { kinds = types.TABLE, shape = shape, old = false }
end

local function genes_type(program, root)
  local function field(name)
    return types.value_of(root:field(name))
  end
  local kind, gene = field("gene_type"), types.float
  program.genes = { kind = kind, length = field("length") }
  if kind == BIT then
    gene = types.range(0, 1)
  elseif kind == INTEGER then
    gene = types.range(field("least"), field("most"))
  elseif kind ~= REAL then
    program.genes.alphabet = root:field("alphabet")
    gene = types.shape(program.genes.alphabet):slot(shapes.ITEM)
  end
  local list = fresh_list(program, gene, types.of(program.genes.length))
  if kind == INTEGER then
    list.shape:mark("wide")
  end
  program.genes.shape = list.shape
  program.genes.fitnesses = fresh_list(program, types.number, types.range(1, types.LONGEST))
  return list
end

---Saving and loading a state turns its whole floats into integers.
local function close_state(program)
  local function settle(t)
    program.irregular = program.irregular or t.kinds & (types.FLOAT | types.FUNCTION | types.OPAQUE) ~= 0
    return t.kinds & types.FLOAT ~= 0 and types.number or types.none
  end
  program:learn(program, "state", settle(program.state))
  program.recursive = shapes.each_within(program.state, function(shape)
    shape:mark("state")
    if shape:slot(shapes.META).kinds ~= 0 then
      refusal.raise(nil, "a table of the state may get a metatable that is made by a rule; make it once, outside")
    end
    program.irregular = program.irregular or shape:slot(shapes.KEY).kinds & types.TABLE ~= 0
    for name, held in core.pairs(shape:root().slots) do
      shape:hold(name, settle(held))
    end
  end)
  program.irregular = program.irregular or program.recursive
end

local function item_of(t)
  return t.kinds & types.TABLE ~= 0 and types.shape(t):slot(shapes.ITEM) or types.none
end

---Builds the function through which the host calls one rule.
local function enter(program, name, rule, arguments)
  local entry = program.entries[name] or calls.instance(program, { id = 0 }, nil, name)
  program.entries[name], entry.result = entry, types.none
  entry:analyse(function(b)
    local values = {}
    for i, t in ipairs(arguments) do
      values[i] = { type = t, parameter = i, tagged = true }
      b:guard(builder.constant(t.kinds ~= 0))
    end
    local result = b:take(b:call({ type = rule }, values), 1)[1]
    if result.type.kinds & types.TABLE ~= 0 then
      types.shape(result.type) -- the host reads the table, so even a constant needs a shape
    end
    entry.result = result.type
    b:add(statements.answer(result))
  end)
  return entry.result
end

---Builds the function through which the host calls a whole function. Its answer has a field for each result.
---@param program moonlab.compiler.Program
---@param root moonlab.compiler.Object
local function enter_whole(program, root)
  local entry = program.entries.whole or calls.instance(program, { id = 0 }, nil, "the function")
  program.entries.whole, entry.counts = entry, true
  entry:analyse(function(b)
    local arguments, values = root:field("arguments").object --[[@as moonlab.compiler.Object]], {}
    for i = 1, arguments:field("n").low do
      values[i] = outer.field(b, arguments, i)
    end
    local results = b:flatten(b:call({ type = root:field("body") }, values))
    b:note_count(results)
    local answer = tables.new(b, 0)
    for i, result in ipairs(results) do
      tables.raw_set(b, answer, builder.constant(tostring(i)), result)
    end
    table.insert(program.crossings, { type = answer.type, how = "is returned" })
    b:add(statements.answer(answer))
  end)
end

local function run_pass(program, rules, genes)
  local function run(name, ...)
    return rules[name] and enter(program, name, rules[name], { ... }) or types.none
  end
  if genes then
    run("selection", program.genes.fitnesses)
    run("crossover", genes, genes)
    run("mutation", genes)
    return run("fitness", genes)
  end
  local action = types.join(item_of(run("actions", program.state)), item_of(item_of(run("chances", program.state))))
  program.action = action
  program:learn(program, "state", types.stored(run("result", program.state, action)), true)
  close_state(program)
  run("cost", program.state, action, program.state)
  for _, name in ipairs({ "goal", "heuristic", "player", "utility", "evaluate" }) do
    run(name, program.state)
  end
end

---@param program moonlab.compiler.Program
---@param order moonlab.compiler.Order
---@return fun() pass
local function prepare(program, order)
  local root = program:type_of(order.root, program.world).object --[[@as moonlab.compiler.Object]]
  program.strings, program.loaded = root:field("strings"), root:field("loaded").object
  program.mismatches, program.is_whole = order.mismatches or 0, order.root.body ~= nil
  if program.is_whole then
    local data = {}
    for i = 1, order.root.arguments.n do
      local is_constant = root:field(i).kinds ~= types.FALSE -- see job_for in whole.lua
      if not is_constant then
        data[i] = true
      end
    end
    program.imports.fields[order.root.arguments] = data
    return function() enter_whole(program, root) end
  end
  local rules = {}
  for _, name in ipairs(M.RULES) do
    local rule = root:field(name)
    if rule.kinds == types.FUNCTION then
      rules[name] = rule
    elseif rule.kinds ~= types.NIL then
      refusal.raise(nil, name .. " is not a function")
    end
  end
  local genes = root:field("gene_type").kinds ~= types.NIL and genes_type(program, root)
  learn_samples(program, root, order.samples)
  return function() run_pass(program, rules, genes) end
end

---@param program moonlab.compiler.Program
---@param order moonlab.compiler.Order
local function analyse_and_lower(program, order)
  local pass = prepare(program, order)
  while program.changed do
    program.changed, program.pass, program.crossings = false, program.pass + 1, {}
    pass()
    crossing.review(program)
    if program.is_outdated then
      return
    elseif program.pass > MOST_PASSES then
      refusal.raise(nil, "the types of these rules do not settle")
    end
  end
  crossing.check(program)
  crossing.number_variables(program)
  program.is_settled, program.pass = true, program.pass + 1
  pass()
  assert(not (program.changed or program.is_outdated), "lowering has changed a type")
end

---@param seen moonlab.compiler.World
---@param order moonlab.compiler.Order
---@return moonlab.compiler.Program
function M.infer(seen, order)
  local imports = changes.imports(order)
  while true do
    local program = programs.new(seen, imports)
    local ok, raised, error_type = errors.try(analyse_and_lower, program, order)
    if ok and not program.is_outdated then
      return program
    elseif not (ok or program.is_outdated and refusal.why(raised)) then
      errors.throw(error_type, raised)
    end
    seen:forget()
  end
end

return M
