-- Facts, rules and proof trees
local lesson = require("moonlab.lesson")

local rules = [[
on(a, b).
on(b, c).
above(X, Y) :- on(X, Y).
above(X, Y) :- on(X, Z), above(Z, Y).
]]
local blocks = logic.program(rules)

lesson.step("Facts and rules")
lesson.say([[Block a stands on b, and b on c. Read ":-" as "if", a comma as "and",
  and a capital letter as "any".]])
lesson.print(rules)
local found = {}
for answer in blocks:query("above(X, Y)") do
  table.insert(found, answer)
end
lesson.ask({
  question = "How many answers does the question above(X, Y) have?",
  answer = #found,
  why = "The first rule gives one for each fact, and the second joins the two facts into one more.",
})
for _, answer in ipairs(found) do
  print(("%s is above %s"):format(answer.X, answer.Y))
end
print()

lesson.step("A proof")
lesson.say("Nobody said that a is above c. It follows, and the leaves of the proof are facts:")
lesson.show(blocks:proof("above(a, c)"))

lesson.step("How the proof is found")
lesson.say("The search works back from the goal. It tries the clauses in order, and backs out of dead ends.")
lesson.print(blocks:solve("above(a, c)", { trace = true, limit = 1 }):table())
lesson.ask({
  question = "Nothing is said about a block d. Can above(d, c) be proved?",
  answer = blocks:ask("above(d, c)") ~= nil,
  why = "Both rules begin with on(d, ...), and no fact matches that.",
})
lesson.say("What cannot be proved counts as false: above(c, a) is {}.", blocks:ask("above(c, a)") ~= nil)

lesson.step("Reasoning with lists")
lesson.say("A proof can also build an answer, such as the list of moves for a Tower of Hanoi of two discs.")
lesson.show(logic.load("hanoi"):proof("hanoi(2, Moves)"))
