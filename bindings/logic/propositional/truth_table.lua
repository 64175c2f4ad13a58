-- Truth tables.
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local native = require("moonlab.native.propositional")
local sentences = require("moonlab.logic.propositional.sentences")
local text = require("moonlab.support.text")
local writing = require("moonlab.logic.propositional.writing")

local M = {}

local CALLER = "logic.truth_table"
local MOST_SYMBOLS, MOST_CELLS, MOST_ROWS_PRINTED, LONGEST_HEADING = 16, 1 << 22, 64, 200

---@class moonlab.logic.Row
---@field model moonlab.logic.Model
---@field values boolean[] One for each column.
---@field holds boolean Whether all the sentences are true.

---Cells of "T" and "F": for the symbols, and then for the columns.
---@param symbols (string|integer)[]
---@param row { model: moonlab.logic.Model, values: boolean[] }
---@return string[]
function M.cells(symbols, row)
  local cells = {}
  for i, symbol in ipairs(symbols) do
    cells[i] = row.model[symbol] and "T" or "F"
  end
  for _, value in ipairs(row.values) do
    table.insert(cells, value and "T" or "F")
  end
  return cells
end

---@param truth moonlab.logic.TruthTable
---@return string[]
function M.header(truth)
  local header = {}
  for i, symbol in ipairs(truth.symbols) do
    header[i] = tostring(symbol)
  end
  return table.move(truth.columns, 1, #truth.columns, #header + 1, header)
end

---@param truth moonlab.logic.TruthTable
---@param most number
---@return string
local function set_out(truth, most)
  local rows = {}
  for i = 1, math.min(most, #truth.rows) do
    rows[i] = M.cells(truth.symbols, truth.rows[i])
  end
  return text.table(M.header(truth), rows)
end

---@param truth moonlab.logic.TruthTable
---@return string
function M.verdict(truth)
  local verdict = truth.valid and "valid" or (truth.satisfiable and "satisfiable" or "unsatisfiable")
  return ("%s: true in %s of %s"):format(verdict, text.number(truth.models), text.count(#truth.rows, "row"))
end

---@class moonlab.logic.TruthTable
---@field symbols (string|integer)[]
---@field columns string[] The sentences; with `parts`, each after its parts.
---@field rows moonlab.logic.Row[] From all false to all true. The last symbol changes fastest.
---@field models integer The rows in which all the sentences are true.
---@field valid boolean They are true in every row.
---@field satisfiable boolean They are true in some row.
local TruthTable = kinds.define("logic.TruthTable", function(truth)
  local rest = #truth.rows > MOST_ROWS_PRINTED and "\n… and more rows, which :table() gives" or ""
  return ("%s%s\n%s"):format(set_out(truth, MOST_ROWS_PRINTED), rest, M.verdict(truth))
end)

---Every row, as text.
---@return string
function TruthTable:table()
  return set_out(self, math.huge)
end

---Adds the text of each compound part, inner ones first.
---@param tree moonlab.logic.Tree
---@param parts string[]
---@param seen table<string, true>
local function add_parts(tree, parts, seen)
  if type(tree) ~= "table" then
    return
  end
  for _, part in ipairs(tree) do
    if type(part) == "table" then
      add_parts(part, parts, seen)
      local written = writing.sentence(part)
      if not seen[written] then
        table.insert(parts, written)
        seen[written] = true
      end
    end
  end
end

---The same sentences, each after its parts.
---@param gathered userdata
---@return userdata
---@return integer[] places Of the sentences themselves.
local function with_parts(gathered)
  local items, places, seen = { gathered }, {}, {}
  for place = 1, native.sizes(gathered) do
    local tree = native.tree(gathered, place)
    add_parts(tree, items, seen)
    table.insert(items, writing.sentence(tree))
    places[place] = #items - 1
  end
  local widened = native.gather(items, nil, 1)
  return widened or errors.raise("%s: a sentence is nested too deeply for `parts`.", CALLER), places
end

---@param given any
---@param chosen { parts: boolean, symbols: string[]? }
---@return moonlab.logic.TruthTable
function M.new(given, chosen)
  local gathered = sentences.gather(given, { caller = CALLER, before = sentences.order(CALLER, chosen.symbols) })
  sentences.refuse_auxiliaries(CALLER, gathered)
  local places = {} -- The columns of the sentences themselves.
  if chosen.parts then
    gathered, places = with_parts(gathered)
  else
    for place = 1, native.sizes(gathered) do
      places[place] = place
    end
  end
  local count, symbols = native.sizes(gathered)
  if symbols > MOST_SYMBOLS or count << symbols > MOST_CELLS then
    errors.raise(
      "%s: %s and %s are too many. A table has at most %d symbols, and %s values.\n"
        .. "logic.satisfy and logic.entails answer without listing the rows.",
      CALLER,
      text.count(symbols, "symbol"),
      text.count(count, "column"),
      MOST_SYMBOLS,
      text.number(MOST_CELLS)
    )
  end
  local truth = { symbols = sentences.symbols(gathered), columns = {}, models = 0 }
  for place = 1, count do
    truth.columns[place] = sentences.text(gathered, place, LONGEST_HEADING)
  end
  truth.rows = native.rows(gathered, 1 << symbols)
  for _, row in ipairs(truth.rows) do
    row.holds = true
    for _, place in ipairs(places) do
      row.holds = row.holds and row.values[place]
    end
    if row.holds then
      truth.models = truth.models + 1
    end
  end
  truth.valid, truth.satisfiable = truth.models == #truth.rows, truth.models > 0
  return setmetatable(truth, TruthTable)
end

return M
