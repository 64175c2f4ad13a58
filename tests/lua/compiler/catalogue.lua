-- The programs in samples/, and a job for each. With `quick` the job is a small one.
local M = {}

local function searching(algorithm, options)
  return function(problem, compile, quick)
    local all = { compile = compile, max_nodes = quick and 300 or nil }
    for name, value in pairs(options or {}) do all[name] = all[name] or value end
    return search[algorithm](problem, all)
  end
end

local function playing(depth)
  return function(game, compile, quick)
    return minimax.alphabeta(game, { compile = compile, depth = quick and math.min(depth, 4) or depth })
  end
end

local function evolving(problem, compile, quick)
  return ga.evolve(problem, { compile = compile, population = 100, generations = quick and 5 or 300, seed = 1 })
end

M.jobs = {
  blocks = searching("bfs"),
  bridge = searching("ucs"),
  curve_fit = evolving,
  eight_nested = searching("astar"),
  eight_string = searching("astar"),
  four_class = playing(6),
  hex = playing(7),
  knapsack = evolving,
  lights_out = searching("bfs"),
  memo = searching("astar"),
  missionaries = searching("dfs", { depth = 9, max_nodes = 20000 }),
  nim_functional = playing(12),
  noughts = function(game, compile, quick)
    return minimax.plain(game, { compile = compile, depth = quick and 4 or 9 })
  end,
  pancakes = searching("idastar"),
  pawns = playing(7),
  pig = playing(12),
  queens = searching("dfs"),
  robot = searching("astar"),
  salesman = evolving,
  sokoban = searching("bfs"),
  sudoku = searching("dfs"),
  timetable = evolving,
  weasel = evolving,
}

function M.load(name)
  return dofile("tests/lua/compiler/samples/" .. name .. ".lua")
end

return M
