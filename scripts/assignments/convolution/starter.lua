-- Nets that see and remember. brief.md says what each function must do.
-- To mark your work: moonlab grade assignment.lua patterns.lua
-- luacheck: no unused args
local M = {}

---Step 1. The filter's response, in each place where it fits on the image.
---@param image number[][]
---@param filter number[][]
---@param bias number
---@return number[][] map
function M.convolve(image, filter, bias)
  error("convolve is not written yet")
end

---Step 2. The greatest number in each block.
---@param map number[][]
---@param size integer
---@return number[][] map
function M.pool(map, size)
  error("pool is not written yet")
end

---Step 3. A filter that responds above 0 just where at most `wrong` pixels differ from the shape.
---@param shape integer[][]
---@param wrong integer
---@return number[][] filter
---@return number bias
function M.detector(shape, wrong)
  error("detector is not written yet")
end

---Step 4. Minus the logarithm of the probability that softmax gives to the class.
---@param scores number[]
---@param class integer
---@return number
function M.loss(scores, class)
  error("loss is not written yet")
end

---Step 5. The weights of a Hopfield net that holds these patterns.
---@param patterns integer[][]
---@return integer[][] weights
function M.store(patterns)
  error("store is not written yet")
end

---Step 6. The pattern at which the net comes to rest.
---@param weights integer[][]
---@param pattern integer[]
---@return integer[] pattern
function M.recall(weights, pattern)
  error("recall is not written yet")
end

return M
