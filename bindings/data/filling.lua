-- Filling in missing values.
local columns = require("moonlab.data.columns")
local combining = require("moonlab.data.combining")
local errors = require("moonlab.support.errors")
local grouping = require("moonlab.data.grouping")
local native = require("moonlab.native.data")
local show = require("moonlab.support.show")

local M = {}

local STATISTICS = { mean = true, median = true, mode = true, min = true, max = true }
local RULES = { "mean", "median", "mode", "min", "max", "previous" }
local OTHER_SPELLINGS = { most_frequent = "mode", commonest = "mode", ffill = "previous" }

---@class (private) moonlab.data.Filling
---@field caller string
---@field d moonlab.Dataset
---@field from moonlab.Dataset The rows that statistics are taken from.
---@field by? string[]

---@param caller string
---@param column moonlab.Dataset A dataset of one column.
---@param values moonlab.Dataset One value, or one for each row.
---@return moonlab.Dataset
local function fill_from(caller, column, values)
  local both, problem = native.concat({ column, values }, { { 1, 1 } })
  if not both then
    errors.raise("%s: %s", caller, problem)
  end
  return native.fill(both, #column)
end

---@param filling moonlab.data.Filling
---@param column moonlab.Dataset
---@param statistic string
---@return moonlab.Dataset
local function fill_by_statistic(filling, column, statistic)
  local caller, from, by, name = filling.caller, filling.from, filling.by, column.target
  local place = native.find(from, name) or columns.find(caller .. ", in `from`", from.columns, name)
  local overall = native.group(from, {}, { grouping.request(caller, from, place, statistic, name) })
  if native.cell(overall, 1, 1) == nil and #column > 0 then
    errors.raise('%s: "%s" has no values, and so no %s. Give a value to fill it with.', caller, name, statistic)
  end
  if by then
    local figures = grouping.group(caller, from, by, { [name] = statistic })
    local joined = combining.join(caller, filling.d:select(by), figures, by, "left")
    column = fill_from(caller, column, joined:select(figures.target))
  end
  return fill_from(caller, column, overall)
end

---@param caller string
---@param column moonlab.Dataset
---@param value any
---@return moonlab.Dataset
local function fill_with_value(caller, column, value)
  local name, known = column.target, grouping.figure(caller, column, 1, "first")
  local fits_column = known == nil or type(known) == "string" or type(known) == type(value)
  if not (columns.is_cell(value) and fits_column) then
    local meant, wanted = errors.nearest(value, RULES), known == nil and "value" or type(known)
    local advice = ('Give a %s, or one of "%s".'):format(wanted, table.concat(RULES, '", "'))
    if meant then
      advice = ('Did you mean "%s"?'):format(meant)
    end
    errors.raise('%s: "%s" cannot be filled with %s. %s', caller, name, show.brief(value), advice)
  end
  local heading = { name = name }
  if known ~= nil and column:type(1) == "category" then
    heading.type = "category"
  end
  return fill_from(caller, column, native.table({ heading }, { { value } }, 1, caller))
end

---@param filling moonlab.data.Filling
---@param place integer
---@param rule any
---@return moonlab.Dataset column
local function filled_column(filling, place, rule)
  local column = native.gather(filling.d, { place }, 1)
  if STATISTICS[rule] then
    return fill_by_statistic(filling, column, rule)
  elseif rule == "previous" then
    if filling.by then
      errors.raise('%s: "previous" takes the value of the row above, and so cannot go by groups.', filling.caller)
    end
    return native.fill(column, #column)
  elseif type(rule) == "table" and rule.value ~= nil then
    return fill_with_value(filling.caller, column, rule.value)
  elseif type(rule) == "string" and (OTHER_SPELLINGS[rule] or STATISTICS[rule:lower()]) then
    errors.raise(
      '%s: for "%s", did you mean "%s"? To fill it with the word itself, write { value = "%s" }.',
      filling.caller, column.target, OTHER_SPELLINGS[rule] or rule:lower(), rule
    )
  end
  return fill_with_value(filling.caller, column, rule)
end

---@param caller string
---@param d moonlab.Dataset
---@param rules table<string, any>
---@param chosen { from?: moonlab.Dataset, by?: any }
---@return moonlab.Dataset
function M.fill(caller, d, rules, chosen)
  local example, names = '{ age = "median" }', d.columns
  ---@type moonlab.data.Filling
  local filling = { caller = caller, d = d, from = chosen.from or d }
  if chosen.by then
    filling.by = {}
    for i, place in ipairs(grouping.keys(caller, names, chosen.by)) do
      filling.by[i] = names[place]
    end
  end
  local filled = d
  for _, entry in ipairs(grouping.by_column(caller, names, rules, example)) do
    if native.type(d, entry.place) ~= "pixel" then
      filled = native.with_column(filled, filled_column(filling, entry.place, entry.value))
    end
  end
  return filled
end

return M
