-- By default a job changes to compiled code wherever it has got to, and may change back. Here it does so everywhere.
local force_switch = require("moonlab.native.rules").force_switch
local forcing = require("lua.compiler.forcing")
local schedule = require("moonlab.compiler.schedule")

local FORCED, same_at_every_call = forcing.WHY, forcing.same_at_every_call

describe("the change to compiled code and back leaves the result as it is, at every node of", function()
  local tiles = search.load("tiles", { start = "413726580" })
  for _, name in ipairs({ "bfs", "ucs", "astar", "greedy", "beam", "idastar", "bidirectional" }) do
    it("search." .. name, function()
      same_at_every_call(30, function(compile) return search[name](tiles, { compile = compile, max_nodes = 40 }) end)
    end)
  end

  for _, name in ipairs({ "dfs", "ids", "astar" }) do
    it("a traced search." .. name, function()
      local jugs = search.load("jugs")
      same_at_every_call(20, function(compile) return search[name](jugs, { compile = compile, trace = true }) end)
    end)
  end

  it("a search whose states have metatables, floats and long strings", function()
    local Place = {}
    Place.__index = Place
    function Place:moved(step)
      return setmetatable({ at = self.at + step / 2, path = self.path .. "step " .. step }, Place)
    end
    local problem = {
      start = setmetatable({ at = 0, path = "" }, Place),
      actions = function() return { 1, 2 } end,
      result = function(place, step) return place:moved(step) end,
      cost = function(_, step, after) return step + after.at end,
      goal = function(place) return place.at == 2.5 end,
    }
    same_at_every_call(50, function(compile) return search.ucs(problem, { compile = compile }) end)
    same_at_every_call(50, function(compile) return search.ids(problem, { compile = compile }) end)
  end)

  local tictactoe = minimax.load("tictactoe")
  local middle = tictactoe.start
  for _ = 1, 4 do middle = tictactoe.result(middle, tictactoe.actions(middle)[2]) end
  for _, name in ipairs({ "plain", "alphabeta", "best" }) do
    it("minimax." .. name, function()
      same_at_every_call(30, function(compile)
        return minimax[name](tictactoe, { state = middle, depth = 3, compile = compile, trace = name ~= "best" })
      end)
    end)
  end

  it("minimax.mcts", function()
    same_at_every_call(50, function(compile)
      return minimax.mcts(tictactoe, { state = middle, playouts = 12, compile = compile })
    end)
  end)

  it("a game of chance", function()
    local pig = minimax.load("pig")
    same_at_every_call(30, function(compile) return minimax.plain(pig, { depth = 3, compile = compile }) end)
  end)

  it("ga.evolve", function()
    local problem = ga.load("onemax", { size = 12 })
    same_at_every_call(30, function(compile)
      return ga.evolve(problem, { population = 8, generations = 5, trace = true, compile = compile })
    end)
  end)

  it("ga.evolve with operators of its own", function()
    local problem = ga.load("onemax", { size = 6 })
    same_at_every_call(20, function(compile)
      return ga.evolve(problem, {
        population = 6, generations = 4, trace = true, compile = compile,
        selection = function(fitnesses)
          local chosen = 1 + fitnesses[1] % #fitnesses
          fitnesses[1] = fitnesses[1] + 1
          return chosen
        end,
        crossover = function(first, second) return table.move(second, 4, 6, 4, first) end,
        mutation = function(genes) genes[1], genes[6] = genes[6], 1 - genes[1] end,
      })
    end)
  end)

  it("ga.anneal and ga.pareto", function()
    local queens, zdt = ga.load("queens"), ga.load("zdt1", { size = 3 })
    same_at_every_call(30, function(compile) return ga.anneal(queens, { evaluations = 40, compile = compile }) end)
    same_at_every_call(20, function(compile)
      return ga.pareto(zdt, { population = 6, generations = 4, compile = compile })
    end)
  end)
end)

describe("once its code is ready", function()
  local game = minimax.load("connect4")

  it("a short job runs compiled from its first node", function()
    minimax.alphabeta(game, { depth = 6, compile = false })
    minimax.alphabeta(game, { depth = 6, compile = true })
    local builds = schedule.builds
    assert.is_true(minimax.alphabeta(game, { depth = 3 }).compiled)
    assert.equal(builds, schedule.builds)
  end)

  it("`compiled` says what made most of the calls", function()
    finally(function() force_switch() end)
    local function report(first, last)
      force_switch(first, last)
      local result = ga.anneal(ga.load("queens"), { evaluations = 100 })
      return { result.compiled, result.why }
    end
    assert.same({ true }, report(10, 1000))
    assert.same({ false, "most of the job was over before the compiled rules were ready" }, report(90, 1000))
    assert.same({ true, FORCED }, report(1, 90))
    assert.same({ false, FORCED }, report(1, 10))
  end)
end)
