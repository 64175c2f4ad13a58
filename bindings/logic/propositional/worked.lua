-- Traces and proofs as tables. Each event is a row, and a sentence for the stepping page.
local results = require("moonlab.logic.propositional.results")
local text = require("moonlab.support.text")
local truth_table = require("moonlab.logic.propositional.truth_table")
local writing = require("moonlab.logic.propositional.writing")

local M = {}

local DEEPEST_INDENT = 20

---Gives the row and the sentence for an event. It must be given the events in order.
---@alias moonlab.logic.Narrator fun(event: moonlab.logic.Inferred, index: integer): any[]?, string?

---@param result any
---@param step moonlab.logic.Inferred
---@return string
local function origin_of(result, step)
  if step.from and step.literals then
    return ("%d and %d, on %s"):format(step.from[1], step.from[2], step.symbol)
  end
  return step.sentence == result._denial and "the query, denied" or "sentence " .. step.sentence
end

---What chaining has shown when it reaches a clause with no conclusion.
---@param result any
---@param sentence integer
---@return string
local function goal_of(result, sentence)
  return sentence == result._denial and "the query" or "a contradiction"
end

---@param literals moonlab.logic.Clause
---@return string
local function clause_in_words(literals)
  return #literals > 0 and tostring(literals) or "(empty)"
end

---@param result any
---@param step moonlab.logic.Inferred
---@return any[] row
local function line_of_chaining(result, step)
  local proved, by = step.symbol or "false", step.source
  if step.sentence == result._denial and step.symbol then
    by = "supposed by the query"
  elseif step.sentence == result._denial then
    proved, by = result.query, "the query"
  elseif #step.from == 0 then
    by = "a fact"
  end
  return { step.number, tostring(proved), by, table.concat(step.from, ", ") }
end

---@param result any
---@return string[] header
---@return any[][] rows
function M.proof(result)
  local rows = {}
  for i, step in ipairs(result.proof) do
    if step.literals then
      rows[i] = { step.number, clause_in_words(step.literals), origin_of(result, step) }
    else
      rows[i] = line_of_chaining(result, step)
    end
  end
  return result.method == "resolution" and { "", "clause", "from" } or { "", "proved", "by", "from" }, rows
end

---For each method: the header of its table, and its narrator.
---@type table<string, fun(result: any): string[], moonlab.logic.Narrator>
M.METHODS = {}

function M.METHODS.resolution(result)
  return { "", "clause", "from" }, function(event)
    local clause, origin = clause_in_words(event.literals), origin_of(result, event)
    local sentence = (event.from and "Resolving %s gives clause %d: %s." or "From %s comes clause %d: %s.")
    return { event.number, clause, origin }, sentence:format(origin, event.number, clause)
  end
end

local DPLL = {
  pure = { "pure symbol", "%s has only one sign in the clauses that are left, so it is made %s." },
  unit = { "unit clause", "Only %s can still make a clause true, so it must be %s." },
  decide = { "choose", "Nothing is forced, so DPLL tries %s = %s." },
  backtrack = { "backtrack", "DPLL goes back to its last choice, and tries %s = %s." },
}

