-- Finds the separator, the title and the header of a table in text, from its first records.
local judge = require("moonlab.data.header").judge
local native = require("moonlab.native.data")
local orange = require("moonlab.data.orange")
local text = require("moonlab.support.text")

local M = {}

---@class moonlab.data.Record
---@field line integer
---@field quoted table<integer, true>
---@field [integer] string

local FEW, MANY, MOST_CELLS = 40, 300, 20000
local SHEET = "\30" -- It stands between the cells of a worksheet, and in no text.

---@param source moonlab.data.Source
---@param separator string
---@param most integer
---@return moonlab.data.Record[] records
---@return string? fault What ended them early.
local function sample(source, separator, most)
  local records, cells = {}, 0
  local plan = { separator = separator, above = source.above, skipped = source.skipped }
  plan.comments, plan.width = true, source.sheet_width
  local _, fault = native.records(source.bytes, plan, function(record)
    records[#records + 1], cells = record, cells + #record
    return #records < most and (cells < MOST_CELLS or #records < 4)
  end)
  return records, fault
end

---@param source moonlab.data.Source
---@param first_line integer Of the table.
---@return integer? line The one before it, when that is a comment.
local function comment_above(source, first_line)
  local line
  local whole_lines = { separator = SHEET, above = source.above, skipped = source.skipped }
  native.records(source.bytes, whole_lines, function(record)
    if record.line < first_line then
      line = record[1]:find("^#") and record.line
    end
    return record.line < first_line
  end)
  return line
end

---@param source moonlab.data.Source
---@param separator string
---@param line integer
---@return moonlab.data.Record?
local function record_at(source, separator, line)
  local found
  native.records(source.bytes, { separator = separator, above = line - 1 }, function(record)
    found = record
    return false
  end)
  return found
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
    if (width - 1) * counts[width] > (best - 1) * counts[best] then
      best = width
    end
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
    local splits_first_line = records[1] and #records[1] > 1
    if fault then
      share = share / 2
    end
    local plausible = width > 1 and (splits_first_line or share > 0.25 and separator ~= source.given.decimal)
    if plausible and share > (best and best.share or 0) then
      best = { separator = separator, share = share, last = records[#records] }
    end
  end
  if is_spaced(source, best) then
    return " "
  elseif best then
    return best.separator
  end
  return source.given.decimal == "," and ";" or "," -- The table has one column.
end

---The number of records at the top that are too bare to be part of the table.
---@param records moonlab.data.Record[]
---@param width integer
---@return integer
local function count_titles(records, width)
  for r, record in ipairs(records) do
    local count, last = filled(record)
    local is_mostly_empty = count <= width / 2 and last < width
    local is_comment = record[1]:find("^#") and #record ~= width
    local is_title = is_mostly_empty or #record < width - 1 or is_comment
    if not is_title or native.is_number(record[1]) or r == #records then
      return r - 1
    end
  end
  return 0
end

---@param record moonlab.data.Record
---@param separator string
---@return string
local function quote(record, separator)
  return text.cut(table.concat(record, separator == SHEET and "," or separator):gsub("%c", " "), 60)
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
  local top, advice = records[comments + 1], "skip = " .. records[titles + 1].line - 1
  if header_follows == nil and given.header == nil and not given.columns then
    advice = ("%s, header = true (or false, if line %d is data)"):format(advice, records[titles + 1].line)
  end
  if #top < width then
    source.fail(
      "line %d (%s) has %s, and the table below it has %d.\nIf it is a title, add %s.%s",
      top.line, quote(top, separator), text.count(#top, "cell"), width, advice,
      width == 2 and separator == "," and ' If it heads one column of numbers such as 1,5, add decimal = ",".' or ""
    )
  elseif header_follows == nil and not given.columns then
    source.fail(
      "line %d (%s) is mostly empty, so it may be a title.\nIf it is, add %s. "
        .. "If it is data, add header = false.\nIf it is the header, add header = true, columns = { ... }.",
      top.line, quote(top, separator), advice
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
    local name = "x" .. place
    if given then
      name = given[place]
    elseif header and (top[place] or "") ~= "" then
      name = top[place]
    end
    if places[name] then
      local twice = 'line %d: columns %d and %d are both named "%s".\nName them with header = true, columns = { ... }.'
      source.fail(twice, top.line, places[name], place, text.cut(name, 60))
    end
    headings[place], places[name] = { name = name, unnamed = header and not given and top[place] == "" }, place
  end
  return headings
end

---The option `columns` implies that there is no header. Then only names above numbers are reason enough to ask.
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

---NumPy and gnuplot put the names in the last comment. It holds them when it has one for each column, and the
---first record is no header.
---@param source moonlab.data.Source
---@param comment moonlab.data.Record
---@param records moonlab.data.Record[]
---@param width integer
---@param separator string
---@return moonlab.data.Record? names
local function names_in_comment(source, comment, records, width, separator)
  local names, seen, has_blanks = comment, {}, false
  if separator == " " and names[1]:find("^#+$") then
    table.remove(names, 1)
  else -- "# of rooms" keeps its sign.
    names[1] = names[1]:match("^#+%s*(%S+)$") or names[1]
  end
  for _, name in ipairs(names) do
    if name == "" or seen[name] or native.is_number(name) and separator == " " then
      return nil
    end
    seen[name], has_blanks = true, has_blanks or name:find(" ") ~= nil
  end
  if #names ~= width or source.given.header == false or source.given.columns then
    return nil
  end
  local is_header = judge(source, records, 1)
  if is_header == false or is_header == nil and not has_blanks and separator ~= " " then
    return names
  end
  return nil
end

---R gives its column of row names no cell in the header. It quotes them, and that tells its files from faulty ones.
---@param source moonlab.data.Source
---@param top moonlab.data.Record
---@param below moonlab.data.Record
---@param width integer
local function add_corner(source, top, below, width)
  if top.quoted[1] and below.quoted[1] then
    table.insert(top, 1, "")
  elseif not source.given.columns then
    source.fail(
      "line %d has %s, and the rows below it have %d cells, as when R writes row names.\n"
        .. "Name all %d with header = true, columns = { ... }.",
      top.line, text.count(#top, "name"), width, width
    )
  end
end

---Fills in where the table begins, whether it has a header, and the columns' names.
---@param source moonlab.data.Source
---@param records moonlab.data.Record[]
---@param plan moonlab.data.Plan
local function find_header(source, records, plan)
  local separator, header = plan.separator, source.given.header
  local width, share = usual_width(records)
  if share <= 0.5 and #records[1] == 1 and #records[#records] == 1 then
    width = 1
  end
  local first = find_start(source, records, width, separator)
  local top = records[first]
  local comment_line = separator ~= SHEET and comment_above(source, top.line) or nil
  local comment = comment_line and record_at(source, separator, comment_line)
  local rows = table.move(records, first, #records, 1, {})
  local names = comment and names_in_comment(source, comment, rows, width, separator)
  plan.above, plan.comments = top.line - 1, separator == " " or comment_line ~= nil
  if names then
    plan.columns = name_columns(source, names, width, true)
    return
  end
  local is_one_short = #top == width - 1 and share > 0.5 and used_width(records, first, width) == width
  if header == nil then
    header = is_one_short and top.quoted[#top] and top.quoted[1] or has_header(source, records, first, separator)
  end
  if header and separator == " " then
    top[1] = top[1]:match("^#(.+)$") or top[1]
  end
  if header and is_one_short then
    add_corner(source, top, records[first + 1], width)
  else
    width = used_width(records, first, math.min(width, #top))
  end
  plan.header, plan.columns = header, name_columns(source, top, width, header)
end

---@param source moonlab.data.Source
---@return moonlab.data.Plan
function M.plan(source)
  local given = source.given
  local separator = source.sheet_width and SHEET or given.separator or find_separator(source)
  local records, fault = sample(source, separator, MANY)
  if fault or #records == 0 then
    source.fail("%s", fault or "it is empty.")
  end
  local plan = { separator = separator, above = 0, columns = {}, missing = source.missing, width = source.sheet_width }
  plan.decimal = given.decimal
  local declarations = given.header ~= false and orange.find(source, records)
  if declarations then
    plan.columns = name_columns(source, records[1], select(2, filled(records[1])), true)
    orange.declare(source, declarations, plan)
  else
    find_header(source, records, plan)
  end
  return plan
end

return M
