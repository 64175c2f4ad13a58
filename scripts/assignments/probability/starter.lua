-- Probability. brief.md says what each function must do.
-- To mark your work: moonlab grade assignment.lua inference.lua
-- luacheck: no unused args
local M = {}

---Step 1. The probability of these values of all the variables.
---@param net table[]
---@param values table<string, boolean>
---@return number
function M.joint(net, values)
  error("joint is not written yet")
end

---Step 2. The probability that the variable of this name is true, given the evidence.
---@param net table[]
---@param name string
---@param evidence table<string, boolean>
---@return number
function M.posterior(net, name, evidence)
  error("posterior is not written yet")
end

---Step 3. One sample of likelihood weighting.
---@param net table[]
---@param evidence table<string, boolean>
---@return table<string, boolean> values
---@return number weight
function M.weighted_sample(net, evidence)
  error("weighted_sample is not written yet")
end

---Step 4. For each step, the probability of each state, given the symbols up to then.
---@param model table
---@param seen integer[]
---@return number[][] beliefs
function M.filter(model, seen)
  error("filter is not written yet")
end

---Step 5. The likeliest states behind the symbols.
---@param model table
---@param seen integer[]
---@return integer[] states
function M.viterbi(model, seen)
  error("viterbi is not written yet")
end

return M
