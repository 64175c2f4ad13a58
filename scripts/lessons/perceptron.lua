-- The perceptron's delta rule, its limit, and Hebb's rule
local lesson = require("moonlab.lesson")

local AND = data.load("and")

lesson.step("The delta rule")
lesson.say(
  [[Show the unit one example at a time. When it is wrong, add to each weight the rate × (target − output) ×
  that weight's input. Here it learns AND, from weights of 0:]]
)
local learned = neural.perceptron(AND, { rate = 1, trace = true })
lesson.print(AND)
lesson.say([[The rate is 1, and the unit fires when its sum is at least the threshold. When it is wrong, the threshold
  moves the other way: we subtract target − output from it.]])
lesson.ask({
  question = "The first example is 0, 0 with the target 0. The threshold is 0 before it. What is it afterwards?",
  answer = learned.trace[1].threshold,
  why = "The sum 0 reaches the threshold, so the unit fires by mistake. Both inputs are 0, so no weight changes.",
})
lesson.print(learned:table())
lesson.say("Its boundary is now the line {}.", learned.unit:equation())
lesson.show(learned, { view = "regions" })

lesson.step("The threshold is one more weight")
lesson.say("Give every example a third input that is always −1. Its weight is the threshold, and one rule does all.")
local weights = { 0, 0, 0 }
repeat
  local mistakes = 0
  for _, row in AND:rows() do
    local inputs = { row.x1, row.x2, -1 }
    local miss = row.y - neural.unit({ weights = weights, threshold = 0 })(inputs)
    for i, input in ipairs(inputs) do
      weights[i] = weights[i] + miss * input
    end
    mistakes = mistakes + math.abs(miss)
  end
until mistakes == 0
lesson.say("That loop ends with the weights {}.", weights)

lesson.step("XOR")
lesson.say("If some line parts the classes, the rule is sure to find one. For XOR there is none.")
lesson.show(data.load("xor"), { view = "scatter" })
lesson.say("{}", neural.perceptron(data.load("xor")).reason)

lesson.step("Hebb's rule")
lesson.say([[An older rule never looks at the output: it strengthens a weight whenever its input and the target agree.
  It makes one pass, and promises nothing.]])
local hebbian = neural.hebb(AND, { trace = true })
lesson.print(hebbian:table())
local lopsided = data.table({ rows = { { 1, 1, 1, 1 }, { 1, 1, 0, 0 }, { 1, 0, 1, 0 }, { 0, 1, 1, 0 } } })
lesson.say(
  [[It can fail where the delta rule succeeds. Told to fire on 111, but not on 110, 101 or 011,
  it gets {%} right, and the delta rule {%}.]],
  neural.hebb(lopsided):score(lopsided),
  neural.perceptron(lopsided):score(lopsided)
)
