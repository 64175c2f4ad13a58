-- The truth table of NOT: y is 1 when its one input is 0.
local makers = require("moonlab.data.makers")

---@param given? table
---@return moonlab.Dataset
return function(given)
  makers.options("not", given)
  return makers.truth_table(1, function(on)
    return on == 0
  end)
end
