-- How a policy was found, a step at a time.
local M = {}

---@param result table
---@return integer?
---@return function?
function M.Result(result)
  if not result.trace then
    return nil
  elseif result.net then
    return require("moonlab.rl.views.acting")(result)
  end
  return require(result.episodes and "moonlab.rl.views.learning" or "moonlab.rl.views.planning")(result)
end

M.Bandit = require("moonlab.rl.views.bandit").steps

return M
