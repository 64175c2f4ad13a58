local bench = require("support.bench")
local files = require("moonlab.support.files")
local logic = require("moonlab.logic")

local NAIVE_REVERSE = [[
  app([], L, L).
  app([H|T], L, [H|R]) :- app(T, L, R).
  nrev([], []).
  nrev([H|T], R) :- nrev(T, RT), app(RT, [H], R).
]]
local ROUNDS, INFERENCES_IN_A_ROUND = 50000, 496

-- Reads and decides each of SATLIB's files with so many symbols.
local function satlib(symbols, target)
  return {
    name = ("Satisfiability, SATLIB's files of %d symbols"):format(symbols),
    peer = { "solvers.py", "sat" .. symbols },
    target = target,
    prepare = function()
      return bench.reference("sat")
    end,
    run = function(folder)
      for _, name in ipairs(files.list(folder)) do
        if name:find(("uf%d-"):format(symbols), 1, true) then
          local status = logic.satisfy(logic.read_dimacs(folder .. "/" .. name)).status
          assert(status == (name:find("^uuf") and "unsatisfiable" or "satisfiable"))
        end
      end
    end,
  }
end

return {
  satlib(100, 1),
  satlib(250, 1),
  {
    name = "Horn clauses, naive reverse",
    peer = { "solvers.py", "reverse" },
    rate = "lips",
    target = 0.3,
    prepare = function()
      return logic.program(NAIVE_REVERSE)
    end,
    run = function(kb)
      assert(kb:ask("numlist(1, 30, _L), forall(between(1, N, _), nrev(_L, _))", { with = { N = ROUNDS } }))
      return { work = ROUNDS * INFERENCES_IN_A_ROUND }
    end,
  },
}
