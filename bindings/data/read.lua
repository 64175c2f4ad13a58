-- From the bytes of a table to a dataset.
local arff = require("moonlab.data.arff")
local columns = require("moonlab.data.columns")
local doubts = require("moonlab.data.doubts")
local errors = require("moonlab.support.errors")
local layout = require("moonlab.data.layout")
local native = require("moonlab.native.data")

local M = {}

---@class moonlab.data.Source
---@field bytes userdata
---@field name string
---@field given moonlab.data.ReadOptions
---@field sheet_width? integer Set when the bytes are the cells of a worksheet.
---@field frozen_rows? integer Of a worksheet: they stay in view, so the last is a header.
---@field above integer Lines to leave out at the top.
---@field skipped integer[] Other lines to leave out.
---@field extra string[] The user's own cells for a missing value.
---@field missing string[] All such cells.
---@field is_missing table<string, boolean>
---@field aside? string It ends every message.
---@field fail fun(format: string, ...: any) Raises, with the file's name in front.

---@class moonlab.data.PlannedColumn: moonlab.data.Heading
---@field unnamed? boolean Its cell in the header is empty.
---@field dropped? boolean
---@field no_input? boolean The file says that it only describes the rows.
---@field may_label_rows? boolean It is no input if it has whole numbers, or another word in each row.
---@field typed? boolean Its type is the user's.
---@field unit? string Such as "kg", which follows its numbers.
---@field mixed? moonlab.data.Evidence It has numbers and words, and is read again as categories.

---@class moonlab.data.Plan
---@field separator string
---@field above integer
---@field skipped? integer[]
---@field comments? boolean Lines that begin with "# " are left out.
---@field width? integer Shorter rows are filled up to it.
---@field header? boolean
---@field columns moonlab.data.PlannedColumn[]
---@field target? integer
---@field missing string[]
---@field decimal? string

