-- Reading a class list: a name on each line, or a spreadsheet's CSV.
local errors = require("moonlab.support.errors")
local files = require("moonlab.support.files")
local refuse = require("moonlab.support.arguments").refuse
local text = require("moonlab.support.text")

local M = {}

local MOST_STUDENTS, LONGEST_NAME, MOST_BYTES = 5000, 200, 16 << 20
local NAME_COLUMNS = { name = true, student = true }

---@param lines string[]
---@param column string?
---@return string[] lines Without any title above the header.
local function from_header(lines, column)
  for first, line in ipairs(lines) do
    for cell in line:gmatch('[^,;\t"]+') do
      local name = text.trim(cell)
      if name == column or (not column and NAME_COLUMNS[name:lower()]) then
        return table.move(lines, first, #lines, 1, {})
      end
    end
  end
  return lines
end

---@param path string
---@param lines string[]
---@param wanted string[] The columns that make up a name.
---@return string[] names
local function from_columns(path, lines, wanted)
  lines = from_header(lines, wanted[1])
  -- The header says which separator it is. Left to guess, the reader would part a lone column's names at their spaces.
  local separator, types = lines[1]:gsub('%b""', ""):match("[,;\t]") or ",", {}
  local function parse(source)
    local settings = { header = true, separator = separator, types = types }
    local ok, rows = errors.catch(require("moonlab.data").parse, source, settings)
    if not ok then
      refuse("%s: %s", path, tostring(rows):gsub("^data%.parse: ", ""))
    end
    return rows
  end
  local columns = parse(lines[1] .. "\n" .. lines[1]).columns
  local chosen = { table.unpack(wanted) }
  for _, column in ipairs(columns) do
    types[column] = "category"
    if #chosen == 0 and (#columns == 1 or NAME_COLUMNS[column:lower()]) then
      chosen = { column }
    end
  end
  if not chosen[1] then
    refuse("%s has no column called name. Say which to use with --column: %s", path, table.concat(columns, ", "))
  end
  for _, column in ipairs(chosen) do
    if not types[column] then
      refuse('%s has no column "%s". %s', path, column, errors.suggest(column, columns))
    end
  end
  local names = {}
  for i, row in parse(table.concat(lines, "\n")):rows() do
    local parts = {}
    for _, column in ipairs(chosen) do
      parts[#parts + 1] = row[column]
    end
    names[i] = parts[1] and table.concat(parts, " ") or refuse("%s: student %d has no name.", path, i)
  end
  return names
end

---@param path string
---@param columns string[] For a CSV file.
---@return string[] names Each on one line, and no two alike.
function M.read(path, columns)
  local facts = require("moonlab.native.system").stat(path) or refuse("there is no class list %s.", path)
  local source = facts.size <= MOST_BYTES and files.read(path) or refuse("%s is over %d MB.", path, MOST_BYTES >> 20)
  if not utf8.len(source) or source:find("\0", 1, true) then
    refuse("%s is not UTF-8 text. Save it as that, or from a spreadsheet as CSV UTF-8.", path)
  end
  local lines = text.lines((source:gsub("^\u{FEFF}", ""):gsub("^%s+", "")))
  local entries, names, seen = lines, {}, {}
  if columns[1] or path:lower():find("%.[ct]sv$") then
    entries = #lines > 1 and from_columns(path, lines, columns) or {}
  end
  for _, entry in ipairs(entries) do
    local name = text.trim((entry:gsub("\xC2[\x80-\xA0]", " "):gsub("[%c ]+", " ")))
    if seen[name] then
      refuse('%s lists "%s" twice. Tell them apart, as with a student number.', path, name)
    elseif #name > LONGEST_NAME then
      refuse("%s: a name is over %d bytes: %s", path, LONGEST_NAME, text.cut(name, 40))
    elseif name ~= "" then
      table.insert(names, name)
      seen[name] = true
    end
  end
  if #names == 0 or #names > MOST_STUDENTS then
    refuse("%s must list from 1 to %s students.", path, text.number(MOST_STUDENTS))
  end
  return names
end

return M
