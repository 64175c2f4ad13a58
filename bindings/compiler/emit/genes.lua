-- The ways in for a genetic algorithm: its fitness, and its own operators.
local helpers = require("moonlab.compiler.emit.helpers")

local M = {}

-- By ml_gene_type: the C type of a gene, and the storage that is the same.
local GENES = {
  [0] = { c_type = "rt_code", storage = "CODE" },
  { c_type = "rt_int", storage = "WIDE" },
  { c_type = "double", storage = "FLOAT" },
  { c_type = "rt_int" },
}

---Genes that are only read stay where the engine has them.
local function write_list(unit)
  local genes = unit.program.genes
  local layout, gene = unit:layout(genes.shape), GENES[genes.kind]
  local marks, at = layout.shape.marks, ("((const %s *)genes)[i]"):format(gene.c_type)
  local in_place = layout.storage == gene.storage and not (marks.changed or marks.copied or marks.imported)
  local lines = { ("rt_table *t = %s(run);"):format(helpers.name(unit, "new",
    { shape = layout.shape, items = in_place and 1 or genes.length })) }
  if in_place then
    lines[2] = "t->items = (struct rt_items *)genes;"
  elseif layout.storage == gene.storage then
    lines[2] = ("__builtin_memcpy(t->items, genes, %d * sizeof(%s));"):format(genes.length, gene.c_type)
  else
    local value = (gene.c_type == "double" and "rt_float(%s)" or "rt_integer(%s)"):format(at)
    if genes.alphabet then
      local item = helpers.name(unit, "item", { shape = genes.alphabet.object.shape })
      value = ("%s(run, %s, %s + 1)"):format(item, unit:literal(genes.alphabet), at)
    end
    lines[2] = ("for (rt_bits i = 0; i < %d; i++)\n        rt_write(&shapes[%d].item, t->items, i, %s);")
      :format(genes.length, layout.number, value)
  end
  unit:add("functions", "RT_INLINE rt_value list_genes(rt_run *run, const void *genes)\n{\n    %s\n"
    .. "    t->count = %d;\n    return rt_tag(RT_TABLE, (rt_bits)t);\n}\n", table.concat(lines, "\n    "), genes.length)
end

---@param unit moonlab.compiler.Unit
---@return string name Of rt_module.fitness.
function M.write_fitness(unit)
  if not unit.program.entries.fitness then
    return "0"
  end
  write_list(unit)
  unit:add("functions", "static rt_value fitness(rt_run *run, const void *genes)\n{\n"
    .. "    return enter_fitness(run, list_genes(run, genes), RT_NO_VALUE, RT_NO_VALUE);\n}\n")
  return "fitness"
end

---@param unit moonlab.compiler.Unit
---@return string initialiser Of an rt_operators.
function M.write_operators(unit)
  local program, names = unit.program, {}
  if not program.genes or program.entries.fitness then
    return "{0}"
  end
  write_list(unit)
  for i, name in ipairs({ "selection", "crossover", "mutation" }) do
    names[i] = program.entries[name] and name or "0"
    if program.entries[name] then
      unit:add("functions", "static rt_value %s(rt_run *run, rt_value first, rt_value second)\n{\n"
        .. "    return enter_%s(run, first, second, RT_NO_VALUE);\n}\n", name, name)
    end
  end
  local alphabet = program.genes.alphabet
  return ("{%s, list_genes, %s, %d}"):format(table.concat(names, ", "), alphabet and unit:literal(alphabet) or "0",
    unit:layout(program.genes.fitnesses.shape).number)
end

return M
