-- SGD and Adam, by the kernel that trains the nets.
local calls = require("moonlab.tensor.calls")
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local native = require("moonlab.native.tensor")
local options = require("moonlab.support.options")
local parameters = require("moonlab.tensor.parameters")
local text = require("moonlab.support.text")

---@class moonlab.tensor.Optimizer
---@field rate number Change it between steps for a schedule of your own.
---@field steps integer So far.
---@field tensors moonlab.tensor.Tensor[] Those that it moves.
---@field package _title string
---@field package _engine userdata
local Optimizer = kinds.define("tensor.Optimizer", function(optimizer)
  local numbers = 0
  for _, x in ipairs(optimizer.tensors) do
    numbers = numbers + x.size
  end
  return ("%s at the rate %s, for %s in %s, after %s"):format(
    optimizer._title,
    optimizer.rate,
    text.count(numbers, "number"),
    text.count(#optimizer.tensors, "tensor"),
    text.count(optimizer.steps, "step")
  )
end)

---Moves each tensor against its gradient, and clears the gradients.
function Optimizer:step()
  native.step(self._engine, self.rate)
  self.steps = self.steps + 1
end

---Clears the gradients, and takes no step.
function Optimizer:clear()
  for _, x in ipairs(self.tensors) do
    x.gradient = nil
  end
end

---@param title "SGD"|"Adam"
---@param help string
---@param rate number
---@param more? table<string, moonlab.OptionType>
local function declare_optimizer(title, help, rate, more)
  local name = "tensor." .. title:lower()
  calls.declare({
    name = name,
    help = help,
    example = ([[
local w = tensor.new(0, { learn = true })
local optimizer = %s({ w }, { rate = 0.1 })
for _ = 1, 200 do
  local loss = (w - 3) ^ 2
  loss:backward()
  optimizer:step()
end
print(w)]]):format(name),
    takes = { { "tensors", "table", "Those that learn, in a list or in tables within tables." } },
    options = options.merge(more, {
      rate = options.number(0, calls.LARGEST, rate):describe("The size of a step."),
      weight_decay = options
        .number(0, calls.LARGEST, 0)
        :describe("Each step shrinks the tensors of two or more axes by this share, times the rate."),
      clip = options.number(1e-30, calls.LARGEST):describe("The greatest length of all the gradients together."),
    }),
    gives = "moonlab.tensor.Optimizer",
    run = function(given_tensors, given)
      local tensors = parameters.gather(name, given_tensors)
      if type(given_tensors) == "table" and given_tensors[1] and given_tensors.rate then
        errors.raise("%s: the options have braces of their own, as in %s({ w }, { rate = 0.1 }).", name, name)
      end
      given.adam = title == "Adam"
      local optimizer = { rate = given.rate, steps = 0, tensors = tensors, _title = title }
      optimizer._engine = native.optimizer(tensors, given)
      return setmetatable(optimizer, Optimizer)
    end,
  })
end

declare_optimizer("SGD", "Gradient descent: each step takes the rate times the gradient from each tensor.", 0.01, {
  momentum = options.number(0, 1, 0):describe("The share of the last step that the next one keeps."),
})
declare_optimizer("Adam", "Adam, which sizes each number's steps by its recent gradients.", 0.001)
