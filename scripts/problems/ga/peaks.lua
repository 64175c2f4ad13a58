-- Baluja and Caruana's four peaks. A string scores its leading ones or its trailing zeroes, whichever are more, and a
-- bonus of its length when it has more than `threshold` of both. With a high threshold, climbing usually misses it.
local ga = require("moonlab.ga")
local options = require("moonlab.support.options")

local OPTIONS = { size = options.integer(4, nil, 40), threshold = options.integer(0) }

---@param given? { size: integer?, threshold: integer? }
---@return moonlab.ga.Problem
return function(given)
  local chosen = options.check("peaks", given, OPTIONS)
  local size, threshold = chosen.size, chosen.threshold or chosen.size // 10

  local function score(bits)
    local ones, zeroes = 0, 0
    while bits[ones + 1] == 1 do
      ones = ones + 1
    end
    while bits[size - zeroes] == 0 do
      zeroes = zeroes + 1
    end
    return math.max(ones, zeroes) + (math.min(ones, zeroes) > threshold and size or 0)
  end

  return { genome = ga.bits(size), fitness = score }
end
