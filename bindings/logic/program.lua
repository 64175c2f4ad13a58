-- A knowledge base, and the ways to question it.
local Search = require("moonlab.logic.search")
local declare = require("moonlab.support.declare")
local embedded = require("moonlab.native.embedded")
local kinds = require("moonlab.support.kinds")
local native = require("moonlab.native.logic")
local options = require("moonlab.support.options")
local reports = require("moonlab.logic.reports")
local settings = require("moonlab.logic.settings")
local text = require("moonlab.support.text")
local values = require("moonlab.logic.values")

local GOAL = { "goal", options.string() }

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
---@param source string
---@param chosen table
local function consult(program, caller, source, chosen)
  chosen.reading = chosen.reading or "clauses"
  local search <close> = Search.open(program, caller, source, chosen)
  search:next_or_raise()
end

Program.query = declare.call({
  name = "logic.Program:query",
  help = "The answers to a goal, one at a time: each is looked for only when the loop asks for it.",
  example = [[for answer in logic.load("blocks"):query("above(a, X)") do print(answer.X) end]],
  takes = { GOAL },
  options = settings.QUESTION,
  gives = "fun(): moonlab.logic.Answer?",
  run = function(self, goal, chosen)
    local search = Search.open(self, "kb:query", goal, chosen)
    local function next_answer()
      return (search:next_or_raise())
    end
    -- A `for` closes its fourth value, which frees the search when the loop is left early.
    return next_answer, nil, nil, search
  end,
})

Program.ask = declare.call({
  name = "logic.Program:ask",
  help = "The first answer to a goal, or nil when it has none.",
  example = [[print(logic.load("blocks"):ask("above(a, X)"))]],
  takes = { GOAL },
  options = settings.QUESTION,
  gives = "moonlab.logic.Answer?",
  run = function(self, goal, chosen)
    local search <close> = Search.open(self, "kb:ask", goal, chosen)
    return (search:next_or_raise())
  end,
})

Program.proof = declare.call({
  name = "logic.Program:proof",
  help = "The proof of a goal's first answer. When there is none, it gives nil and the reason.",
  example = [[print(logic.load("blocks"):proof("above(a, c)"))]],
  takes = { GOAL },
  options = settings.QUESTION,
  gives = "moonlab.logic.Proof? proof\nstring? reason",
  run = function(self, goal, chosen)
    chosen.proofs = true
    local search <close> = Search.open(self, "kb:proof", goal, chosen)
    local _, proof = search:next_or_raise()
    if not proof then
      return nil, goal .. " does not follow from the program"
    end
    return proof
  end,
})

---@param self moonlab.logic.Program
---@param goal string
---@param chosen table
---@return moonlab.logic.Result
local function solve(self, goal, chosen)
  local result = { goal = goal, answers = {} }
  if chosen.proofs then
    result.proofs = {}
  end
  if chosen.trace then
    chosen.events = {}
    result.trace = chosen.events
  end
  local search <close> = Search.open(self, "kb:solve", goal, chosen)
  for answer, proof in search.next, search do
    table.insert(result.answers, answer)
    if proof then
      table.insert(result.proofs, proof)
    end
    if #result.answers == chosen.limit then
      result.reason = "answers"
      break
    end
  end
  result.reason, result.inferences = result.reason or search.reason, search.inferences
  if not result.reason then
    result.status = #result.answers > 0 and "solved" or "unsolvable"
  end
  return setmetatable(result, reports.Result)
end

Program.solve = declare.algorithm({
  name = "logic.Program:solve",
  help = "All the answers to a goal, with their proofs or a trace when asked. A limit ends it without an error.",
  example = [[print(logic.load("blocks"):solve("above(a, X)", { trace = true }):table())]],
  takes = { GOAL },
  options = settings.SOLVE,
  gives = "moonlab.logic.Result",
  run = solve,
})

Program.add = declare.call({
  name = "logic.Program:add",
  help = "Adds clauses after those that are there, and gives the program. On a fault, the clauses before it stay.",
  example = [[print(logic.load("blocks"):add("on(c, d)."):ask("above(a, d)"))]],
  takes = { { "text", options.string() } },
  options = settings.LIMITS,
  gives = "moonlab.logic.Program",
  run = function(self, source, chosen)
    consult(self, "kb:add", source, chosen)
    return self
  end,
})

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

---@param clauses userdata
---@return moonlab.logic.Program
local function program_of(clauses)
  local metatables = { term = values.term_kind(clauses), variable = values.Variable, proof = reports.Proof }
  return setmetatable({ clauses = clauses, kinds = metatables }, Program)
end

---The predicates that are written in Prolog. They are read once, and all programs share them.
---@type moonlab.logic.Program?
local library

---@return moonlab.logic.Program
local function read_library()
  local program, texts = program_of(native.new()), {}
  for i, path in ipairs(embedded.list("bindings/logic/library/")) do
    texts[i] = embedded.read(path)
  end
  consult(program, "logic", table.concat(texts), { reading = "library" })
  return program
end

local M = {}

---@param caller string
---@param source string
---@param chosen table Checked options, for the text's directives.
---@return moonlab.logic.Program
function M.new(caller, source, chosen)
  library = library or read_library()
  local program = program_of(native.new(library.clauses))
  consult(program, caller, source, chosen)
  return program
end

return M
