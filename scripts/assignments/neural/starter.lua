-- Perceptrons and back-propagation. brief.md says what each function must do.
-- To mark your work: moonlab grade assignment.lua network.lua
-- luacheck: no unused args
local M = {}

---Step 1. Whether a threshold unit fires.
---@param unit { weights: number[], threshold: number }
---@param inputs number[]
---@return integer output 1 or 0.
function M.fire(unit, inputs)
  error("fire is not written yet")
end

---Step 2. The perceptron rule, for one example.
---@param unit { weights: number[], threshold: number }
---@param inputs number[]
---@param target integer 1 or 0.
---@param rate number
---@return table unit A new one.
function M.update(unit, inputs, target, rate)
  error("update is not written yet")
end

---Step 2. The perceptron rule, over all the examples, again and again.
---@param examples { inputs: number[], targets: number[] }[]
---@param rate number
---@param epochs integer
---@return table unit
function M.perceptron(examples, rate, epochs)
  error("perceptron is not written yet")
end

---Step 3. Threshold units with weights of your own choice, which compute exclusive or.
---@return table[][] net
function M.xor()
  error("xor is not written yet")
end

---Step 4. The outputs of a net of sigmoid units.
---@param net table[][] Layers of units.
---@param inputs number[]
---@return number[] outputs
function M.forward(net, inputs)
  error("forward is not written yet")
end

---Step 5. The derivative of the loss by each weight and threshold.
---@param net table[][] Layers of units.
---@param inputs number[]
---@param targets number[]
---@return table[][] gradient In the shape of the net.
function M.gradient(net, inputs, targets)
  error("gradient is not written yet")
end

---Step 6. Gradient descent, with a step after each example.
---@param net table[][] Layers of units.
---@param examples { inputs: number[], targets: number[] }[]
---@param rate number
---@param epochs integer
---@return table[][] net A new one.
function M.train(net, examples, rate, epochs)
  error("train is not written yet")
end

---Step 7. A net of your own design, trained on these examples.
---@param examples { inputs: number[], targets: number[] }[]
---@return table[][] net
function M.learn(examples)
  error("learn is not written yet")
end

return M
