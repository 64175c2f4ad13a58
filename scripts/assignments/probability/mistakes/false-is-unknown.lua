-- Diagnosis: evidence that is false is taken for no evidence
local M = require("solution")

local posterior = M.posterior

function M.posterior(net, name, evidence)
  local known = {}
  for given, value in pairs(evidence) do
    if value then
      known[given] = value
    end
  end
  return posterior(net, name, known)
end

return M
