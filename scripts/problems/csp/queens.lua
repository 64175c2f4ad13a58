-- N queens: put one in each column of a board, so that none attacks another.
-- A variable is a column, and its value is the row of that column's queen.
local csp = require("moonlab.csp")
local options = require("moonlab.support.options")

local OPTIONS = { size = options.integer(1, 1000000, 8) }
local WIDEST_SHOWN = 40

---@param given? table
---@return moonlab.csp.Problem
return function(given)
  local size = options.check('csp.load("queens")', given, OPTIONS).size
  local rows, columns, minus_columns, domains = csp.range(1, size), csp.range(1, size), {}, {}
  for column = 1, size do
    domains[column], minus_columns[column] = rows, -column
  end

  local function show(queens)
    if size > WIDEST_SHOWN then
      return ("The first queens stand in rows %s, ..."):format(table.concat(queens, ", ", 1, math.min(#queens, 10)))
    end
    local lines = {}
    for row = 1, size do
      local squares = {}
      for column = 1, size do
        squares[column] = queens[column] == row and "Q" or "."
      end
      lines[row] = table.concat(squares, " ")
    end
    return table.concat(lines, "\n")
  end

  -- Along one diagonal, row + column stays the same; along the other, row - column does.
  return {
    domains = domains,
    constraints = {
      csp.different(columns, { name = "one queen in a row" }),
      csp.different(columns, { offsets = columns, name = "one queen on a rising diagonal" }),
      csp.different(columns, { offsets = minus_columns, name = "one queen on a falling diagonal" }),
    },
    show = show,
    board = { columns = size, rows = size, box = 1, place = function(column, row) return column, row, "Q" end },
  }
end
