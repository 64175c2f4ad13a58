local bench = require("support.bench")
local pons = require("support.connect4")

local function solves(name, file, goal, most_seconds)
  return {
    name = name,
    goal = goal,
    repeats = 1,
    run = function()
      local started = moonlab.clock()
      local wrong, nodes = pons.solve(bench.reference("connect4/" .. file), 1000, false)
      local met = #wrong == 0 and moonlab.clock() - started < most_seconds
      return { met = met, note = ("%d wrong, %d nodes"):format(#wrong, nodes) }
    end,
  }
end

local function connect_four()
  return minimax.load("connect4")
end

return {
  {
    name = "Connect Four, alpha-beta, interpreted",
    peer = { "games.py", "connect-four-positional", threads = 1 },
    rate = "nodes_per_s",
    target = 0.2,
    prepare = connect_four,
    run = function(game)
      local nodes = minimax.alphabeta(game, { depth = 8, compile = false }).nodes
      return { work = nodes, note = nodes .. " nodes" }
    end,
  },
  {
    name = "Connect Four to depth 10, best against alpha-beta",
    goal = "under a fifth of the nodes",
    repeats = 1,
    prepare = connect_four,
    run = function(game)
      local pruned, best = minimax.alphabeta(game, { depth = 10 }), minimax.best(game, { depth = 10 })
      local met = best.value == pruned.value and best.nodes < pruned.nodes / 5
      return { seconds = best.seconds, met = met, note = ("%d nodes against %d"):format(best.nodes, pruned.nodes) }
    end,
  },
  {
    name = "Connect Four, best with a time limit of 0.5 s",
    goal = "within 10%",
    repeats = 1,
    prepare = connect_four,
    run = function(game)
      local started = moonlab.clock()
      local depth = minimax.best(game, { seconds = 0.5 }).depth
      return { met = math.abs(moonlab.clock() - started - 0.5) < 0.05, note = "depth " .. depth }
    end,
  },
  solves("Connect Four, 1,000 end games, interpreted", "Test_L3_R1", "all exact", math.huge),
  solves("Connect Four, 1,000 middle games, interpreted", "Test_L2_R1", "all exact, under 60 s", 60),
  {
    name = "Connect Four, 30 openings",
    goal = "all exact, each under 10 s",
    repeats = 1,
    long = true,
    run = function()
      local wrong, nodes, slowest = pons.solve(bench.reference("connect4/Test_L1_R2"), 30)
      local note = ("%d wrong, %d nodes, the slowest in %.1f s"):format(#wrong, nodes, slowest)
      return { met = #wrong == 0 and slowest < 10, note = note }
    end,
  },
}
