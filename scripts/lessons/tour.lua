-- A puzzle, two games, a tree, a net and an evolution, in a moment
local lesson = require("moonlab.lesson")

lesson.step("Search: the hardest 8-puzzle")
local puzzle = search.load("tiles")
lesson.print(puzzle.show(puzzle.start))
local plan = search.astar(puzzle)
lesson.say("A* solves it in {} moves, after expanding {} states:", #plan.actions, plan.expanded)
lesson.say(table.concat(plan.actions, " "))

lesson.step("Games: tic-tac-toe, to the end")
local tictactoe = minimax.load("tictactoe")
local full, pruned = minimax.plain(tictactoe), minimax.alphabeta(tictactoe)
local verdicts = { [-1] = "a win for O", [0] = "a draw", [1] = "a win for X" }
lesson.say("Minimax proves it {} in {} nodes.", verdicts[full.value], full.nodes)
lesson.say("Alpha-beta pruning agrees, and needs only {}.", pruned.nodes)

lesson.step("Games: eleven sticks")
local move = minimax.best(minimax.load("eleven"))
lesson.say("Take 1 to 3 of 11 sticks in turn; whoever takes the last one loses.")
lesson.ask({
  question = "You go first. How many do you take?",
  choices = { "one", "two", "three" },
  answer = ({ "one", "two", "three" })[move.action],
  why = "That leaves 9. Whatever they take, you can then leave 5, and then 1.",
})
lesson.say("The best first move is to take {}, which {}.", move.action, move.value > 0 and "wins" or "loses")

lesson.step("Decision trees: shall we wait for a table?")
local restaurant = data.load("restaurant")
local waiting = tree.id3(restaurant)
lesson.say("From {} evenings, ID3 learns a tree with {} at the root.", #restaurant, waiting.root.attribute)
lesson.show(waiting)

lesson.step("Neural nets: XOR")
local xor = data.load("xor")
local layers = { neural.dense(8, "tanh"), neural.dense(1, "sigmoid") }
local net = neural.train(xor, { layers = layers, epochs = 500, rate = 0.05, seed = 1 })
lesson.say("XOR is 1 when just one of its two inputs is. A net learns that from the four examples:")
local answers = {}
for i, row in xor:rows() do
  answers[i] = { row.x1, row.x2, row.y, net:predict(row) }
end
lesson.table({ "x1", "x2", "XOR", "the net" }, answers)
lesson.say("After {} epochs of back-propagation, the net gets {%} right.", #net.history, net:score(xor))

lesson.step("Genetic algorithms: a curve through three points")
local polynomial = ga.load("polynomial")
local evolved = ga.evolve(polynomial, { seed = 1 })
lesson.say("Through (0, 0), (1, 4) and (2, 9), evolution finds")
lesson.print("  " .. polynomial.show(evolved.best))
lesson.show(evolved, { view = "best" })
lesson.say("There is a lesson on each of these, and on more: moonlab lesson")
