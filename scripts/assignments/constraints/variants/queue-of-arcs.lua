-- AC-3 as the textbook writes it.
local M = require("solution")

function M.ac3(problem, domains)
  local left, queue = moonlab.copy(domains), {}
  for _, x in ipairs(problem.variables) do
    for _, y in ipairs(problem.neighbours[x]) do
      table.insert(queue, { x, y })
    end
  end
  while queue[1] do
    local x, y = table.unpack(table.remove(queue, 1))
    local before = #left[x]
    left[x] = M.revise(problem, left, x, y)
    if #left[x] == 0 then
      return nil
    end
    for _, z in ipairs(#left[x] < before and problem.neighbours[x] or {}) do
      if z ~= y then
        table.insert(queue, { z, x })
      end
    end
  end
  return left
end

return M
