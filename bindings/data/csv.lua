-- Rows of cells as CSV, in which no text can become a spreadsheet's formula.
local errors = require("moonlab.support.errors")
local native = require("moonlab.native.data")
local options = require("moonlab.support.options")

local M = {}

local ROWS = options.list(options.table())
local MOST_COLUMNS = require("moonlab.data.columns").MOST

---Every line is as wide as the widest row. Floats keep every digit. A nil or a NaN is an empty cell.
---@param rows (string|number|boolean|nil)[][] The header, if any, is the first.
---@param separator? string A comma by default.
---@return string
function M.format(rows, separator)
  local width = 0
  for number, row in ipairs(options.argument("data.csv", "the rows", rows, ROWS)) do
    for key in next, row do
      if math.type(key) == "integer" then
        width = math.max(width, key)
      elseif key ~= "n" then
        errors.raise("data.csv: row %d must be a list of cells, and it has a name in it.", number)
      end
    end
  end
  if width > MOST_COLUMNS then
    errors.raise("data.csv: a row holds at most %d cells, and one has a cell at %d.", MOST_COLUMNS, width)
  end
  return native.format(rows, width, separator)
end

return M
