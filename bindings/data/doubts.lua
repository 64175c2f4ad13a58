-- Judges what a pass over a table's cells found: stray words, decimal marks, totals, spellings.
local columns = require("moonlab.data.columns")
local native = require("moonlab.native.data")
local show = require("moonlab.support.show")

local M = {}

---@class moonlab.data.Sighting
---@field line integer
---@field text string

---@class moonlab.data.Evidence
---@field numbers integer Cells.
---@field words integer Cells.
---@field levels integer Different words.
---@field whole? boolean With `code`: whether no number is a fraction.
---@field word? moonlab.data.Sighting The first.
---@field point? moonlab.data.Sighting Such as 1.5.
---@field comma? moonlab.data.Sighting Such as 1,5.
---@field maybe_point? moonlab.data.Sighting Such as 1.234.
---@field maybe_comma? moonlab.data.Sighting Such as 1,234.
---@field code? moonlab.data.Sighting Such as 00123.

---@param words string
---@return table<string, boolean>
local function set_of(words)
  local set = {}
  for word in words:gmatch("%S+") do
    set[word] = true
  end
  return set
end

local MISSING_WORDS = set_of("n/a n.a. na nan null nil none missing unknown - -- . — – inf -inf #n/a #div/0! #value!")
local TOTAL_WORDS = set_of("total totals sum average mean summe gesamt")
local ORDINALS = set_of("st nd rd th")
local FEW_LEVELS, LONGEST_UNIT = 30, 10

---@param cell string
---@return string? unit Of a cell such as "2.5 kg".
---@return boolean? is_apart Whether a space stands before it.
local function unit_of(cell)
  local number, space, unit = cell:gsub("\u{A0}", " "):match("^(.*%d)( ?)([%a\128-\255][%a/\128-\255]*)$")
  if number and #unit <= LONGEST_UNIT and not ORDINALS[unit] and native.is_number(number) then
    return unit, space ~= ""
  end
end

---@param source moonlab.data.Source
---@param heading moonlab.data.PlannedColumn
---@param word moonlab.data.Sighting
local function explain_word(source, heading, word)
  local shown, name = show.brief(word.text), show.brief(heading.name)
  if heading.levels then
    source.fail("line %d has %s for %s, which its @attribute line does not list.", word.line, shown, name)
  end
  source.fail(
    "line %d has %s in %s, a column of numbers.\nCorrect it, or add one of:\n"
      .. '  missing = { %s } if it stands for a missing value\n  types = { %s = "category" } if these are categories\n'
      .. "  skip = { %d } to leave the line out",
    word.line, shown, name, shown, columns.as_key(heading.name), word.line
  )
end

---Whether the words among a column's numbers look like slips, and not like categories such as 2, 4, "more".
---@param found moonlab.data.Evidence
---@param distinct? integer Different numbers, once they are known.
---@return boolean
local function are_strays(found, distinct)
  if found.levels <= 2 and MISSING_WORDS[found.word.text:lower()] then
    return true
  elseif distinct and distinct > 10 and found.levels <= math.max(2, distinct / 10) then
    return true
  end
  return found.words <= math.max(1, found.numbers / 10)
end

---@param plan moonlab.data.Plan
---@param evidence moonlab.data.Evidence[]
---@return table<string, moonlab.data.Sighting> marks The first sighting of each kind among the numbers.
local function marks_of(plan, evidence)
  local marks = {}
  for place, found in ipairs(evidence) do
    if not plan.columns[place].mixed then
      for _, mark in ipairs({ "point", "comma", "maybe_point", "maybe_comma" }) do
        marks[mark] = marks[mark] or found[mark]
      end
    end
  end
  return marks
end

---@param source moonlab.data.Source
---@param plan moonlab.data.Plan
---@param evidence moonlab.data.Evidence[]
---@return string? decimal The mark to read again with.
local function settle_decimal(source, plan, evidence)
  local marks = marks_of(plan, evidence)
  local point, comma = marks.point, marks.comma
  if point and comma then
    source.fail(
      'line %d has %s and line %d has %s, so the decimal mark differs.\nCorrect one, or add decimal = "." or ",".',
      point.line, point.text, comma.line, comma.text
    )
  elseif point then -- Only a number that was first read with the other mark calls for a second reading.
    return marks.maybe_comma and "."
  elseif comma then
    return marks.maybe_point and ","
  end
  local doubt = marks.maybe_comma or plan.separator == ";" and marks.maybe_point
  if doubt then
    source.fail(
      'line %d has %s, which may be a fraction or thousands.\nSay which mark is the decimal one: decimal = "." or ",".',
      doubt.line, doubt.text
    )
  end
  return nil
end

---Whether a column of whole numbers has digits that a number would not keep, as postcodes and identifiers do.
---@param found moonlab.data.Evidence
---@return boolean
local function holds_codes(found)
  local lacks_values = found.word and MISSING_WORDS[found.word.text:lower()]
  return found.whole == true and not found.point and not lacks_values
end

