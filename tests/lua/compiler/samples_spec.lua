local catalogue = require("lua.compiler.catalogue")
local embedded = require("moonlab.native.embedded")
local trial = require("lua.compiler.trial")

local function agrees(job)
  local compiled = job(true)
  assert.same({ true }, { compiled.compiled, compiled.why })
  assert.same(catalogue.seen(job(false)), catalogue.seen(compiled))
end

-- These must agree too, and give this reason.
local INTERPRETED = {
  ["awkward/next_sets"] = "next_sets.lua:%d+: next is compiled only",
}

describe("a program in a student's style", function()
  for _, program in ipairs(catalogue.programs) do
    local name = program.group .. "/" .. program.name
    it((INTERPRETED[name] and "is interpreted: " or "compiles: ") .. name, function()
      local verdict = trial.compare(program, { quick = true })
      assert.is_nil(verdict.difference)
      if INTERPRETED[name] then
        assert.matches(INTERPRETED[name], verdict.why)
      else
        assert.is_true(verdict.compiled, verdict.why)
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
