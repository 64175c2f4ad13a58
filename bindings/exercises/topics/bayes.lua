-- A Bayes net of four variables: a joint probability, a posterior, and d-separation.
local prob = require("moonlab.prob")

local NAMES, LEAST_SHIFT = { "A", "B", "C", "D" }, 0.05
local SHAPES = {
  { {}, {}, { "A", "B" }, { "C" } },
  { {}, { "A" }, { "A", "B" }, { "C" } },
  { {}, {}, { "A", "B" }, { "B" } },
  { {}, { "A" }, { "B" }, { "B", "C" } },
}

---@param value boolean
---@return string
local function letter(value)
  return value and "T" or "F"
end

---@param net moonlab.prob.Network
---@return moonlab.exercises.Block
local function tables_of(net)
  local rows = {}
  for _, entry in ipairs(net:entries()) do
    for _, row in
      ipairs(entry.table --[[@as table]])
    do
      local case = {}
      for place, parent in ipairs(entry.parents) do
        case[place] = ("%s = %s"):format(parent, letter(row[place]))
      end
      table.insert(rows, { entry[1], case[1] and table.concat(case, ", ") or "(no parents)", row[#case + 1] })
    end
  end
  return { header = { "variable", "its parents", "chance of T" }, rows = rows }
end

---The product of the entries for these values. Each entry has one decimal, so nothing is rounded.
---@param net moonlab.prob.Network
---@param values table<string, boolean>
---@return string
local function product_for(net, values)
  local factors = {}
  for _, name in ipairs(NAMES) do
    if values[name] ~= nil then
      table.insert(factors, ("%.1f"):format(net:chance(name, values[name], values)))
    end
  end
  return ("%s = %." .. #factors .. "f"):format(table.concat(factors, " × "), prob.probability(net, values).probability)
end

---@param net moonlab.prob.Network
---@param given string[]
---@return string
local function verdict(net, given)
  local independent, path = prob.independent(net, "A", "D", { given = given })
  return independent and "yes: every path is blocked" or ("no: %s is active"):format(path)
end

---@param random moonlab.exercises.Random
---@return moonlab.exercises.Exercise?
return function(random)
  local shape, entries, values, words = SHAPES[random(#SHAPES)], {}, {}, {}
  for place, name in ipairs(NAMES) do
    entries[place] = { name, parents = shape[place] }
    entries[place].table = function()
      return random(9) / 10
    end
    values[name] = random(2) == 1
    words[place] = ("%s = %s"):format(name, letter(values[name]))
  end
  local net, given, terms = prob.network(entries), { C = random(2) == 1 }, {}
  local posterior = prob.query(net, "A", { given = given }).distribution[true]
  if math.abs(posterior - net:chance("A", true)) < LEAST_SHIFT or math.abs(1000 * posterior % 1 - 0.5) < 0.01 then
    return nil
  end
  for case = 0, 3 do
    local a, b = case < 2, case % 2 == 0
    terms[case + 1] = { letter(a), letter(b), product_for(net, { A = a, B = b, C = given.C }) }
  end
  local with_a = prob.probability(net, { A = true, C = given.C }).probability
  local ratio = ("%.3f / %.3f = %.3f"):format(with_a, prob.probability(net, given).probability, posterior)
  local asks = {
    ("(a) P(%s):"):format(table.concat(words, ", ")),
    ("(b) P(A = T | C = %s), to three decimals:"):format(letter(given.C)),
    "(c) Do the arrows alone make A and D independent, given B?",
    "(d) And given C, and not B?",
  }
  return {
    title = "A Bayes net",
    sheet = {
      "Each variable of this Bayes net is T or F. An arrow leads to it from each of its parents.",
      tables_of(net),
      { ask = asks[1] },
      { ask = asks[2] },
      { ask = asks[3] },
      { ask = asks[4] },
    },
    key = {
      { ask = asks[1], answer = product_for(net, values) },
      "D sums to 1, so it is left out.",
      { header = { "A", "B", ("P(A, B, C = %s)"):format(letter(given.C)) }, rows = terms },
      { ask = asks[2], answer = ratio },
      { ask = asks[3], answer = verdict(net, { "B" }) },
      { ask = asks[4], answer = verdict(net, { "C" }) },
    },
  }
end
