local bench = require("support.bench")
local programs = require("moonlab.process.programs")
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

-- The cost of a node: every position to a depth, and then random games.
local function walks(name, depth, playouts)
  local function row(title, job)
    return {
      name = ("%s, %s"):format(name, title),
      repeats = 7,
      prepare = function()
        local game = minimax.load(name)
        job(game, true)
        return game
      end,
      run = function(game)
        local result = job(game)
        return { note = ("%.1f million nodes a second"):format(result.nodes / result.seconds / 1e6) }
      end,
    }
  end
  return row("plain to depth " .. depth, function(game, compile)
    return minimax.plain(game, { depth = depth, compile = compile })
  end), row(playouts .. " playouts", function(game, compile)
    return minimax.mcts(game, { playouts = playouts, seed = 1, compile = compile })
  end)
end

local function learns(name, goal, most_seconds, is_good)
  return {
    name = "Self-play learns " .. name,
    goal = goal,
    repeats = 1,
    long = most_seconds > 60,
    run = function()
      local started = moonlab.clock()
      local output = programs.run({ programs.moonlab(), "lesson", "alphazero", name }).output
      local games, won = output:match(".*\n +([%d,]+) +(%d+) +%d+ +%d+[ %d]*\n")
      local met = is_good(output, tonumber(won)) and moonlab.clock() - started < most_seconds
      return { met = met, note = ("after %s games it wins %s of 100"):format(games, won) }
    end,
  }
end

local rows = {
  {
    name = "Connect Four, alpha-beta, interpreted",
    peer = { "search.py", "connect4", threads = 1 },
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
    name = "A match on two workers",
    goal = "1.8 times one",
    repeats = 1,
    run = function()
      local game, players = connect_four(), { minimax.player("alphabeta", { depth = 6 }), minimax.player("mcts") }
      minimax.alphabeta(game, { depth = 1, compile = true })
      minimax.mcts(game, { playouts = 1, compile = true })
      local function seconds(workers)
        return bench.best_seconds(3, function()
          minimax.match(game, { players = players, games = 100, opening = 2, seed = 1, workers = workers })
        end)
      end
      local one, two = seconds(1), seconds(2)
      return { seconds = two, met = one / two >= 1.8, note = ("%.2f times"):format(one / two) }
    end,
  },
  learns("tictactoe", "never to lose, within a minute", 60, function(output)
    return output:find("not%s+even%s+perfect") ~= nil
  end),
  learns("connect4", "to beat plain search in 70 of 100, within 10 minutes", 600, function(_, won)
    return won >= 70
  end),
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

for _, case in ipairs({ { "tictactoe", 9, 20000 }, { "kalah", 8, 50000 }, { "connect4", 7, 100000 },
  { "othello", 8, 5000 } }) do
  table.move({ walks(table.unpack(case)) }, 1, 2, #rows + 1, rows)
end

return rows