function M.METHODS.dpll(result)
  local choices = {} -- the depths of the choices that lead here
  return { "step", "rule", "sets", "clause" }, function(event, index)
    local clause = event.clause and tostring(result.clauses[event.clause])
    local is_choice = event.kind == "decide" or event.kind == "backtrack"
    if is_choice then
      while #choices > 0 and choices[#choices] >= event.depth do
        table.remove(choices)
      end
      table.insert(choices, event.depth)
    end
    local indent = ("  "):rep(math.min(#choices - (is_choice and 1 or 0), DEEPEST_INDENT))
    if event.kind == "conflict" then
      return { index, indent .. "conflict", "", clause }, ("The clause %s is false."):format(clause)
    end
    local rule, sentence = table.unpack(DPLL[event.kind])
    return { index, indent .. rule, ("%s = %s"):format(event.symbol, event.value), clause },
      sentence:format(event.symbol, event.value)
  end
end

function M.METHODS.walksat(result)
  local drawn, flips = {}, 0
  return { "flip", "false clause", "sets", "how", "false clauses" }, function(event)
    if event.kind == "draw" then
      table.insert(drawn, (event.value and "" or "~") .. event.symbol)
      return nil
    end
    local left = text.count(event.unsatisfied, "false clause")
    if event.kind == "start" then
      local row = { 0, "", text.cut(table.concat(drawn, " "), 40), "at random", event.unsatisfied }
      return row, ("The first model is drawn at random, and has %s."):format(left)
    end
    flips = flips + 1
    local clause, how = tostring(result.clauses[event.clause]), event.random and "at random" or "as the best"
    return { flips, clause, ("%s = %s"):format(event.symbol, event.value), how, event.unsatisfied },
      ("In the false clause %s, %s is flipped %s. That leaves %s."):format(clause, event.symbol, how, left)
  end
end

function M.METHODS.table(result)
  local columns = table.move(result._columns or {}, 1, #(result._columns or {}), 1, {})
  if result._denial then
    columns[result._denial] = "query: " .. result.query
  end
  local symbols = result._symbols
  return truth_table.header({ symbols = symbols, columns = columns } --[[@as any]]), function(event, index)
    local row, holds = truth_table.cells(symbols, event --[[@as any]]), true
    for place, value in ipairs(event.values) do
      holds = holds and (value or place == result._denial)
    end
    local sentence = holds and "all the sentences are true" or "a sentence is false"
    if result._denial then
      local query = not event.values[result._denial]
      row[#row] = query and "T" or "F"
      sentence = holds and ("the knowledge is true, and the query is %s"):format(query) or "the knowledge is false"
    end
    return row, ("In row %d, %s."):format(index, sentence)
  end
end

---@param result any
---@param event moonlab.logic.Inferred
---@return string symbol
---@return string rule
local function inferred(result, event)
  local clause = result.clauses[event.clause]
  local is_query = clause.sentence == result._denial
  if is_query and not event.symbol then
    return "the query", table.concat(writing.rule_parts(clause), " & ")
  elseif #clause == 1 and event.symbol then
    return tostring(event.symbol), is_query and "supposed by the query" or "a fact"
  end
  return tostring(event.symbol or goal_of(result, clause.sentence)), writing.rule(clause)
end

function M.METHODS.forward(result)
  local agenda, first = {}, 1
  local function waiting()
    return text.cut(table.concat(agenda, " ", first, math.min(#agenda, first + 40)), 40)
  end
  return { "step", "takes", "infers", "by", "agenda" }, function(event, index)
    if event.kind == "take" then
      first = first + 1
      local sentence = "%s is taken from the agenda, and each rule that needs it lacks one premise fewer."
      return { index, tostring(event.symbol), "", "", waiting() }, sentence:format(event.symbol)
    end
    table.insert(agenda, event.symbol)
    local symbol, rule = inferred(result, event)
    return { index, "", symbol, rule, waiting() }, ("Now %s is known: %s."):format(symbol, rule)
  end
end

local BACKWARD = {
  try = "try %s",
  infer = "proved: %s",
  fail = "no rule proves it",
  stuck = "needs %s, which was not proved",
  circle = "needs %s, which is a goal already",
}

function M.METHODS.backward(result)
  return { "step", "goal", "what happens" }, function(event, index)
    local goal, detail = tostring(event.symbol or "the query"), nil
    if event.kind == "try" or event.kind == "infer" then
      goal, detail = inferred(result, event)
    elseif event.clause then
      local clause = result.clauses[event.clause]
      goal, detail = select(2, writing.rule_parts(clause)) or goal_of(result, clause.sentence), event.symbol
    end
    local what = BACKWARD[event.kind]:format(detail)
    return { index, ("  "):rep(math.min(event.depth, DEEPEST_INDENT)) .. goal, what },
      ("Goal: %s. %s%s."):format(goal, what:sub(1, 1):upper(), what:sub(2))
  end
end

---@param result any
---@return string
function M.text(result)
  local verdict = results.verdict(result)
  if not result.trace and result.proof then
    return text.table(M.proof(result)) .. "\n" .. verdict
  elseif not result.trace then
    require("moonlab.support.errors").raise("table: there are no steps to show. Run it with { trace = true }.")
  elseif result.method == "cdcl" then
    return 'The SAT library shows no steps. The method "dpll" does.\n' .. verdict
  end
  local header, tell = M.METHODS[result.method](result)
  local rows = {}
  for index, event in ipairs(result.trace) do
    rows[#rows + 1] = tell(event, index)
  end
  return ("%s\n%s%s"):format(text.table(header, rows), result.trace.cut and "… and more steps\n" or "", verdict)
end

return M
