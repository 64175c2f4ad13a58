-- How a dataset prints, and its summary column by column.
local core = require("moonlab.native.core")
local kinds = require("moonlab.support.kinds")
local native = require("moonlab.native.data")
local text = require("moonlab.support.text")

local M = {}

local SHOWN_ROWS, ALL_ROWS, SHOWN_COLUMNS, SHOWN_LEVELS, WIDEST_CELL = 8, 20, 14, 4, 24

---@param value any
---@return string
local function short(value)
  return text.cut(tostring(value):gsub("%c", " "), WIDEST_CELL)
end

---@param d moonlab.Dataset
---@return string
local function headline(d)
  local size
  if d.height then
    local channels = d.channels > 1 and (" × %d"):format(d.channels) or ""
    size = ("%s of %d × %d%s"):format(text.count(#d, "image"), d.width, d.height, channels)
  else
    size = ("%s, %s"):format(text.count(#d, "row"), text.count(native.column_count(d), "column"))
  end
  return ("%s; the target is %s"):format(size, short(d.target))
end

---@param d moonlab.Dataset
---@return integer
local function pixel_count(d)
  return d.height and d.height * d.width * d.channels or 0
end

---@param d moonlab.Dataset
---@return (string|false)[] names False stands for the columns that do not fit.
local function shown_columns(d)
  local all = d.columns
  local names = table.move(all, pixel_count(d) + 1, #all, 1, {})
  if #names > SHOWN_COLUMNS then
    names = table.move(names, 1, SHOWN_COLUMNS - 2, 1, {})
    table.insert(names, false)
    table.insert(names, all[#all])
  end
  if native.files(d:head(1)) and not native.find(d, "file") then
    table.insert(names, 1, "file")
  end
  return names
end

---A column's name and then its values, as text. Numbers are aligned to the right.
---@param name string|false
---@param rows table[]
---@return string[]
local function column_cells(name, rows)
  local cells, has_numbers = { name and short(name) or "…" }, false
  local width = text.width(cells[1])
  for _, row in ipairs(rows) do
    local cell = "?"
    if not name then
      cell = "…"
    elseif row[name] ~= nil then
      cell, has_numbers = short(row[name]), has_numbers or type(row[name]) == "number"
    end
    table.insert(cells, cell)
    width = math.max(width, text.width(cell))
  end
  if has_numbers then
    for i, cell in ipairs(cells) do
      cells[i] = text.pad(cell, width, true)
    end
  end
  return cells
end

---The headline and the first rows.
---@param d moonlab.Dataset
---@return string
function M.preview(d)
  local rows, header, lines = {}, {}, {}
  for number = 1, #d <= ALL_ROWS and #d or SHOWN_ROWS do
    rows[number], lines[number] = native.row(d, number), {}
  end
  for c, name in ipairs(shown_columns(d)) do
    local cells = column_cells(name, rows)
    header[c] = cells[1]
    for number, line in ipairs(lines) do
      line[c] = cells[number + 1]
    end
  end
  local more = #d > #rows and ("\n… %s more"):format(text.number(#d - #rows)) or ""
  return headline(d) .. "\n" .. text.table(header, lines) .. more
end

---@class moonlab.data.ColumnSummary
---@field name string
---@field type "number"|"category"
---@field count integer Rows with a value.
---@field missing integer Rows without.
---@field distinct integer Different values.
---@field counts? table<any, integer> Of a category: the rows of each level.
---@field commonest? any[] Of a category: its levels by falling count.
---@field min? number Of numbers, as are the rest.
---@field max? number
---@field mean? number
---@field median? number
---@field deviation? number The sample's standard deviation, which divides by count - 1.

---@param d moonlab.Dataset
---@param place integer
---@return moonlab.data.ColumnSummary
local function summarise(d, place)
  local facts = native.summary(d, place)
  local count = facts.count
  local summary = { name = facts.name, type = facts.type, count = count, missing = #d - count, distinct = 0 }
  if facts.levels then
    local counts, commonest = {}, {}
    for code, level in ipairs(facts.levels) do
      if facts.counts[code] > 0 then
        counts[level], commonest[#commonest + 1] = facts.counts[code], level
      end
    end
    core.sort(commonest, function(a, b)
      return counts[a] > counts[b]
    end)
    summary.counts, summary.commonest, summary.distinct = counts, commonest, #commonest
  elseif count > 0 then
    summary.min, summary.max, summary.mean = facts.least, facts.most, facts.mean
    summary.median = require("moonlab.data.grouping").figure("Dataset:describe", d, place, "median")
    summary.distinct = native.distinct(d, place)
    summary.deviation = count > 1 and facts.deviation * math.sqrt(count / (count - 1)) or 0
  end
  return summary
end

---@param summary moonlab.data.ColumnSummary
---@return string
local function figures(summary)
  if summary.mean then
    local number = text.number
    return ("%s to %s, mean %s, median %s, deviation %s"):format(
      number(summary.min), number(summary.max), number(summary.mean), number(summary.median), number(summary.deviation)
    )
  end
  local parts = {}
  for i, level in ipairs(summary.commonest or {}) do
    if i > SHOWN_LEVELS then
      parts[i] = "…"
      break
    end
    parts[i] = ("%s (%s)"):format(short(level), text.number(summary.counts[level]))
  end
  return table.concat(parts, ", ")
end

local headlines = setmetatable({}, { __mode = "k" }) -- not a field, since any name may be a column's

---A summary of each column, by its number and by its name. The pixels of images are left out.
---@class moonlab.data.Description
---@field [string|integer] moonlab.data.ColumnSummary
local Description = kinds.define("data.Description", function(description)
  local rows = {}
  for i, summary in ipairs(description) do
    rows[i] = { short(summary.name), summary.type, summary.missing, summary.distinct, figures(summary) }
  end
  local listed = text.table({ "column", "type", "missing", "distinct", "values" }, rows)
  return headlines[description] and headlines[description] .. "\n" .. listed or listed
end)

---@param d moonlab.Dataset
---@return moonlab.data.Description
function M.describe(d)
  local description = {}
  for place = pixel_count(d) + 1, #d.columns do
    local summary = summarise(d, place)
    description[#description + 1], description[summary.name] = summary, summary
  end
  headlines[description] = headline(d)
  return setmetatable(description, Description) --[[@as any]]
end

return M
