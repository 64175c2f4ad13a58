-- Minimax a layer at a time, then alpha-beta pruning
local lesson = require("moonlab.lesson")

local leaves = { { 3, 12, 8 }, { 2, 4, 6 }, { 14, 5, 2 } }
local game = minimax.tree(leaves)

lesson.step("Backing values up")
lesson.say("MAX picks a branch, and then MIN a leaf of it. A leaf is what MAX wins, and MIN wants that small.")
lesson.table({ "branch", "leaves" }, {
  { "B", table.concat(leaves[1], ", ") },
  { "C", table.concat(leaves[2], ", ") },
  { "D", table.concat(leaves[3], ", ") },
})
lesson.ask({
  question = "What does MAX win, if both play well?",
  answer = minimax.plain(game).value,
  why = "The 14 is a lure: MIN would never choose it. Start at the bottom, where MIN takes the least.",
})
local rows, least = {}, {}
for move, branch in ipairs(leaves) do
  least[move] = math.min(table.unpack(branch))
  rows[move] = { ({ "B", "C", "D" })[move], table.concat(branch, ", "), least[move] }
end
lesson.table({ "branch", "leaves", "MIN takes" }, rows)
lesson.say("One layer up, MAX takes the greatest of these. The game is worth {}.", math.max(table.unpack(least)))
lesson.show(minimax.plain(game, { trace = true }))
lesson.write({
  task = [[A node is a number or a list of nodes. Write value(node, is_max): a number is its own value, and a list
    takes the greatest value of its items when is_max is true, and otherwise the least. The turn changes at each
    level.]],
  name = "value",
  solution = [[
    function value(node, is_max)
      if type(node) == "number" then return node end
      local values = {}
      for i, child in ipairs(node) do
        values[i] = value(child, not is_max)
      end
      return (is_max and math.max or math.min)(table.unpack(values))
    end]],
  check = function(value)
    for _, branches in ipairs({ { 4, 9, 2 }, leaves, { { { -3, -8 }, -1 }, { -7, { -2, -9 } } } }) do
      local got, right = value(branches, true), minimax.plain(minimax.tree(branches)).value
      if got ~= right then
        return false, ("value(%s, true) gives %s, and should give %g."):format(moonlab.show(branches), got, right)
      end
    end
    return true
  end,
  why = "That is all of minimax. For a real game, the rules make the children as they are needed.",
})

lesson.step("Pruning")
lesson.say([[α is what MAX is already sure of, and β the same for MIN. Once a branch is known to be
  no better than α, its other leaves cannot matter.]])
local pruned = minimax.alphabeta(game, { trace = true })
lesson.show(pruned, { step = 13 })
lesson.ask({
  question = "Does the search need to read the other two leaves under C?",
  answer = not pruned:tree().children[2].children[2].pruned,
  why = "Whatever they are, MIN can hold C to 2. MAX already has 3 at B, and will not go to C.",
})
lesson.print(pruned:table())
lesson.show(pruned)
lesson.say("The value is still {}, from {} of the {} leaves.", pruned.value, pruned.leaves, minimax.plain(game).leaves)

lesson.step("Order matters")
lesson.say("Under D, the leaf that spoils it for MAX came last, so nothing was saved. Put that 2 first.")
local sorted = minimax.alphabeta(minimax.tree({ { 3, 12, 8 }, { 2, 4, 6 }, { 2, 5, 14 } }), { trace = true })
lesson.ask({
  question = "How many of the 9 leaves does the search read now?",
  answer = sorted.leaves,
  why = "It reads all three under B, and only the first under C and under D.",
})
lesson.show(sorted)
lesson.say("With MIN's best replies first, {} leaves are enough.", sorted.leaves)
local worst = minimax.alphabeta(minimax.tree({ { 14, 5, 2 }, { 6, 4, 2 }, { 12, 8, 3 } }), { trace = true })
lesson.say("Here is the same game in the worst order, with the best moves last. It takes all {}:", worst.leaves)
lesson.show(worst)
lesson.say([[In the best order, alpha-beta reads about the square root of the leaves of a deep tree. So it sees twice as
  far in the same time, and game programs work hard at guessing which move to try first.]])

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
