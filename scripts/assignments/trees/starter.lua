-- Decision trees. brief.md says what each function must do.
-- To mark your work: moonlab grade assignment.lua learner.lua
-- luacheck: no unused args
local M = {}

---Step 1. The entropy of the examples' classes, in bits.
---@param examples table[]
---@return number
function M.entropy(examples)
  error("entropy is not written yet")
end

---Step 2. The information gain of a split on an attribute.
---@param examples table[]
---@param name string
---@return number
function M.gain(examples, name)
  error("gain is not written yet")
end

---Step 3. The class that a tree gives to an example.
---@param node table|string A test, or a class.
---@param example table
---@return string class
function M.classify(node, example)
  error("classify is not written yet")
end

---Step 4. ID3.
---@param examples table[]
---@param attributes { name: string, values: string[] }[]
---@return table|string tree
function M.grow(examples, attributes)
  error("grow is not written yet")
end

---Step 5. The best place to cut an attribute whose values are numbers.
---@param examples table[]
---@param name string
---@return number
function M.threshold(examples, name)
  error("threshold is not written yet")
end

---Step 6. A tree that does well on new examples, though some of these have the wrong class.
---@param examples table[]
---@param attributes { name: string, values: string[] }[]
---@return table|string tree
function M.learn(examples, attributes)
  error("learn is not written yet")
end

return M
