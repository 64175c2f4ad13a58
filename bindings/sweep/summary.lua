-- Runs gathered by configuration.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local options = require("moonlab.support.options")
local show = require("moonlab.support.show")
local statistics = require("moonlab.support.statistics")
local text = require("moonlab.support.text")

local M = {}

---One configuration.
---@class moonlab.sweep.Group
---@field parameters table<string, any> Its settings.
---@field runs moonlab.sweep.Run[] By seed, the failed ones too.
---@field failed integer How many failed or ran out of time.
---@field estimates table<string, moonlab.sweep.Estimate> By result. True counts 1; a series, its last value.
---@field tallies table<string, table<string, integer>> For results that are text: how often each came.

---A parameter as a cell: a table is written out.
---@param value any
---@return string|number|nil
function M.cell(value)
  return (type(value) == "table" or type(value) == "boolean") and show.whole(value) or value
end

---The number that a result stands for, if any.
---@param value any
---@return number?
function M.number_of(value)
  if type(value) == "boolean" then
    return value and 1 or 0
  elseif type(value) == "table" then
    return value[#value]
  end
  return type(value) == "number" and value or nil
end

---@param runs moonlab.sweep.Run[]
---@param part "parameters"|"results"
---@return string[]
function M.names(runs, part)
  local names = {}
  for _, run in ipairs(runs) do
    for name in next, run[part] do
      names[name] = true
    end
  end
  return errors.names(names)
end

---Orders any two parameters. Lists go item by item, so that {4} comes before {16}.
---@param a any
---@param b any
---@return boolean
local function precedes(a, b)
  if type(a) ~= type(b) then
    return type(a) < type(b)
  elseif type(a) == "boolean" then
    return b and not a
  elseif type(a) ~= "table" then
    return a ~= nil and a < b
  end
  for key in core.pairs(options.merge(a, b)) do
    if not core.equal(a[key], b[key]) then
      return precedes(a[key], b[key])
    end
  end
  return false
end

---@param runs moonlab.sweep.Run[]
---@return moonlab.sweep.Group[] groups In the order of their parameters, without estimates.
function M.groups(runs)
  local groups, by_key = {}, {}
  for _, run in ipairs(runs) do
    local key = core.key(run.parameters)
    if not by_key[key] then
      by_key[key] = { parameters = run.parameters, runs = {}, failed = 0, estimates = {}, tallies = {} }
      groups[#groups + 1] = by_key[key]
    end
    table.insert(by_key[key].runs, run)
    by_key[key].failed = by_key[key].failed + (run.status == "ok" and 0 or 1)
  end
  core.sort(groups, function(a, b)
    return precedes(a.parameters, b.parameters)
  end)
  for _, group in ipairs(groups) do
    core.sort(group.runs, function(a, b)
      return a.seed < b.seed
    end)
  end
  return groups
end

---@param group moonlab.sweep.Group
---@param name string
local function measure(group, name)
  local numbers, tally = {}, {}
  for _, run in ipairs(group.runs) do
    local value = run.results[name]
    numbers[#numbers + 1] = M.number_of(value)
    if type(value) == "string" then
      tally[value] = (tally[value] or 0) + 1
    end
  end
  if numbers[1] then
    group.estimates[name] = statistics.estimate(numbers)
  end
  if next(tally) then
    group.tallies[name] = tally
  end
end

local TEXTS_SHOWN = 4

---@param tally table<string, integer>
---@return string
local function tally_text(tally)
  local values = errors.names(tally)
  core.sort(values, function(a, b)
    return tally[a] > tally[b]
  end)
  local parts = {}
  for i = 1, math.min(#values, TEXTS_SHOWN) do
    parts[i] = ("%s ×%d"):format(text.cut(values[i]:gsub("%c", " "), 30), tally[values[i]])
  end
  if #values > TEXTS_SHOWN then
    table.insert(parts, ("%d more"):format(#values - TEXTS_SHOWN))
  end
  return table.concat(parts, ", ")
end

---A sweep's results by configuration. It prints as a table for each result.
---@class moonlab.sweep.Summary
---@field title string The experiment's title, or its file.
---@field parameters string[] Their names.
---@field results string[] Their names.
---@field series table<string, boolean> Which results are series.
---@field groups moonlab.sweep.Group[] The configurations, in order.
---@field count integer Of runs.
---@field failures moonlab.sweep.Run[] The runs that failed or ran out of time.

---The table for one result, or with nil for the counts alone.
---@param summary moonlab.sweep.Summary
---@param name string?
---@return string[] header
---@return (string|number)[][] rows
function M.table_of(summary, name)
  local header, rows, has_numbers, has_texts = { table.unpack(summary.parameters) }, {}, false, false
  for _, group in ipairs(summary.groups) do
    has_numbers, has_texts = has_numbers or group.estimates[name] ~= nil, has_texts or group.tallies[name] ~= nil
  end
  local before = #summary.parameters
  header[before + 1], header[before + 2] = "done", "failed"
  if has_numbers then
    header[before + 3], header[before + 4], header[before + 5] = "mean", "deviation", "95% interval"
  end
  if has_texts then
    table.insert(header, "values")
  end
  for i, group in ipairs(summary.groups) do
    local estimate, row = group.estimates[name] or {}, {}
    for column, parameter in ipairs(summary.parameters) do
      local cell = M.cell(group.parameters[parameter])
      row[column] = math.type(cell) == "float" and ("%.6g"):format(cell) or cell
    end
    row[before + 1], row[before + 2] = #group.runs - group.failed, group.failed
    if has_numbers then
      row[before + 1], row[before + 3], row[before + 4] = estimate.n or 0, estimate.mean, estimate.deviation
    end
    if estimate.low then
      row[before + 5] = text.number(estimate.low) .. " to " .. text.number(estimate.high)
    end
    if group.tallies[name] then
      row[#header] = tally_text(group.tallies[name])
    end
    rows[i] = row
  end
  return header, rows
end

---@param summary moonlab.sweep.Summary
---@return string
function M.headline(summary)
  local runs, groups = text.count(summary.count, "run"), text.count(#summary.groups, "configuration")
  return ("%s: %s of %s, %s failed"):format(summary.title, runs, groups, text.number(#summary.failures))
end

---@param summary moonlab.sweep.Summary
---@return string
local function report(summary)
  local sections = { M.headline(summary) }
  for _, name in ipairs(summary.results) do
    local heading = name .. (summary.series[name] and " (the last value of each series)" or "")
    sections[#sections + 1] = heading .. "\n" .. text.table(M.table_of(summary, name))
  end
  if #summary.results == 0 then
    table.insert(sections, text.table(M.table_of(summary, nil)))
  end
  local first = summary.failures[1]
  if first then
    local label = require("moonlab.sweep.plan").label(first)
    sections[#sections + 1] = ("The first failure, with %s:\n%s"):format(label, first.error)
  end
  return table.concat(sections, "\n\n")
end

local Summary = kinds.define("sweep.Summary", report)

---@param runs moonlab.sweep.Run[]
---@param title string
---@return moonlab.sweep.Summary
function M.new(runs, title)
  local summary = { title = title, groups = M.groups(runs), count = #runs, failures = {}, series = {} }
  summary.parameters, summary.results = M.names(runs, "parameters"), M.names(runs, "results")
  for _, group in ipairs(summary.groups) do
    for _, name in ipairs(summary.results) do
      measure(group, name)
    end
    for _, run in ipairs(group.runs) do
      if run.status ~= "ok" then
        table.insert(summary.failures, run)
      end
      for name, value in next, run.results do
        summary.series[name] = summary.series[name] or type(value) == "table"
      end
    end
  end
  return setmetatable(summary, Summary)
end

return M
