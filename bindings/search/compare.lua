-- Several searches of one problem, side by side.
local algorithms = require("moonlab.search.algorithms")
local kinds = require("moonlab.support.kinds")
local options = require("moonlab.support.options")
local text = require("moonlab.support.text")
local uniform = require("moonlab.search.uniform")

local M = {}

local CALLER = "search.compare"
local ENTRIES = options.list(options.either(options.string(), options.table()))
local HEADER = { "search", "status", "actions", "cost", "expanded", "generated", "largest frontier" }

---@class moonlab.search.Comparison: moonlab.Outcome
---@field [integer] moonlab.search.Result The results in the order asked for, each with a `name`.
---@field [string] moonlab.search.Result The same results by name.
local Comparison = kinds.define("search.Comparison", function(results)
  local rows = {}
  for i, r in ipairs(results) do
    local status = r.reason and ("limit (%s)"):format(r.reason) or r.status
    rows[i] = { r.name, status, r.actions and #r.actions, r.cost, r.expanded, r.generated, r.max_frontier }
  end
  return text.table(HEADER, rows)
end)

---One row of a comparison.
---@class moonlab.search.Entry
---@field algorithm moonlab.search.Algorithm
---@field name string
---@field options table

---@param entry string|table
---@param shared table
---@return moonlab.search.Entry
local function read_entry(entry, shared)
  local own = type(entry) == "table" and entry or { entry }
  local algorithm = options.argument(CALLER, "each name", own[1], algorithms.name) --[[@as string]]
  local chosen, words = {}, { algorithm }
  for name, value in next, shared do
    if algorithms.planners[algorithm].options[name] then
      chosen[name] = value
    end
  end
  for name, value in require("moonlab.native.core").pairs(own) do
    if name ~= 1 and name ~= "name" then
      chosen[name] = value
      words[#words + 1] = ("%s = %s"):format(name, require("moonlab.support.show").brief(value))
    end
  end
  local name = tostring(own.name or table.concat(words, ", "))
  return { algorithm = algorithms.planners[algorithm], name = name, options = chosen }
end

---@param problem moonlab.search.Problem
---@param names? (string|table)[]
---@param shared table
---@return moonlab.search.Comparison
function M.compare(problem, names, shared)
  options.argument(CALLER, "the problem", problem, options.table())
  local is_informed = uniform.original(problem.heuristic)
  local usual = is_informed and { "bfs", "dfs", "ucs", "greedy", "astar" } or { "bfs", "dfs", "ucs" }
  local entries = options.argument(CALLER, "names", names or usual, ENTRIES)
  local rows, results = {}, {}
  for i, entry in ipairs(entries) do
    rows[i] = read_entry(entry, shared)
    options.check(CALLER, rows[i].options, rows[i].algorithm.options)
  end
  for i, row in ipairs(rows) do
    local result = row.algorithm.call(problem, row.options)
    result.name, results[i], results[row.name] = row.name, result, result
    results.reason = results.reason or result.reason
  end
  return setmetatable(results, Comparison) --[[@as moonlab.search.Comparison]]
end

return M
