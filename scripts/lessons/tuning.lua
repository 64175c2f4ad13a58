-- Tuning an evaluation by evolution: what is a square of Othello worth?
local lesson = require("moonlab.lesson")

local SIZE, KINDS = 6, { "corner", "next to a corner", "edge", "inside" }
local othello = minimax.load("othello", { size = SIZE })

lesson.step("An evaluation with weights")
lesson.say([[In Othello you turn over the discs that you trap between your own, and whoever has more at the end wins. A
  search cannot see that far, so it needs an estimate. The obvious one counts the discs.]])
lesson.print(othello.show(othello.start))
lesson.say("A better one may give each kind of square a weight of its own. The kinds are numbered here:")

local function kind_of(x, y)
  local across, down = math.min(x - 1, SIZE - x), math.min(y - 1, SIZE - y) -- from the nearest edges
  if across == 0 and down == 0 then
    return 1
  elseif across <= 1 and down <= 1 then
    return 2
  elseif across == 0 or down == 0 then
    return 3
  end
  return 4
end

-- The game keeps its board in one list, row after row, with a border.
local squares, kinds, rows = {}, {}, {}
for y = 1, SIZE do
  local row = {}
  for x = 1, SIZE do
    row[x] = kind_of(x, y)
    table.insert(squares, y * (SIZE + 1) + x + 1)
    table.insert(kinds, row[x])
  end
  rows[y] = table.concat(row, " ")
end
lesson.print(table.concat(rows, "\n"))

local COUNT_DISCS = { 1, 1, 1, 1 }
local function lead_of(state, weights)
  local lead = 0
  for i, square in ipairs(squares) do
    local disc = state.board[square]
    if disc == 1 then
      lead = lead + weights[kinds[i]]
    elseif disc == 2 then
      lead = lead - weights[kinds[i]]
    end
  end
  return lead
end

-- Weights lie from -1 to 1, so the estimate stays below the worth of a win.
local function player_with(weights)
  local function evaluate(state)
    return lead_of(state, weights) / (#squares + 1)
  end
  return minimax.player("alphabeta", { depth = 1, evaluate = evaluate })
end

lesson.step("A match as the fitness")
lesson.say([[Nobody knows the right weights, but we can tell good ones: they win. So the genes are the four weights, and
  a candidate plays against the player that counts discs. Both look one move ahead.]])
local function play(weights, games, seed)
  local players = { candidate = player_with(weights), counter = player_with(COUNT_DISCS) }
  return minimax.match(othello, { players = players, games = games, opening = 4, seed = seed })
end
lesson.ask({
  question = "What share of the points do the weights 0.5, 0.5, 0.5, 0.5 get?",
  answer = play({ 0.5, 0.5, 0.5, 0.5 }, 20, 1).score,
  why = "Halving every estimate changes no choice, and each opening is played from both sides. Only ratios matter.",
})

lesson.say([[A few games say little, so we make the most of them. Every candidate gets the same random openings. And its
  fitness is its mean lead in discs at the end, which tells a rout from a lucky win.]])
local GAMES = 30
local function mean_lead(match)
  local total = 0
  for _, record in ipairs(match.games) do
    total = total + lead_of(record.state, COUNT_DISCS) * (record.names[1] == "candidate" and 1 or -1)
  end
  return total / #match.games
end
local evolved = ga.evolve({
  genome = ga.reals(#KINDS, -1, 1),
  fitness = function(weights)
    return mean_lead(play(weights, GAMES, 1))
  end,
}, { population = 16, generations = 8, seed = 2 })
lesson.show(evolved)

lesson.step("What evolution found")
local found, highest = {}, 1
for kind, name in ipairs(KINDS) do
  found[kind] = { kind, name, ("%.2f"):format(evolved.best[kind]) }
  if evolved.best[kind] > evolved.best[highest] then
    highest = kind
  end
end
lesson.ask({
  question = "Which kind of square has got the greatest weight?",
  choices = KINDS,
  answer = KINDS[highest],
  why = "No disc can be trapped in a corner, so it is never turned over. Nobody told the program that.",
})
lesson.table({ "kind", "square", "weight" }, found)

lesson.step("A fair test")
lesson.say([[The winner was chosen for how it did on those openings, so they flatter it, as its training rows flatter
  a learner. Only new games can say how good it is.]])
local old, new = play(evolved.best, GAMES, 1), play(evolved.best, 200, 2)
lesson.table({ "games", "mean lead", "share of the points" }, {
  { ("the %d of its fitness"):format(GAMES), mean_lead(old), old.score },
  { "200 new ones", mean_lead(new), new.score },
})
lesson.say("It has also learned against one opponent only. Try a stronger one, or let the candidates play each other.")
