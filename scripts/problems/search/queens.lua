-- N queens: put one on each row of a board, so that none attacks another.
-- A state gives the column of the queen in each row so far. An action is the column for the next row.
local options = require("moonlab.support.options")

local OPTIONS = { size = options.integer(1, 1000, 8) }

---@param queens integer[]
---@param column integer
---@return boolean
local function is_free(queens, column)
  local row = #queens + 1
  for other = 1, row - 1 do
    local apart = math.abs(queens[other] - column)
    if apart == 0 or apart == row - other then
      return false
    end
  end
  return true
end

---@param given? table
---@return moonlab.search.Problem
return function(given)
  local size = options.check('search.load("queens")', given, OPTIONS).size
  local board = { start = {} }

  function board.actions(queens)
    local columns = {}
    for column = 1, size do
      if is_free(queens, column) then
        columns[#columns + 1] = column
      end
    end
    return columns
  end

  function board.result(queens, column)
    local more = { table.unpack(queens) }
    more[#more + 1] = column
    return more
  end

  function board.goal(queens)
    return #queens == size
  end

  function board.show(queens)
    local rows = {}
    for row = 1, size do
      local column = queens[row]
      rows[row] = column and ("."):rep(column - 1) .. "Q" .. ("."):rep(size - column) or ("."):rep(size)
    end
    return table.concat(rows, "\n")
  end

  return board
end
