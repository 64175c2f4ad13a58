-- A genetic algorithm: one generation in full, then a polynomial
local lesson = require("moonlab.lesson")

local word = ga.load("phrase", { text = "moon", alphabet = "mnop" })

lesson.step("One generation")
lesson.say([[A member is a string over the alphabet m, n, o, p. Its fitness is the number of letters that match "moon".
  Parents are drawn in proportion to fitness, cut and crossed, and a letter of a child may mutate.]])
local breeding = { selection = "roulette", crossover = "one_point", mutation_rate = 0.1, elite = 0, seed = 1 }
breeding.initial, breeding.generations, breeding.trace = { "mono", "poop", "nnnn", "mppn" }, 1, true
local total = 0
for _, member in ipairs(breeding.initial) do
  total = total + word.fitness({ member:match("(.)(.)(.)(.)") })
end
lesson.ask({
  question = "The members are mono, poop, nnnn and mppn. What is the chance that mono is drawn as a given parent?",
  answer = word.fitness({ "m", "o", "n", "o" }) / total,
  within = 0.01,
  why = "Their fitnesses are 2, 2, 1 and 2, so mono has 2 of the 7 parts of the wheel.",
})
lesson.print(ga.evolve(word, breeding):table())

lesson.step("Many generations")
local phrase = ga.load("phrase", { text = "to the moon and back", alphabet = "abcdefghijklmnopqrstuvwxyz " })
local rows = {}
local run = ga.evolve(phrase, { generations = 300, target = 20, trace = true, seed = 1 })
for _, event in ipairs(run.trace) do
  if event.kind == "generation" and (event.generation % 5 == 0 or event.best == 20) then
    rows[#rows + 1] = { event.generation, event.best, table.concat(event.genes) }
  end
end
lesson.table({ "generation", "fitness", "the best" }, rows)
lesson.show(run, { view = "progress" })

lesson.step("A polynomial through three points")
lesson.say([[Now the genes are three coefficients between -5 and 5, and the curve should pass through (0, 0), (1, 4)
  and (2, 9). One score is the squared error. Another gives each point max(0, 1 − |error| / 5), so 3 is perfect.]])
local fits, evolved = {}, nil
for i, score in ipairs({ "squared", "clipped" }) do
  local problem = ga.load("polynomial", { score = score })
  evolved = ga.evolve(problem, { population = 600, generations = 80, seed = 1 })
  local worst = 0
  for _, point in ipairs(problem.points) do
    worst = math.max(worst, math.abs(problem.curve(evolved.best, point[1]) - point[2]))
  end
  fits[i] = { score, problem.show(evolved.best), ("%.4f"):format(worst) }
end
lesson.table({ "score", "after 80 generations of 600", "worst miss" }, fits)
lesson.show(evolved, { view = "best" })
lesson.say([[Algebra gives y = 3.5x + 0.5x². For comparison, a published run of this size missed a point by 0.96.]])
