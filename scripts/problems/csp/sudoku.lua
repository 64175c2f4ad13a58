-- Sudoku: fill the grid so that no row, column or box holds a digit twice.
-- The variables are the cells in reading order, 1 to 81. Grids of 4, 16 and 25 cells a side work too.
local csp = require("moonlab.csp")
local options = require("moonlab.support.options")
local sudoku_text = require("moonlab.csp.sudoku_text")

-- The easy puzzle in Russell and Norvig's chapter. A blank is "." or "0"; spaces and lines may be put in.
local USUAL = "..3.2.6..9..3.5..1..18.64....81.29..7.......8..67.82....26.95..8..2.3..9..5.1.3.."
local OPTIONS = { puzzle = options.string(USUAL) }

local units_by_box = {}

---The rows, columns and boxes. They are the same for every puzzle of a size, and so are worked out once.
---@param box integer The cells along the side of a box.
---@return { cells: integer[], name: string }[]
local function units_of(box)
  if units_by_box[box] then
    return units_by_box[box]
  end
  local side, units = box * box, {}
  for unit = 0, side - 1 do
    local row, column, square = {}, {}, {}
    local corner = unit // box * box * side + unit % box * box
    for i = 0, side - 1 do
      row[i + 1] = unit * side + i + 1
      column[i + 1] = i * side + unit + 1
      square[i + 1] = corner + i // box * side + i % box + 1
    end
    table.insert(units, { cells = row, name = "row " .. unit + 1 })
    table.insert(units, { cells = column, name = "column " .. unit + 1 })
    table.insert(units, { cells = square, name = "box " .. unit + 1 })
  end
  units_by_box[box] = units
  return units
end

---@param given? table
---@return moonlab.csp.Problem
return function(given)
  local caller = 'csp.load("sudoku")'
  local clues, box = sudoku_text.parse(options.check(caller, given, OPTIONS).puzzle, caller)
  local side, domains, constraints = box * box, {}, {}
  local lists = { [0] = csp.range(1, side) }
  for digit = 1, side do
    lists[digit] = { digit }
  end
  for cell, clue in ipairs(clues) do
    domains[cell] = lists[clue]
  end
  for i, unit in ipairs(units_of(box)) do
    constraints[i] = csp.different(unit.cells, { name = unit.name })
  end
  return {
    domains = domains,
    constraints = constraints,
    show = function(digits) return sudoku_text.write(digits, box) end,
    board = {
      columns = side,
      rows = side,
      box = box,
      place = function(cell, digit) return (cell - 1) % side + 1, (cell - 1) // side + 1, tostring(digit) end,
    },
  }
end
