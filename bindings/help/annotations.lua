-- Reads the LuaLS annotations of a source file.
local text = require("moonlab.support.text")

local M = {}

---@class moonlab.help.Part A parameter, a result or a field.
---@field name string
---@field type string
---@field text string

---@class moonlab.help.Entry
---@field name string
---@field text string
---@field parameters moonlab.help.Part[]
---@field results moonlab.help.Part[]
---@field fields moonlab.help.Part[]
---@field members moonlab.help.Entry[] Of a class: its functions and values.
---@field parents string[]
---@field block string[] The comment as it was written.
---@field type? string From @type or @alias.
---@field arguments? string Of a function, as in "problem, options".
---@field method? boolean
---@field hidden? boolean
---@field line? integer
---@field path? string

local OPENING, CLOSING = { ["("] = 1, ["{"] = 1, ["<"] = 1, ["["] = 1 }, { [")"] = 1, ["}"] = 1, [">"] = 1, ["]"] = 1 }

---A type ends at a space that is outside brackets and quotes, and not beside `|` or after `:` or `,`.
---@param words string
---@return string type
---@return string rest
local function split_type(words)
  local depth, quoted = 0, false
  for i = 1, #words do
    local character = words:sub(i, i)
    if character == '"' then
      quoted = not quoted
    elseif not quoted then
      depth = depth + (OPENING[character] or 0) - (CLOSING[character] or 0)
      if character == " " and depth == 0 and not words:find("^[|:,]", i - 1) and not words:find("^|", i + 1) then
        return words:sub(1, i - 1), (text.trim(words:sub(i)):gsub("^#%s*", ""))
      end
    end
  end
  return words, ""
end

---@param words string
---@return moonlab.help.Part
local function named_part(words)
  local name, rest = words:match("^(%S*)%s*(.*)$")
  local type, description = split_type(rest)
  return { name = name, type = type, text = description }
end

---@type table<string, fun(entry: moonlab.help.Entry, words: string): moonlab.help.Part?>
local TAGS = {}

function TAGS.param(entry, words)
  entry.parameters[#entry.parameters + 1] = named_part(words)
  return entry.parameters[#entry.parameters]
end

TAGS["return"] = function(entry, words)
  local type, rest = split_type(words)
  local name, description = rest:match("^([%l_][%w_]*)%f[^%w_]%s*#?%s*(.*)$")
  entry.results[#entry.results + 1] = { name = name or "", type = type, text = description or rest }
  return entry.results[#entry.results]
end

function TAGS.field(entry, words)
  local part = named_part(words)
  if part.name ~= "private" and part.name ~= "package" and part.name ~= "protected" then
    entry.fields[#entry.fields + 1] = part
  end
  return part
end

function TAGS.class(entry, words)
  local name, rest = words:gsub("^%(%a+%)%s*", ""):match("^([%w_.]*)%s*(.*)$")
  local parents, description = "", rest
  if rest:find("^:") then
    parents, description = split_type(text.trim(rest:sub(2)))
  end
  for parent in parents:gmatch("[%w_.]+") do
    entry.parents[#entry.parents + 1] = parent
  end
  entry.name, entry.text = name, entry.text .. description
end

function TAGS.alias(entry, words)
  local part = named_part(words)
  entry.name, entry.type, entry.text = part.name, part.type, entry.text .. part.text
end

function TAGS.type(entry, words)
  entry.type = split_type(words)
end

function TAGS.package(entry)
  entry.hidden = true
end
TAGS.private = TAGS.package

---@param block string[]
---@return moonlab.help.Entry
local function read_block(block)
  local entry = { text = "", parameters = {}, results = {}, fields = {}, members = {}, parents = {}, block = block }
  local open_part
  for _, line in ipairs(block) do
    local tag, words = line:match("^%-%-%-%s*@(%a+)%s*(.*)$")
    if tag then
      open_part = TAGS[tag] and TAGS[tag](entry, words)
    elseif line:find("^%-%-%-%s*|") and entry.type then
      entry.type = (entry.type .. "|" .. split_type(text.trim(line:match("|(.*)")))):gsub("^|", "")
    elseif open_part then
      open_part.text = text.trim(open_part.text .. " " .. text.trim(line:sub(4)))
    else
      entry.text = entry.text .. line:sub(4) .. "\n"
    end
  end
  entry.text = text.trim(entry.text)
  return entry
end

---@param entry moonlab.help.Entry
---@param line string The code below the comment.
---@return string? owner The variable that it is a member of.
local function read_member(entry, line)
  local owner, mark, name, arguments = line:match("^function ([%w_]+)([.:])([%w_]+)%((.-)%)")
  if not owner then
    owner, name = line:match("^([%w_]+)%.([%w_]+) =")
    local typed = (entry.type or ""):match("^fun(%b())")
    local names = {}
    for word in (typed or ""):sub(2, -2):gsub("%b()", ""):gsub("%b{}", ""):gmatch("([%w_.]+)%??:") do
      names[#names + 1] = word
    end
    for _, parameter in ipairs(entry.parameters) do
      names[#names + 1] = parameter.name:gsub("%?$", "")
    end
    arguments = (typed or #names > 0 or #entry.results > 0) and table.concat(names, ", ") or nil
  end
  if arguments and arguments:find("^self%f[^%w_]") then
    mark, arguments = ":", arguments:gsub("^self,? ?", "")
  end
  entry.name, entry.arguments, entry.method = name, arguments, mark == ":"
  return name and not name:find("^_") and not entry.hidden and owner or nil
end

---The classes and aliases of a file, each with its annotated members.
---@param source string
---@param path string
---@return moonlab.help.Entry[]
function M.read(source, path)
  local classes, by_variable, block = {}, {}, {}
  for number, line in ipairs(text.lines(source .. "\n\n")) do
    if line:find("^%-%-%-") then
      block[#block + 1] = line
    elseif #block > 0 then
      local entry = read_block(block)
      entry.line, entry.path, block = number, path, {}
      if entry.name then
        classes[#classes + 1] = entry
        by_variable[line:match("^local ([%w_]+)") or ""] = entry
      else
        local class = by_variable[read_member(entry, line)]
        if class then
          class.members[#class.members + 1] = entry
        end
      end
    end
  end
  return classes
end

return M
