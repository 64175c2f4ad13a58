-- Rules with side effects work on copies. Wherever the job changes sides, the script must see what it would have seen.
local same_at_every_call = require("lua.compiler.forcing").same_at_every_call

local function shuffled(list)
  for i = #list, 2, -1 do
    local j = math.random(i)
    list[i], list[j] = list[j], list[i]
  end
  return list
end

-- Reach 11 from 1. It counts, remembers its estimates, logs, and lists its actions at random in one table.
local function busy_problem()
  local outer, listed = { calls = 0, memo = {}, log = {} }, {}
  local expansions = 0
  local problem = { start = { at = 1 } }
  function problem.actions(state)
    expansions = expansions + 1
    listed[1], listed[2], listed[3] = 1, 2, state.at < 6 and 3 or nil
    return shuffled(listed)
  end
  function problem.result(state, step)
    outer.calls = outer.calls + 1
    return { at = state.at + step }
  end
  function problem.goal(state)
    table.insert(outer.log, state.at)
    return state.at == 11
  end
  function problem.heuristic(state)
    local key = "at " .. state.at
    outer.memo[key] = outer.memo[key] or math.max(0, 11 - state.at) // 3
    return outer.memo[key]
  end
  return problem, function() return { expansions, moonlab.copy(outer), moonlab.copy(listed) } end, outer
end

-- Take 1 to 3 from one of two piles. Its evaluation is noisy, and makes and unmakes a move.
local function busy_game()
  local leaves, best_seen = 0, {}
  local game = { start = { 3, 4, turn = 1 } }
  function game.player(state) return state.turn end
  function game.actions(state)
    local moves = {}
    for pile = 1, 2 do
      for count = 1, math.min(state[pile], 2) do moves[#moves + 1] = { pile = pile, count = count } end
    end
    return shuffled(moves)
  end
  function game.result(state, move)
    local after = { state[1], state[2], turn = 3 - state.turn }
    after[move.pile] = after[move.pile] - move.count
    return after
  end
  function game.utility(state) return state[1] + state[2] == 0 and (state.turn == 1 and -1 or 1) or nil end
  function game.evaluate(state)
    leaves, state[1] = leaves + 1, state[1] + 1
    local value = (state[1] ~ state[2]) / 10 + math.random() / 100
    state[1] = state[1] - 1
    best_seen[state[2]] = math.max(best_seen[state[2]] or 0, value)
    return value
  end
  return game, function() return { leaves, best_seen } end
end

describe("side effects are those of the interpreter, with a change of sides at every call of", function()
  for _, name in ipairs({ "bfs", "astar", "idastar", "dfs" }) do
    it("search." .. name, function()
      same_at_every_call(10, function(compile)
        local problem, outer_state = busy_problem()
        return search[name](problem, { compile = compile, max_nodes = 15 }), outer_state()
      end)
    end)
  end

  for _, name in ipairs({ "astar", "idastar" }) do
    it("the steps of " .. name .. ", between which the script reads and changes the rules' data", function()
      same_at_every_call(15, function(compile)
        local problem, outer_state, outer = busy_problem()
        local seen, result = {}, nil
        for step in search.steps(name, problem, { compile = compile, max_nodes = 8 }) do
          seen[#seen + 1], result = outer_state(), step.result
          outer.calls, outer.memo["at 7"] = outer.calls + 100, #seen % 2
        end
        return result, seen
      end)
    end)
  end

  for name, settings in pairs({ alphabeta = { depth = 3 }, best = { depth = 3 }, mcts = { playouts = 6 } }) do
    it("minimax." .. name, function()
      same_at_every_call(20, function(compile)
        local game, outer_state = busy_game()
        settings.compile = compile
        return minimax[name](game, settings), outer_state()
      end)
    end)
  end

  -- The fitness, the operators and the callback each read what the others change.
  local function sharing(method, settings)
    return function(compile)
      local evaluations, mutations, penalty, tally, seen = 0, 0, 0.5, { 0, 0, 0, 0 }, {}
      local function fitness(genes)
        evaluations = evaluations + 1
        tally[genes[1] + 1] = tally[genes[1] + 1] + 1
        return genes[1] + genes[2] * mutations - penalty * genes[3] + math.random()
      end
      function settings.mutation(genes)
        mutations = mutations + 1
        genes[math.random(3)] = (evaluations + tally[2]) % 4
        tally[4] = tally[4] + 1
      end
      function settings.callback()
        seen[#seen + 1] = { evaluations, mutations, table.unpack(tally) }
        penalty, evaluations = penalty + 0.25, evaluations + 10
      end
      settings.compile = compile
      local result = ga[method]({ genome = ga.integers(3, 0, 3), fitness = fitness }, settings)
      return result, { evaluations, mutations, tally, seen }
    end
  end

  it("ga.evolve", function()
    same_at_every_call(12, sharing("evolve", { population = 4, generations = 3 }))
  end)

  it("ga.anneal", function()
    same_at_every_call(12, sharing("anneal", { evaluations = 14 }))
  end)

  it("a constraint problem whose test counts", function()
    same_at_every_call(10, function(compile)
      local tests, values = 0, { 1, 2, 3, 4, 5 }
      local function apart(a, b)
        tests = tests + 1
        return math.abs(a - b) > 1
      end
      local problem = {
        domains = { a = values, b = values, c = values },
        constraints = { { "a", "b", test = apart }, { "b", "c", test = apart }, { "a", "c", test = apart } },
      }
      return csp.count(problem, { compile = compile == nil, inference = "none" }), tests
    end)
  end)
end)

describe("a job that is cut short leaves the counts of its finished calls", function()
  local function endless()
    local begun, ended = 0, 0
    local problem = { start = 0, goal = -1, actions = function() return { 1 } end }
    function problem.result(state)
      begun = begun + 1
      while state == 50 do ended = ended + 0 end
      ended = ended + 1
      return state + 1
    end
    return problem, function() return { begun, ended } end
  end

  it("at a time limit", function()
    local calls = 0
    local function result(state)
      calls = calls + 1
      return state + 1
    end
    local problem = { start = 0, goal = -1, actions = function() return { 1 } end, result = result }
    local found = search.bfs(problem, { compile = true, seconds = 0.02 })
    assert.same({ true, "limit", found.generated }, { found.compiled, found.status, calls })
  end)

  it("when a call never ends", function()
    local problem, counts = endless()
    assert.matches("time limit", select(2, pcall(search.bfs, problem, { compile = true, seconds = 0.01 })))
    assert.equal(50, counts()[2])
  end)

  it("at an error, with what the failing call did before it", function()
    local calls = 0
    local function fitness(genes)
      calls = calls + 1
      return calls == 30 and error("the thirtieth") or genes[1]
    end
    local problem = { genome = ga.bits(4), fitness = fitness }
    assert.matches("thirtieth", select(2, pcall(ga.evolve, problem, { compile = true })))
    assert.equal(30, calls)
  end)
end)
