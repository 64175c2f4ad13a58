-- What to tell someone whose search was cut short.
local text = require("moonlab.support.text")

local M = {}

local ADVICE = {
  max_nodes = "It stopped at max_nodes = %s. Raise that, or lift it with math.huge.",
  seconds = "It stopped at seconds = %s.",
  depth = "It left out what lies beyond depth %s.",
  width = "It dropped the nodes beyond its width%.0s. A wider beam may find a plan.",
  memory = "It ran out of memory.%.0s search.ids and search.idastar keep no states.",
}

---@param result { reason?: string, options: table }
---@return string
function M.explain(result)
  local limit = result.options[result.reason]
  return ADVICE[result.reason]:format(limit and text.number(limit) or "4,000,000")
end

return M
