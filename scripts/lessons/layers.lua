-- Layers by hand: XOR, any truth table, any region
local lesson = require("moonlab.lesson")

---@param first number
---@param second number
---@param threshold number
---@return moonlab.neural.Unit
local function unit(first, second, threshold)
  return neural.unit({ weights = { first, second }, threshold = threshold })
end

lesson.step("XOR")
lesson.say("No one unit computes XOR. But one can see x1 without x2, another x2 without x1, and a third take either.")
local xor = neural.layered({ { unit(1, -1, 0.5), unit(-1, 1, 0.5) }, { unit(1, 1, 0.5) } })
lesson.show(xor, { view = "net" })
lesson.ask({
  question = "Both inputs are 1. What do the two hidden units give? Type two numbers.",
  answer = { unit(1, -1, 0.5)(1, 1), (unit(-1, 1, 0.5)(1, 1)) },
  why = "In each, the weights 1 and −1 cancel, and 0 is below the threshold. So the output unit stays off too.",
})
lesson.print(xor:table())
local same = neural.layered({ { unit(1, 1, 1.5), unit(-1, -1, -0.5) }, { unit(1, 1, 0.5) } })
lesson.say(
  "XOR's outputs are {}. Hidden units for both and for neither give its negation, {}.",
  xor:truth(),
  same:truth()
)

lesson.step("Any truth table")
lesson.say("Give each true row a hidden unit that fires on it alone, and OR them. This is the parity of three bits:")
local parity = neural.from_truth({ 0, 1, 1, 0, 1, 0, 0, 1 })
lesson.show(parity, { view = "net" })
lesson.print(parity:table())

lesson.step("A convex region")
lesson.say("Each side of a triangle is a half-plane, and so a hidden unit. The output unit is their AND.")
local triangle = { { 0, 0 }, { 4, 0 }, { 2, 3 } }
local inside = neural.region(triangle)
lesson.show(inside, { view = "regions" })
lesson.ask({
  question = "How many hidden units would a region with five sides need?",
  answer = #neural.region({ { 0, 0 }, { 4, 0 }, { 5, 2 }, { 2, 4 }, { -1, 2 } }).layers[1],
  why = "It needs one for each side, and the output unit fires when all of them do.",
})

lesson.step("Any union of them")
lesson.say("A second hidden layer has an AND for each region, and the output is their OR.")
local either = neural.region(triangle, { { 5, 1 }, { 7, 1 }, { 7, 3 }, { 5, 3 } })
lesson.show(either, { view = "regions" })
local rows = {}
for i, point in ipairs({ { 2, 1 }, { 4.5, 2 }, { 6, 2 } }) do
  rows[i] = { moonlab.show(point), inside(point), (either(point)) }
end
lesson.table({ "point", "in the triangle", "in either" }, rows)
