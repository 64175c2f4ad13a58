-- State spaces, and the graphs that searches build
local lesson = require("moonlab.lesson")

local puzzle = search.load("tiles", { start = "1 2 3 _ 4 6 7 5 8" })

lesson.step("Breadth first")
lesson.say([[A state is a board, and an action slides a tile into the gap. Breadth-first search
  tries all that is one move away, then two, and so on. The numbers give its order.]])
lesson.print(("The start:\n%s\n\nThe goal:\n%s"):format(puzzle.show(puzzle.start), puzzle.show(puzzle.goal)))
lesson.ask({
  question = "How many boards are one move from the start?",
  answer = #puzzle.actions(puzzle.start),
  why = "The gap is at an edge, so a tile can slide in from above, from below or from the right.",
})
local broad = search.bfs(puzzle, { trace = true })
lesson.show(broad)

lesson.step("Depth first, to a limit")
lesson.say("This one follows a line to 3 moves, and then backs up. It has only that line to remember.")
local deep = search.dfs(puzzle, { depth = 3, trace = true })
lesson.show(deep)

lesson.step("With a heuristic")
lesson.say("A* adds to the moves made, g, a guess at those left, h: the tiles' distances from home.")
lesson.ask({
  question = "At the start, how many rows and columns is each tile from its home? Add them up for h.",
  answer = puzzle.heuristic(puzzle.start),
  why = "The tiles 4, 5 and 8 are each one square from home. The gap is no tile, and does not count.",
})
local guided = search.astar(puzzle, { trace = true })
lesson.show(guided)
lesson.say(
  "States expanded: {} breadth first, {} depth first, {} by A*.",
  broad.expanded,
  deep.expanded,
  guided.expanded
)

lesson.step("The whole 8-puzzle")
local space = search.explore(puzzle, { start = puzzle.goal })
lesson.say("It has {} states, and none is more than {} moves from the goal.", space.count, space.depth)
local layers = {}
for i, count in ipairs(space.layers) do
  layers[i] = { i - 1, count }
end
lesson.show(plot.line(layers, { x_label = "moves from the goal", y_label = "states" }))

lesson.step("Tic-tac-toe is a state space too")
local game = minimax.load("tictactoe")
lesson.say("Play can reach {} positions.", search.explore(search.from_game(game)).count)
local won = search.from_game(game, {
  goal = function(state)
    return game.utility(state) == 1
  end,
  heuristic = function(state)
    return 1 - game.evaluate(state)
  end,
})
lesson.say("Three searches look for a position that X has won:")
lesson.print(search.compare(won, { "bfs", { "dfs", depth = 5 }, "greedy" }))
lesson.say("From a later position, their graphs are small enough to see:")
local later = { board = { 1, 2, 0, 2, 1, 1, 0, 0, 0 }, turn = 2 }
lesson.show(search.bfs(won, { start = later, trace = true }))
lesson.show(search.dfs(won, { start = later, depth = 2, trace = true }))
lesson.show(search.greedy(won, { start = later, trace = true }))
lesson.say("Such a plan needs O's help. The lesson on minimax has an opponent who resists.")
