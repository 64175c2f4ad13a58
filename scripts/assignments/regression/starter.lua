-- Regression. brief.md says what each function must do.
-- To mark your work: moonlab grade assignment.lua regression.lua
-- luacheck: no unused args
local M = {}

---Step 1. What the model predicts for these inputs.
---@param model table
---@param x number[]
---@return number
function M.predict(model, x)
  error("predict is not written yet")
end

---Step 2. The mean of the squared errors.
---@param model table
---@param examples table[]
---@return number
function M.mean_squared(model, examples)
  error("mean_squared is not written yet")
end

---Step 3. The line with the least squared errors.
---@param xs number[]
---@param ys number[]
---@return number intercept
---@return number slope
function M.fit_line(xs, ys)
  error("fit_line is not written yet")
end

---Step 4. A new model, one step of gradient descent further.
---@param model table
---@param examples table[]
---@param rate number
---@return table model
function M.descend(model, examples, rate)
  error("descend is not written yet")
end

---Step 5. The mean squared error, when each example is predicted by a model that has not seen it.
---@param learner fun(examples: table[]): table
---@param examples table[]
---@param folds integer
---@return number
function M.cross_validate(learner, examples, folds)
  error("cross_validate is not written yet")
end

---Step 6. A model that does well on new examples, though most inputs are useless.
---@param examples table[]
---@return table model
function M.learn(examples)
  error("learn is not written yet")
end

return M
