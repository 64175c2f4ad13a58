local function same(n)
  return n
end

-- What can be done with a traced result.
local function showing(name, has_table)
  local calls = {
    [name .. ": print"] = tostring,
    [name .. ": picture"] = function(result, folder) plot.save(result, folder .. "/run.svg") end,
    [name .. ": page"] = function(result, folder) plot.save(result, folder .. "/run.html") end,
  }
  if has_table then
    calls[name .. ": table"] = function(result) return result:table() end
  end
  return calls
end

local function open_square(cells)
  local side = math.floor(math.sqrt(cells))
  return (("."):rep(side) .. "\n"):rep(side), side
end

local function lake(cells)
  local text = open_square(cells)
  return rl.grid("S" .. text:sub(2, -3) .. "+", { move = -0.01, slip = 0.1, discount = 0.9 })
end

local searches = {}
local NAMES = { "bfs", "dfs", "ids", "ucs", "greedy", "astar", "idastar", "beam", "bidirectional", "explore" }
for _, name in ipairs(NAMES) do
  searches["search." .. name] = function(n)
    return search[name](search.load("tiles", { size = 4, shuffle = 500, seed = 1 }), { max_nodes = n })
  end
end
searches["search.check_heuristic"] = function(n)
  return search.check_heuristic(search.load("tiles"), { max_nodes = n })
end
searches["search.steps"] = function(n)
  for _ in search.steps("ucs", search.load("tiles"), { max_nodes = n }) do end -- luacheck: ignore 542
end

local games = {}
for _, name in ipairs({ "plain", "alphabeta", "best" }) do
  games["minimax." .. name] = function(n) return minimax[name](minimax.load("connect4"), { max_nodes = n }) end
end
games["minimax.mcts"] = function(n) return minimax.mcts(minimax.load("tictactoe"), { playouts = n }) end

local function onemax(size)
  return ga.load("onemax", { size = size })
end

