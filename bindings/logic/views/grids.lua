-- Truth tables, models and clauses as grids of cells.
local clause_sets = require("moonlab.logic.propositional.clauses")
local graphs = require("moonlab.logic.views.graphs")
local palette = require("moonlab.plot.palette")
local sentences = require("moonlab.logic.propositional.sentences")
local truth_table = require("moonlab.logic.propositional.truth_table")
local writing = require("moonlab.logic.propositional.writing")

local M = {}

local MOST_SYMBOLS, MOST_CLAUSES, MOST_LABELLED = 60, 100, 36

---@param yes string
---@param no string
---@return moonlab.plot.Key[]
function M.keys(yes, no)
  return { { name = yes, colour = graphs.TRUE, kind = "boxes" }, { name = no, colour = graphs.FALSE, kind = "boxes" } }
end

---@param truth moonlab.logic.TruthTable
---@return table picture
function M.truth_table(truth)
  local header = truth_table.header(truth)
  local picture = { form = "cells", columns = math.max(#header, 1), rows = #truth.rows, column_names = header }
  picture.stretch, picture.height, picture.title = true, math.min(560, 28 * #truth.rows), truth_table.verdict(truth)
  function picture.cell(column, place)
    local row, symbol = truth.rows[place], truth.symbols[column]
    if symbol then
      return row.model[symbol] and palette.RULE or palette.PAPER, row.model[symbol] and "T" or "F"
    end
    local value = row.values[column - #truth.symbols] ~= false
    return value and graphs.TRUE or graphs.FALSE, value and "T" or "F"
  end
  function picture.text()
    return tostring(truth)
  end
  return picture
end

---Tiles that are each true or false, in rows.
---@param count integer
---@param tile fun(index: integer): boolean, string Its value and its label.
---@return table picture
local function tiles(count, tile)
  local columns = count <= MOST_LABELLED and math.max(1, math.min(count, 3)) or math.ceil(math.sqrt(count))
  local rows = math.max(1, math.ceil(count / columns))
  local picture = { form = "cells", columns = columns, rows = rows, stretch = true, keys = M.keys("true", "false") }
  picture.width, picture.height = 340, math.min(340, 34 * rows)
  function picture.cell(column, row)
    local index = (row - 1) * columns + column
    if index > count then
      return palette.PAPER
    end
    local value, label = tile(index)
    return value and graphs.TRUE or graphs.FALSE, label
  end
  return picture
end

---@param model moonlab.logic.Model
---@param symbols (string|integer)[]
---@return table picture
function M.model(model, symbols)
  local picture = tiles(#symbols, function(index)
    return model[symbols[index]], ("%s = %s"):format(symbols[index], model[symbols[index]])
  end)
  local count = 0
  for _ in next, model do
    count = count + 1
  end
  picture.note = count > #symbols and ("The first %d of %d symbols."):format(#symbols, count) or nil
  return picture
end

---@param clauses moonlab.logic.Clause[]
---@param model moonlab.logic.Model
---@return table picture
function M.clause_values(clauses, model)
  return tiles(#clauses, function(index)
    local holds = false
    for _, literal in ipairs(clauses[index]) do
      local symbol, value = writing.split(literal)
      holds = holds or model[symbol] == value
    end
    return holds, #clauses <= MOST_LABELLED and tostring(clauses[index]) or nil --[[@as string]]
  end)
end

---A row for each clause, and a column for each symbol.
---@param clauses moonlab.logic.Clauses
---@return table picture
function M.clauses(clauses)
  local symbols, names, signs = sentences.symbols(clauses._sentences, MOST_SYMBOLS), {}, {}
  for i, symbol in ipairs(symbols) do
    names[i] = tostring(symbol)
  end
  for place = 1, math.min(#clauses, MOST_CLAUSES) do
    signs[place] = {}
    for _, literal in ipairs(clause_sets.clause_at(clauses, place)) do
      local symbol, value = writing.split(literal)
      signs[place][symbol] = value
    end
  end
  local picture = { form = "cells", columns = math.max(#symbols, 1), rows = math.max(#signs, 1), column_names = names }
  picture.keys, picture.y_label = M.keys("positive", "negated"), "clauses"
  if #signs < #clauses or #symbols < clauses.symbol_count then
    picture.note = ("The first %d clauses and %d symbols."):format(#signs, #symbols)
  end
  function picture.text()
    return tostring(clauses)
  end
  function picture.cell(column, row)
    local sign = (signs[row] or {})[symbols[column] or ""]
    if sign == nil then
      return palette.PAPER
    end
    return sign and graphs.TRUE or graphs.FALSE, sign and "+" or "~"
  end
  return picture
end

return M