---@param caller string
---@param name string
---@param bytes userdata
---@param given moonlab.data.ReadOptions
---@return moonlab.data.Source
local function source_of(caller, name, bytes, given)
  local listed = type(given.missing) == "table" and given.missing or { given.missing } --[[@as table]]
  local skip, extra, missing, is_missing = given.skip, {}, {}, { [""] = true }
  for i, cell in ipairs(listed) do
    extra[i], missing[i] = tostring(cell), tostring(cell)
  end
  if given.missing == nil or listed[1] then
    table.move(native.MISSING_MARKERS, 1, #native.MISSING_MARKERS, #missing + 1, missing)
  end
  for _, cell in ipairs(missing) do
    is_missing[cell] = true
  end
  local source = {
    bytes = bytes,
    name = name,
    given = given,
    above = type(skip) == "number" and skip or 0,
    skipped = type(skip) == "table" and skip or {},
    extra = extra,
    missing = missing,
    is_missing = is_missing,
  }
  function source.fail(format, ...)
    errors.raise("%s: %s: %s%s", caller, name, format:format(...), source.aside or "")
  end
  return source
end

local UNPACKED_MEGABYTES = 1024
local TABLE_ENDINGS = { csv = true, tsv = true, tab = true, txt = true, data = true, arff = true }

---@param source moonlab.data.Source
---@param zip moonlab.archive.Zip
---@return string name Of the one table in it.
local function only_table(source, zip)
  local names = {}
  for _, entry in ipairs(zip.entries) do
    if TABLE_ENDINGS[entry.name:lower():match("%.(%a+)$")] and not entry.name:find("^__MACOSX/") then
      table.insert(names, entry.name)
    end
  end
  if #names > 1 then
    source.fail("it is a zip of %d tables, such as %s and %s. Unpack it, and read one.", #names, names[1], names[2])
  end
  return names[1] or source.fail("it is a zip that holds no table. Save a spreadsheet as .xlsx or as CSV.")
end

---Puts the table that a zip holds in place of its bytes: a workbook's sheet, or its one file of text.
---@param source moonlab.data.Source
local function unpack_zip(source)
  local archive, xlsx = require("moonlab.archive"), require("moonlab.data.xlsx")
  local zip <close> = archive.parse(native.bytes_text(source.bytes), source.name, { megabytes = UNPACKED_MEGABYTES })
  native.discard(source.bytes)
  if xlsx.is_workbook(zip) then
    xlsx.open_sheet(source, zip)
  else
    source.name = only_table(source, zip)
    source.bytes = native.string_bytes(zip:read(source.name))
  end
end

local OTHER_ENCODINGS = [[

Save it as "CSV UTF-8", or name its encoding: encoding = "windows-1252" for Excel's plain CSV in the West.]]

---Brings the source's bytes to UTF-8 text.
---@param source moonlab.data.Source
local function decode(source)
  if native.bytes_text(source.bytes, 4) == "PK\3\4" then
    unpack_zip(source)
  end
  local start, encoding = native.bytes_text(source.bytes, 4), source.given.encoding
  if start == "\xD0\xCF\x11\xE0" then
    source.fail("it is an old workbook (.xls), or is locked with a password. Save it as .xlsx or as CSV.")
  elseif start == "\xFD7zX" or start == "\x28\xB5\x2F\xFD" or start == "BZh9" then
    source.fail("it is packed by xz, zstd or bzip2. Unpack it first, or pack it by gzip.")
  elseif source.sheet_width then
    encoding = nil
  elseif source.given.sheet then
    source.fail("it is no workbook, so it has no sheets.")
  elseif start:find("^\xFF\xFE") or start:find("^\xFE\xFF") then
    encoding = encoding or "UTF-16"
  elseif not encoding and arff.is_arff(source) then
    native.clean_arff_comments(source.bytes)
  end
  local decoded, reason = native.decode(source.bytes, encoding or "UTF-8")
  if not decoded then
    source.fail("%s%s", reason, OTHER_ENCODINGS)
  end
end

---@param caller string
---@param source moonlab.data.Source
---@return moonlab.data.Plan
local function plan_of(caller, source)
  local given, names = source.given, {}
  local is_arff = not source.sheet_width and arff.is_arff(source)
  local plan = is_arff and arff.plan(source) or layout.plan(source)
  for place, heading in ipairs(plan.columns) do
    names[place] = heading.name
  end
  for place, column_type in next, columns.types(caller, names, given.types) do
    local heading = plan.columns[place]
    heading.type, heading.typed, heading.no_input = column_type, true, false
    if column_type ~= "category" then
      heading.levels = nil
    end
  end
  if given.drop then
    columns.others(caller, names, given.drop) -- It raises when no column would be left.
    for _, place in ipairs(columns.find_all(caller, names, given.drop)) do
      plan.columns[place].dropped = true
    end
  end
  plan.columns[1].may_label_rows = plan.columns[1].unnamed and not plan.columns[1].typed
  plan.skipped = source.skipped
  if given.target then
    plan.target = columns.find(caller, names, given.target)
    if plan.columns[plan.target].dropped then
      errors.raise('%s: "%s" is both the target and dropped.', caller, names[plan.target])
    end
  elseif plan.target and plan.columns[plan.target].dropped then
    plan.target = nil
  end
  return plan
end

local FIRST_YEAR, LAST_YEAR, LEAST_TIME_STAMP = 1800, 2199, 1e7

---Whether different whole numbers tell the time: years, stamps such as 20240131, or even steps of more than 1.
---@param numbers integer[]
---@param least number
---@param most number
---@return boolean
local function are_times(numbers, least, most)
  if least >= LEAST_TIME_STAMP or least >= FIRST_YEAR and most <= LAST_YEAR then
    return true
  end
  local step = #numbers > 3 and numbers[2] - numbers[1] or 1
  for i = 3, #numbers do
    if step <= 1 or numbers[i] - numbers[i - 1] ~= step then
      return false
    end
  end
  return step > 1
end

---Whether a column with no name is empty, or is the row numbers that pandas and R write first.
---In a sorted table those would give the target away.
---@param d moonlab.Dataset
---@param place integer
---@return boolean
local function tells_nothing(d, place)
  local summary = native.summary(d, place)
  if place > 1 or summary.count == 0 or summary.levels or not summary.whole then
    return summary.count == 0
  end
  return native.distinct(d, 1) == #d and not are_times(native.column(d, 1), summary.least, summary.most)
end

---Without the columns that were dropped, or have no name and tell nothing.
---@param d moonlab.Dataset
---@param plan moonlab.data.Plan
---@return moonlab.Dataset
local function without_dropped(d, plan)
  local kept, target = {}, nil
  for place, heading in ipairs(plan.columns) do
    local is_useless = heading.unnamed and place ~= plan.target and not heading.typed and tells_nothing(d, place)
    if not heading.dropped and not is_useless then
      table.insert(kept, place)
      if place == plan.target then
        target = #kept
      end
    end
  end
  if #kept == 0 or #kept == #plan.columns and not target then
    return d
  end
  return native.gather(d, kept, target or #kept, nil, target ~= nil)
end

---@param caller string
---@param name string For messages. Its ending is a hint.
---@param bytes userdata
---@param given moonlab.data.ReadOptions
---@return moonlab.Dataset
function M.read(caller, name, bytes, given)
  local source = source_of(caller, name, bytes, given)
  decode(source)
  local plan = plan_of(caller, source)
  local d, evidence
  repeat
    d, evidence = native.parse(source.bytes, plan)
    if not d then
      source.fail("%s", evidence)
    elseif #d == 0 then
      source.fail("it has a header and no rows. If that line is data, add header = false.")
    end
  until not doubts.settle(source, plan, evidence)
  native.discard(source.bytes)
  doubts.review(source, plan, d, evidence)
  return without_dropped(d, plan)
end

return M
