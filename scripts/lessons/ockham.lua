-- Ockham's razor: polynomials through five points
local lesson = require("moonlab.lesson")

---The truth, which the learner never sees: a straight line, with noise.
---@param x number
---@param random fun(): number
---@return number[]
local function measure(x, random)
  return { x, 1 + 2 * x + 3 * (random() - 0.5) }
end

local five = data.generate(function(random, i)
  return measure(i, random)
end, { rows = 5, columns = { "x", "y" }, seed = 1 })
local unseen = data.generate(function(random)
  return measure(6 * random(), random)
end, { rows = 200, columns = { "x", "y" }, seed = 100 })

lesson.step("Two explanations of five points")
lesson.say("A line passes near them. A polynomial of degree 4 passes through every one. Which is better?")
for _, degree in ipairs({ 1, 4 }) do
  lesson.show(learn.polynomial(five, { degree = degree }), { title = "Degree " .. degree })
end

lesson.step("New points decide")
local line, curve = learn.polynomial(five, { degree = 1 }), learn.polynomial(five, { degree = 4 })
lesson.ask({
  question = "We measure new points from the same source, for x from 0 to 6. Which of the two misses them by less?",
  choices = { "the line", "the polynomial" },
  answer = line:errors(unseen).mean_squared < curve:errors(unseen).mean_squared and "the line" or "the polynomial",
  why = "To pass through every point, the polynomial bends to fit their noise. New points have other noise.",
})
local rows, best = {}, nil
for degree = 0, 4 do
  local model = learn.polynomial(five, { degree = degree })
  local row = { degree, ("%.3f"):format(model:errors().mean_squared), model:errors(unseen).mean_squared }
  rows[#rows + 1] = row
  if not best or row[3] < best[3] then
    best = row
  end
end
lesson.say("The mean squared error, on the five and on {} more from the same source:", #unseen)
lesson.table({ "degree", "the five", "new points" }, rows)
lesson.say(
  [[On the five, each degree does better than the last. On new points, degree {} does best: the higher
  ones have learned the noise. Prefer the simplest explanation that fits.]],
  assert(best)[1]
)
lesson.show(curve, { data = unseen, title = "Degree 4, among the new points" })
