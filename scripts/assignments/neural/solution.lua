-- Perceptrons and back-propagation: a reference solution.
local M = {}

---@param unit table
---@param inputs number[]
---@return number excess The weighted sum, less the threshold.
local function excess(unit, inputs)
  local weights, sum = unit.weights, 0
  for i = 1, #weights do
    sum = sum + weights[i] * inputs[i]
  end
  return sum - unit.threshold
end

---@param unit table
---@param inputs number[]
---@return integer
function M.fire(unit, inputs)
  return excess(unit, inputs) >= 0 and 1 or 0
end

---@param unit table
---@param inputs number[]
---@param target integer
---@param rate number
---@return table unit
function M.update(unit, inputs, target, rate)
  local step, weights = rate * (target - M.fire(unit, inputs)), {}
  for i, weight in ipairs(unit.weights) do
    weights[i] = weight + step * inputs[i]
  end
  return { weights = weights, threshold = unit.threshold - step }
end

---@param examples table[]
---@param rate number
---@param epochs integer
---@return table unit
function M.perceptron(examples, rate, epochs)
  local unit = { weights = {}, threshold = 0 }
  for i = 1, #examples[1].inputs do
    unit.weights[i] = 0
  end
  for _ = 1, epochs do
    for _, example in ipairs(examples) do
      unit = M.update(unit, example.inputs, example.targets[1], rate)
    end
  end
  return unit
end

---@return table[][] net
function M.xor()
  local either, both = { weights = { 1, 1 }, threshold = 0.5 }, { weights = { 1, 1 }, threshold = 1.5 }
  return { { either, both }, { { weights = { 1, -1 }, threshold = 0.5 } } }
end

---@param net table[][]
---@param inputs number[]
---@return number[][] outputs Of each layer; the inputs are layer 0.
local function activations(net, inputs)
  local outputs = { [0] = inputs }
  for layer = 1, #net do
    local units, below, own = net[layer], outputs[layer - 1], {}
    for i = 1, #units do
      own[i] = 1 / (1 + math.exp(-excess(units[i], below)))
    end
    outputs[layer] = own
  end
  return outputs
end

---@param net table[][]
---@param inputs number[]
---@return number[]
function M.forward(net, inputs)
  return activations(net, inputs)[#net]
end

---@param net table[][]
---@param inputs number[]
---@param targets number[]
---@return table[][]
function M.gradient(net, inputs, targets)
  local outputs, gradient = activations(net, inputs), {}
  local blame = {} -- the derivative of the loss by each output of the current layer
  for i, target in ipairs(targets) do
    blame[i] = outputs[#net][i] - target
  end
  for layer = #net, 1, -1 do
    local below, blame_below = outputs[layer - 1], {}
    gradient[layer] = {}
    for i, unit in ipairs(net[layer]) do
      local output, weights = outputs[layer][i], {}
      local delta = blame[i] * output * (1 - output)
      for j = 1, #below do
        weights[j] = delta * below[j]
        blame_below[j] = (blame_below[j] or 0) + delta * unit.weights[j]
      end
      gradient[layer][i] = { weights = weights, threshold = -delta }
    end
    blame = blame_below
  end
  return gradient
end

---@param net table[][]
---@param examples table[]
---@param rate number
---@param epochs integer
---@return table[][] net
function M.train(net, examples, rate, epochs)
  net = moonlab.copy(net)
  for _ = 1, epochs do
    for _, example in ipairs(examples) do
      for layer, slopes in ipairs(M.gradient(net, example.inputs, example.targets)) do
        for i, unit in ipairs(net[layer]) do
          local weights, slope = unit.weights, slopes[i]
          for j = 1, #weights do
            weights[j] = weights[j] - rate * slope.weights[j]
          end
          unit.threshold = unit.threshold - rate * slope.threshold
        end
      end
    end
  end
  return net
end

---@param examples table[]
---@return table[][] net
function M.learn(examples)
  local function random_unit(inputs)
    local unit = { weights = {}, threshold = 4 * math.random() - 2 }
    for i = 1, inputs do
      unit.weights[i] = 4 * math.random() - 2
    end
    return unit
  end
  local hidden = {}
  for i = 1, 8 do
    hidden[i] = random_unit(#examples[1].inputs)
  end
  return M.train({ hidden, { random_unit(#hidden) } }, examples, 1.5, 40)
end

return M
