-- Entailment and satisfiability: chooses the method, runs it, and puts what it found in the user's terms.
local errors = require("moonlab.support.errors")
local native = require("moonlab.native.propositional")
local results = require("moonlab.logic.propositional.results")
local sentences = require("moonlab.logic.propositional.sentences")
local writing = require("moonlab.logic.propositional.writing")

local M = {}

local SYMBOLS_KEPT, ROWS_KEPT, LONGEST_QUOTE = 64, 256, 100
local CAPS = { walksat = "max_flips", resolution = "max_clauses" }

---@param chosen table
---@return string
local function method_for(chosen)
  local wants_dpll = chosen.trace or chosen.order or chosen.pure ~= nil or chosen.units ~= nil
  if chosen.method then
    return chosen.method
  elseif wants_dpll or not native.has_cdcl then
    return "dpll"
  end
  return "cdcl"
end

---@class moonlab.logic.Problem
---@field caller string
---@field sentences userdata
---@field denial? integer The place of the sentence that denies the query.

---@param problem moonlab.logic.Problem
---@param why "table"|"distribution"|"horn"
---@param place? integer
local function refuse(problem, why, place)
  local caller, gathered = problem.caller, problem.sentences
  if why == "table" then
    local message = '%s: a truth table of %d symbols is too large: the most is %d. Try the method "dpll" or "cdcl".'
    errors.raise(message, caller, select(2, native.sizes(gathered)), native.most_table_symbols)
  end
  local fault = "these sentences give too many"
  if place and place == problem.denial then
    fault = "the denial of this query gives others. Ask for a symbol, or for several joined by &"
  elseif place then
    fault = ("sentence %d gives others: %s"):format(place, sentences.text(gathered, place, LONGEST_QUOTE))
  end
  errors.raise(
    '%s: chaining needs Horn clauses, such as A & B => C, but %s.\n'
      .. 'The methods "dpll" and "resolution" take any sentence.',
    caller,
    fault
  )
end

---Gives the engine's events, or the steps of its proof, the names of their symbols.
---@param problem moonlab.logic.Problem
---@param events table[]
local function name_symbols(problem, events)
  for _, event in ipairs(events) do
    if event.literal then
      event.symbol, event.value, event.literal = math.abs(event.literal), event.literal > 0, nil
    end
    event.symbol = event.symbol and native.symbol(problem.sentences, event.symbol)
    event.literals = event.literals and sentences.clause(problem.sentences, event.literals)
  end
end

---@param problem moonlab.logic.Problem
---@param proof table[]
local function quote_sentences(problem, proof)
  local quotes = {}
  for _, step in ipairs(proof) do
    local place = step.sentence
    if place then
      quotes[place] = quotes[place] or sentences.text(problem.sentences, place, LONGEST_QUOTE)
      step.source = quotes[place]
    end
  end
end

---The events of model checking are the first rows that it went through.
---@param problem moonlab.logic.Problem
---@param result table
local function add_rows(problem, result)
  for i, row in ipairs(native.rows(problem.sentences, math.min(result.rows, ROWS_KEPT))) do
    row.kind = "row"
    result.trace[i] = row
  end
  result.trace.cut = result.rows > ROWS_KEPT or nil
  result._columns = {}
  for place = 1, native.sizes(problem.sentences) do
    result._columns[place] = sentences.text(problem.sentences, place, LONGEST_QUOTE)
  end
end

---@param problem moonlab.logic.Problem
---@param chosen table
---@return table result With `satisfiable` and `model`, or else with `reason`.
local function run(problem, chosen)
  local method = method_for(chosen)
  local cap_option = CAPS[method]
  chosen.method = method
  if cap_option then
    chosen.cap = chosen[cap_option]
  end
  if chosen.trace then
    chosen.events = {}
  end
  local result, why, place = native.infer(problem.sentences, chosen)
  if not result then
    refuse(problem, why, place)
  end
  result.reason = result.stopped == "cap" and cap_option or result.stopped
  result.stopped = nil
  result.method, result.trace, result._denial = method, chosen.events, problem.denial
  result._symbols = sentences.symbols(problem.sentences, SYMBOLS_KEPT)
  for _, clause in ipairs(result.clauses or {}) do
    sentences.clause(problem.sentences, clause)
  end
  name_symbols(problem, result.trace or {})
  if result.proof then
    name_symbols(problem, result.proof)
    quote_sentences(problem, result.proof)
  end
  if result.trace and result.rows then
    add_rows(problem, result)
  end
  return result
end

---@param caller string
---@param given any
---@param chosen table
---@return moonlab.logic.Satisfaction
function M.satisfy(caller, given, chosen)
  local gathered = sentences.gather(given, { caller = caller, before = sentences.order(caller, chosen.symbols) })
  local result = run({ caller = caller, sentences = gathered }, chosen)
  if result.reason then
    result.status = "limit"
  else
    result.status = result.satisfiable and "satisfiable" or "unsatisfiable"
  end
  result.satisfiable = nil
  return setmetatable(result, results.Satisfaction)
end

---Whoever knows Mortal(x) and asks for Mortal(Socrates) takes x for a variable.
---@param name string
---@param names string[] Those of the knowledge.
---@return string? advice
local function advice_on_variables(name, names)
  local predicate = name:match("^[^(]+%(")
  for _, other in ipairs(names) do
    if predicate and other:match("^[^(]+%(") == predicate and other:find("[(,] ?%l[,)]") then
      return (" %s is another symbol: propositional logic has no variables, but Prolog has."):format(other)
    end
  end
  return nil
end

---A symbol that only the query has is often a slip.
---@param known userdata The knowledge.
---@param all userdata With the query.
---@return string?
local function note_on_new_symbol(known, all)
  local _, before = native.sizes(known)
  local _, after = native.sizes(all)
  if after == before or before == 0 or type(native.symbol(all, after)) ~= "string" then
    return nil
  end
  local name, names = native.symbol(all, after), {}
  for _, symbol in ipairs(sentences.symbols(known, 1000)) do
    names[#names + 1] = tostring(symbol)
  end
  local nearest = errors.nearest(name, names, #name // 3)
  local advice = advice_on_variables(name, names) or nearest and (" Did you mean %s?"):format(nearest)
  return ("The knowledge says nothing of %s.%s"):format(name, advice or "")
end

---@param caller string
---@param knowledge any
---@param query any
---@param chosen table
---@return moonlab.logic.Entailment
function M.entails(caller, knowledge, query, chosen)
  local order = sentences.order(caller, chosen.symbols)
  local known = sentences.gather(knowledge, { caller = caller, noun = "the knowledge", before = order })
  local is_empty_list = type(query) == "table" and not getmetatable(query) and next(query) == nil
  if is_empty_list or (type(query) == "string" and not query:find("%S")) then
    errors.raise('%s: the query is empty. Write a sentence, such as "P & ~Q".', caller)
  end
  local all = sentences.gather(query, { caller = caller, noun = "the query", before = { known }, denied = true })
  local count, _, auxiliaries = native.sizes(known)
  sentences.refuse_auxiliaries(caller, all, auxiliaries)
  local note = note_on_new_symbol(known, all)
  local result = run({ caller = caller, sentences = all, denial = count + 1 }, chosen)
  if not result.reason then
    result.entailed, result.counterexample = not result.satisfiable, result.model
  end
  result.query = writing.sentence(native.tree(all, count + 1)[1], LONGEST_QUOTE)
  result.satisfiable, result.model, result._note = nil, nil, note
  return setmetatable(result, results.Entailment)
end

return M
