-- ZDT1, the first test problem of Zitzler, Deb and Thiele, with two objectives to make small.
-- On its best front all genes but the first are 0, and second = 1 - sqrt(first).
local ga = require("moonlab.ga")
local options = require("moonlab.support.options")

---@param genes number[]
---@return number[]
local function objectives(genes)
  local sum = 0.0
  for i = 2, #genes do
    sum = sum + genes[i]
  end
  local distance = 1 + 9 * sum / (#genes - 1)
  return { genes[1], distance * (1 - math.sqrt(genes[1] / distance)) }
end

---@param given? { size: integer? }
---@return moonlab.ga.Problem
return function(given)
  local size = options.check("zdt1", given, { size = options.integer(2, nil, 30) }).size
  return { genome = ga.reals(size, 0, 1), fitness = objectives, minimize = true, objectives = { "first", "second" } }
end
