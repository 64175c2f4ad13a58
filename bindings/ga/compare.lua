-- Several methods on one problem, side by side.
local algorithms = require("moonlab.ga.algorithms")
local core = require("moonlab.native.core")
local kinds = require("moonlab.support.kinds")
local progress = require("moonlab.support.progress")
local text = require("moonlab.support.text")

local M = {}

---@param values number[] They are sorted in place.
---@return number
local function median(values)
  table.sort(values)
  return (values[(#values + 1) // 2] + values[#values // 2 + 1]) / 2
end

---@class moonlab.ga.Comparison: moonlab.Outcome
---@field [integer] { method: string, best: number, median: number, worst: number, results: moonlab.ga.Result[] }
local Comparison = kinds.define("ga.Comparison", function(comparison)
  local rows = {}
  for i, row in ipairs(comparison) do
    local evaluations = {}
    for run, result in ipairs(row.results) do
      evaluations[run] = result.evaluations
    end
    rows[i] = { row.method, #row.results, math.floor(median(evaluations)), row.best, row.median, row.worst }
  end
  local note = comparison.reason and "\nSome runs were stopped by their share of the time." or ""
  return text.table({ "method", "runs", "evaluations", "best", "median", "worst" }, rows) .. note
end)

---@param problem moonlab.ga.Problem
---@param chosen table
---@return moonlab.ga.Comparison
function M.compare(problem, chosen)
  local comparison, seed, total = {}, chosen.seed or core.random(0), #chosen.methods * chosen.runs
  local seconds = chosen.seconds and chosen.seconds / total
  local bar <close> = progress.new(total, "runs")
  for i, method in ipairs(chosen.methods) do
    local results, values = {}, {}
    for run = 1, chosen.runs do
      bar:show((i - 1) * chosen.runs + run - 1)
      local same = { evaluations = chosen.evaluations, seconds = seconds, seed = seed + run }
      results[run] = algorithms.methods[method].call(problem, same)
      values[run] = results[run].fitness
      if results[run].status == "limit" then
        comparison.reason = results[run].reason
      end
    end
    local row = { method = method, median = median(values), results = results }
    row.best, row.worst = values[#values], values[1]
    if results[1].minimize then
      row.best, row.worst = row.worst, row.best
    end
    comparison[i] = row
  end
  return setmetatable(comparison, Comparison) --[[@as moonlab.ga.Comparison]]
end

return M
