-- Finds the separator, the title and the header of a table in text, from its first records.
local native = require("moonlab.native.data")
local text = require("moonlab.support.text")

local M = {}

---@class moonlab.data.Record
---@field line integer
---@field [integer] string

local FEW, MANY, MOST_CELLS = 40, 300, 20000
local UNLIKELY = 1 / 20

---@param source moonlab.data.Source
---@param separator string
---@param most integer
---@return moonlab.data.Record[] records
---@return string? fault What ended them early.
local function sample(source, separator, most)
  local records, cells = {}, 0
  local plan = { separator = separator, above = source.above, skipped = source.skipped }
  local _, fault = native.records(source.bytes, plan, function(record)
    records[#records + 1], cells = record, cells + #record
    return #records < most and (cells < MOST_CELLS or #records < 4)
  end)
  return records, fault
end

---@param record moonlab.data.Record
---@return integer count Of the cells with something in them.
---@return integer last The place of the last of these.
local function filled(record)
  local count, last = 0, 0
  for place, cell in ipairs(record) do
    if cell ~= "" then
      count, last = count + 1, place
    end
  end
  return count, last
end

---The width that accounts for the most cells, and the share of the records that have it.
---@param records moonlab.data.Record[]
---@return integer width
---@return number share
local function usual_width(records)
  local counts, best = { 0 }, 1
  for _, record in ipairs(records) do
    local width = #record
    counts[width] = (counts[width] or 0) + 1
    best = (width - 1) * counts[width] > (best - 1) * counts[best] and width or best
  end
  return best, counts[best] / math.max(1, #records)
end

---Whether words between spaces make a better table than the best of the other separators.
---@param source moonlab.data.Source
---@param rival? { separator: string, share: number, last: moonlab.data.Record }
---@return boolean
local function is_spaced(source, rival)
  if rival and not (rival.separator == "\t" and rival.last[1]:find("%d%.?  +[%d?-]")) then
    return false
  end
  local records = sample(source, " ", FEW)
  local width, share = usual_width(records)
  if width == 1 or share <= 0.5 then
    return false
  end
  local last = records[#records]
  return not source.name:lower():find("%.[ct]sv") or native.is_number(last[1]) and native.is_number(last[2] or "")
end

---A tie goes to the earlier, since commas also stand inside numbers.
local SEPARATORS = { "\t", ";", "|", "," }

---@param source moonlab.data.Source
---@return string
local function find_separator(source)
  local best
  for _, separator in ipairs(SEPARATORS) do
    local records, fault = sample(source, separator, FEW)
    local width, share = usual_width(records)
    local opens = records[1] and #records[1] > 1
    share = fault and share / 2 or share
    local plausible = width > 1 and (opens or share > 0.25 and separator ~= source.given.decimal)
    if plausible and share > (best and best.share or 0) then
      best = { separator = separator, share = share, last = records[#records] }
    end
  end
  if is_spaced(source, best) then
    return " "
  end
  return best and best.separator or source.given.decimal == "," and ";" or ","
end

---What the records below `first` have in one column. `novelty` is the chance that one more row brings a new word,
---which by Good and Turing goes with the share of the words that were seen once. A word with no digit is no row
---of a column of dates or measures.
---@param source moonlab.data.Source
---@param records moonlab.data.Record[]
---@param first integer
---@param place integer
---@return { numeric: boolean, fractions: boolean, recurs: boolean, repetitive: boolean, novelty: number }
local function survey(source, records, first, place)
  local numbers, words, distinct, repeated, fractions, seen = 0, 0, 0, 0, false, {}
  local top, all_digits = records[first][place], true
  for r = first + 1, #records do
    local cell = records[r][place] or ""
    if not source.is_missing[cell] then
      all_digits = all_digits and cell:find("^%d") ~= nil
      if native.is_number(cell) then
        numbers, fractions = numbers + 1, fractions or cell:find("[.,]") ~= nil
      else
        local times = (seen[cell] or 0) + 1
        words, seen[cell] = words + 1, times
        distinct, repeated = distinct + (times == 1 and 1 or 0), repeated + (times == 2 and 1 or 0)
      end
    end
  end
  return {
    numeric = numbers > 0 and words <= math.max(1, numbers / 10),
    fractions = fractions,
    recurs = seen[top] ~= nil,
    novelty = all_digits and words > 0 and not top:find("%d") and 0 or (distinct - repeated + 1) / (words + 1),
    repetitive = words >= 20 and distinct <= words / 10,
  }
end

---Years, or 0, 1, 2 above fractions, may name columns.
---@param numbers string[]
---@param fractions boolean
---@return boolean
local function counts_up(numbers, fractions)
  for i, cell in ipairs(numbers) do
    if not cell:find("^%d+$") or tonumber(cell) ~= tonumber(numbers[1]) + i - 1 then
      return false
    end
  end
  return #numbers >= 2 and numbers[1]:find("^[12][09]%d%d$") ~= nil or #numbers >= 3 and fractions and numbers[1] == "0"
end

---Whether an option calls a column by one of the record's cells.
---@param given moonlab.data.ReadOptions
---@param record moonlab.data.Record
---@return boolean
local function is_referred_to(given, record)
  local dropped = type(given.drop) == "table" and given.drop[1] or given.drop
  local named = given.columns and tostring(given.columns[1]):lower()
  for _, cell in ipairs(record) do
    if cell == given.target or cell == dropped or given.types and given.types[cell] or cell:lower() == named then
      return true
    end
  end
  return false
end

---@param source moonlab.data.Source
---@param records moonlab.data.Record[]
---@param first integer
---@return boolean? is_header Nil when that is in doubt.
---@return boolean? above_numbers Whether it is a header because it has names above numbers.
local function judge(source, records, first)
  local names, numbers, fractions, recurs, stands_out, any_number = 0, {}, false, false, false, false
  local novelty = 1
  for place, cell in ipairs(records[first]) do
    local below, is_number = survey(source, records, first, place), native.is_number(cell)
    any_number = any_number or is_number
    if below.numeric and is_number then
      numbers[#numbers + 1], fractions = cell, fractions or below.fractions
    elseif not source.is_missing[cell] then
      names, recurs = names + (below.numeric and 1 or 0), recurs or below.recurs
      novelty = novelty * below.novelty
      stands_out = stands_out or below.repetitive and not below.recurs and not is_number
    end
  end
  local is_unlike_data = novelty <= UNLIKELY or first == #records or is_referred_to(source.given, records[first])
  if #numbers == 0 and (names > 0 or is_unlike_data and not recurs and not any_number) then
    return true, names > 0
  elseif names > 0 or stands_out or counts_up(numbers, fractions) then
    return nil
  elseif #numbers > 0 or first == #records then
    return false
  end
  return nil
end

---The number of records at the top that are too bare to be part of the table.
---@param records moonlab.data.Record[]
---@param width integer
---@return integer
local function count_titles(records, width)
  for r, record in ipairs(records) do
    local count, last = filled(record)
    local bare = count <= width / 2 and last < width or #record < width - 1 or record[1]:find("^#") and #record ~= width
    if not bare or native.is_number(record[1]) or r == #records then
      return r - 1
    end
  end
  return 0
end

---@param record moonlab.data.Record
---@param separator string
---@return string
local function quote(record, separator)
  return text.cut(table.concat(record, separator):gsub("%c", " "), 60)
end

---Lines above the table are left out only when they are comments, or a header follows them.
---@param source moonlab.data.Source
---@param records moonlab.data.Record[]
---@param width integer
---@param separator string
---@return integer first The table's first record.
local function find_start(source, records, width, separator)
  local titles, comments = count_titles(records, width), 0
  while comments < titles and (records[comments + 1][1]:find("^#") or records[comments + 1][1] == "sep=") do
    comments = comments + 1
  end
  local given, header_follows = source.given, false ---@type moonlab.data.ReadOptions, boolean?
  if titles > comments and given.header ~= false and titles + 1 < #records then
    header_follows = judge(source, records, titles + 1)
  end
  if titles == comments or header_follows then
    return titles + 1
  end
  local top = records[comments + 1]
  if #top < width then
    source.fail(
      "line %d (%s) has %s, and the table below it has %d.\nIf it is a title, add skip = %d.%s",
      top.line, quote(top, separator), text.count(#top, "cell"), width, records[titles + 1].line - 1,
      width == 2 and separator == "," and ' If it heads one column of numbers such as 1,5, add decimal = ",".' or ""
    )
  elseif header_follows == nil and not given.columns then
    source.fail(
      "line %d (%s) is mostly empty, so it may be a title.\nIf it is, add skip = %d. "
        .. "If it is data, add header = false.\nIf it is the header, add header = true, columns = { ... }.",
      top.line, quote(top, separator), records[titles + 1].line - 1
    )
  end
  return comments + 1
end

---The width without the columns at the right that have neither a name nor a value.
---@param records moonlab.data.Record[]
---@param first integer
---@param width integer
---@return integer
local function used_width(records, first, width)
  local used = select(2, filled(records[first]))
  for r = first + 1, #records do
    used = math.max(used, math.min(width, (select(2, filled(records[r])))))
  end
  return used
end

---@param source moonlab.data.Source
---@param top moonlab.data.Record
---@param width integer
---@param header boolean
---@return moonlab.data.PlannedColumn[]
local function name_columns(source, top, width, header)
  local given, headings, places = source.given.columns, {}, {}
  if given and (#given < width or #given > math.max(width, #top)) then
    source.fail("columns has %s, and line %d has %s.", text.count(#given, "name"), top.line, text.count(width, "cell"))
  end
  for place = 1, given and #given or width do
    local name = given and given[place] or header and top[place] ~= "" and top[place] or "x" .. place
    if places[name] then
      local twice = 'line %d: columns %d and %d are both named "%s".\nName them with header = true, columns = { ... }.'
      source.fail(twice, top.line, places[name], place, text.cut(name, 60))
    end
    headings[place], places[name] = { name = name, unnamed = header and not given and top[place] == "" }, place
  end
  return headings
end

---`columns` are for a file with no header, so with them it takes names above numbers to raise a doubt.
---@param source moonlab.data.Source
---@param records moonlab.data.Record[]
---@param first integer
---@param separator string
---@return boolean
local function has_header(source, records, first, separator)
  local top, names = records[first], source.given.columns
  local verdict, above_numbers = judge(source, records, first)
  if verdict and names and top[1]:lower() == tostring(names[1]):lower() then
    return true
  elseif names and above_numbers then
    source.fail(
      "line %d (%s) looks like a header, though columns were given.\n"
        .. "Add header = true to replace its names, or header = false if it is data.",
      top.line, quote(top, separator)
    )
  elseif not names and verdict == nil then
    source.fail(
      "line %d may be the names of the columns, or a row of data:\n  %s\n"
        .. "If it is data, add header = false, or name the columns with columns = { ... }. Else add header = true.",
      top.line, quote(top, separator)
    )
  end
  return not names and verdict == true
end

---@param source moonlab.data.Source
---@return moonlab.data.Plan
function M.plan(source)
  local given = source.given
  local separator = given.separator or find_separator(source)
  local records, fault = sample(source, separator, MANY)
  if fault or #records == 0 then
    source.fail("%s", fault or "it is empty.")
  end
  local width, share = usual_width(records)
  width = share <= 0.5 and #records[1] == 1 and #records[#records] == 1 and 1 or width
  local first = find_start(source, records, width, separator)
  local top, header = records[first], given.header
  if header == nil then
    header = has_header(source, records, first, separator)
  end
  if header and #top == width - 1 and share > 0.5 and used_width(records, first, width) == width then
    if not given.columns then
      source.fail(
        "line %d has %s, and the rows below it have %d cells, as when R writes row names.\n"
          .. "Name all %d with header = true, columns = { ... }.",
        top.line, text.count(#top, "name"), width, width
      )
    end
  else
    width = used_width(records, first, math.min(width, #top))
  end
  return {
    separator = separator,
    above = top.line - 1,
    header = header,
    columns = name_columns(source, top, width, header),
    missing = source.missing,
    decimal = given.decimal,
  }
end

return M
