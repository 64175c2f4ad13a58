-- The Tower of Hanoi by recursion, by search and in logic
local lesson = require("moonlab.lesson")

---@param discs integer
---@param from string
---@param to string
---@param spare string
---@param move? fun(from: string, to: string)
---@return integer moves
local function shift(discs, from, to, spare, move)
  if discs == 0 then
    return 0
  end
  local before = shift(discs - 1, from, spare, to, move)
  if move then
    move(from, to)
  end
  return before + 1 + shift(discs - 1, spare, to, from, move)
end

lesson.step("By recursion")
lesson.say([[Move a tower to another peg, a disc at a time, and never a larger disc onto a smaller.
  Put all but the largest on the spare peg, move the largest, and put the others back on top of it.]])
local three = search.load("hanoi", { discs = 3 })
lesson.print(three.show(three.start))
local moves = {}
shift(3, "left", "right", "middle", function(from, to)
  moves[#moves + 1] = { #moves + 1, from, to }
end)
lesson.table({ "move", "from", "to" }, moves)
lesson.ask({
  question = "How many moves do 4 discs take?",
  answer = shift(4, "left", "right", "middle"),
  why = "Seven moves put three discs on the spare peg, one moves the largest, and seven put the three back on it.",
})
lesson.say("Each disc doubles the work, to 2ⁿ − 1 moves: 20 discs take {}.", shift(20, "left", "right", "middle"))
lesson.write({
  task = "Write moves(discs), the number of moves for a tower, by calling itself for one disc less.",
  name = "moves",
  solution = [[
    function moves(discs)
      if discs == 0 then return 0 end
      return 2 * moves(discs - 1) + 1
    end]],
  check = function(count)
    for discs = 1, 8 do
      local right = shift(discs, "left", "right", "middle")
      if count(discs) ~= right then
        return false, ("moves(%d) gives %s, and should give %d."):format(discs, count(discs), right)
      end
    end
    return true
  end,
  why = "A recursion needs a case that ends it: no discs take no moves.",
})

lesson.step("By search")
lesson.say("A search needs no such insight, only the rules. Breadth first, it finds the same plan:")
lesson.show(search.bfs(three))
local sizes = {}
for discs = 1, 7 do
  local tower = search.load("hanoi", { discs = discs })
  sizes[discs] = { discs, search.bfs(tower).cost, search.explore(tower).count }
end
lesson.say("It pays for that in states. Each disc may be on any peg, which makes 3ⁿ:")
lesson.table({ "discs", "moves", "states" }, sizes)

lesson.step("In logic")
local rules = [[
hanoi(0, _, _, _, []).
hanoi(N, From, To, Spare, Moves) :-
    N > 0, M is N - 1,
    hanoi(M, From, Spare, To, Before),
    hanoi(M, Spare, To, From, After),
    append(Before, [From-To | After], Moves).
]]
lesson.say("The recursion again, as a statement of what a solution is. The plan falls out of the proof.")
lesson.print(rules)
local program = logic.program(rules)
local answer = assert(program:ask("hanoi(3, left, right, middle, Moves)"))
lesson.say("Moves = {}", (program:show(answer.Moves):gsub(",%s*", ", ")))
