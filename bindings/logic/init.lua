---Facts and rules in Prolog's syntax, with answers, proof trees and traces.
---@class moonlab.logic
local M = {}

local new_program = require("moonlab.logic.program")
local options = require("moonlab.support.options")

local EXAMPLES = options.choice({ "blocks", "family", "hanoi" })

---A knowledge base from clauses in Prolog's syntax.
---```lua
---local kb = logic.program [[ on(a, b). on(b, c). above(X, Y) :- on(X, Y). above(X, Y) :- on(X, Z), above(Z, Y). ]]
---print(kb:proof("above(a, c)"))
---```
---@param text string
---@param limits? moonlab.logic.Limits For its directives.
---@return moonlab.logic.Program
function M.program(text, limits)
  return new_program("logic.program", text, limits)
end

---A knowledge base from a file of clauses, in UTF-8.
---@param path string
---@param limits? moonlab.logic.Limits For its directives.
---@return moonlab.logic.Program
function M.read(path, limits)
  options.argument("logic.read", "the path", path, options.path)
  return new_program(path, require("moonlab.support.files").read(path), limits)
end

---One of the library's programs.
---@param name "blocks"|"family"|"hanoi"
---@return moonlab.logic.Program
function M.load(name)
  options.argument("logic.load", "the name", name, EXAMPLES)
  return new_program(name, require("moonlab.native.embedded").read("scripts/programs/" .. name .. ".pl"))
end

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

return M
