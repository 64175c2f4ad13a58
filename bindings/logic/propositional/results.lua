-- What logic.entails and logic.satisfy give, and how it prints.
local kinds = require("moonlab.support.kinds")
local text = require("moonlab.support.text")
local writing = require("moonlab.logic.propositional.writing")

local M = {}

local MOST_LINES_PRINTED = 40

local METHODS = {
  cdcl = { title = "the SAT library" },
  dpll = { title = "DPLL", { "decisions", "decision" }, { "conflicts", "conflict" } },
  walksat = { title = "WalkSAT", { "flips", "flip" } },
  table = { title = "the truth table", { "rows", "row" } },
  resolution = { title = "resolution", { "resolvents", "resolvent" } },
  forward = { title = "forward chaining", { "inferences", "inference" } },
  backward = { title = "backward chaining", { "inferences", "inference" } },
}

---A step of a method. DPLL's kinds are "pure", "unit", "decide", "conflict" and "backtrack"; resolution's "given" and
---"resolve"; WalkSAT's "draw", "start" and "flip"; the table's "row"; forward chaining's "infer" and "take"; and
---backward chaining's "try", "infer", "fail", "stuck" and "circle".
---@class moonlab.logic.Inferred
---@field kind string
---@field symbol? string|integer That is set, inferred or resolved on. Chaining's goal, the query, has none.
---@field value? boolean That it is given.
---@field clause? integer A place in the result's `clauses`.
---@field depth? integer DPLL's symbols with a value, or backward chaining's goals above this one.
---@field number? integer Of a clause of resolution, or of a line of a proof.
---@field literals? moonlab.logic.Clause Of a clause of resolution.
---@field from? integer[] The numbers of its premises.
---@field sentence? integer The place of the sentence that it comes from. The query's denial is the last.
---@field source? string That sentence, in a proof.
---@field unsatisfied? integer WalkSAT's false clauses.
---@field random? boolean The flip was made at random.
---@field model? moonlab.logic.Model Of a row.
---@field values? boolean[] Of the sentences in a row.

---@class moonlab.logic.Inference: moonlab.Outcome
---@field method "cdcl"|"dpll"|"walksat"|"table"|"resolution"|"forward"|"backward"
---@field proof? moonlab.logic.Inferred[] From resolution and chaining, when there is no model: just the steps it needs.
---@field trace? moonlab.logic.Inferred[] With `trace`: the first 100,000 steps. `cut` says that there were more.
---@field clauses? moonlab.logic.Clause[] With `trace`: the clauses that the method worked on.
---@field decisions? integer DPLL's choices of a symbol.
---@field propagations? integer DPLL's pure symbols and unit clauses.
---@field conflicts? integer The times that DPLL met a false clause.
---@field flips? integer WalkSAT's.
---@field rows? integer Of the truth table, that were looked at.
---@field resolvents? integer The new clauses that resolution derived.
---@field inferences? integer The symbols that chaining proved.
---@field _symbols (string|integer)[] The first of them.
---@field _denial? integer
---@field _columns? string[]
local Inference = {}

---The worked solution: the trace, or without one, the proof.
---@return string
function Inference:table()
  return require("moonlab.logic.propositional.worked").text(self)
end

---@param result moonlab.logic.Inference
---@return string
local function effort(result)
  local method, counts = METHODS[result.method], {}
  for _, count in ipairs(method) do
    table.insert(counts, text.count(result[count[1]] or 0, count[2]))
  end
  return method.title .. (#counts > 0 and (" (%s)"):format(table.concat(counts, ", ")) or "")
end

---The first line of a result's report.
---@param result moonlab.logic.Entailment|moonlab.logic.Satisfaction
---@return string
function M.verdict(result)
  if result.reason then
    local limit = result.reason == "memory" and "ran out of memory" or ("was stopped by `%s`"):format(result.reason)
    return ("no answer: %s %s"):format(effort(result), limit)
  elseif result.query then
    return ("%s is %s, by %s"):format(result.query, result.entailed and "entailed" or "not entailed", effort(result))
  end
  return ("%s, by %s"):format(result.status, effort(result))
end

---@param result any
---@return string
local function report(result)
  local lines, model = { M.verdict(result) }, result.model or result.counterexample
  if model then
    table.insert(lines, (result.query and "counterexample: " or "model: ") .. writing.model(model, result._symbols))
    table.insert(lines, result._note)
  elseif result.proof and #result.proof <= MOST_LINES_PRINTED then
    table.insert(lines, text.table(require("moonlab.logic.propositional.worked").proof(result)))
  elseif result.proof then
    table.insert(lines, ("The proof has %s."):format(text.count(#result.proof, "line")))
  elseif result.method == "walksat" and result.reason then
    table.insert(lines, 'WalkSAT cannot show that there is no model. The methods "dpll" and "cdcl" can.')
  end
  return table.concat(lines, "\n")
end

---@class moonlab.logic.Entailment: moonlab.logic.Inference
---@field query string
---@field entailed? boolean Nil when a limit was reached.
---@field counterexample? moonlab.logic.Model One in which the knowledge is true and the query false.
---@field _note? string
M.Entailment = kinds.define("logic.Entailment", report)
M.Entailment.table = Inference.table

---@class moonlab.logic.Satisfaction: moonlab.logic.Inference
---@field status "satisfiable"|"unsatisfiable"|"limit"
---@field model? moonlab.logic.Model It has every symbol. Those that DPLL did not need are false.
M.Satisfaction = kinds.define("logic.Satisfaction", report)
M.Satisfaction.table = Inference.table

return M
