-- Weka's ARFF format: reading its header, and writing it.
local native = require("moonlab.native.data")

local M = {}

local ARFF = "@" -- as a separator
local TYPES = { numeric = "number", real = "number", integer = "number", string = "category", date = "category" }

---@param source moonlab.data.Source
---@param visit fun(record: moonlab.data.Record): boolean
---@return string? fault
local function scan(source, visit)
  local plan = { separator = ARFF, above = source.above, skipped = source.skipped }
  return select(2, native.records(source.bytes, plan, visit))
end

---@param source moonlab.data.Source
---@return boolean
function M.is_arff(source)
  local found = source.name:lower():gsub("%.gz$", ""):find("%.arff$") ~= nil
  scan(source, function(record)
    found = found or record[1]:lower() == "@relation"
    return false
  end)
  return found
end

---@param source moonlab.data.Source
---@param record moonlab.data.Record
---@return moonlab.data.PlannedColumn
local function attribute(source, record)
  local name, kind = record[2], record[3]
  if kind == "{" and record[#record] == "}" and name ~= "" then
    local levels, seen = {}, {}
    for i = 4, #record - 1 do
      if not seen[record[i]] then
        table.insert(levels, record[i])
      end
      seen[record[i]] = true
    end
    return { name = name, type = "category", levels = levels }
  elseif not kind or not TYPES[kind:lower()] or name == "" then
    source.fail("line %d: an @attribute has a name, and then numeric, string, date or {a, b, c}.", record.line)
  end
  return { name = name, type = TYPES[kind:lower()] }
end

---@param source moonlab.data.Source
---@return moonlab.data.Plan
function M.plan(source)
  local given, headings, lines, start = source.given, {}, {}, nil
  local fault = scan(source, function(record)
    local keyword = record[1]:lower()
    if keyword == "@attribute" then
      local heading = attribute(source, record)
      if lines[heading.name] then
        source.fail('lines %d and %d both declare "%s".', lines[heading.name], record.line, heading.name)
      end
      headings[#headings + 1], lines[heading.name] = heading, record.line
    elseif keyword == "@data" then
      start = record.line
    elseif keyword ~= "@relation" then
      source.fail("line %d should begin with @relation, @attribute or @data, or with %% for a comment.", record.line)
    end
    return not start
  end)
  if fault or not start or #headings == 0 then
    source.fail("%s", fault or "ARFF needs @attribute lines, and then a line @data.")
  elseif given.columns and #given.columns ~= #headings then
    source.fail("columns has %d names, and the file declares %d.", #given.columns, #headings)
  end
  for place, name in ipairs(given.columns or {}) do
    headings[place].name = name
  end
  local missing = { "?", table.unpack(source.extra) }
  return { separator = ARFF, above = start, columns = headings, missing = missing, decimal = "." }
end

local ESCAPES = { ["\\"] = "\\\\", ["'"] = "\\'", ["\n"] = "\\n", ["\r"] = "\\r", ["\t"] = "\\t" }

---@param value string|number|boolean|nil
---@return string
local function word_of(value)
  if value == nil then
    return "?"
  end
  local word = type(value) == "number" and native.number_text(value) or tostring(value)
  return word:find("^[%w_.+-]+$") and word or "'" .. word:gsub("[\\'\n\r\t]", ESCAPES) .. "'"
end

---@param d moonlab.Dataset
---@return string
function M.format(d)
  local names, lines = d.columns, { "@relation data", "" }
  for place, name in ipairs(names) do
    local levels, words = d:levels(place), {}
    for i, level in ipairs(levels or {}) do
      words[i] = word_of(level)
    end
    local declared = levels and "{" .. table.concat(words, ",") .. "}" or "numeric"
    table.insert(lines, ("@attribute %s %s"):format(word_of(name), declared))
  end
  table.insert(lines, "\n@data")
  for _, row in d:rows() do
    local words = {}
    for place, name in ipairs(names) do
      words[place] = word_of(row[name])
    end
    table.insert(lines, table.concat(words, ","))
  end
  return table.concat(lines, "\n") .. "\n"
end

return M
