-- Gradients by the chain rule, on a graph
local lesson = require("moonlab.lesson")

lesson.step("A slope, measured")
local function f(x, y, z)
  return (x + y) * z
end
lesson.say(
  [[Take f = (x + y) × z, with x = −2, y = 5 and z = −4, so that f = {}. Nudge x up by 0.001, and f changes by {}.
  So the slope of f by x is −4. The slopes by all the inputs together are the gradient.]],
  f(-2, 5, -4),
  f(-2 + 0.001, 5, -4) - f(-2, 5, -4)
)
lesson.say("Nudging needs a run for each input, and a net has millions. The chain rule finds them all in one pass.")

lesson.step("The graph")
local x = tensor.new(-2, { learn = true, name = "x" })
local y = tensor.new(5, { learn = true, name = "y" })
local z = tensor.new(-4, { learn = true, name = "z" })
local q = x + y
local result = q * z
q.name, result.name = "q", "f"
local graph = tensor.graph(result)
lesson.show(graph, { step = 3 })
lesson.say(
  [[Each box knows only its own slopes. That of q × z by q is z, and by z it is q. That of a sum is 1 by each part.
  Going backwards, a box takes its own gradient, multiplies it by each slope, and hands that to the input.]]
)
result:backward()
lesson.ask({
  question = "What is the gradient of z?",
  answer = z.gradient:number(),
  why = "It is the gradient of f, which is 1, times the slope of q × z by z, which is q = 3.",
})
lesson.ask({
  question = "And that of y?",
  answer = y.gradient:number(),
  why = "q gets 1 × z = −4, and a sum hands its gradient on unchanged.",
})
lesson.print(graph:table())
lesson.show(graph)

lesson.step("A value that is used twice")
local a = tensor.new(3, { learn = true, name = "a" })
local b = tensor.new(2, { learn = true, name = "b" })
local forked = tensor.graph(a * b + a ^ 2)
lesson.say("In a × b + a², with a = 3 and b = 2, a nudge to a reaches the result along two paths.")
lesson.ask({
  question = "What is the gradient of a?",
  answer = forked.nodes[1].gradient:number(),
  why = "The product hands back b = 2, and the square 2a = 6. What arrives along different paths adds up.",
})
lesson.print(forked:table())

lesson.step("A unit that learns")
local weight = tensor.new(0.5, { learn = true, name = "weight" })
local bias = tensor.new(-1, { learn = true, name = "bias" })
local function loss()
  return ((weight * 2 + bias):sigmoid() - 1) ^ 2
end
lesson.say("A sigmoid unit gets the input 2, and should give 1. Its loss is the squared error.")
lesson.print(tensor.graph(loss()))
lesson.print(tensor.check_gradients(loss, { weight, bias }))
local descend = lesson.write({
  name = "descend",
  task = "Write descend(value, gradient, rate), which gives a weight's next value. The loss should fall.",
  solution = "function descend(value, gradient, rate)\n  return value - rate * gradient\nend",
  check = function(attempt)
    local right = lesson.near(attempt(1, 4, 0.5), -1) and lesson.near(attempt(2, -10, 0.1), 3)
    return right, "descend(1, 4, 0.5) should be -1, and descend(2, -10, 0.1) should be 3."
  end,
})
local rows = {}
for step = 0, 100 do
  local now = loss()
  if step <= 2 or step == 10 or step == 100 then
    table.insert(rows, { step, weight:number(), bias:number(), now:number() })
  end
  now:backward()
  for _, each in ipairs({ weight, bias }) do
    each:set(descend(each:number(), each.gradient:number(), 1))
  end
end
lesson.table({ "step", "weight", "bias", "loss" }, rows)
lesson.say("That is gradient descent, and tensor.sgd does it for you. With matrices in the boxes, it trains any net.")

lesson.step("Gradients that vanish")
local depths = {}
for i, depth in ipairs({ 1, 2, 5, 10 }) do
  local first, second = tensor.new(0, { learn = true }), tensor.new(0, { learn = true })
  local plain, residual = first, second
  for _ = 1, depth do
    plain, residual = plain:sigmoid(), residual + residual:sigmoid()
  end
  plain:backward()
  residual:backward()
  depths[i] = { depth, first.gradient:number(), second.gradient:number() }
end
lesson.table({ "layers", "gradient through sigmoid(x)", "through x + sigmoid(x)" }, depths)
lesson.say(
  [[The slope of a sigmoid is at most 1/4, and the chain rule multiplies the slopes, so early layers hardly learn.
  A residual connection adds each layer's input to its output. That gives the gradient a path whose slope is 1.]]
)
