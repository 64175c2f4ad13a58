-- Queens that do not attack one another. Gene i is the row of the queen in column i. In a permutation only the
-- diagonals can clash. With `free = true` a queen may stand in any row of her column, as in textbooks.
local ga = require("moonlab.ga")
local options = require("moonlab.support.options")

---@param rows integer[]
---@return integer
local function clashes(rows)
  local count = 0
  for left = 1, #rows - 1 do
    for right = left + 1, #rows do
      local apart = math.abs(rows[left] - rows[right])
      if apart == 0 or apart == right - left then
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
  for row = 1, #rows do
    local squares = {}
    for column = 1, #rows do
      squares[column] = rows[column] == row and "Q" or "."
    end
    lines[row] = table.concat(squares, " ")
  end
  return table.concat(lines, "\n")
end

---@param given? { size: integer?, free: boolean? }
---@return moonlab.ga.Problem
return function(given)
  given = options.check("queens", given, { size = options.integer(1, nil, 8), free = options.boolean(false) })
  local genome = given.free and ga.integers(given.size, 1, given.size) or ga.permutation(given.size)
  return { genome = genome, fitness = clashes, minimize = true, show = show, piece = "Q" }
end
