-- How a policy was found, a step at a time.
local M = {}

---@param result table
---@return integer?
---@return function?
function M.Result(result)
  if not result.trace then
    return nil
  end
  return require(result.episodes and "moonlab.rl.views.learning" or "moonlab.rl.views.planning")(result)
end

return M
