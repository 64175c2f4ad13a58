---Propositional logic, from truth tables to a SAT solver; and facts and rules in Prolog's syntax, with proof trees.
---@class moonlab.logic
local M = {}

local declare = require("moonlab.support.declare")
local options = require("moonlab.support.options")

require("moonlab.logic.prolog")
require("moonlab.logic.propositional")
require("moonlab.logic.puzzles")

local Term

---A compound term, to hand to a query in `with`.
---```lua
---print(logic.load("blocks"):ask("Goal", { with = { Goal = logic.term("on", "a", "b") } }))
---```
---@param name string
---@param ... any Its arguments: numbers, strings, lists and terms.
---@return moonlab.logic.Term
function M.term(name, ...)
  Term = Term or require("moonlab.logic.values").term_kind(require("moonlab.native.logic").new())
  local term = { name = options.argument("logic.term", "the name", name, options.string()), ... }
  for place = 1, select("#", ...) do
    options.argument("logic.term", "argument " .. place, term[place], options.any())
  end
  return setmetatable(term, Term)
end

return declare.export("logic", M)
