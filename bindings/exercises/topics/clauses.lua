-- Conversion to clauses, a refutation by resolution, and DPLL.
local draws = require("moonlab.exercises.draws")
local logic = require("moonlab.logic")
local worked = require("moonlab.logic.propositional.worked")

local SYMBOLS = { "A", "B", "C", "D" }
local FORMS = { { "1 <=> 2 | 3", "1 <=> 2 & 3" }, { "1 | 2 => 3", "1 => 2 & 3" }, { "~(1 & 2)", "~(1 => 2) | 3" } }
local CLAUSES_FOR_DPLL = 7

---Three literals of different symbols.
---@param random moonlab.exercises.Random
---@return table<string, string> By "1", "2" and "3".
local function literals(random)
  local order, drawn = draws.numbers(random, #SYMBOLS), {}
  for i = 1, 3 do
    drawn[tostring(i)] = (random(3) == 1 and "~" or "") .. SYMBOLS[order[i]]
  end
  return drawn
end

---@param lines any[]
---@return string
local function numbered(lines)
  local rows = {}
  for i, line in ipairs(lines) do
    rows[i] = ("  (%d)  %s"):format(i, line)
  end
  return table.concat(rows, "\n")
end

---Sentences that can be true, and that entail a literal by a proof of a few lines.
---@param random moonlab.exercises.Random
---@return string[] knowledge
---@return moonlab.logic.Entailment
local function draw_proof(random)
  while true do
    local knowledge = {}
    for i, forms in ipairs(FORMS) do
      knowledge[i] = forms[random(#forms)]:gsub("%d", literals(random))
    end
    local result = logic.entails(knowledge, literals(random)["1"], { method = "resolution", symbols = SYMBOLS })
    local lines = result.proof and #result.proof or 0
    if lines >= 7 and lines <= 11 and logic.satisfy(knowledge, { method = "table" }).model then
      return knowledge, result
    end
  end
end

---Clauses on which DPLL backtracks once, and then finds a model.
---@param random moonlab.exercises.Random
---@return string[] clauses
---@return moonlab.logic.Satisfaction
local function draw_search(random)
  while true do
    local clauses = {}
    for i = 1, CLAUSES_FOR_DPLL do
      clauses[i] = (i % 2 == 0 and "1 | 2 | 3" or "1 | 2"):gsub("%d", literals(random))
    end
    local result = logic.satisfy(clauses, { order = "listed", symbols = SYMBOLS, trace = true })
    if result.model and result.conflicts == 1 and #logic.cnf(clauses) == CLAUSES_FOR_DPLL then
      return clauses, result
    end
  end
end

---@param random moonlab.exercises.Random
---@return moonlab.exercises.Exercise
return function(random)
  local knowledge, proved = draw_proof(random)
  local clauses, searched = draw_search(random)
  local header, tell = worked.METHODS.dpll(searched)
  local steps, settings, conversions = {}, {}, {}
  for index, event in ipairs(searched.trace) do
    steps[index] = tell(event, index)
    if event.symbol then
      table.insert(settings, (event.value and "" or "~") .. event.symbol)
    end
  end
  for i, sentence in ipairs(knowledge) do
    conversions[i] = { listing = logic.cnf(sentence):table() }
  end
  local proof_header, proof_rows = worked.proof(proved)
  local convert = "(a) Their clauses:"
  local refute = ("(b) A refutation by resolution, which shows that they entail %s:"):format(proved.query)
  local search = "(c) The literals that it makes true, in order, with those that it takes back:"
  return {
    title = "Clauses, resolution and DPLL",
    sheet = {
      "These sentences are known. ~ is not, & is and, | is or, => is implies, and <=> is if and only if.",
      { listing = numbered(knowledge) },
      { ask = convert },
      { ask = refute },
      "Now run DPLL on the clauses below. At each step, set the first pure symbol in alphabetical order. If there is "
        .. "none, obey the first unit clause. If there is none, take the first symbol of the alphabet that is left "
        .. "in a clause, and try true before false. Stop as soon as every clause is true.",
      { listing = numbered(clauses) },
      { ask = search },
    },
    key = {
      { ask = convert, answer = tostring(logic.cnf(knowledge)) },
      conversions[1],
      conversions[2],
      conversions[3],
      { ask = refute, answer = "This is one of several." },
      { header = proof_header, rows = proof_rows },
      { ask = search, answer = table.concat(settings, ", ") },
      { header = header, rows = steps },
    },
  }
end
