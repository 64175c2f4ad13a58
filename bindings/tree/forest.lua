-- A forest, as scripts see it.
local ensemble = require("moonlab.tree.ensemble")

local M = {}

---@param forest moonlab.tree.Forest
---@return string
local function report(forest)
  if not forest.oob_score then
    return ensemble.report(forest, "Forest")
  end
  local measure = forest.classes and "accuracy" or "R²"
  return ensemble.report(forest, "Forest", ("Out-of-bag %s: %.4f"):format(measure, forest.oob_score))
end

---It averages its trees' probabilities, or their numbers.
---@class moonlab.tree.Forest: moonlab.tree.Ensemble
---@field oob_score? number Accuracy or R² on the training rows, each predicted by the trees that never saw it.
local Forest = ensemble.define({
  name = "tree.Forest",
  report = report,
  of = function(parts)
    return M.of(parts)
  end,
})

---@param parts moonlab.tree.Parts
---@return moonlab.tree.Forest
function M.of(parts)
  local forest = ensemble.new(parts)
  forest.oob_score = parts.oob_score
  return setmetatable(forest, Forest)
end

return M
