local agreement = require("lua.compiler.agreement")
local catalogue = require("lua.compiler.catalogue")

-- Here `compile` takes an engine's function, and gives one that waits for the compiler, or else interprets.
local function prepare(is_compiled)
  local why
  return function(engine)
    return function(rules, options)
      options.compile = is_compiled
      local ran, result = pcall(engine, rules, options)
      if not ran and tostring(result):find("cannot be compiled") then
        why, options.compile = why or result, false
        return catalogue.seen(engine(rules, options))
      end
      why = why or ran and not result.compiled and result.why or nil
      return ran and catalogue.seen(result) or result
    end
  end, function() return why end
end

local HELPERS = [[
  local function evolve(fitness, options)
    options = options or {}
    options.population, options.generations, options.seed = 8, options.generations or 4, 1
    return compile(ga.evolve)({ genome = ga.integers(3, 1, 9), fitness = fitness }, options)
  end
  local function walk(more)
    more.start, more.actions = more.start or { 0 }, more.actions or function() return { 1, 2 } end
    more.result = more.result or function(s, step) return { s[1] + step } end
    more.goal = more.goal or function(s) return s[1] == 7 end
    return more
  end
  local function game(more)
    more.player = function(s) return s[1] % 2 + 1 end
    more.utility = more.utility or function(s) return s[1] > 7 and s[1] % 2 * 2 - 1 or nil end
    walk(more).goal = nil
    return more
  end
]]

local function agrees(name, script, why)
  it(name, agreement.test(prepare, HELPERS .. script, why))
end

describe("a compiled fitness leaves what the interpreter leaves", function()
  agrees("when it keeps its genes", [[local all = {}
    return evolve(function(g) all[#all + 1] = g return g[1] end), all]])
  agrees("when it changes its genes and keeps the best", [[local best
    return evolve(function(g) g[1] = g[1] + 1 if not best or g[2] > best[2] then best = g end
      return best[1] end), best]])
  agrees("on two threads", [[local calls = 0
    return evolve(function(g) calls = calls + 1 return g[1] + calls + math.random() end, { threads = 2 }), calls]])
  agrees("with a scratch table on two threads", [[local scratch = {}
    return evolve(function(g) for i = 1, 3 do scratch[i] = g[i] end return scratch[2] end, { threads = 2 }), scratch]])
  agrees("when a callback reads and resets its counter", [[local calls, seen = 0, {}
    return evolve(function(g) calls = calls + 1 return g[1] + calls end,
      { callback = function() seen[#seen + 1], calls = calls, 0 end }), seen, calls]])
  agrees("when a callback changes its weights", [[local weights = { 1, 2 }
    return evolve(function(g) return g[1] * weights[1] + math.random() end,
      { callback = function() weights[1] = weights[1] + math.random() end }), weights]])
  agrees("when an operator shares its counter", [[local calls = 0
    return evolve(function(g) calls = calls + 1 return g[1] end,
      { mutation = function(g) g[1] = calls % 9 + 1 calls = calls + math.random(2) return g end }), calls]])
  agrees("when it raises after many calls", [[local log = {}
    return evolve(function(g) log[#log + 1] = math.random(9) assert(#log < 20, "enough") return g[1] end), log]])
  agrees("when it gives no number after many calls", [[local calls = 0
    return evolve(function(g) calls = calls + 1 return calls < 20 and g[1] or "no" end), calls]])
  agrees("when it gives a NaN", [[local calls = 0
    return evolve(function(g) calls = calls + 1 return calls < 20 and g[1] or 0 / 0 end), calls]])
  agrees("when its counter outgrows its type", [[local n = 1
    return evolve(function(g) n = n < 1 << 40 and n * 9 or n + 0.5 return g[1] end), n]])
  agrees("through many collections", [[local recent, calls = {}, 0
    return evolve(function(g)
      for i = 1, 3000 do
        calls = calls + 1
        recent[calls % 7] = { text = ("x"):rep(i % 40) .. calls, g[1] }
      end
      return #recent[1].text
    end), recent]])
end)

describe("compiled rules of a search leave what the interpreter leaves", function()
  for _, name in ipairs({ "bfs", "dfs", "ids", "ucs", "astar", "idastar" }) do
    agrees("in the order of " .. name, ([[local log = {}
      local function noting(letter, f) return function(...) log[#log + 1] = letter .. (...)[1] return f(...) end end
      local plain = walk({ cost = function(_, step) return step end, heuristic = function() return 0 end })
      local rules = { start = plain.start }
      for _, rule in ipairs({ "actions", "result", "goal", "cost", "heuristic" }) do
        rules[rule] = noting(rule, plain[rule])
      end
      return compile(search.%s)(rules, { max_nodes = 200 }), table.concat(log, " ")]]):format(name))
  end
  agrees("when they keep states", [[local kept = {}
    return compile(search.bfs)(walk({ goal = function(s) kept[#kept + 1] = s
      return s[1] == 7 end }), {}), #kept, kept[3] ]])
  agrees("when they use one list for all actions", [[local list = {}
    return compile(search.dfs)(walk({ actions = function(s) list[1], list[2] = s[1] % 2 + 1, 3 return list end }),
      { depth = 5 }), list]])
  agrees("when they use one table for all results", [[local next_state = {}
    return compile(search.bfs)(walk({ result = function(s, step) next_state[1] = s[1] + step
      return next_state end }), {}), next_state]], "left changed")
  agrees("when a result is of a new form", [[local calls = 0
    return compile(search.bfs)(walk({ result = function(s, step) calls = calls + 1
      return { s[1] + step, calls == 5 and function() end or nil } end }), {}), calls]])
  agrees("when a cost is refused", [[local calls = 0
    return compile(search.ucs)(walk({ cost = function() calls = calls + 1 return 5 - calls end }), {}), calls]])
  agrees("at a limit of nodes", [[local calls = 0
    return compile(search.bfs)(walk({ goal = function() calls = calls + math.random(3) end }), { max_nodes = 50 }),
      calls]])
end)

describe("compiled rules of a game leave what the interpreter leaves", function()
  for name, options in pairs({
    alphabeta = "depth = 5", plain = "depth = 4", best = "depth = 5", mcts = "playouts = 50, seed = 1",
  }) do
    agrees("in the order of " .. name, ([[local log = {}
      local function noting(letter, f) return function(...) log[#log + 1] = letter .. (...)[1] return f(...) end end
      local plain, rules = game({ evaluate = function() return math.random() - 0.5 end }), { start = { 0 } }
      for _, rule in ipairs({ "actions", "result", "utility", "player", "evaluate" }) do
        rules[rule] = noting(rule, plain[rule])
      end
      return compile(minimax.%s)(rules, { %s }), table.concat(log, " ")]]):format(name, options))
  end
  agrees("when they make and unmake a move in the state", [[
    return compile(minimax.alphabeta)(game({ evaluate = function(s) s[1] = s[1] + 1 local v = s[1] / 20 s[1] = s[1] - 1
      return v end }), { depth = 4 })]])
  agrees("when they leave a note in the state", [[
    return compile(minimax.alphabeta)(game({ actions = function(s) s.seen = true return { 1, 2 } end,
      evaluate = function(s) return s.seen and 0.5 or 0 end }), { depth = 4 })]])
end)
