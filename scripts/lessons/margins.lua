-- Of all the lines that part two classes, the one with the widest margin; and kernels, which bend it
local lesson = require("moonlab.lesson")

local points = data.parse([[
x,y,side
1,1,low
2,0,low
0,1,low
1,-1,low
3,3,high
5,2,high
3,5,high
5,5,high
]])
local HARD = { kernel = "linear", c = 1e6, scale = "none", tolerance = 1e-8 }

lesson.step("A score for each row")
lesson.say("Many lines part these points. Logistic regression picks one by making the true classes likely.")
local logistic = learn.logistic(points)
lesson.print(logistic)
lesson.show(logistic)
local chance = lesson.write({
  task = "The weighted sum is the log odds. Write chance(score), which gives the probability: 1 / (1 + e^-score).",
  name = "chance",
  solution = "function chance(score) return 1 / (1 + math.exp(-score)) end",
  check = function(f)
    return lesson.near(f(0), 0.5) and lesson.near(f(math.log(3)), 0.75), "A score of 0 is 0.5, and log 3 is 0.75."
  end,
  why = "It is the logistic function. The line is where the score is 0, and the chance a half.",
})
local score = logistic:decision({ x = 3, y = 3 }).high
lesson.say("The point (3, 3) scores {}, so it is high with a chance of {%}.", score, chance(score))

lesson.step("The widest margin")
lesson.say("A support vector machine picks the line that is farthest from both classes. The empty band is its margin.")
local widest = learn.svm(points, HARD)
lesson.ask({
  question = "The nearest points of the two classes are (1, 1) and (3, 3). How wide is the margin?",
  answer = widest.margin,
  within = 0.02,
  why = "No band between the classes can be wider than the distance between those two, which is √8.",
})
lesson.print(widest)
lesson.show(widest)

lesson.step("Support vectors")
lesson.say("The rows that hold the margin in place are the support vectors:")
lesson.print(points:subset(widest.support))
local without = learn.svm(points:head(#points - 1), HARD)
lesson.ask({
  question = "Take away the point (5, 5), and train again. Does the margin change?",
  answer = math.abs(without.margin - widest.margin) > 1e-6,
  why = "It is no support vector. Only rows on the margin, or on the wrong side of it, have any say.",
})

lesson.step("A soft margin")
lesson.say("Real classes overlap, so rows may intrude into the margin. The option c is the price of doing so.")
local moons = data.load("moons", { rows = 120, noise = 0.2, seed = 1 })
local rows = {}
for i, c in ipairs({ 0.01, 0.1, 1, 100 }) do
  local model = learn.svm(moons, { kernel = "linear", c = c })
  rows[i] = { c, model.margin, #model.support }
end
lesson.ask({
  question = "When c rises from 0.01 to 100, the margin gets",
  choices = { "wider", "narrower" },
  answer = rows[#rows][2] > rows[1][2] and "wider" or "narrower",
  why = "When intruding is dear, the machine gives up width to keep rows out.",
})
lesson.table({ "c", "margin", "support vectors" }, rows)

lesson.step("Kernels")
local rings = data.load("circles", { rows = 120, seed = 1 })
local straight = learn.svm(rings, { kernel = "linear" })
lesson.say("No line parts a ring from its middle: the widest margin gets only {%} right.", straight:score(rings))
local first, second = rings.columns[1], rings.columns[2]
local lifted = rings:derive("squared radius", function(row)
  return row[first] ^ 2 + row[second] ^ 2
end)
local flat = learn.svm(lifted, { kernel = "linear" })
lesson.say("With x² + y² as a third column, a flat boundary gets {%}.", flat:score(lifted))
lesson.say(
  "The machine uses the rows only through their dot products. A kernel gives the dot product in such a larger space, "
    .. "without making the columns. The RBF kernel, exp(-gamma × distance²), stands for endlessly many."
)
lesson.show(learn.svm(rings, { c = 10 }))

lesson.step("Too much bending")
rows = {}
for i, gamma in ipairs({ 0.01, 1, 1000 }) do
  local machine = learn.svm({ gamma = gamma, c = 10 })
  rows[i] = { gamma, machine(moons):score(moons), learn.cross_validate(machine, moons, { seed = 1 }).mean }
end
local best = rows[1]
for _, row in ipairs(rows) do
  if row[3] > best[3] then
    best = row
  end
end
lesson.ask({
  question = "A higher gamma lets the boundary bend more. Which gamma does best on unseen rows of the two moons?",
  choices = { 0.01, 1, 1000 },
  answer = best[1],
  why = "With 0.01 the boundary is nearly straight. With 1,000 it draws an island round each training row.",
})
lesson.table({ "gamma", "training rows", "unseen rows" }, rows)