---Raises about what is ambiguous, and writes what has become clear into the plan.
---@param source moonlab.data.Source
---@param plan moonlab.data.Plan
---@param evidence moonlab.data.Evidence[]
---@return boolean again Whether the cells must be read once more.
function M.settle(source, plan, evidence)
  local again = false
  for place, found in ipairs(evidence) do
    local heading = plan.columns[place]
    local unit = found.word and heading.typed and found.words > found.numbers and unit_of(found.word.text)
    if unit and not (heading.unit or heading.levels) then
      heading.unit, again = unit, true
    elseif not heading.type and holds_codes(found) then
      heading.type, again = "category", true
    elseif found.word and (heading.type or found.numbers > 0 and are_strays(found)) then
      explain_word(source, heading, found.word)
    elseif found.word and found.numbers > 0 then
      heading.type, heading.mixed, again = "category", found, true
    elseif heading.mixed and are_strays(heading.mixed, found.levels - heading.mixed.levels) then
      explain_word(source, heading, heading.mixed.word)
    end
  end
  if not plan.decimal then
    plan.decimal = settle_decimal(source, plan, evidence)
    return again or plan.decimal ~= nil
  end
  return again
end

---@param level string
---@return boolean
local function is_amount(level)
  local bare, signs = level:gsub("[$%%]", "")
  for _, sign in ipairs({ "€", "£", "¥" }) do
    local rest, count = bare:gsub(sign, "")
    bare, signs = rest, signs + count
  end
  return signs == 1 and native.is_number(require("moonlab.support.text").trim(bare))
end

---Whether most of a column's words are like 2 kg. Those like 1A, 2A, 1B, 2B are not.
---@param first string
---@param levels string[]
---@return boolean
local function are_measures(first, levels)
  local usual, words, measures = unit_of(first), 0, 0
  if not usual then
    return false
  end
  for _, level in ipairs(levels) do
    local unit, is_apart = unit_of(level)
    if not native.is_number(level) then
      words = words + 1
    end
    if unit == usual or is_apart then
      measures = measures + 1
    end
  end
  return measures >= 2 and measures > words * 3 / 4
end

---@param levels string[]
---@return boolean
local function are_numbers_or_missing(levels)
  for _, level in ipairs(levels) do
    if not (MISSING_WORDS[level:lower()] or native.is_number(level)) then
      return false
    end
  end
  return true
end

---@param source moonlab.data.Source
---@param heading moonlab.data.PlannedColumn
---@param levels string[]
local function check_spellings(source, heading, levels)
  local spellings = {}
  for _, level in ipairs(levels) do
    local plain = level:lower():gsub("(%a)%.$", "%1")
    if spellings[plain] and #plain > 1 then
      source.fail(
        '%s has both %s and %s.\nSpell them alike, or add types = { %s = "category" } if they do differ.',
        show.brief(heading.name), show.brief(spellings[plain]), show.brief(level), columns.as_key(heading.name)
      )
    end
    spellings[plain] = level
  end
end

---Raises when a column of categories looks like one of amounts, or spells one word in two ways.
---@param source moonlab.data.Source
---@param heading moonlab.data.PlannedColumn
---@param found moonlab.data.Evidence
---@param d moonlab.Dataset
---@param place integer
local function review_words(source, heading, found, d, place)
  local word, has_few_levels = (heading.mixed or found).word, found.levels <= FEW_LEVELS
  if not word then
    return
  end
  local levels = {}
  if has_few_levels or heading.mixed or unit_of(word.text) then
    levels = native.heading(d, place).levels or {}
  end
  if type(levels[1]) == "boolean" then
    return
  elseif is_amount(word.text) or are_measures(word.text, levels) then
    source.fail(
      'line %d has %s in %s.\nAdd types = { %s = "number" } to read the number alone, or "category" to keep it all.',
      word.line, show.brief(word.text), show.brief(heading.name), columns.as_key(heading.name)
    )
  elseif heading.mixed and are_numbers_or_missing(levels) then
    explain_word(source, heading, word)
  elseif has_few_levels then
    check_spellings(source, heading, levels)
  end
end

---Raises about a table that was read without trouble, and yet is probably not what was meant.
---@param source moonlab.data.Source
---@param plan moonlab.data.Plan
---@param d moonlab.Dataset
---@param evidence moonlab.data.Evidence[]|{ last: moonlab.data.Sighting }
function M.review(source, plan, d, evidence)
  for place, found in ipairs(evidence) do
    review_words(source, plan.columns[place], found, d, place)
  end
  local last, first = evidence.last, evidence[1]
  local opening = last.text:lower():gsub("^grand ", ""):gsub(":$", "")
  if first.word and #d > 2 and TOTAL_WORDS[opening] then
    local summary = native.summary(d, 1)
    if summary.levels[#summary.levels] == last.text and summary.counts[#summary.counts] == 1 then
      source.fail(
        'line %d begins with %s, like a row of totals.\nLeave it out with skip = { %d }, or keep it with '
          .. 'types = { %s = "category" }.',
        last.line, show.brief(last.text), last.line, columns.as_key(plan.columns[1].name)
      )
    end
  end
end

return M
