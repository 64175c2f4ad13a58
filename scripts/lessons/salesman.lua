-- The shortest tour: evolving, climbing, annealing [FILE.tsp]
local lesson = require("moonlab.lesson")

lesson.step("The cities")
local path = lesson.data(
  (...),
  [[
With no file, this lesson uses 25 random cities. For a classic, get berlin52.tsp
from TSPLIB (G. Reinelt, Heidelberg); its shortest tour is 7,542. Then run:
  moonlab lesson salesman berlin52.tsp]]
)
local problem = ga.load("salesman", path and { file = path } or { size = 25 })
local cities, chance = #problem.distances, ga.random(problem.genome, { seed = 1 })
lesson.say("A tour is an order of the {} cities. One drawn at random is {} long.", cities, problem.fitness(chance))
if problem.cities then
  local stops = {}
  for i = 1, cities + 1 do
    stops[i] = problem.cities[chance[(i - 1) % cities + 1]]
  end
  lesson.show(plot.line(stops, { title = "A random tour" }))
end
local distances = problem.distances
lesson.write({
  task = [[A tour is a list of cities, and distances[a][b] is the way from a to b. Write length(tour). The salesman
    comes home at the end.]],
  name = "length",
  given = { distances = distances },
  solution = [[
    function length(tour)
      local sum = distances[ tour[#tour] ][ tour[1] ]
      for i = 2, #tour do
        sum = sum + distances[ tour[i - 1] ][ tour[i] ]
      end
      return sum
    end]],
  check = function(length)
    local got, right = length(moonlab.copy(chance)), problem.fitness(chance)
    local is_near = lesson.near(got, right, 1e-6 * right)
    return is_near, ("For the random tour it gives %s, and should give %g. Is the way home in it?"):format(got, right)
  end,
  why = "This is the fitness, and it is all that evolution knows about the problem.",
})

lesson.step("Crossing two tours")
lesson.say("To cut and swap would visit some cities twice. Edge crossover builds a child from its parents' roads.")
local mother, father = { 1, 2, 3, 4, 5, 6, 7 }, { 3, 7, 5, 4, 6, 1, 2 }
local child = ga.cross(ga.permutation(7), mother, father, { crossover = "edge", seed = 1 })
lesson.table({ "mother", "father", "child" }, {
  { table.concat(mother, " "), table.concat(father, " "), table.concat(child, " ") },
})

lesson.step("Evolution")
local evaluations = path and 500000 or 30000
local evolved = ga.evolve(problem, {
  crossover = "edge",
  population = path and 2000 or 300,
  tournament = 4,
  mutation_rate = 0.002,
  evaluations = evaluations,
  seed = 1,
})
lesson.show(evolved, { view = "progress" })
if problem.cities then
  lesson.show(evolved, { view = "tour" })
end
lesson.say("The best tour is {} long.", evolved.fitness)

lesson.step("Is a population needed?")
lesson.say(
  [[Hill climbing changes one tour, and keeps what is no worse. Annealing also takes some steps back, fewer
  as it cools. With {} evaluations each:]],
  evaluations
)
lesson.table({ "method", "length" }, {
  { "evolution", evolved.fitness },
  { "climbing", ga.climb(problem, { evaluations = evaluations, seed = 1 }).fitness },
  { "annealing", ga.anneal(problem, { evaluations = evaluations, seed = 1 }).fitness },
})
