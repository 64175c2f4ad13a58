-- Threshold units by hand, and separating two sets
local lesson = require("moonlab.lesson")

lesson.step("A unit")
lesson.say("A unit adds up its inputs, each times a weight, and fires if the sum reaches its threshold. This is AND:")
local AND = neural.unit({ weights = { 1, 1 }, threshold = 1.5 })
lesson.print(AND:table())
lesson.say("It fires on one side of the line {}, a half-plane.", AND:equation())
lesson.show(AND, { view = "regions" })

lesson.step("Other weights, other logic")
lesson.ask({
  question = "Keep both weights at 1, and lower the threshold to 0.5. For how many of the four inputs does it fire?",
  answer = select(2, table.concat(neural.unit({ weights = { 1, 1 }, threshold = 0.5 }):truth()):gsub("1", "")),
  why = "One input is now enough to reach the threshold, so only 0, 0 fails. That is OR.",
})
local gates = {}
for i, gate in ipairs({
  { "OR", { 1, 1 }, 0.5 },
  { "NOT", { -1 }, -0.5 },
  { "x1 and not x2 and x3", { 1, -1, 1 }, 1.5 },
}) do
  local unit = neural.unit({ weights = gate[2], threshold = gate[3] })
  gates[i] = { gate[1], table.concat(gate[2], ", "), gate[3], table.concat(unit:truth(), " ") }
end
lesson.table({ "gate", "weights", "threshold", "outputs, from all 0 to all 1" }, gates)
lesson.write({
  task = "Write nand(), which returns two weights and a threshold for a unit that fires unless both inputs are 1.",
  name = "nand",
  solution = "function nand() return -1, -1, -1.5 end",
  check = function(nand)
    local first, second, threshold = nand()
    if not threshold then
      return false, "It must return three numbers, as in: return 1, 1, 1.5"
    end
    local outputs = table.concat(neural.unit({ weights = { first, second }, threshold = threshold }):truth(), " ")
    return outputs == "1 1 1 0", ("For 00, 01, 10 and 11 that unit gives %s, and should give 1 1 1 0."):format(outputs)
  end,
  why = "Turning all the signs of AND round swaps the two sides of its line.",
})

lesson.step("Lines and planes")
lesson.say("The boundary cuts each axis at the threshold divided by that axis's weight.")
local boundaries = {}
for i, given in ipairs({ { { 2, 1 }, 1 }, { { -2, 2 }, 1 }, { { -1, -1, -1 }, -1.5 } }) do
  local unit = neural.unit({ weights = given[1], threshold = given[2] })
  boundaries[i] = { table.concat(given[1], ", "), given[2], unit:equation(), moonlab.show(unit:cuts()) }
end
lesson.table({ "weights", "threshold", "boundary", "cuts the axes at" }, boundaries)

lesson.step("Softer outputs")
lesson.say("The step is one of several ways to turn the sum, less the threshold, into an output.")
local outputs, curves = {}, {}
for i, name in ipairs({ "step", "sign", "ramp", "sigmoid", "tanh", "linear" }) do
  local unit = neural.unit({ weights = { 1 }, threshold = 0, output = name })
  outputs[i], curves[name] = { name, unit(-2), unit(-0.5), unit(0), unit(0.5), unit(2) }, {}
  for tenths = -30, 30 do
    table.insert(curves[name], { tenths / 10, unit(tenths / 10) })
  end
end
lesson.table({ "output", "-2", "-0.5", "0", "0.5", "2" }, outputs)
lesson.show(plot.line({ ramp = curves.ramp, sigmoid = curves.sigmoid, tanh = curves.tanh }, { x_label = "sum" }))

lesson.step("Find weights that part two sets")
local yes, no = { { 0, 1, 2 }, { 9, 0, 1 }, { -3, -3, 3 } }, { { 1, 2, 0 }, { -1, 3, 0 }, { -2, -3, 0 } }
lesson.say("A unit must fire on the first three points, and not on the others. Only x3 seems to matter:")
local by_eye = neural.unit({ weights = { 0, 0, 2 }, threshold = 2 })
lesson.print(by_eye:table(table.move(no, 1, #no, #yes + 1, { table.unpack(yes) })))
lesson.say("There are many answers. The machine finds {}.", assert(neural.separate(yes, no)):equation())

lesson.step("Find the thresholds that do")
yes, no = { { 0, 1, 3 }, { -1, 0, 6 }, { 3, 0, 0 } }, { { 1, 2, 0 }, { 1, 3, 0 }, { -2, 3, 0 } }
lesson.say("Now the weights are given, as (2, 0, 1). With a threshold of 3:")
local given = neural.unit({ weights = { 2, 0, 1 }, threshold = 3 })
lesson.print(given:table(table.move(no, 1, #no, #yes + 1, { table.unpack(yes) })))
lesson.say("Any threshold above {} and up to {} parts them.", neural.thresholds(given.weights, yes, no))
