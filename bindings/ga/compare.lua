-- Several methods on one problem, side by side.
local algorithms = require("moonlab.ga.algorithms")
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local options = require("moonlab.support.options")
local progress = require("moonlab.support.progress")
local show = require("moonlab.support.show")
local text = require("moonlab.support.text")

local M = {}

---@param values number[] They are sorted in place.
---@return number
function M.median(values)
  table.sort(values)
  return (values[(#values + 1) // 2] + values[#values // 2 + 1]) / 2
end

---@class moonlab.ga.Contender
---@field method string
---@field name string The method with its options, or the label that it was given.
---@field best number Of its runs.
---@field median number The fitness of its middle run.
---@field worst number The fitness of its worst run.
---@field results moonlab.ga.Result[] One for each run.

---@class moonlab.ga.Comparison: moonlab.Outcome
---@field [integer] moonlab.ga.Contender
local Comparison = kinds.define("ga.Comparison", function(comparison)
  local rows = {}
  for i, row in ipairs(comparison) do
    local evaluations = {}
    for run, result in ipairs(row.results) do
      evaluations[run] = result.evaluations
    end
    rows[i] = { row.name, #row.results, math.floor(M.median(evaluations)), row.best, row.median, row.worst }
  end
  local note = comparison.reason and "\nSome runs were stopped by their share of the time." or ""
  return text.table({ "method", "runs", "evaluations", "best", "median", "worst" }, rows) .. note
end)

local SHARED_OPTIONS = { "evaluations", "seconds", "seed" }

---@param entry string|table One of the `methods`.
---@return string method
---@return string name
---@return table options
local function read_entry(entry)
  local own = type(entry) == "table" and options.merge(entry) or { entry }
  local method = options.argument("ga.compare", "a method's name", own[1], options.choice(algorithms.names))
  local name = own.name ~= nil and options.argument("ga.compare", "a label", own.name, options.string())
  own[1], own.name = nil, nil
  for _, shared in ipairs(SHARED_OPTIONS) do
    if own[shared] ~= nil then
      errors.raise("ga.compare: %s is the same for all methods. Give it beside `methods`.", shared)
    end
  end
  options.check("ga." .. method, own, algorithms.methods[method].options) -- before any run has taken time
  local words = { method }
  for _, option in ipairs(errors.names(own)) do
    local value = own[option]
    table.insert(words, ("%s %s"):format(option, type(value) == "string" and value or show.brief(value)))
  end
  ---@cast method string
  return method, name or table.concat(words, ", "), own
end

---@param problem moonlab.ga.Problem
---@param chosen table
---@return moonlab.ga.Comparison
function M.compare(problem, chosen)
  local comparison, seed, total = {}, chosen.seed or core.random(0), #chosen.methods * chosen.runs
  local seconds = chosen.seconds and chosen.seconds / total
  local bar <close> = progress.new(total, "runs")
  local entries = {}
  for i, entry in ipairs(chosen.methods) do
    entries[i] = { read_entry(entry) }
  end
  for i, entry in ipairs(entries) do
    local method, name, own = table.unpack(entry)
    local results, values = {}, {}
    for run = 1, chosen.runs do
      bar:show((i - 1) * chosen.runs + run - 1)
      local same = { evaluations = chosen.evaluations, seconds = seconds, seed = seed + run }
      results[run] = algorithms.methods[method].call(problem, options.merge(own, same))
      values[run] = results[run].fitness
      if results[run].reason == "seconds" then
        comparison.reason = "seconds"
      end
    end
    local row = { method = method, name = name, median = M.median(values), results = results }
    row.best, row.worst = values[#values], values[1]
    if results[1].minimize then
      row.best, row.worst = row.worst, row.best
    end
    comparison[i] = row
  end
  return setmetatable(comparison, Comparison) --[[@as moonlab.ga.Comparison]]
end

return M
