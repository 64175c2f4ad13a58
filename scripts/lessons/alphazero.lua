-- AlphaZero in small: a net and a search that teach each other
local lesson = require("moonlab.lesson")

-- The same lesson learns Connect Four in a few minutes: moonlab lesson alphazero connect4
local PLANS = {
  tictactoe = { cells = 9, moves = 9, units = 64, playouts = 50, games = 200, opening = 4, epochs = 8, rate = 5e-3 },
  connect4 = { cells = 42, moves = 7, units = 200, playouts = 100, games = 1500, opening = 8, epochs = 2, rate = 2e-3 },
}
local name, seed = ...
name = name or "tictactoe"
local plan, game = assert(PLANS[name], "the game must be tictactoe or connect4"), minimax.load(name)
moonlab.seed(tonumber(seed) or 1)

local function in_list(board, cell) return board[cell] end
local function in_columns(board, cell) return board[(cell - 1) % 7 + 1][(cell - 1) // 7 + 1] end
local mark_at = name == "tictactoe" and in_list or in_columns

lesson.step("A net with two jobs")
lesson.say([[The net sees the board as the player to move does: an input for each cell that is mine, and one for each
  that is theirs. It gives a prior for each move, and last the chance that I win. It starts out knowing nothing.]])
local net = neural.net({
  inputs = 2 * plan.cells,
  loss = "cross_entropy",
  layers = {
    neural.dense(plan.units, "relu"),
    neural.dense(plan.units, "relu"),
    neural.dense(plan.moves + 1, "sigmoid"),
  },
})

local function seen_by_mover(state)
  local inputs, me = {}, game.player(state)
  for cell = 1, plan.cells do
    local mark = mark_at(state.board, cell)
    inputs[2 * cell - 1], inputs[2 * cell] = mark == me and 1 or 0, mark == 3 - me and 1 or 0
  end
  return inputs
end

-- The search wants player 1's payoff, from -1 to 1. It reads only the priors of the legal moves.
local function evaluate(state)
  local outputs = net:forward(seen_by_mover(state))
  local lead = 2 * outputs[plan.moves + 1] - 1
  return game.player(state) == 1 and lead or -lead, outputs
end

lesson.step("The search improves on the net")
lesson.say([[This Monte Carlo search plays no random games: it asks the net about each new position. It follows the move
  with the highest Q + c × prior × √N / (1 + n). Q is the move's mean result, from 0 to 1, n its visits, and N those of
  the position.]])
local function bound(q, prior, visits)
  return q + prior * math.sqrt(9) / (1 + visits)
end
lesson.ask({
  question = [[Let c = 1 and N = 9. The left move has Q = 0.6, a prior of 0.7 and 6 visits. The right one has Q = 0.7,
    a prior of 0.3 and 2 visits. Which does the search follow next?]],
  choices = { "left", "right" },
  answer = bound(0.6, 0.7, 6) > bound(0.7, 0.3, 2) and "left" or "right",
  why = "The left has 0.6 + 0.3, and the right 0.7 + 0.3. As visits grow, a prior counts for less.",
})
lesson.say([[The search looks ahead, and sees the real ends of the game. So the shares of its visits are a better guide
  than the priors that it started from, and the net can learn from them.]])

lesson.step("Self-play")
lesson.say([[The program plays itself, and each position becomes an example. The targets for the priors are the shares
  of the visits. The target for the last output is half how the game ended, and half what the search expected, which
  is steadier. Noise in the priors, and a few random first moves, keep the games varied.]])
local function play_itself(examples)
  local state, played, opening = game.start, {}, math.random(0, plan.opening)
  while not game.utility(state) do
    local search = minimax.mcts(game, { state = state, evaluate = evaluate, playouts = plan.playouts, noise = 0.25 })
    table.insert(played, search)
    local action = #played <= opening and search.moves[math.random(#search.moves)].action or search.action
    state = game.result(state, action)
  end
  for i = opening + 1, #played do
    local search, targets = played[i], {}
    for move = 1, plan.moves do
      targets[move] = 0
    end
    for _, move in ipairs(search.moves) do
      targets[move.action] = move.share
    end
    local payoff = (game.utility(state) + search.value) / 2
    targets[plan.moves + 1] = (1 + (game.player(search.state) == 1 and payoff or -payoff)) / 2
    table.insert(examples.inputs, seen_by_mover(search.state))
    table.insert(examples.targets, targets)
  end
end

-- The early examples came from a worse player, so each round forgets the oldest third.
local examples = { inputs = {}, targets = {} }
local function learn_for_a_round()
  for _, part in ipairs({ "inputs", "targets" }) do
    examples[part] = table.move(examples[part], #examples[part] // 3 + 1, #examples[part], 1, {})
  end
  for _ = 1, plan.games do
    play_itself(examples)
  end
  net:train(examples, { epochs = plan.epochs, rate = plan.rate, schedule = "linear" })
end

local learner = minimax.player("mcts", { evaluate = evaluate, playouts = plan.playouts })
local plain = minimax.player("mcts", { playouts = plan.playouts })

-- The learner draws no random numbers, so in a small game we can try every way of playing against it.
local function ways_to_beat(state, side)
  local payoff = game.utility(state)
  if payoff then
    local losing_payoff = side == 1 and -1 or 1
    return payoff == losing_payoff and 1 or 0
  end
  local ways = 0
  for _, action in ipairs(game.player(state) == side and { learner(game, state) } or game.actions(state)) do
    ways = ways + ways_to_beat(game.result(state, action), side)
  end
  return ways
end

lesson.say([[After each round of {} games the net learns from them. Then it plays 100 games against the plain search,
  which has the same {} playouts a move.]], plan.games, plan.playouts)
local rows, ways = {}, nil
for round = 0, name == "tictactoe" and 40 or 10 do
  if round > 0 then
    learn_for_a_round()
  end
  local match = minimax.match(game, { players = { learner, plain }, games = 100 })
  ways = name == "tictactoe" and ways_to_beat(game.start, 1) + ways_to_beat(game.start, 2) or nil
  table.insert(rows, { round * plan.games, match.wins, match.draws, match.losses, ways })
  if ways == 0 then
    break
  end
end
lesson.table({ "games of self-play", "won", "drawn", "lost", ways and "ways to beat it" }, rows)
if ways == 0 then
  lesson.say("The last column counts every game in which anyone could beat it. Now not even perfect play can.")
end

lesson.step("What it has learned")
lesson.say("Nobody told it where to begin. These are its priors for the first move, and where its search then goes:")
lesson.print(minimax.mcts(game, { evaluate = evaluate, playouts = plan.playouts }):table())

if lesson.agrees("Play against it?") then
  minimax.play(game, { opponent = learner })
end
