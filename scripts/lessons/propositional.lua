-- Truth tables, entailment, resolution, DPLL and the wumpus world
local lesson = require("moonlab.lesson")

lesson.step("Sentences and models")
lesson.say([[A symbol, such as Rain, is true or false. Sentences join symbols with ~ (not), & (and), | (or),
  => (implies) and <=> (if and only if). A model gives each symbol a value, and a truth table lists every model.]])
local rule = logic.truth_table("Rain => Wet")
lesson.ask({
  question = "In how many of its 4 models is Rain => Wet true?",
  answer = rule.models,
  why = "An implication is a promise. Only rain without wetness breaks it.",
})
lesson.print(rule)

lesson.step("Entailment")
lesson.say("Knowledge entails a sentence when that is true in every model of the knowledge.")
local backwards = logic.entails({ "Rain => Wet", "Wet" }, "Rain", { method = "table" })
lesson.ask({
  question = "You know Rain => Wet, and Wet. Is Rain entailed?",
  answer = backwards.entailed,
  why = "One model is enough to say no. Perhaps the sprinkler was on.",
})
lesson.print(backwards)

lesson.step("Knights and knaves")
lesson.say([[Knights always tell the truth, and knaves always lie. Let the symbol Ann mean that Ann is a knight.
  Ann says: "Bob and I are both knaves." That is the sentence ~Ann & ~Bob.]])
local says = lesson.write({
  task = [[Write says(speaker, statement). Given two texts, it returns a sentence for "the speaker says this".]],
  name = "says",
  solution = [[function says(speaker, statement) return speaker .. " <=> (" .. statement .. ")" end]],
  check = function(written)
    local same, model = logic.equivalent(written("Ann", "Bob | Cai"), "Ann <=> Bob | Cai")
    return same, model and "For Ann saying Bob | Cai, yours is wrong in the model " .. moonlab.show(model) .. "."
  end,
  why = "If she is a knight, it is true. If she is not, it is false. So the two go together.",
})
lesson.print(logic.truth_table(says("Ann", "~Ann & ~Bob")))
lesson.print(logic.knights({ Ann = "~Ann & ~Bob" }))

lesson.step("Clauses")
lesson.say([[A table for 30 symbols has {} rows, so we need proofs instead. They are simplest when each sentence
  is a clause: symbols or their negations, joined by |. Here, B is a breeze, and P and Q are pits beside it.]], 2 ^ 30)
local clauses = logic.cnf("B <=> P | Q")
lesson.ask({
  question = "How many clauses does B <=> P | Q give?",
  answer = #clauses,
  why = "A breeze needs some pit, which is one clause. Each pit makes a breeze, which is one more for each.",
})
lesson.print(clauses:table())

lesson.step("Resolution")
lesson.say([[From X | A and ~X | C follows A | C, whichever value X has. To prove a query, deny it, and resolve until
  you reach the empty clause, which nothing can make true. There is no breeze, so there is no pit at P:]])
lesson.show(logic.entails({ "B <=> P | Q", "~B" }, "~P", { method = "resolution" }))

lesson.step("Chaining")
local rules = [[
Frog => Green
Croaks & Hops => Frog
Hops & Furry => Rabbit
Rabbit => Shy
Hops & Furry & Croaks]]
local forward = logic.entails(rules, "Green", { method = "forward", trace = true })
local backward = logic.entails(rules, "Green", { method = "backward", trace = true })
lesson.say("Facts, and rules with one conclusion, need no search. Here are some. Does Green follow?")
lesson.print(rules)
lesson.say("Forward chaining starts from the facts, and fires each rule whose premises are known:")
lesson.print(forward:table())
lesson.ask({
  question = "Backward chaining starts from the query, Green. How many symbols does it prove, facts included?",
  answer = backward.inferences,
  why = "It never asks about rabbits, since no rule for Green leads to them.",
})
lesson.print(backward:table())

lesson.step("DPLL")
local puzzle = { "~A | B", "~A | C", "~B | ~C", "A | B | C" }
local search = logic.satisfy(puzzle, { order = "listed", trace = true })
lesson.say([[DPLL looks for a model. A clause with one literal left forces that literal. When nothing is forced,
  it guesses, and takes the guess back if a clause turns false. These are the clauses:]])
lesson.print(table.concat(puzzle, "\n"))
lesson.ask({
  question = "It first tries A = true. Does that lead to a model?",
  answer = search.model.A,
  why = "A forces both B and C, and the third clause forbids that.",
})
lesson.print(search:table())

lesson.step("Where the hard problems are")
lesson.say([[Draw clauses of three literals over 60 symbols. With few, a model is easy to find. With many, a
  contradiction is. The work peaks between, near 4.3 clauses to a symbol.]])
moonlab.seed(1)
local rows = {}
for _, ratio in ipairs({ 2, 3, 4, 4.5, 5, 6, 8 }) do
  local satisfiable, decisions = 0, 0
  for _ = 1, 20 do
    local drawn = {}
    for i = 1, 60 * ratio do
      drawn[i] = {}
      for k = 1, 3 do
        drawn[i][k] = math.random(60) * (math.random(2) == 1 and 1 or -1)
      end
    end
    local result = logic.satisfy(drawn, { order = "listed" })
    satisfiable, decisions = satisfiable + (result.model and 1 or 0), decisions + result.decisions
  end
  table.insert(rows, { ratio, satisfiable, decisions // 20 })
end
lesson.table({ "clauses to a symbol", "satisfiable of 20", "DPLL's guesses" }, rows)

lesson.step("The wumpus world")
local cave = logic.wumpus()
local knowledge = cave:knowledge({ { 1, 1 }, { 2, 1 }, { 1, 2 } })
lesson.say([[An agent starts in square 1,1 of a dark cave. Beside a pit it feels a breeze, and beside the wumpus a
  stench. It felt nothing in 1,1, only a breeze in 2,1, and only a stench in 1,2.]])
lesson.ask({
  question = "Can it prove that 2,2 is safe?",
  answer = logic.entails(knowledge, "~P2,2 & ~W2,2").entailed,
  why = "A pit there would be felt in 1,2, and the wumpus would be smelt in 2,1.",
})
local run = logic.explore(cave)
lesson.print(run:table())
lesson.show(run, { title = "What it knows at the end" })
