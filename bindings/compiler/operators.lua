-- A GA's own operators, as the compiler is shown them: each takes only lists, and gives one value.
local M = {}

---Adds to `root` those of the three that are functions.
---@param root table
---@param settings { selection: any, crossover: any, mutation: any, minimize: any, mutation_rate: number? }
function M.add(root, settings)
  local selection, crossover, mutation = settings.selection, settings.crossover, settings.mutation
  local minimize, rate = settings.minimize, settings.mutation_rate
  if selection then
    function root.selection(fitnesses)
      return (selection(fitnesses, minimize))
    end
  end
  if crossover then
    function root.crossover(first, second)
      local child, other = crossover(first, second)
      if other == nil then
        return { child }
      end
      return { child, other }
    end
  end
  if mutation then
    function root.mutation(genes)
      local mutant = mutation(genes, rate)
      if mutant == nil then
        return genes
      end
      return mutant
    end
  end
end

return M
