-- Networks in files of the Bayesian Interchange Format.
local chances = require("moonlab.prob.chances")
local data = require("moonlab.native.data")
local errors = require("moonlab.support.errors")
local network = require("moonlab.prob.network")
local parser = require("moonlab.prob.bif_parser")

local M = {}

local OTHER_FORMATS = { ["^%s*<"] = "XML", ["^%s*net%s*{"] = "Hugin's .net format", ["^belief network"] = "DSC" }

---@param path string
---@return moonlab.prob.Network
function M.read(path)
  local fail, bytes = chances.failing("prob.read: " .. path), data.file_bytes(path)
  local start = data.bytes_text(bytes, 2)
  local decoded, reason = data.decode(bytes, (start == "\xFF\xFE" or start == "\xFE\xFF") and "UTF-16" or "UTF-8")
  if not decoded then
    fail("%s Save it as UTF-8.", reason)
  end
  local source = data.bytes_text(bytes):gsub("\r\n?", "\n"):gsub("\u{A0}", " ")
  data.discard(bytes)
  for pattern, format in next, OTHER_FORMATS do
    if source:find(pattern) then
      fail("it is in %s, and only BIF can be read. Save it as .bif.", format)
    end
  end
  return network.new(parser.parse(source, fail))
end

---@param name moonlab.prob.Value
---@return string
local function word(name)
  local spelling = tostring(name)
  if spelling:find('["%c]') or not utf8.len(spelling) then
    errors.raise("Network:write: BIF cannot hold the name %q. Leave out quotes and line breaks.", spelling)
  end
  local is_plain = spelling:find("^[^%s{}()%[%],;|]+$") and not spelling:find("/[/*]")
  return is_plain and spelling or '"' .. spelling .. '"'
end

---@param list any[]
---@param spell fun(item: any): string
---@param first? integer
---@param last? integer
---@return string
local function listed(list, spell, first, last)
  local words = {}
  for place = first or 1, last or #list do
    table.insert(words, spell(list[place]))
  end
  return table.concat(words, ", ")
end

---@param net moonlab.prob.Network
---@param path string
function M.write(net, path)
  if net._has_decisions or net._utilities[1] then
    errors.raise("Network:write: BIF cannot hold decisions or utilities.")
  elseif not path:lower():gsub("%.gz$", ""):find("%.bif$") and path:find("%.%w+$") then
    errors.raise("Network:write: a network is written as BIF, so end the name in .bif or .bif.gz, not as %s.", path)
  end
  local lines, entries = { "network unknown {", "}" }, net:entries()
  for _, entry in ipairs(entries) do
    local values = entry.values --[[@as table]]
    local form = "variable %s {\n  type discrete [ %d ] { %s };\n}"
    table.insert(lines, form:format(word(entry[1]), #values, listed(values, word)))
  end
  for _, entry in ipairs(entries) do
    local parents = entry.parents --[[@as table]]
    local rows = entry.table --[[@as table]]
    local conditions = parents[1] and " | " .. listed(parents, word) or ""
    table.insert(lines, ("probability ( %s%s ) {"):format(word(entry[1]), conditions))
    for _, row in ipairs(rows) do
      local case = parents[1] and ("(%s)"):format(listed(row, word, 1, #parents)) or "table"
      table.insert(lines, ("  %s %s;"):format(case, listed(row, data.number_text, #parents + 1)))
    end
    table.insert(lines, "}")
  end
  data.write_bytes(data.string_bytes(table.concat(lines, "\n") .. "\n"), path, path:lower():find("%.gz$") ~= nil)
end

return M
