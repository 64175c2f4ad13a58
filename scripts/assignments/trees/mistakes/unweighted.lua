-- Diagnosis: the branches are not weighted by their sizes
local M = require("solution")

function M.gain(examples, name)
  local groups, sum, count = {}, 0, 0
  for _, example in ipairs(examples) do
    groups[example[name]] = groups[example[name]] or {}
    table.insert(groups[example[name]], example)
  end
  for _, group in pairs(groups) do
    sum, count = sum + M.entropy(group), count + 1
  end
  return M.entropy(examples) - sum / count
end

return M
