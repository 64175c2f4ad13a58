local catalogue = require("lua.compiler.catalogue")
local embedded = require("moonlab.native.embedded")

local function seen(result)
  local kept = {}
  for _, name in ipairs({ "status", "cost", "expanded", "generated", "actions", "states", "value", "nodes", "action",
    "line", "front", "best", "fitness", "history", "trace" }) do
    kept[name] = result[name]
  end
  return kept
end

local function agrees(job)
  local compiled = job(true)
  assert.same({ true }, { compiled.compiled, compiled.why })
  assert.same(seen(job(false)), seen(compiled))
end

describe("a program in a student's style", function()
  for name, job in pairs(catalogue.jobs) do
    it(name == "memo" and "stays interpreted when it remembers" or "compiles: " .. name, function()
      local subject = catalogue.load(name)
      if name == "memo" then
        assert.error_matches(function() job(subject, true, true) end,
          "memo.lua:11: a table from outside the rule is changed")
      else
        agrees(function(compile) return job(subject, compile, true) end)
      end
    end)
  end
end)

describe("the library compiles", function()
  for folder, job in pairs({
    ["problems/search"] = function(name, compile)
      local problem = search.load(name)
      return (problem.heuristic and search.astar or search.bfs)(problem,
        { compile = compile, max_nodes = 100, trace = true })
    end,
    games = function(name, compile) return minimax.best(minimax.load(name), { compile = compile, depth = 4 }) end,
    ["problems/ga"] = function(name, compile)
      local problem = ga.load(name)
      return (problem.objectives and ga.pareto or ga.evolve)(problem, { compile = compile, seed = 1, generations = 5 })
    end,
  }) do
    for _, path in ipairs(embedded.list("scripts/" .. folder .. "/")) do
      local name = path:match("([%w_]+)%.lua$")
      it(folder .. ": " .. name, function()
        agrees(function(compile) return job(name, compile) end)
      end)
    end
  end
end)
