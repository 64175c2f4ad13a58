-- It enumerates by counting in binary, and skips the cases that differ from the evidence.
local M = require("solution")

function M.posterior(net, name, evidence)
  local sums = { [true] = 0, [false] = 0 }
  for case = 0, (1 << #net) - 1 do
    local values, agrees = {}, true
    for place, variable in ipairs(net) do
      values[variable.name] = case >> (place - 1) & 1 == 1
      agrees = agrees and evidence[variable.name] ~= not values[variable.name]
    end
    sums[values[name]] = sums[values[name]] + (agrees and M.joint(net, values) or 0)
  end
  return sums[true] / (sums[true] + sums[false])
end

return M
