-- Sorting a dataset, and figures about its columns and its groups.
local columns = require("moonlab.data.columns")
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local native = require("moonlab.native.data")
local options = require("moonlab.support.options")

local M = {}

local NUMERIC = { sum = true, mean = true, median = true, deviation = true, variance = true }
local NAMES = {
  "count", "missing", "distinct", "sum", "mean", "median", "deviation", "variance",
  "min", "max", "mode", "first", "last",
}
local IN_PANDAS = { std = "deviation", var = "variance", nunique = "distinct", size = "count", average = "mean" }

local SHARE = options.number(0, 1)

---The name of a statistic, or a share from 0 to 1 for that quantile.
---@alias moonlab.data.Statistic string|number

---@class (private) moonlab.data.Request
---@field column integer
---@field statistic string
---@field share? number
---@field name string Of the column that it makes.

---@param caller string
---@param statistic any
local function check_statistic(caller, statistic)
  if type(statistic) == "number" then
    options.argument(caller, "a quantile", statistic, SHARE)
  elseif errors.nearest(statistic, NAMES, 0) ~= statistic then
    local hint = IN_PANDAS[statistic] and ('Did you mean "%s"?'):format(IN_PANDAS[statistic])
    local shown = require("moonlab.support.show").brief(statistic)
    errors.raise("%s: there is no statistic %s. %s", caller, shown, hint or errors.suggest(statistic, NAMES))
  end
end

---@param caller string
---@param d moonlab.Dataset
---@param place integer
---@param statistic moonlab.data.Statistic
---@param name string
---@return moonlab.data.Request
function M.request(caller, d, place, statistic, name)
  check_statistic(caller, statistic)
  local is_share = type(statistic) == "number"
  if (is_share or NUMERIC[statistic]) and not native.is_numeric(d, place) then
    errors.raise(
      '%s: "%s" holds categories, which have no %s. Its "mode" is the commonest one.',
      caller, d.columns[place], is_share and "quantiles" or statistic
    )
  end
  if is_share or statistic == "median" then
    return { column = place, statistic = "quantile", share = tonumber(statistic), name = name }
  end
  return { column = place, statistic = tostring(statistic), name = name }
end

---A figure of a whole column.
---@param caller string
---@param d moonlab.Dataset
---@param place integer
---@param statistic moonlab.data.Statistic
---@return any
function M.figure(caller, d, place, statistic)
  return native.cell(native.group(d, {}, { M.request(caller, d, place, statistic, "figure") }), 1, 1)
end

---The numbers of the key columns, of which there is at least one, and none twice.
---@param caller string
---@param names string[]
---@param keys any
---@return integer[]
function M.keys(caller, names, keys)
  local places, chosen = columns.find_all(caller, names, keys), {}
  if #places == 0 then
    errors.raise("%s: name at least one column.", caller)
  end
  for i, place in ipairs(places) do
    chosen[i] = names[place]
  end
  columns.index(caller, chosen)
  return places
end

---@param caller string
---@param d moonlab.Dataset
---@param keys any
---@param descending boolean|string|integer|(string|integer)[]
---@return moonlab.Dataset
function M.sort(caller, d, keys, descending)
  local names = d.columns
  local places, signs = M.keys(caller, names, keys), {}
  for _, place in ipairs(places) do
    signs[place] = descending == true and -1 or 1
  end
  if type(descending) ~= "boolean" then
    for _, place in ipairs(columns.find_all(caller, names, descending)) do
      if not signs[place] then
        errors.raise('%s: "%s" is to descend, but is not among the columns to sort by.', caller, names[place])
      end
      signs[place] = -1
    end
  end
  for i, place in ipairs(places) do
    places[i] = signs[place] * place
  end
  return native.sort(d, places)
end

---A request for each key, and the names that they take.
---@param names string[]
---@param places integer[]
---@return moonlab.data.Request[]
---@return table<string, boolean>
local function key_requests(names, places)
  local requests, taken = {}, {}
  for i, place in ipairs(places) do
    requests[i], taken[names[place]] = { column = place, statistic = "first", name = names[place] }, true
  end
  return requests, taken
end

---Each group's keys and number of rows, in the order of the keys.
---@param d moonlab.Dataset
---@param places integer[]
---@return moonlab.Dataset
local function sizes(d, places)
  local requests, taken = key_requests(d.columns, places)
  table.insert(requests, { column = 1, statistic = "rows", name = columns.unused("count", taken) })
  return native.group(d, places, requests)
end

---@param caller string
---@param d moonlab.Dataset
---@param keys any
---@return moonlab.Dataset
function M.count(caller, d, keys)
  local places = M.keys(caller, d.columns, keys)
  return native.sort(sizes(d, places), { -(#places + 1) })
end

---What `{ name = something }` says about each column, in the order of the columns.
---@param caller string
---@param names string[]
---@param given any
---@param example string
---@return { place: integer, value: any }[]
function M.by_column(caller, names, given, example)
  local wanted = options.custom("a table such as " .. example, options.table().accepts)
  options.argument(caller, "what to do with each column", given, wanted)
  local entries, places = {}, columns.index(caller, names)
  for name, value in core.pairs(given) do
    if type(name) ~= "string" then
      errors.raise("%s: give each column by its name, as in %s.", caller, example)
    end
    table.insert(entries, { place = columns.find(caller, names, name, places), value = value })
  end
  core.sort(entries, function(a, b)
    return a.place < b.place
  end)
  return entries
end

---@param statistic moonlab.data.Statistic
---@return string
local function suffix_of(statistic)
  return type(statistic) == "number" and ("_p%g"):format(100 * statistic) or "_" .. tostring(statistic)
end

---@param caller string
---@param d moonlab.Dataset
---@param keys any
---@param summaries? table<string, moonlab.data.Statistic|moonlab.data.Statistic[]>
---@return moonlab.Dataset
function M.group(caller, d, keys, summaries)
  local names = d.columns
  local places = M.keys(caller, names, keys)
  if summaries == nil then
    return sizes(d, places)
  end
  local example = '{ age = "mean" }'
  local requests, taken = key_requests(names, places)
  for _, entry in ipairs(M.by_column(caller, names, summaries, example)) do
    local name, is_list = names[entry.place], type(entry.value) == "table"
    if is_list and #entry.value == 0 then
      errors.raise('%s: "%s" needs a statistic or a list of them, such as { "min", "max" }.', caller, name)
    end
    for _, statistic in ipairs(is_list and entry.value or { entry.value }) do
      local wanted = (is_list or taken[name]) and name .. suffix_of(statistic) or name
      table.insert(requests, M.request(caller, d, entry.place, statistic, columns.unused(wanted, taken)))
    end
  end
  return native.group(d, places, requests)
end

return M
