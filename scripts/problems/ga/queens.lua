-- Queens that do not attack one another. Gene i is the row of the queen in column i, so in a
-- permutation only the diagonals can clash.
local ga = require("moonlab.ga")
local options = require("moonlab.support.options")

---@param rows integer[]
---@return integer
local function clashes(rows)
  local count = 0
  for left = 1, #rows - 1 do
    for right = left + 1, #rows do
      if math.abs(rows[left] - rows[right]) == right - left then
        count = count + 1
      end
    end
  end
  return count
end

---@param rows integer[]
---@return string
local function show(rows)
  local lines = {}
  for column, row in ipairs(rows) do
    lines[row] = (". "):rep(column - 1) .. "Q" .. (" ."):rep(#rows - column)
  end
  return table.concat(lines, "\n")
end

---@param given? { size: integer? }
---@return moonlab.ga.Problem
return function(given)
  local size = options.check("queens", given, { size = options.integer(1, nil, 8) }).size
  return { genome = ga.permutation(size), fitness = clashes, minimize = true, show = show }
end
