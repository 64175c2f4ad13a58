local logic = require("moonlab.logic")

local NAIVE_REVERSE = [[
  app([], L, L).
  app([H|T], L, [H|R]) :- app(T, L, R).
  nrev([], []).
  nrev([H|T], R) :- nrev(T, RT), app(RT, [H], R).
]]
local ROUNDS, INFERENCES_IN_A_ROUND = 50000, 496

return {
  {
    name = "Horn clauses, naive reverse",
    peer = { "logic.py", "nrev" },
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
