-- A knowledge base, and the ways to question it.
local Search = require("moonlab.logic.search")
local kinds = require("moonlab.support.kinds")
local native = require("moonlab.native.logic")
local options = require("moonlab.support.options")
local reports = require("moonlab.logic.reports")
local text = require("moonlab.support.text")
local values = require("moonlab.logic.values")

---@class moonlab.logic.Limits
---@field seconds? number The time that the engine may spend.
---@field max_inferences? integer The calls of predicates that it may make.
---@field megabytes? integer Memory for terms and open choices, 1 to 4096; 512 by default.
---@field loop_check? boolean Raise when a deep goal comes back to itself unchanged; true by default.
---@field output? fun(text: string) Takes what `write` and `format` print; `io.write` by default.

local LIMITS = {
  seconds = options.seconds,
  max_inferences = options.integer(1),
  megabytes = options.integer(1, 4096),
  loop_check = options.boolean(true),
  output = options.func(io.write),
}

---@class moonlab.logic.Options: moonlab.logic.Limits
---@field with? table<string, any> Lua values for some of the query's variables, by name.

local OPTIONS = options.merge(LIMITS, { with = options.table() })

---@class moonlab.logic.SolveOptions: moonlab.logic.Options
---@field limit? integer Stop after this many answers; a million by default.
---@field proofs? boolean Keep each answer's proof.
---@field trace? boolean Keep every step.

local SOLVE_OPTIONS = options.merge(OPTIONS, {
  limit = options.integer(1, nil, 1000000),
  proofs = options.boolean(false),
  trace = options.boolean(false),
})

local TEXT = options.string()

---Facts and rules.
---@class moonlab.logic.Program
---@field clauses userdata The engine's own form of them.
---@field kinds table The metatables of its answers' values.
local Program = kinds.define("logic.Program", function(program)
  local names = program:predicates()
  return text.cut(("A program of %s: %s"):format(text.count(#names, "predicate"), table.concat(names, ", ")), 1000)
end)

---@param program moonlab.logic.Program
---@param caller string
---@param goal string
---@param settings table
---@return moonlab.logic.Search
local function open(program, caller, goal, settings)
  return Search.open(program, caller, options.argument(caller, "the goal", goal, TEXT), settings)
end

---@param program moonlab.logic.Program
---@param caller string
---@param source string
---@param settings table
local function consult(program, caller, source, settings)
  settings.reading = settings.reading or "clauses"
  local search <close> = Search.open(program, caller, options.argument(caller, "the text", source, TEXT), settings)
  search:next_or_raise()
end

---The answers to a goal, one at a time: each is looked for only when the loop asks for it.
---```lua
---for answer in logic.load("blocks"):query("above(a, X)") do print(answer.X) end
---```
---@param goal string
---@param given? moonlab.logic.Options
---@return fun(): moonlab.logic.Answer?
---@return nil
---@return nil
---@return any closer Frees the search when a loop is left early.
function Program:query(goal, given)
  local search = open(self, "kb:query", goal, options.check("kb:query", given, OPTIONS))
  return function()
    return (search:next_or_raise())
  end, nil, nil, search
end

---The first answer to a goal, or nil when it has none.
---@param goal string
---@param given? moonlab.logic.Options
---@return moonlab.logic.Answer?
function Program:ask(goal, given)
  local search <close> = open(self, "kb:ask", goal, options.check("kb:ask", given, OPTIONS))
  return (search:next_or_raise())
end

---The proof of a goal's first answer.
---@param goal string
---@param given? moonlab.logic.Options
---@return moonlab.logic.Proof? proof
---@return string? reason When there is none.
function Program:proof(goal, given)
  local settings = options.check("kb:proof", given, OPTIONS)
  settings.proofs = true
  local search <close> = open(self, "kb:proof", goal, settings)
  local _, proof = search:next_or_raise()
  if not proof then
    return nil, goal .. " does not follow from the program"
  end
  return proof
end

---All the answers to a goal, with their proofs or a trace when asked. A limit ends it without an error.
---```lua
---print(logic.load("blocks"):solve("above(a, X)", { trace = true }):table())
---```
---@param goal string
---@param given? moonlab.logic.SolveOptions
---@return moonlab.logic.Result
function Program:solve(goal, given)
  local settings = options.check("kb:solve", given, SOLVE_OPTIONS)
  settings.events = settings.trace and {} or nil
  local search <close> = open(self, "kb:solve", goal, settings)
  local answers, proofs = {}, {}
  repeat
    local answer, proof = search:next()
    answers[#answers + 1], proofs[#proofs + 1] = answer, proof
  until not answer or #answers == settings.limit
  local reason = search.reason or #answers == settings.limit and "answers" or nil
  return setmetatable({
    goal = goal,
    status = reason and "limit" or #answers > 0 and "solved" or "unsolvable",
    reason = reason,
    answers = answers,
    inferences = search.inferences,
    proofs = settings.proofs and proofs or nil,
    trace = settings.events,
  }, reports.Result)
end

---Adds clauses after those that are there. On a fault, the clauses before it stay.
---@param source string
---@param given? moonlab.logic.Limits For its directives.
---@return moonlab.logic.Program self
function Program:add(source, given)
  consult(self, "kb:add", source, options.check("kb:add", given, LIMITS))
  return self
end

---The predicates that the program defines, such as "on/2", sorted.
---@return string[]
function Program:predicates()
  local names = {}
  for i, predicate in ipairs(native.predicates(self.clauses)) do
    names[i] = predicate.name .. "/" .. predicate.arity
  end
  table.sort(names)
  return names
end

---A value of an answer in Prolog's syntax, such as "[a,f(b)]".
---@param value any
---@return string
function Program:show(value)
  return values.show(self.clauses, value)
end

---@param caller string
---@param source string
---@param given? moonlab.logic.Limits
---@return moonlab.logic.Program
return function(caller, source, given)
  local clauses = native.new()
  local metatables = { term = values.term_kind(clauses), variable = values.Variable, proof = reports.Proof }
  local program = setmetatable({ clauses = clauses, kinds = metatables }, Program)
  local library = require("moonlab.native.embedded").read("bindings/logic/library.pl")
  consult(program, caller, library, { reading = "library" })
  consult(program, caller, source, options.check(caller, given, LIMITS))
  return program
end
