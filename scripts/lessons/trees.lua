-- Decision trees: the restaurant, split by split
local lesson = require("moonlab.lesson")

local restaurant = data.load("restaurant")

lesson.step("Twelve evenings")
lesson.say("Shall we wait for a table? We have only these examples to go by.")
lesson.print(restaurant)

lesson.step("The first question")
lesson.say([[Doubt is measured in bits, as entropy. If a share p of the rows says yes, and q = 1 − p says no, it is
  −p log₂ p − q log₂ q. A share of 0 adds nothing.]])
local entropy = lesson.write({
  task = "Write entropy(yes, no), from the two counts. In Lua, log₂ x is math.log(x, 2).",
  name = "entropy",
  solution = [[
    function entropy(yes, no)
      if yes == 0 or no == 0 then return 0 end
      local p, q = yes / (yes + no), no / (yes + no)
      return -p * math.log(p, 2) - q * math.log(q, 2)
    end]],
  check = function(f)
    for _, case in ipairs({ { 6, 6, 1 }, { 1, 3, 0.8113 }, { 4, 0, 0 }, { 0, 2, 0 } }) do
      local got = f(case[1], case[2])
      if not lesson.near(got, case[3], 0.001) then
        return false, ("entropy(%d, %d) gives %s, and should give %g."):format(case[1], case[2], got, case[3])
      end
    end
    return true
  end,
  why = "An even split holds a whole bit of doubt, and rows that all agree hold none.",
})
lesson.say("The gain of an attribute is how many bits of doubt its answer removes. Patrons sorts the rows like this:")
local branches = {}
for i, level in ipairs({ "None", "Some", "Full" }) do
  local counts = { Yes = 0, No = 0 }
  for _, row in restaurant:rows() do
    counts[row.WillWait] = counts[row.WillWait] + (row.Patrons == level and 1 or 0)
  end
  branches[i] = { level, counts.Yes, counts.No, entropy(counts.Yes, counts.No) }
end
lesson.table({ "Patrons", "yes", "no", "entropy" }, branches)
local gains = tree.gains(restaurant)
lesson.ask({
  question = "All 12 rows hold 1 bit. Weigh each branch's entropy by its share of the rows. What does Patrons gain?",
  answer = gains.Patrons,
  within = 0.01,
  why = "Only Full has doubt left, and it holds half of the rows: 1 − 0.5 × 0.918.",
})
lesson.show(plot.bar(gains, { title = "Information gain" }))
lesson.say("Patrons gains {} bits. Type gains {}: each kind of food is half yes, half no.", gains.Patrons, gains.Type)

lesson.step("Split by split")
local waiting = tree.id3(restaurant, { trace = true })
lesson.print(waiting:table())
local full, tied = waiting:node("Full"), {}
local gains_when_full = waiting:gains(full)
for _, name in ipairs(restaurant.columns) do
  if math.abs((gains_when_full[name] or 0) - full.gain) < 1e-12 then
    table.insert(tied, name)
  end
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
local walks = data.parse("sky,walk\nsun,yes\nsun,yes\nsun,no\nrain,no", { header = true })
lesson.print(walks)
lesson.show(tree.id3(walks))

lesson.step("Missing values")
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
