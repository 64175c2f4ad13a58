-- What to tell someone whose search was cut short.
local algorithms = require("moonlab.search.algorithms")
local text = require("moonlab.support.text")

local M = {}

local ADVICE = {
  max_nodes = "It stopped at max_nodes = LIMIT. Raise that, or lift it with math.huge.",
  seconds = "It stopped at seconds = LIMIT.",
  depth = "It left out what lies beyond depth LIMIT.",
  width = "It dropped the nodes beyond its width. A wider beam may find a plan.",
  memory = "It ran out of memory. search.ids and search.idastar keep no states.",
}

---@param result { reason?: string, options: table }
---@return string
function M.explain(result)
  local limit = result.options[result.reason] or algorithms.MOST_DEPTH
  return (ADVICE[result.reason]:gsub("LIMIT", text.number(limit)))
end

return M
