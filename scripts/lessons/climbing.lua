-- Steepest ascent on eight queens: boards, local optima, restarts
local lesson = require("moonlab.lesson")

local four = ga.load("queens", { size = 4, free = true })
local queens = ga.load("queens", { free = true })

lesson.step("A board and its neighbours")
lesson.say([[We want one queen in each column, and no two in the same row or on the same diagonal. A board is the list
  of their rows. Its fitness is the number of pairs that clash, and less is better.]])
local small = { 1, 3, 3, 4 }
lesson.print(four.show(small))
lesson.ask({
  question = "How many pairs clash here? A queen between two others does not shield them.",
  answer = four.fitness(small),
  why = "The queens of columns 1, 3 and 4 share a diagonal, which makes three pairs, and those of 2 and 3 a row.",
})
-- The board of Russell and Norvig's "Artificial Intelligence: A Modern Approach".
local settings = { steepest = true, initial = { { 5, 6, 7, 4, 5, 6, 7, 6 } }, restarts = 0, trace = true, seed = 1 }
local climb, neighbours = ga.climb(queens, settings), 0
for _, event in ipairs(climb.trace) do
  if event.kind == "move" then
    break
  end
  neighbours = neighbours + (event.kind == "neighbour" and 1 or 0)
end
lesson.ask({
  question = "A neighbour has one queen moved within her column. How many neighbours does a board of 8 queens have?",
  answer = neighbours,
  why = "Each of the 8 queens has 7 other rows.",
})
lesson.say("Steepest ascent scores them all, and moves to the best:")
lesson.show(climb, { step = 1 })

lesson.step("Until no neighbour is better")
lesson.show(climb, { view = "boards" })
lesson.show(climb, { step = -1 })
lesson.say("This is a local optimum: the fitness is {}, and no single move lowers it.", climb.fitness)

lesson.step("How often does it work?")
---The share of 500 climbs from random boards that end with no clash.
---@param sideways integer
---@return number
local function solved(sideways)
  local count = 0
  for seed = 1, 500 do
    local result = ga.climb(queens, { steepest = true, sideways = sideways, restarts = 0, target = 0, seed = seed })
    count = count + (result.fitness == 0 and 1 or 0)
  end
  return count / 500
end
local plain = solved(0)
lesson.say("From random boards, {%} of the climbs find a solution.", plain)
lesson.ask({
  question = "When it is stuck, it can start again from a random board. About how many climbs will a solution take?",
  answer = 1 / plain,
  within = 1,
  why = "If each try succeeds with the chance p, it takes 1 / p tries on average.",
})
lesson.say(
  [[Many dead ends are level ground, with a way down at its far side. Allow up to 100 sideways moves in a row, to a
  neighbour that is just as good, and {%} of the climbs succeed.]],
  solved(100)
)
lesson.print(ga.climb(queens, { steepest = true, sideways = 100, target = 0, seed = 1 }))
