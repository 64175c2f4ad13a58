-- From the bytes of a table to a dataset.
local arff = require("moonlab.data.arff")
local columns = require("moonlab.data.columns")
local doubts = require("moonlab.data.doubts")
local errors = require("moonlab.support.errors")
local layout = require("moonlab.data.layout")
local native = require("moonlab.native.data")
local options = require("moonlab.support.options")

local M = {}

---@class moonlab.data.ReadOptions
---@field target? string|integer The column to predict; the last by default.
---@field header? boolean Whether the first row names the columns.
---@field columns? string[] Names for a file with no header. With `header = true`, they replace its names.
---@field separator? string One character. " " stands for any run of spaces and tabs.
---@field decimal? "."|"," The decimal mark. The other one may set thousands apart.
---@field types? table<string|integer, "number"|"category"> For columns whose cells do not settle it.
---@field drop? string|integer|(string|integer)[] Columns to leave out.
---@field missing? string|number|(string|number)[] Cells that are missing values, besides `?`, `NA` and an empty one.
---@field skip? integer|integer[] That many lines at the top to leave out, or a list of lines.
---@field encoding? string Such as "windows-1252" or "UTF-16"; UTF-8 by default.

local CELL = options.either(options.string(), options.number())
local OPTIONS = {
  target = columns.ONE,
  header = options.boolean(),
  columns = columns.NAMES,
  separator = options.custom('one character, such as ",", ";", "\\t" or " "', function(separator)
    return type(separator) == "string" and separator:find("^[\t\31 ,;|:^~/#&]$")
  end),
  decimal = options.choice({ ".", "," }),
  types = options.table(),
  drop = columns.MANY,
  missing = options.either(CELL, options.list(CELL), {}),
  skip = options.either(options.integer(0), options.list(options.integer(1)), 0),
  encoding = options.string("UTF-8"),
}

---@class moonlab.data.Source
---@field bytes userdata
---@field name string
---@field given moonlab.data.ReadOptions
---@field above integer Lines to leave out at the top.
---@field skipped integer[] Other lines to leave out.
---@field extra string[] The user's own cells for a missing value.
---@field missing string[] All such cells.
---@field is_missing table<string, boolean>
---@field fail fun(format: string, ...: any) Raises, with the file's name in front.

---@class moonlab.data.PlannedColumn: moonlab.data.Heading
---@field unnamed? boolean Its cell in the header is empty.
---@field dropped? boolean
---@field typed? boolean Its type is the user's.
---@field unit? string Such as "kg", which follows its numbers.
---@field mixed? moonlab.data.Evidence It has numbers and words, and is read again as categories.

---@class moonlab.data.Plan
---@field separator string
---@field above integer
---@field skipped? integer[]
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
  local skip, extra, missing, is_missing = given.skip, {}, { "?", "NA" }, { [""] = true, ["?"] = true, NA = true }
  for i, cell in ipairs(type(given.missing) == "table" and given.missing or { given.missing } --[[@as table]]) do
    extra[i], missing[#missing + 1], is_missing[tostring(cell)] = tostring(cell), tostring(cell), true
  end
  return {
    bytes = bytes,
    name = name,
    given = given,
    above = type(skip) == "number" and skip or 0,
    skipped = type(skip) == "table" and skip or {},
    extra = extra,
    missing = missing,
    is_missing = is_missing,
    fail = function(format, ...)
      errors.raise("%s: %s: " .. format, caller, name, ...)
    end,
  }
end

local OTHER_ENCODINGS = [[

Save it as "CSV UTF-8", or name its encoding: encoding = "windows-1252" for Excel's plain CSV in the West,
or "UTF-16" for its Unicode Text. A workbook (.xlsx, .ods) must be saved as CSV first.]]

---@param caller string
---@param source moonlab.data.Source
---@return moonlab.data.Plan
local function plan_of(caller, source)
  local given, names = source.given, {}
  local plan = (arff.is_arff(source) and arff or layout).plan(source)
  for place, heading in ipairs(plan.columns) do
    names[place], heading.dropped = heading.name, given.drop ~= nil
  end
  for place, kind in next, columns.types(caller, names, given.types) do
    local heading = plan.columns[place]
    heading.type, heading.typed, heading.levels = kind, true, kind == "category" and heading.levels or nil
  end
  for _, place in ipairs(given.drop and columns.others(caller, names, given.drop) or {}) do
    plan.columns[place].dropped = false
  end
  plan.skipped, plan.target = source.skipped, given.target and columns.find(caller, names, given.target)
  if plan.target and plan.columns[plan.target].dropped then
    errors.raise('%s: "%s" is both the target and dropped.', caller, names[plan.target])
  end
  return plan
end

---Whether a column with no name is empty, or is the row numbers that pandas and R write first.
---In a sorted table those would give the target away.
---@param d moonlab.Dataset
---@param place integer
---@return boolean
local function is_void(d, place)
  local summary = native.summary(d, place)
  return summary.count == 0 or (place == 1 and not summary.levels and summary.whole and native.distinct(d, 1) == #d)
end

---Without the columns that were dropped, or have no name and tell nothing.
---@param d moonlab.Dataset
---@param plan moonlab.data.Plan
---@return moonlab.Dataset
local function without_dropped(d, plan)
  local kept, target = {}, nil
  for place, heading in ipairs(plan.columns) do
    local void = heading.unnamed and place ~= plan.target and not heading.typed and is_void(d, place)
    if not heading.dropped and not void then
      kept[#kept + 1], target = place, place == plan.target and #kept + 1 or target
    end
  end
  return (#kept == #plan.columns or #kept == 0) and d or native.gather(d, kept, target or #kept)
end

---@param caller string
---@param name string For messages. Its ending is a hint.
---@param open fun(): userdata Gives the bytes.
---@param given? moonlab.data.ReadOptions
---@return moonlab.Dataset
function M.read(caller, name, open, given)
  given = options.check(caller, given, OPTIONS)
  local source = source_of(caller, name, open(), given)
  local decoded, reason = native.decode(source.bytes, given.encoding)
  if not decoded then
    source.fail("%s%s", reason, OTHER_ENCODINGS)
  end
  local plan = plan_of(caller, source)
  local d, evidence
  repeat
    d, evidence = native.parse(source.bytes, plan)
    if not d or #d == 0 then
      source.fail("%s", d and "it has a header and no rows. If that line is data, add header = false." or evidence)
    end
  until not doubts.settle(source, plan, evidence)
  native.discard(source.bytes)
  doubts.review(source, plan, d, evidence)
  return without_dropped(d, plan)
end

return M
