-- One child at a time replaces the least fit, and order crossover fills the places in turn.
local M = require("solution")

function M.order_crossover(first, second, from, to)
  local child, used, donor = {}, {}, 1
  for place = from, to do
    child[place], used[first[place]] = first[place], true
  end
  for place = 1, #first do
    while not child[place] do
      if not used[second[donor]] then
        child[place] = second[donor]
      end
      donor = donor + 1
    end
  end
  return child
end

function M.evolve(problem)
  local members, empty = {}, {}
  for i = 1, problem.length do
    empty[i] = 0
  end
  for _ = 1, problem.evaluations do
    local genes
    if #members < 12 then
      genes = M.mutate(empty, 0.4)
    else
      genes = M.mutate(M.crossover(members[math.random(12)].genes, members[math.random(12)].genes), 2 / problem.length)
    end
    local fitness, place = problem.fitness(genes), 1
    while members[place] and members[place].fitness > fitness do
      place = place + 1
    end
    table.insert(members, place, { genes = genes, fitness = fitness })
    members[13] = nil
  end
  return members[1].genes
end

return M
