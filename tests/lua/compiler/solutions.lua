-- Calls of the ready assignments' reference solutions. `call(name, ...)` calls one of a solution's functions.
local M = {}

function M.constraints(call)
  local queens = { variables = {}, domains = {}, neighbours = {} }
  for column = 1, 6 do
    local name = "Q" .. column
    queens.variables[column], queens.domains[name], queens.neighbours[name] = name, { 1, 2, 3, 4, 5, 6 }, {}
    for other = 1, 6 do
      if other ~= column then table.insert(queens.neighbours[name], "Q" .. other) end
    end
  end
  function queens.allows(x, a, y, b)
    return a ~= b and math.abs(a - b) ~= math.abs(x:byte(2) - y:byte(2))
  end
  call("consistent", queens, { Q1 = 2 }, "Q2", 4)
  call("ac3", queens, call("forward_check", queens, queens.domains, "Q1", 2))
  call("solve", queens)
end

function M.games(call)
  local connect4, tictactoe, pig = minimax.load("connect4"), minimax.load("tictactoe"), minimax.load("pig")
  call("minimax", connect4, connect4.start, 3)
  call("alphabeta", connect4, connect4.start, 4)
  call("alphabeta", tictactoe, tictactoe.start, 9)
  call("expectiminimax", pig, pig.start, 5)
  call("play", connect4, connect4.result(connect4.start, 4))
end

function M.genetic(call)
  call("roulette", { 1, 2.5, 0, 4 }, 10)
  call("order_crossover", { 1, 2, 3, 4, 5, 6 }, { 6, 4, 2, 5, 3, 1 }, 2, 4)
  call("evolve", { length = 30, evaluations = 600, fitness = ga.load("onemax", { size = 30 }).fitness })
end

function M.logic(call)
  local knowledge = { { connective = "=>", "rain", "wet" }, { connective = "|", "rain", { connective = "~", "cold" } } }
  call("counterexample", knowledge, "wet")
  call("resolve", { 1, -2, 3 }, { 2, 4 })
  call("dpll", call("colouring", 5, { { 1, 2 }, { 2, 3 }, { 1, 3 }, { 3, 4 }, { 4, 5 }, { 5, 1 } }, 3))
end

function M.neural(call)
  local examples = {}
  for i = 0, 3 do examples[i + 1] = { inputs = { i & 1, i >> 1 }, targets = { i & 1 ~ i >> 1 } } end
  call("perceptron", examples, 0.1, 10)
  call("forward", call("learn", examples), { 1, 0 })
  call("gradient", call("xor"), { 1, 0 }, { 1 })
end

function M.pantry(call)
  local world = rl.load("pantry")
  local maze, state = { ways = world.maze.ways, moves = world.maze.moves }, world.start
  call("risk", maze, state, call("forage", maze, state), 0.75)
  call("driver", maze)
end

function M.probability(call)
  local net = {
    { name = "rain", parents = {}, table = { [""] = 0.2 } },
    { name = "hose", parents = { "rain" }, table = { T = 0.01, F = 0.4 } },
    { name = "wet", parents = { "rain", "hose" }, table = { TT = 0.99, TF = 0.8, FT = 0.9, FF = 0 } },
  }
  call("posterior", net, "rain", { wet = true })
  call("weighted_sample", net, { wet = true })
  local model = { start = { 0.5, 0.5 }, transitions = { { 0.7, 0.3 }, { 0.3, 0.7 } } }
  model.emissions = { { 0.9, 0.1 }, { 0.2, 0.8 } }
  call("filter", model, { 1, 1, 2, 1 })
  call("viterbi", model, { 1, 1, 2, 1, 2, 2 })
end

function M.qlearning(call)
  local corridor = { start = "1", states = { "1", "2", "3", "4" }, discount = 0.9 }
  function corridor.actions(state) return state == "4" and {} or { "back", "on" } end
  function corridor.transitions(state, action)
    local reached = tostring(math.max(1, tonumber(state) + (action == "on" and 1 or -1)))
    return { { reached, 0.8, reached == "4" and 10 or -1 }, { state, 0.2, -0.5 } }
  end
  function corridor.step(state, action)
    local outcome = corridor.transitions(state, action)[math.random() < 0.8 and 1 or 2]
    return outcome[1], outcome[3]
  end
  call("value_iteration", corridor, 10)
  call("learn", corridor, { episodes = 30, epsilon = 0.2, rate = 0.5 })
  call("master", corridor, 200)
end

function M.search(call)
  local tiles = search.load("tiles", { start = "413726580" })
  local problem = { start = tiles.start, actions = tiles.actions, result = tiles.result, heuristic = tiles.heuristic }
  function problem.goal(state) return moonlab.equal(state, tiles.goal) end
  function problem.cost() return 1 end
  for _, name in ipairs({ "bfs", "ucs", "astar" }) do call(name, problem) end
  call("better", { 8, 6, 7, 2, 5, 4, 3, 0, 1 }, 3)
end

function M.trees(call)
  local examples = {}
  for i = 1, 40 do
    examples[i] = { colour = ({ "red", "green", "blue" })[i % 3 + 1], large = i % 4 < 2, weight = i * 7 % 11 / 2 }
    examples[i].class = (i % 3 == 0 or i % 4 == 1) and "yes" or "no"
  end
  local attributes = { { name = "colour", values = { "red", "green", "blue" } } }
  attributes[2] = { name = "large", values = { true, false } }
  call("classify", call("learn", examples, attributes), examples[1])
  call("threshold", examples, "weight")
end

return M
