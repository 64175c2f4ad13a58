-- The questions of "Symbols and rules". To mark your work: moonlab grade assignment.lua symbols.lua

local SWAPS = { i = "you", you = "i", my = "your", your = "my", am = "are" }
local NOUNS = { "dog", "sister", "work", "garden", "car", "exam", "boat", "piano" }

local function any_of(list)
  return list[math.random(#list)]
end

local function shuffled(list)
  local other = {}
  for i, place in ipairs(ga.random(ga.permutation(#list))) do
    other[i] = list[place]
  end
  return other
end

local function drawn(count, list)
  local items = {}
  for i = 1, count do
    items[i] = any_of(list)
  end
  return items
end

local function words_of(sentence)
  local words = {}
  for word in sentence:gmatch("%S+") do
    table.insert(words, word)
  end
  return words
end

local function check_tower(student, t, discs)
  local from, to, spare = table.unpack(shuffled({ "left", "middle", "right" }))
  local moves, pegs = student.hanoi(discs, from, to, spare), { [from] = {}, [to] = {}, [spare] = {} }
  t.ok(type(moves) == "table", "Return a list of moves.")
  for size = discs, 1, -1 do
    table.insert(pegs[from], size)
  end
  for step, move in ipairs(moves) do
    if not (type(move) == "table" and pegs[move[1]] and pegs[move[2]]) then
      local is_nested = type(move) == "table" and (type(move[1]) == "table" or next(move) == nil)
      t.fail(
        ('Move %d is %s, but a move names two pegs, as {"left", "right"} does.'):format(step, moonlab.show(move)),
        is_nested and "a whole list of moves is added as one move; add them one by one"
      )
    end
    local disc, below = table.remove(pegs[move[1]]), pegs[move[2]]
    local which = ("Move %d, from %s to %s, "):format(step, move[1], move[2])
    t.ok(disc, which .. "finds no disc to take.")
    t.ok(#below == 0 or disc < below[#below], which .. "puts a disc on a smaller one.")
    table.insert(below, disc)
  end
  local swapped = #pegs[spare] == discs and "the tower ends on the spare peg"
  t.ok(#pegs[to] == discs, ("Only %d of the %d discs end on %s."):format(#pegs[to], discs, to), swapped)
  t.ok(#moves == (1 << discs) - 1, ("That takes %d moves, and %d are enough."):format(#moves, (1 << discs) - 1))
end

local function check_hanoi(student, t, most)
  for discs = 1, most do
    check_tower(student, t, discs)
  end
  check_tower(student, t, 0)
end

local function swapped(sentence, swaps)
  return (sentence:gsub("%a+", swaps))
end

local function check_swap(student, t, length)
  local sentence = "i think you like my " .. any_of(NOUNS)
  local words = words_of(sentence)
  local answer = student.swap(words, SWAPS)
  local twice = type(answer) == "table" and answer[1] == answer[3] and (answer[1] == "i" or answer[1] == "you")
  local mistakes = twice and { ["a word that was swapped is swapped back"] = answer } or {}
  t.equal(answer, words_of(swapped(sentence, SWAPS)), { mistakes = mistakes })
  t.unchanged(words)
  for count = 0, length do
    local swaps = { [any_of(NOUNS)] = any_of(NOUNS), [any_of(NOUNS)] = any_of(NOUNS) }
    words = drawn(count, NOUNS)
    t.equal(student.swap(words, swaps), words_of(swapped(table.concat(words, " "), swaps)))
  end
end

---The right answer comes from Lua's own patterns for strings, with a space on each side of each word.
---@return string[][]|false parts
local function parts_of(pattern, words)
  local function spaced(list)
    return (table.concat(list, " "):gsub("(%S+) ?", " %1 "))
  end
  local parts = { spaced(words):find("^" .. spaced(pattern):gsub(" %* ", "(.-)") .. "$") }
  local taken = {}
  for i = 3, #parts do
    taken[i - 2] = words_of(parts[i])
  end
  return parts[1] ~= nil and taken
end

-- Each case has a pattern, a sentence, and perhaps a known mistake with the parts that it gives. A to D are nouns.
local MATCHES = {
  { "A B", "A B" },
  { "A B", "A C" },
  { "* A *", "B C A D" },
  { "* A *", "B C D" },
  { "A * B *", "A B C", "a star may also take no words", false },
  { "A *", "A", "a star may also take no words", false },
  { "* A *", "B A C A D", "the first star takes as many words as it can, not as few", { "B A C", "D" } },
  { "* A B *", "C A C A B D", "when the rest does not fit, a star must try again with more words", false },
  { "* A", "B A C", "the pattern must fit the whole sentence, with no word left over", { "B" } },
  { "A B", "A" },
}

local NO_FIT = "Above, false stands for nil, which means no fit. A fit has a list for each star, so with none it is {}."

local function check_match(student, t, length)
  local nouns = shuffled(NOUNS)
  local function filled(letters)
    return words_of(letters:gsub("%u", { A = nouns[1], B = nouns[2], C = nouns[3], D = nouns[4] }))
  end
  for _, case in ipairs(MATCHES) do
    local pattern, words, wrong = filled(case[1]), filled(case[2]), case[4] and {}
    for i, letters in ipairs(case[4] or {}) do
      wrong[i] = filled(letters)
    end
    local mistakes = case[3] and { [case[3]] = wrong } or {}
    t.equal(student.match(pattern, words) or false, parts_of(pattern, words), { hint = NO_FIT, mistakes = mistakes })
    t.unchanged(pattern)
    t.unchanged(words)
  end
  for _ = 1, 40 do
    local pattern = drawn(math.random(0, 5), { "*", "*", nouns[1], nouns[2] })
    local words = drawn(math.random(0, length), { nouns[1], nouns[2] })
    t.equal(student.match(pattern, words) or false, parts_of(pattern, words), NO_FIT)
  end
end

local RULES = {
  { rank = 0, pattern = { "*", "because", "*" }, reply = { "is", "that", "why", 1 } },
  { rank = 3, pattern = { "*", "i", "am", "*" }, reply = { "why", "are", "you", 2 } },
  { rank = 5, pattern = { "*", "hates", "*" }, reply = { "what", "makes", 1, "hate", 2 } },
  { rank = 3, pattern = { "*", "says", "*" }, reply = { "i", "wonder", "why", 1, "says", "so" } },
}

-- Each case has a sentence, its right reply, and the replies of known mistakes. N is a noun.
local REPLIES = {
  { "i am sad", "why are you sad", { ["the reply's own words are swapped too"] = "why are i sad" } },
  { "i am like my N", "why are you like your N", { ["the stars' words are not swapped"] = "why are you like my N" } },
  { "my N hates your N", "what makes your N hate my N" },
  { "nice N", "tell me about your N" },
  { "i left because of my N", "is that why you left" },
  { "my N says no", "i wonder why your N says so" },
  {
    "i am sure my N hates it",
    "what makes you are sure your N hate it",
    { ["the first rule that fits is taken, whatever its rank"] = "why are you sure your N hates it" },
  },
  {
    "my N says i am tired",
    "why are you tired",
    { ["of rules of equal rank, the last is taken"] = "i wonder why your N says so" },
  },
}

local function check_reply(student, t, length)
  for _, case in ipairs(REPLIES) do
    local nouns, mistakes = table.concat(drawn(math.random(length), NOUNS), " "), {}
    local function filled(sentence)
      return words_of(sentence:gsub("N", nouns))
    end
    for name, wrong in pairs(case[3] or {}) do
      mistakes[name] = filled(wrong)
    end
    local script = { swaps = SWAPS, rules = RULES, fallback = filled("tell me about your N") }
    t.equal(student.reply(script, filled(case[1])), filled(case[2]), {
      hint = "The script's rules and swaps are RULES and SWAPS in assignment.lua.",
      mistakes = mistakes,
    })
    t.unchanged(script)
  end
end

---@return string term As Prolog writes it, such as "on(a, X)".
local function term(goal)
  return ("%s(%s)"):format(goal[1], table.concat(goal, ", ", 2))
end

local function check_unify(student, t, length)
  local a, b = table.unpack(shuffled(NOUNS))
  local cases = {
    { { "on", "X", "Top" }, { "on", a, b }, {} },
    { { "on", "X", b }, { "under", a, b }, {} },
    { { "on", "X", b }, { "on", a, b }, { Y = a } },
    { { "on", "X", "X" }, { "on", a, b }, {}, "a variable that has a value is given another" },
    { { "on", "X" }, { "on", a, b }, {}, "a goal and a fact of different lengths can never be equal" },
    { { "on", "X", "Y" }, { "on", a }, {} },
  }
  for _ = 1, 30 do
    local goal, fact = drawn(length, { "X", "Y", "Z", a }), drawn(length, { a, a, b })
    table.insert(cases, { { "has", table.unpack(goal) }, { "has", table.unpack(fact) }, { Z = any_of({ a, b }) } })
  end
  local prolog = logic.program("")
  for _, case in ipairs(cases) do
    local goal, fact, bindings = table.unpack(case)
    local question = term(goal) .. " = " .. term(fact)
    for variable, value in pairs(bindings) do
      question = ("%s = %s, %s"):format(variable, value, question)
    end
    local answer, expected = student.unify(goal, fact, bindings), prolog:ask(question)
    t.unchanged(bindings)
    if expected then
      t.equal(answer, setmetatable(expected, nil))
    else
      t.ok(not answer, "The goal cannot be made equal to the fact, so return nil.", case[4])
    end
  end
end

local function rule(head, ...)
  local body = {}
  for i, goal in ipairs({ ... }) do
    body[i] = words_of(goal)
  end
  return { head = words_of(head), body = body }
end

local BLOCK_RULES = {
  rule("covered Y yes", "above X Y", "colour X red"),
  rule("above X Y", "on X Z", "above Z Y"),
  rule("above X Y", "on X Y"),
  rule("matches X Y", "on X Y", "colour X C", "colour Y C"),
}

---@return table<string, boolean> terms Of all that Prolog can prove.
local function provable(facts, rules)
  local clauses, terms = { ":- dynamic on/2, colour/2, above/2, covered/2, matches/2." }, {}
  for _, fact in ipairs(facts) do
    table.insert(clauses, ":- assertz(" .. term(fact) .. ").")
  end
  for _, each in ipairs(rules) do
    local goals = {}
    for i, goal in ipairs(each.body) do
      goals[i] = term(goal)
    end
    table.insert(clauses, (":- assertz((%s :- %s))."):format(term(each.head), table.concat(goals, ", ")))
  end
  local question = "member(Name, [on, colour, above, covered, matches]), call(Name, X, Y)"
  for answer in logic.program(table.concat(clauses, "\n")):query(question) do
    terms[term({ answer.Name, answer.X, answer.Y })] = true
  end
  return terms
end

---@param known? string The mistake to name when facts are missing, though all the given ones are there.
local function check_facts(student, t, facts, rules, known)
  local answer, expected, seen = student.derive(facts, rules), provable(facts, rules), {}
  t.ok(type(answer) == "table", "Return a list of facts.")
  for _, fact in ipairs(answer) do
    local is_fact = type(fact) == "table" and pcall(term, fact)
    t.ok(is_fact and expected[term(fact)], moonlab.show(fact) .. " does not follow from the facts and the rules.")
    t.ok(not seen[term(fact)], moonlab.show(fact) .. " is listed twice.", "a fact that is known is added again")
    seen[term(fact)] = true
  end
  for _, fact in ipairs(facts) do
    t.ok(seen[term(fact)], moonlab.show(fact) .. " is missing.", "the given facts belong in the list too")
  end
  for missing in pairs(expected) do
    t.ok(seen[missing], missing .. " follows, and is missing.", known)
  end
  t.unchanged(facts)
end

local function check_derive(student, t, height)
  local blocks, facts = shuffled(words_of("a b c d e f g h")), {}
  for level = 1, height do
    table.insert(facts, { "colour", blocks[level], level <= 2 and "red" or any_of({ "red", "blue" }) })
    if level > 1 then
      table.insert(facts, { "on", blocks[level - 1], blocks[level] })
    end
  end
  -- Here no rule needs what another has concluded.
  local sound = t.part(0.5, function()
    check_facts(student, t, shuffled(facts), { BLOCK_RULES[3], BLOCK_RULES[4] })
  end)
  t.part(0.5, function()
    local known = sound and "new facts lead to more, so go on until a round adds nothing"
    check_facts(student, t, shuffled(facts), BLOCK_RULES, known)
  end)
end

local function sized(check, size)
  return function(student, t)
    check(student, t, size)
  end
end

return {
  title = "Symbols and rules",
  submission = "symbols.lua",
  withhold = { "eliza", "logic", "search" },
  work = 5e7,
  seconds = 20,
  questions = {
    { name = "hanoi", points = 2, check = sized(check_hanoi, 4) },
    { name = "swap", check = sized(check_swap, 4) },
    { name = "match", points = 2, check = sized(check_match, 4) },
    { name = "reply", points = 2, check = sized(check_reply, 1) },
    { name = "unify", check = sized(check_unify, 2) },
    { name = "derive", points = 2, check = sized(check_derive, 4) },
    -- BEGIN HIDDEN
    { name = "hanoi, with more discs", points = 2, hidden = true, check = sized(check_hanoi, 9) },
    { name = "swap, in longer sentences", hidden = true, check = sized(check_swap, 12) },
    { name = "match, with longer sentences", points = 2, hidden = true, check = sized(check_match, 8) },
    { name = "reply, to longer sentences", points = 2, hidden = true, check = sized(check_reply, 3) },
    { name = "unify, with longer facts", hidden = true, check = sized(check_unify, 4) },
    { name = "derive, for a higher tower", points = 2, hidden = true, check = sized(check_derive, 7) },
    -- END HIDDEN
  },
}
