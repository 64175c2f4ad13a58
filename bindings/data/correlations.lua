-- How the columns of numbers go together.
local errors = require("moonlab.support.errors")
local grouping = require("moonlab.data.grouping")
local kinds = require("moonlab.support.kinds")
local native = require("moonlab.native.data")
local text = require("moonlab.support.text")

local M = {}

local MOST_COLUMNS, SHOWN_COLUMNS, WIDEST_NAME = 2048, 20, 24

---The correlation of two columns is `c.age.fare`, from -1 to 1. It is nil when one of them does not vary.
---`c[1]`, `c[2]`, ... are the columns' names.
---@class moonlab.data.Correlations
---@field [string] table<string, number>
---@field [integer] string
local Correlations = kinds.define("data.Correlations", function(correlations)
  local header, rows, shown = { "" }, {}, math.min(#correlations, SHOWN_COLUMNS)
  for i = 1, shown do
    local name = text.cut(correlations[i]:gsub("%c", " "), WIDEST_NAME)
    header[i + 1], rows[i] = text.pad(name, 6, true), { name }
  end
  for i, row in ipairs(rows) do
    for j = 1, shown do
      local value = correlations[correlations[i]][correlations[j]]
      row[j + 1] = text.pad(value and ("%.3f"):format(value) or "?", text.width(header[j + 1]), true)
    end
  end
  local more = #correlations > shown and ("\n… %s more"):format(text.number(#correlations - shown)) or ""
  return text.table(header, rows) .. more
end)

---@param caller string
---@param d moonlab.Dataset
---@param wanted any
---@return integer[]
local function choose_columns(caller, d, wanted)
  local names = d.columns
  if wanted then
    local places = grouping.keys(caller, names, wanted)
    for _, place in ipairs(places) do
      if not native.is_numeric(d, place) then
        errors.raise('%s: "%s" holds categories. Compare its groups with d:group instead.', caller, names[place])
      end
    end
    return places
  end
  local places = {}
  for place in ipairs(names) do
    if native.is_numeric(d, place) then
      table.insert(places, place)
    end
  end
  if #places == 0 then
    errors.raise("%s: no column holds numbers. Compare categories with d:count.", caller)
  end
  return places
end

---@param caller string
---@param d moonlab.Dataset
---@param chosen { columns?: any, method: string }
---@return moonlab.data.Correlations
function M.correlations(caller, d, chosen)
  local places = choose_columns(caller, d, chosen.columns)
  if #places > MOST_COLUMNS then
    errors.raise("%s: it takes at most %d columns, not %d. Choose some with `columns`.", caller, MOST_COLUMNS, #places)
  end
  local numbers = native.gather(d, places, 1)
  local names, correlations = numbers.columns, numbers.columns
  for i, values in ipairs(native.correlations(numbers, chosen.method == "spearman")) do
    local row = {}
    for j, value in ipairs(values) do
      if value == value then -- NaN stands for a column that does not vary.
        row[names[j]] = value
      end
    end
    correlations[names[i]] = row
  end
  return setmetatable(correlations, Correlations) --[[@as any]]
end

return M
