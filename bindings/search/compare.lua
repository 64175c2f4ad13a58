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

---A row's algorithm, its name in the table, and its options.
---@param entry string|table
---@param shared table
---@return string algorithm
---@return string name
---@return table options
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
  return algorithm, tostring(own.name or table.concat(words, ", ")), chosen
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
    rows[i] = { read_entry(entry, shared) }
    options.check(CALLER, rows[i][3], algorithms.planners[rows[i][1]].options)
  end
  for i, row in ipairs(rows) do
    local result = algorithms.planners[row[1]].call(problem, row[3])
    result.name, results[i], results[row[2]] = row[2], result, result
    results.reason = results.reason or result.reason
  end
  return setmetatable(results, Comparison) --[[@as moonlab.search.Comparison]]
end

return M
