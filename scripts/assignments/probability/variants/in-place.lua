-- It fills the evidence in place, draws for false, and finds each chance as a joint of one variable.
local M = require("solution")

function M.weighted_sample(net, evidence)
  local weight = 1
  for _, variable in ipairs(net) do
    if evidence[variable.name] ~= nil then
      weight = weight * M.joint({ variable }, evidence)
    else
      evidence[variable.name] = false
      evidence[variable.name] = math.random() >= M.joint({ variable }, evidence)
    end
  end
  return evidence, weight
end

return M
