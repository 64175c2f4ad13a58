-- Sudoku: fill the grid so that no row, column or box holds a digit twice.
-- The variables are the cells in reading order, 1 to 81. Grids of 4, 16 and 25 cells a side work too.
local csp = require("moonlab.csp")
local options = require("moonlab.support.options")
local sudoku_text = require("moonlab.csp.sudoku_text")

-- The easy puzzle in Russell and Norvig's chapter. A blank is "." or "0"; spaces and lines may be put in.
local USUAL = "..3.2.6..9..3.5..1..18.64....81.29..7.......8..67.82....26.95..8..2.3..9..5.1.3.."
local OPTIONS = { puzzle = options.string(USUAL) }

---@param box integer The cells along the side of a box.
---@return moonlab.csp.Constraint[]
local function units(box)
  local side, constraints = box * box, {}
  for unit = 0, side - 1 do
    local row, column, square = {}, {}, {}
    local corner = unit // box * box * side + unit % box * box
    for i = 0, side - 1 do
      row[i + 1] = unit * side + i + 1
      column[i + 1] = i * side + unit + 1
      square[i + 1] = corner + i // box * side + i % box + 1
    end
    table.insert(constraints, csp.different(row, { name = "row " .. unit + 1 }))
    table.insert(constraints, csp.different(column, { name = "column " .. unit + 1 }))
    table.insert(constraints, csp.different(square, { name = "box " .. unit + 1 }))
  end
  return constraints
end

---@param given? table
---@return moonlab.csp.Problem
return function(given)
  local caller = 'csp.load("sudoku")'
  local clues, box = sudoku_text.parse(options.check(caller, given, OPTIONS).puzzle, caller)
  local side, domains = box * box, {}
  local lists = { [0] = csp.range(1, side) }
  for digit = 1, side do
    lists[digit] = { digit }
  end
  for cell, clue in ipairs(clues) do
    domains[cell] = lists[clue]
  end
  return {
    domains = domains,
    constraints = units(box),
    show = function(digits) return sudoku_text.write(digits, box) end,
    board = {
      columns = side,
      rows = side,
      box = box,
      place = function(cell, digit) return (cell - 1) % side + 1, (cell - 1) // side + 1, tostring(digit) end,
    },
  }
end
