-- Its Viterbi keeps whole paths, and divides the scores by their sum in place of taking logarithms.
local M = require("solution")

function M.viterbi(model, seen)
  local ends = { { weight = 1, row = model.start } }
  for _, symbol in ipairs(seen) do
    local extended, sum = {}, 0
    for state, row in ipairs(model.transitions) do
      table.sort(ends, function(a, b)
        return a.weight * a.row[state] > b.weight * b.row[state]
      end)
      local weight = ends[1].weight * ends[1].row[state] * model.emissions[state][symbol]
      extended[state], sum = { weight = weight, row = row, state = state, rest = ends[1] }, sum + weight
    end
    for _, path in ipairs(extended) do
      path.weight = path.weight / sum
    end
    ends = extended
  end
  table.sort(ends, function(a, b)
    return a.weight > b.weight
  end)
  local states, path = {}, ends[1]
  for step = #seen, 1, -1 do
    states[step], path = path.state, path.rest
  end
  return states
end

return M
