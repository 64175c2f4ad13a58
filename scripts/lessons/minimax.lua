-- Minimax a layer at a time, then alpha-beta pruning
local lesson = require("moonlab.lesson")

local leaves = { { 3, 12, 8 }, { 2, 4, 6 }, { 14, 5, 2 } }
local game = minimax.tree(leaves)

lesson.step("Backing values up")
lesson.say("MAX picks a branch, and then MIN a leaf of it. Start at the bottom, where MIN takes the least:")
local rows, least = {}, {}
for move, branch in ipairs(leaves) do
  least[move] = math.min(table.unpack(branch))
  rows[move] = { move, table.concat(branch, ", "), least[move] }
end
lesson.table({ "move", "leaves", "MIN takes" }, rows)
lesson.say("One layer up, MAX takes the greatest of these. The game is worth {}.", math.max(table.unpack(least)))
lesson.show(minimax.plain(game, { trace = true }))

lesson.step("Pruning")
lesson.say([[α is what MAX is already sure of, and β the same for MIN. Once a branch is known to be
  no better than α, its other leaves cannot matter.]])
local pruned = minimax.alphabeta(game, { trace = true })
lesson.print(pruned:table())
lesson.show(pruned)
lesson.say("The value is still {}, from {} of the {} leaves.", pruned.value, pruned.leaves, minimax.plain(game).leaves)

lesson.step("Order matters")
local sorted = minimax.alphabeta(minimax.tree({ { 3, 12, 8 }, { 2, 4, 6 }, { 2, 5, 14 } }))
lesson.say("With MIN's best replies first, {} leaves are enough.", sorted.leaves)

lesson.step("Tic-tac-toe")
local tictactoe, searches = minimax.load("tictactoe"), {}
for i, name in ipairs({ "plain", "alphabeta", "best" }) do
  local result = minimax[name](tictactoe)
  searches[i] = { name, result.value, result.nodes }
end
lesson.table({ "search", "value", "nodes" }, searches)
lesson.say("A value of 0 is a draw. The last search also remembers positions, and tries good moves first.")

lesson.step("When the end is out of sight")
lesson.say("In Connect Four the search stops at some depth, and estimates. Each round here looks a move further:")
lesson.print(minimax.best(minimax.load("connect4"), { depth = 6, trace = true }):table())

if lesson.agrees("Play tic-tac-toe against the machine?") then
  minimax.play(tictactoe)
end
