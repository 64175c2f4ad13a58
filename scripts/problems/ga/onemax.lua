-- OneMax: the more ones, the fitter.
local ga = require("moonlab.ga")
local options = require("moonlab.support.options")

---@param bits integer[]
---@return integer
local function ones(bits)
  local count = 0
  for i = 1, #bits do
    count = count + bits[i]
  end
  return count
end

---@param given? { size: integer? }
---@return moonlab.ga.Problem
return function(given)
  local size = options.check("onemax", given, { size = options.integer(1, nil, 100) }).size
  return { genome = ga.bits(size), fitness = ones }
end
