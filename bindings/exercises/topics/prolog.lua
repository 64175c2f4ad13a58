-- Six facts and two rules: Prolog's answers in order, a proof, and forward chaining.
local containers = require("moonlab.support.containers")
local draws = require("moonlab.exercises.draws")
local logic = require("moonlab.logic")

local TOWNS, ROADS, FEWEST_ANSWERS, MOST_ANSWERS = { "a", "b", "c", "d", "e", "f" }, 6, 6, 7
local RULES = "reach(X, Y) :- road(X, Y).\nreach(X, Y) :- road(X, Z), reach(Z, Y)."

---Every road leads to a later town of the list, so Prolog never goes round in a circle.
---@param random moonlab.exercises.Random
---@param towns string[]
---@return string[] facts
local function draw_roads(random, towns)
  local facts = {}
  for from = 1, #towns do
    for to = from + 1, math.min(from + 3, #towns) do
      table.insert(facts, ("road(%s, %s)."):format(towns[from], towns[to]))
    end
  end
  return { table.unpack(draws.shuffle(random, facts), 1, ROADS) }
end

---@param proof table
---@param leaves string[] They are added to this list.
---@return string[] leaves
local function facts_in(proof, leaves)
  if proof.by == "fact" then
    table.insert(leaves, (proof.goal:gsub(", ?", ", ")))
  end
  for _, child in ipairs(proof.children or {}) do
    facts_in(child, leaves)
  end
  return leaves
end

---A fact is first derived in the round whose number is the length of its shortest way.
---@param program moonlab.logic.Program
---@return any[][] rounds
---@return integer facts
local function forward_rounds(program)
  local all, ways = program:solve("reach(X, Y)", { proofs = true }), {}
  for i, answer in ipairs(all.answers) do
    ways[i] = { pair = ("(%s, %s)"):format(answer.X, answer.Y), length = #facts_in(all.proofs[i], {}) }
  end
  local rounds, known = {}, containers.set({})
  for round = 1, #TOWNS do
    local new = {}
    for _, way in ipairs(ways) do
      if way.length == round and known:add(way.pair) then
        table.insert(new, way.pair)
      end
    end
    if #new > 0 then
      table.sort(new)
      table.insert(rounds, { round, table.concat(new, " ") })
    end
  end
  return rounds, #known
end

---@param random moonlab.exercises.Random
---@return moonlab.exercises.Exercise?
return function(random)
  local towns = draws.shuffle(random, { table.unpack(TOWNS) })
  local facts = draw_roads(random, towns)
  local source = ("%s\n%s\n\n%s"):format(table.concat(facts, "  ", 1, 3), table.concat(facts, "  ", 4), RULES)
  local program, start, goal = logic.program(source), towns[1], towns[#towns]
  local run = program:solve(("reach(%s, Y)"):format(start), { proofs = true })
  local answers, working, first_proof = {}, {}, nil
  for i, answer in ipairs(run.answers) do
    local roads = facts_in(run.proofs[i], {})
    answers[i], working[i] = answer.Y, { "Y = " .. answer.Y, table.concat(roads, ", ") }
    if answer.Y == goal and not first_proof then
      first_proof = roads
    end
  end
  -- Some town must be found twice, and the proof must use the second rule twice.
  if #answers < FEWEST_ANSWERS or #answers > MOST_ANSWERS or not first_proof or #first_proof < 3 then
    return nil
  end
  local rounds, count = forward_rounds(program)
  local asks = {
    ("(a) Prolog's answers to reach(%s, Y), in order and with any repeats:"):format(start),
    ("(b) The facts in its first proof of reach(%s, %s):"):format(start, goal),
    "(c) Forward chaining applies the rules until nothing is new. How many reach facts does it find?",
  }
  return {
    title = "Facts and rules",
    sheet = {
      "Each fact is a one-way road, from its first town to its second. "
        .. 'Read ":-" as "if", a comma between goals as "and", and a capital as a variable. '
        .. "Prolog tries the clauses in the order in which they are written, and a rule's goals from left to right. "
        .. "After each answer, and at each dead end, it goes back to its latest choice.",
      { listing = source },
      { ask = asks[1] },
      { ask = asks[2] },
      { ask = asks[3] },
    },
    key = {
      { ask = asks[1], answer = table.concat(answers, ", ") },
      { header = { "answer", "the facts that prove it" }, rows = working },
      { ask = asks[2], answer = table.concat(first_proof, ", ") },
      { ask = asks[3], answer = tostring(count) },
      { header = { "round", "new facts about reach" }, rows = rounds },
    },
  }
end
