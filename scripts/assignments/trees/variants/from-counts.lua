-- It only counts, and takes the gain as the mutual information of attribute and class.
local M = require("solution")

local function joint_entropy(examples, first, second)
  local counts, sum = {}, 0
  for _, example in ipairs(examples) do
    local key = tostring(example[first]) .. " " .. tostring(example[second])
    counts[key] = (counts[key] or 0) + 1
  end
  for _, count in pairs(counts) do
    sum = sum + count * math.log(count)
  end
  return (math.log(#examples) - sum / #examples) / math.log(2)
end

function M.entropy(examples)
  return joint_entropy(examples, "class", "class")
end

function M.gain(examples, name)
  return M.entropy(examples) + joint_entropy(examples, name, name) - joint_entropy(examples, name, "class")
end

return M