return {
  { along = "nodes", size = 3000, prepare = same, calls = searches },
  { along = "nodes", size = 3000, prepare = same, calls = games },
  {
    along = "traced nodes",
    size = 2000,
    prepare = function(n) return search.ucs(search.load("tiles"), { max_nodes = n, trace = true }) end,
    calls = showing("search", true),
  },
  {
    along = "traced cells",
    size = 2500,
    prepare = function(n)
      local text, side = open_square(n)
      return search.ucs(search.grid(text):problem({ start = { 1, 1 }, goal = { side, side } }), { trace = true })
    end,
    calls = showing("search of a grid", true),
  },
  {
    along = "edges",
    size = 5000,
    prepare = function(n)
      local edges, estimates = {}, {}
      for i = 1, n do
        edges[i], estimates["n" .. i] = { "n" .. i // 2, "n" .. i, 1 }, 0
      end
      return { edges = edges, start = "n0", goal = "n" .. n, heuristic = estimates, sorted = true }
    end,
    calls = { ["search.graph"] = function(description) return search.astar(search.graph(description)) end },
  },
  {
    along = "traced nodes",
    size = 2000,
    prepare = function(n)
      return minimax.alphabeta(minimax.load("connect4"), { depth = 9, max_nodes = n, trace = true })
    end,
    calls = showing("minimax", true),
  },
  {
    along = "games",
    size = 200,
    prepare = same,
    calls = {
      ["minimax.match"] = function(n)
        return tostring(minimax.match(minimax.load("tictactoe"), { players = { "random", "random" }, games = n }))
      end,
      ["minimax.tournament"] = function(n)
        local players = { one = "random", two = "random", three = "random" }
        return tostring(minimax.tournament(minimax.load("tictactoe"), { players = players, games = n }))
      end,
    },
  },
  {
    along = "members, genes or evaluations",
    size = 200,
    prepare = same,
    calls = {
      ["ga.evolve, members"] = function(n) return ga.evolve(onemax(50), { population = n, generations = 10 }) end,
      ["ga.evolve, roulette"] = function(n)
        return ga.evolve(onemax(50), { population = n, generations = 10, selection = "roulette" })
      end,
      ["ga.evolve, genes"] = function(n) return ga.evolve(onemax(n), { generations = 10 }) end,
      ["ga.evolve, permutations"] = function(n)
        return ga.evolve({ genome = ga.permutation(n), fitness = function(genes) return genes[1] end })
      end,
      ["ga.cmaes"] = function(n) return ga.cmaes(ga.load("rastrigin"), { evaluations = 10 * n }) end,
      ["ga.differential, genes"] = function(n) return ga.differential(onemax(n), { generations = 10 }) end,
      ["ga.mimic, members"] = function(n) return ga.mimic(onemax(20), { population = n, generations = 5 }) end,
      ["ga.pareto, members"] = function(n) return ga.pareto(ga.load("zdt1"), { population = n, generations = 5 }) end,
      ["ga.programs"] = function(n) return ga.evolve(ga.load("formula"), { population = n, generations = 5 }) end,
      ["ga.climb"] = function(n) return ga.climb(onemax(50), { evaluations = 10 * n }) end,
      ["ga.anneal"] = function(n) return ga.anneal(onemax(50), { evaluations = 10 * n }) end,
      ["ga.compare"] = function(n) return ga.compare(onemax(50), { evaluations = 10 * n, runs = 2 }) end,
    },
  },
  {
    along = "traced generations",
    size = 200,
    prepare = function(n)
      return ga.evolve(ga.load("rastrigin"), { population = 20, generations = n, trace = true })
    end,
    calls = showing("ga", true),
  },
  {
    along = "states",
    size = 400,
    prepare = lake,
    calls = {
      ["rl.value_iteration"] = function(world) return tostring(rl.value_iteration(world)) end,
      ["rl.policy_iteration"] = function(world) return tostring(rl.policy_iteration(world)) end,
    },
  },
  {
    along = "episodes",
    size = 300,
    prepare = same,
    calls = {
      ["rl.q_learning"] = function(n) return rl.q_learning(rl.load("cliff"), { episodes = n }) end,
      ["rl.sarsa"] = function(n) return rl.sarsa(rl.load("cliff"), { episodes = n }) end,
      ["agent:train"] = function(n) return rl.agent():train(rl.load("cliff"), { episodes = n }) end,
    },
  },
  {
    along = "traced episodes",
    size = 200,
    prepare = function(n) return rl.q_learning(rl.load("cliff"), { episodes = n, trace = true }) end,
    calls = showing("rl", true),
  },
  {
    along = "facts",
    size = 2000,
    prepare = function(n)
      local facts = { "path(X, X). path(X, Z) :- edge(X, Y), path(Y, Z)." }
      for i = 1, n do
        table.insert(facts, ("edge(n%d, n%d)."):format(i, i + 1))
      end
      return { text = table.concat(facts, "\n"), last = "n" .. n }
    end,
    calls = {
      ["logic.program"] = function(given) return logic.program(given.text) end,
      ["program:ask, by the second argument"] = function(given)
        return logic.program(given.text):ask("forall(edge(_, Y), edge(_, Y))")
      end,
      ["program:ask, by the end of a term"] = function(given)
        local pairs_too = logic.program(given.text):add(":- forall(edge(X, Y), assertz(pair(X-Y))).")
        return pairs_too:ask("forall(edge(_, Y), pair(_-Y))")
      end,
      ["program:query"] = function(given)
        for _ in logic.program(given.text):query("edge(X, Y)") do end -- luacheck: ignore 542
      end,
      ["program:proof"] = function(given)
        return tostring(logic.program(given.text):proof("path(n1, " .. given.last .. ")"))
      end,
      ["program:solve, traced"] = function(given)
        return logic.program(given.text):solve("path(n1, " .. given.last .. ")", { trace = true }):table()
      end,
    },
  },
}
