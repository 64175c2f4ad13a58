-- Decision trees: the restaurant, split by split
local lesson = require("moonlab.lesson")

local restaurant = data.load("restaurant")

lesson.step("Twelve evenings")
lesson.say("Shall we wait for a table? We have only these examples to go by.")
lesson.print(restaurant)

lesson.step("The first question")
lesson.say("The gain of an attribute is how many bits of doubt its answer removes.")
local gains = tree.gains(restaurant)
lesson.show(plot.bar(gains, { title = "Information gain" }))
lesson.say("Patrons gains {} bits. Type gains {}: each kind of food is half yes, half no.", gains.Patrons, gains.Type)

lesson.step("Split by split")
local waiting = tree.id3(restaurant, { trace = true })
lesson.print(waiting:table())
local full, tied = waiting:node("Full"), {}
local gains_when_full = waiting:gains(full)
for _, name in ipairs(restaurant.columns) do
  tied[#tied + 1] = math.abs((gains_when_full[name] or 0) - full.gain) < 1e-12 and name or nil
end
lesson.say("Under Patrons = Full, {} attributes tie at {}: {}.", #tied, full.gain, table.concat(tied, ", "))
lesson.say("The first column wins, so {} is tested.", full.attribute)

lesson.step("The tree, and its rules")
lesson.show(waiting)
lesson.print(waiting:rules())
local french = waiting:node("Full", "Yes", "French")
lesson.say(
  [[The French branch has {} rows, so it takes its parent's majority, {}.
  The parent is split evenly, and a tie goes to the class that was seen first.]],
  french.weight,
  french.prediction
)

lesson.step("Noise")
lesson.say("When rows agree on everything but the answer, the leaf takes their majority.")
lesson.show(tree.id3(data.parse("sky,walk\nsun,yes\nsun,yes\nsun,no\nrain,no", { header = true })))

lesson.step("Gaps")
lesson.say("A row that lacks an answer goes down every branch, in the shares of the examples.")
local evening = restaurant:row(4)
evening.Patrons = nil
lesson.print(waiting:explain(evening))

lesson.step("Attributes with many values")
local day = 0
local dated = restaurant:derive("Date", function()
  day = day + 1
  return "May " .. day
end)
lesson.say(
  [[A date tells every evening apart, so it gains {} bit and ID3 asks for {} first. That says nothing about
  tomorrow. C4.5 marks down an attribute for its many branches, and asks for {}.]],
  tree.gains(dated).Date,
  tree.id3(dated).root.attribute,
  tree.c45(dated).root.attribute
)

lesson.step("Numbers")
lesson.say("A number is cut in two, wherever that gains most. Here the petals of irises tell their species:")
local irises = tree.c45(data.load("iris"):select("petal_length", "petal_width", "species"))
lesson.show(irises)
lesson.show(irises, { view = "regions" })
