-- The questions of "Propositional logic". To mark your work: moonlab grade assignment.lua reasoner.lua

local CONNECTIVES = { "~", "&", "|", "=>", "<=>" }

---@return string text
local function random_text(symbols, depth)
  if depth == 0 then
    return symbols[math.random(#symbols)]
  end
  local connective, parts = CONNECTIVES[math.random(#CONNECTIVES)], {}
  if connective == "~" then
    return "~" .. random_text(symbols, depth - 1)
  end
  for i = 1, #connective == 1 and math.random(2, 3) or 2 do
    parts[i] = random_text(symbols, math.random(0, depth - 1))
  end
  return "(" .. table.concat(parts, " " .. connective .. " ") .. ")"
end

local function check_holds(student, t, symbols)
  local p, q, r = table.unpack(symbols)
  local texts = { p, "~" .. p, p .. " => " .. q, p .. " <=> " .. q }
  for _, connective in ipairs({ " & ", " | " }) do
    table.insert(texts, table.concat({ p, q, r }, connective))
  end
  for _ = 1, 12 do
    table.insert(texts, random_text(symbols, 3))
  end
  for place, text in ipairs(texts) do
    local known = place == 3 and "an implication is false only when its left part is true and its right false"
      or place >= 5 and place <= 6 and "& and | can have more than two parts"
    for _, row in ipairs(logic.truth_table(text).rows) do
      local answer = student.holds(logic.parse(text), row.model)
      local message = ("%s is %s in that model."):format(text, row.holds)
      t.ok(answer == row.holds, message, type(answer) == "boolean" and known)
    end
  end
end

local function check_counterexample(student, t, symbols)
  local p, q = table.unpack(symbols)
  local cases = { { { p .. " => " .. q, p }, q }, { { p }, q }, { { p, "~" .. p }, q }, { {}, p .. " | ~" .. p } }
  for _ = 1, 25 do
    table.insert(cases, { { random_text(symbols, 2), random_text(symbols, 2), symbols[3] }, random_text(symbols, 2) })
  end
  for place, case in ipairs(cases) do
    local texts, query, knowledge = case[1], case[2], {}
    for i, text in ipairs(texts) do
      knowledge[i] = logic.parse(text)
    end
    local model = student.counterexample(knowledge, logic.parse(query))
    local about = ("The knowledge is %s, and the query %s."):format(moonlab.show(texts), query)
    local missed = place == 2 and "the query can have symbols that the knowledge lacks"
    if logic.entails(texts, query).entailed then
      t.ok(not model, about .. " It is entailed, so return nil.")
    else
      t.ok(type(model) == "table", about .. " It is not entailed, so return a model.", missed)
      for _, symbol in ipairs(logic.truth_table({ query, table.unpack(texts) }).symbols) do
        t.ok(type(model[symbol]) == "boolean", ("%s Your model has no value for %s."):format(about, symbol), missed)
      end
      t.ok(logic.evaluate(texts, model), about .. " The knowledge is false in your model.")
      t.ok(not logic.evaluate(query, model), about .. " The query is true in your model.")
    end
    t.unchanged(knowledge)
  end
end

---@return integer[] clause With no symbol twice.
local function random_clause(symbols, length)
  local clause, order = {}, ga.random(ga.permutation(symbols))
  for i = 1, length do
    clause[i] = math.random(2) == 1 and order[i] or -order[i]
  end
  return clause
end

local function check_resolve(student, t, symbols)
  local cases = { { { 1, 2 }, { -1, 3 } }, { { 1, 2 }, { 2, -1 } }, { { -2 }, { 2 } }, { { 1, 2 }, { -1, -2 } } }
  for _ = 1, 40 do
    table.insert(cases, { random_clause(symbols, math.random(3)), random_clause(symbols, math.random(4)) })
  end
  for _, case in ipairs(cases) do
    local first, second = table.unpack(case)
    local all, expected, clashes = moonlab.set(table.move(second, 1, #second, #first + 1, moonlab.copy(first))), {}, 0
    for literal = -symbols, symbols do
      if all:has(literal) and all:has(-literal) then
        clashes = clashes + (literal > 0 and 1 or 0)
      elseif all:has(literal) then
        table.insert(expected, literal)
      end
    end
    local answer = student.resolve(first, second)
    t.unchanged(first)
    t.unchanged(second)
    if clashes ~= 1 then
      local known = clashes > 1 and "two clashes cannot be resolved away at once"
      t.ok(not answer, ("They clash in %d symbols, so return nil."):format(clashes), known)
    else
      t.ok(type(answer) == "table", "They clash in one symbol, so return a clause. It may be empty.")
      t.ok(#moonlab.set(answer) == #answer, "A literal stands twice.", "a literal of both clauses is kept twice")
      t.ok(#answer == #expected, "The resolvent is " .. moonlab.show(expected) .. ".")
      for _, literal in ipairs(expected) do
        t.ok(moonlab.set(answer):has(literal), "The resolvent is " .. moonlab.show(expected) .. ".")
      end
    end
  end
end

local function check_model(student, t, clauses)
  local literals = student.dpll(clauses)
  t.unchanged(clauses)
  if not logic.satisfy(clauses).model then
    return t.ok(not literals, "These clauses have no model, so return nil.")
  end
  t.ok(type(literals) == "table", "These clauses have a model. When a guess fails, try its opposite.")
  local chosen = moonlab.set(literals)
  for _, clause in ipairs(clauses) do
    local is_true = false
    for _, literal in ipairs(clause) do
      t.ok(not (chosen:has(literal) and chosen:has(-literal)), ("You have both %d and %d."):format(literal, -literal))
      is_true = is_true or chosen:has(literal)
    end
    t.ok(is_true, ("None of your literals is in the clause %s."):format(moonlab.show(clause)))
  end
end

local function random_clauses(symbols, count)
  local clauses = {}
  for i = 1, count do
    clauses[i] = random_clause(symbols, 3)
  end
  return clauses
end

local function check_dpll(student, t, symbols)
  t.part(0.5, function()
    for _, clauses in ipairs({ {}, { { 1 }, { -1 } }, { { -2 } }, { { 1, 2 }, { -1, 3 }, { -1, -3 } } }) do
      check_model(student, t, clauses)
    end
    for _ = 1, 12 do
      check_model(student, t, random_clauses(symbols, 5 * symbols))
    end
  end)
  t.part(0.5, function()
    for _, count in ipairs({ 140, 260 }) do
      check_model(student, t, random_clauses(40, count))
    end
  end)
end

---@return string[] sentences What a proper colouring is.
local function rules_of(regions, borders, colours)
  local rules = {}
  for region = 0, regions - 1 do
    local ways = {}
    for colour = 1, colours do
      local literals = {}
      for other = 1, colours do
        literals[other] = (other == colour and "" or "~") .. region * colours + other
      end
      ways[colour] = table.concat(literals, " & ")
    end
    table.insert(rules, table.concat(ways, " | "))
  end
  for _, border in ipairs(borders) do
    for colour = 1, colours do
      table.insert(rules, ("%d => ~%d"):format((border[1] - 1) * colours + colour, (border[2] - 1) * colours + colour))
    end
  end
  return rules
end

local function check_colouring(student, t, fewest_regions)
  for colours = 2, 4 do
    local regions = fewest_regions + colours - 2
    local borders, last = {}, regions * colours
    for region = 2, regions - 1 do -- a tree, so that it can be coloured; the last region is an island
      table.insert(borders, { math.random(region - 1), region })
    end
    local clauses = student.colouring(regions, borders, colours)
    t.ok(type(clauses) == "table", "Return a list of clauses.")
    for _, clause in ipairs(clauses) do
      t.ok(type(clause) == "table", "Each clause must be a list of literals.")
      for _, literal in ipairs(clause) do
        local is_known = math.type(literal) and literal % 1 == 0 and literal ~= 0 and math.abs(literal) <= last
        t.ok(is_known, ("There is no literal %s: the symbols are 1 to %d."):format(moonlab.show(literal), last))
      end
    end
    local rules = { { last, -last }, table.unpack(rules_of(regions, borders, colours)) }
    local same, model = logic.equivalent(rules, clauses)
    if not same then
      local painted, is_proper, has_two = {}, logic.evaluate(rules, model), false
      for region = 1, regions do
        painted[region] = {}
        for colour = 1, colours do
          if model[(region - 1) * colours + colour] then
            table.insert(painted[region], colour)
          end
        end
        has_two = has_two or #painted[region] > 1
      end
      local message = ("Your clauses %s these colours of the regions: %s."):format(
        is_proper and "forbid" or "allow",
        moonlab.show(painted)
      )
      t.fail(message, has_two and "nothing keeps a region from having two colours")
    end
  end
end

local function with(check, input)
  return function(student, t)
    check(student, t, input)
  end
end

return {
  title = "Propositional logic",
  submission = "reasoner.lua",
  withhold = { "logic" },
  work = 1e8,
  seconds = 20,
  questions = {
    { name = "holds", points = 2, check = with(check_holds, { "P", "Q", "R" }) },
    { name = "counterexample", points = 2, check = with(check_counterexample, { "P", "Q", "R", "S" }) },
    { name = "resolve", points = 2, check = with(check_resolve, 4) },
    { name = "dpll", points = 2, check = with(check_dpll, 5) },
    { name = "colouring", points = 2, check = with(check_colouring, 4) },
    -- BEGIN HIDDEN
    { name = "holds, of others", points = 2, hidden = true, check = with(check_holds, { "Hot", "Wet", "X1", "Y" }) },
    {
      name = "counterexample, of others",
      points = 2,
      hidden = true,
      check = with(check_counterexample, { "Hot", "Wet", "X1", "Y", "Z" }),
    },
    { name = "resolve, other clauses", points = 2, hidden = true, check = with(check_resolve, 6) },
    { name = "dpll, on other clauses", points = 2, hidden = true, check = with(check_dpll, 7) },
    { name = "colouring, of another map", points = 2, hidden = true, check = with(check_colouring, 7) },
    -- END HIDDEN
  },
}
