-- Diagnosis: the products may underflow
local M = require("solution")

function M.viterbi(model, seen)
  local scores, pointers, path = {}, {}, {}
  for step, symbol in ipairs(seen) do
    local longer, best = {}, 1
    pointers[step] = {}
    for to, chance in ipairs(model.start) do
      local from = 1
      for other in ipairs(scores) do
        if scores[other] * model.transitions[other][to] > scores[from] * model.transitions[from][to] then
          from = other
        end
      end
      longer[to] = (step > 1 and scores[from] * model.transitions[from][to] or chance) * model.emissions[to][symbol]
      pointers[step][to], best = from, longer[to] > longer[best] and to or best
    end
    scores = longer
    path[step] = best
  end
  for step = #seen - 1, 1, -1 do
    path[step] = pointers[step + 1][path[step + 1]]
  end
  return path
end

return M
