-- Reverse-mode differentiation, with a class for each operation and inheritance.
local function class(parent)
  local made = {}
  made.__index = made
  return setmetatable(made, {
    __index = parent,
    __call = function(self, ...)
      local object = setmetatable({}, self)
      object:init(...)
      return object
    end,
  })
end

local Node = class()
function Node:init(value, ...)
  self.value, self.gradient, self.inputs = value, 0, { ... }
end
function Node.backward() end

local Add = class(Node)
function Add:init(a, b) Node.init(self, a.value + b.value, a, b) end
function Add:backward()
  for _, input in ipairs(self.inputs) do input.gradient = input.gradient + self.gradient end
end

local Multiply = class(Node)
function Multiply:init(a, b) Node.init(self, a.value * b.value, a, b) end
function Multiply:backward()
  local a, b = self.inputs[1], self.inputs[2]
  a.gradient = a.gradient + b.value * self.gradient
  b.gradient = b.gradient + a.value * self.gradient
end

local Sigmoid = class(Node)
function Sigmoid:init(a) Node.init(self, 1 / (1 + math.exp(-a.value)), a) end
function Sigmoid:backward()
  self.inputs[1].gradient = self.inputs[1].gradient + self.value * (1 - self.value) * self.gradient
end

function Node:differentiate()
  local order, visited = {}, {}
  local function visit(node)
    if visited[node] then return end
    visited[node] = true
    for _, input in ipairs(node.inputs) do visit(input) end
    order[#order + 1] = node
  end
  visit(self)
  self.gradient = 1
  for i = #order, 1, -1 do order[i]:backward() end
end

local XOR = { { 0, 0, 0 }, { 0, 1, 1 }, { 1, 0, 1 }, { 1, 1, 0 } }

return function(epochs)
  local weights, loss = {}, nil
  for i = 1, 17 do weights[i] = Node(math.sin(i * i)) end
  for _ = 1, epochs do
    loss = Node(0)
    for _, case in ipairs(XOR) do
      local output = weights[17]
      for at = 0, 12, 4 do
        local sum = Add(Multiply(weights[at + 1], Node(case[1])), Multiply(weights[at + 2], Node(case[2])))
        output = Add(output, Multiply(weights[at + 4], Sigmoid(Add(sum, weights[at + 3]))))
      end
      local miss = Add(Sigmoid(output), Node(-case[3]))
      loss = Add(loss, Multiply(miss, miss))
    end
    loss:differentiate()
    for _, weight in ipairs(weights) do weight.value, weight.gradient = weight.value - weight.gradient, 0 end
  end
  return loss.value
end
