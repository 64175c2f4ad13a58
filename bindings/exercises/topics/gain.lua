-- The information gain of three attributes, on eight examples.
local data = require("moonlab.data")
local tree = require("moonlab.tree")

local EXAMPLES, CLEAR_LEAD = 8, 0.05
local HEADER = { "sky", "wind", "day", "cycle" }
local VALUES = { { "sun", "cloud", "rain" }, { "calm", "gale" }, { "work", "rest" }, { "yes", "no" } }

---@param rows string[][]
---@param column? integer With `value`, only the rows that have it there.
---@param value? string
---@return integer yes
---@return integer no
---@return number bits
local function tally(rows, column, value)
  local counts, bits = { yes = 0, no = 0 }, 0
  for _, row in ipairs(rows) do
    counts[row[#row]] = counts[row[#row]] + ((not column or row[column] == value) and 1 or 0)
  end
  for _, count in ipairs({ counts.yes, counts.no }) do
    bits = bits + (count > 0 and count / (counts.yes + counts.no) * math.log((counts.yes + counts.no) / count, 2) or 0)
  end
  return counts.yes, counts.no, bits
end

---The key works with the figures that it prints, as a student does, so they are kept as whole thousandths.
---@param bits number
---@return integer
local function thousandths(bits)
  return math.floor(1000 * bits + 0.5)
end

---@param rows string[][]
---@param column integer
---@return string? branches Nil when one of them has under two examples.
---@return string? terms
---@return integer? remainder In thousandths.
local function split(rows, column)
  local branches, terms, sum = {}, {}, 0
  for i, value in ipairs(VALUES[column]) do
    local yes, no, bits = tally(rows, column, value)
    if yes + no < 2 then
      return nil
    end
    branches[i], terms[i] = ("%s %d:%d"):format(value, yes, no), ("%d/%d × %.3f"):format(yes + no, EXAMPLES, bits)
    sum = sum + (yes + no) * thousandths(bits)
  end
  return table.concat(branches, ", "), table.concat(terms, " + "), (sum + EXAMPLES // 2) // EXAMPLES
end

---@param random moonlab.exercises.Random
---@return moonlab.exercises.Exercise?
return function(random)
  local rows, working = {}, {}
  for i = 1, EXAMPLES do
    rows[i] = {}
    for column, values in ipairs(VALUES) do
      rows[i][column] = values[random(#values)]
    end
  end
  local yes, no, bits = tally(rows)
  if math.min(yes, no) < 3 or not (split(rows, 1) and split(rows, 2) and split(rows, 3)) then
    return nil
  end
  local gains, ranked = tree.gains(data.table({ columns = HEADER, rows = rows })), { table.unpack(HEADER, 1, 3) }
  table.sort(ranked, function(a, b)
    return gains[a] > gains[b]
  end)
  local first, second, third = gains[ranked[1]], gains[ranked[2]], gains[ranked[3]]
  if first > bits - CLEAR_LEAD or first < second + CLEAR_LEAD or second < third + 0.01 then
    return nil
  end
  local answers = {}
  for column = 1, 3 do
    local name, branches, terms, remainder = HEADER[column], split(rows, column)
    local gain, exact = thousandths(bits) - remainder, thousandths(gains[name])
    working[column] = { name, branches, ("%s = %.3f"):format(terms, remainder / 1000) }
    answers[column] = ("%s %.3f"):format(name, gain / 1000)
    if gain ~= exact then
      answers[column] = ("%s (%.3f if rounded only at the end)"):format(answers[column], exact / 1000)
    end
  end
  local asks = { "(a) The entropy of cycle:", "(b) The gain of each attribute:", "(c) The attribute at the root:" }
  return {
    title = "Information gain",
    sheet = {
      "ID3 is to learn from these days whether to cycle. Work in bits, to three decimals. The entropy of a set is "
        .. "−Σ p log₂ p, over the shares p of its classes.",
      { header = HEADER, rows = rows },
      { ask = asks[1] },
      { ask = asks[2] },
      { ask = asks[3] },
    },
    key = {
      { ask = asks[1], answer = ("%.3f, for %d yes and %d no"):format(bits, yes, no) },
      { header = { "attribute", "branches (yes:no)", "entropy that remains" }, rows = working },
      { ask = asks[2], answer = table.concat(answers, ", ") },
      { ask = asks[3], answer = ranked[1] },
    },
  }
end
