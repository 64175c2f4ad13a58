-- Values as text, written as Lua would read them.
local core = require("moonlab.native.core")
local kinds = require("moonlab.support.kinds")
local text = require("moonlab.support.text")

local M = {}

local KEYWORDS = {}
for word in
  ([[and break do else elseif end false for function goto if in local nil not or repeat
  return then true until while]]):gmatch("%a+")
do
  KEYWORDS[word] = true
end
M.keywords = KEYWORDS

local ESCAPES = { ["\n"] = "\\n", ["\t"] = "\\t", ["\r"] = "\\r", ['"'] = '\\"', ["\\"] = "\\\\" }

---@param value string
---@return string
local function quote(value)
  local unsafe = utf8.len(value) and '[%c"\\]' or '[%c"\\\128-\255]'
  return '"'
    .. value:gsub(unsafe, function(byte)
      return ESCAPES[byte] or ("\\%03d"):format(byte:byte())
    end)
    .. '"'
end

---@class moonlab.ShowLimits
---@field width number Columns before a table is broken into lines.
---@field items number Of one table.
---@field depth number
---@field values number In all.
---@field characters number Of one string.
---@field no_reports? boolean A result, a model or a dataset is only named.

---Lays out the parts of a table: on one line, in filled lines when all are short, or one a line.
---@param parts string[]
---@param width number
---@return string
local function enclose(parts, width)
  local line = table.concat(parts, ", ")
  if #parts == 0 or (text.width(line) + 2 <= width and not line:find("\n")) then
    return "{" .. line .. "}"
  end
  local lines, fill = {}, not line:find("[\n{=]")
  for _, part in ipairs(parts) do
    if fill and #lines > 0 and text.width(lines[#lines] .. part) + 2 <= width then
      lines[#lines] = lines[#lines] .. " " .. part .. ","
    else
      lines[#lines + 1] = "  " .. part:gsub("\n", "\n  ") .. ","
    end
  end
  return "{\n" .. table.concat(lines, "\n") .. "\n}"
end

---The fields beyond a table's list. Of a large table, most of those that come too late to show are left out, since
---sorting them all would take seconds.
---@param map table
---@param length integer Of its list.
---@param wanted number How many will be shown, in the order of `pairs`.
---@return table fields
---@return integer passed_over
local function first_fields(map, length, wanted)
  local fields, count, passed_over, last = {}, 0, 0, nil
  for key, value in next, map do
    local is_field = math.type(key) ~= "integer" or key < 1 or key > length
    if is_field and last and type(key) == type(last) and key > last then
      passed_over = passed_over + 1
    elseif is_field then
      fields[key], count = value, count + 1
    end
    if count > 10 * wanted then
      local kept = {}
      passed_over, count = passed_over + count - wanted, 0
      for first in core.pairs(fields) do
        kept[first], count = fields[first], count + 1
        if count == wanted then
          last = (type(first) == "string" or type(first) == "number") and first or nil
          break
        end
      end
      fields = kept
    end
  end
  return fields, passed_over
end

---@param root any
---@param limits moonlab.ShowLimits
---@return string
local function render(root, limits)
  local open, left = {}, limits.values
  local render_value

  ---@param map table
  ---@param depth integer
  ---@return string[]
  local function parts_of(map, depth)
    local parts, total, length = {}, 0, 0
    local function add(prefix, value)
      total = total + 1
      if total <= limits.items and left > 0 then
        parts[#parts + 1] = (prefix and prefix() or "") .. render_value(value, depth + 1)
      end
    end
    while rawget(map, length + 1) ~= nil do
      length = length + 1
      add(nil, rawget(map, length))
    end
    local others, passed_over = first_fields(map, length, limits.items)
    for key, value in core.pairs(others) do
      add(function()
        local is_name = type(key) == "string" and key:find("^[%a_][%w_]*$") and not KEYWORDS[key]
        return (is_name and key or "[" .. render_value(key, depth + 1) .. "]") .. " = "
      end, value)
    end
    total = total + passed_over
    if total > #parts then
      parts[#parts + 1] = ("... %s more"):format(text.number(total - #parts))
    end
    return parts
  end

  ---@param value any
  ---@param depth integer
  ---@return string
  function render_value(value, depth)
    left = left - 1
    local kind, metatable = type(value), debug.getmetatable(value)
    if kind == "string" then
      local long = #value > limits.characters and text.width(value) > limits.characters
      return quote(long and text.cut(value, limits.characters // 1 | 0) or value)
    elseif kind == "nil" or kind == "boolean" or kind == "number" then
      return value ~= value and "nan" or tostring(value)
    elseif limits.no_reports and tostring(kinds.of(value)):find("^%a+%.%u") then
      return "<" .. kinds.of(value) .. ">"
    elseif metatable and rawget(metatable, "__tostring") then
      local ok, shown = pcall(tostring, value)
      if ok then
        return limits.width == math.huge and shown:gsub("%s*\n%s*", " ") or shown
      end
    end
    if kind ~= "table" then
      return "<" .. tostring(metatable and rawget(metatable, "__name") or kind) .. ">"
    elseif open[value] then
      return "<cycle>"
    elseif depth >= limits.depth then
      return "{...}"
    end
    open[value] = true
    local parts = parts_of(value, depth)
    open[value] = nil
    return enclose(parts, limits.width - 2 * depth)
  end

  return render_value(root, 0)
end

local ALL = math.huge

---All of a value, on one line unless a width is given.
---@param value any
---@param width? integer
---@return string
function M.whole(value, width)
  return render(value, { width = width or ALL, items = ALL, depth = 200, values = 1e7, characters = ALL })
end

---As much as suits a screen.
---@param value any
---@param width integer
---@return string
function M.screen(value, width)
  return render(value, { width = width, items = 100, depth = 8, values = 2000, characters = 4000 })
end

local PRINTED_WIDTH = 100

---What the program's `print` writes for a value: a plain table's contents, and else what `tostring` gives.
---@param value any
---@return string
function M.printed(value)
  local metatable = debug.getmetatable(value)
  if type(value) ~= "table" or (metatable and rawget(metatable, "__tostring")) then
    return tostring(value)
  end
  return M.screen(value, PRINTED_WIDTH)
end

---One short line, for a message.
---@param value any
---@return string
function M.brief(value)
  local limits = { width = ALL, items = 64, depth = 6, values = 120, characters = 120, no_reports = true }
  local shown = render(value, limits)
  if #shown > 300 and type(value) == "table" and rawlen(value) > 3 then -- of a long list, the start is enough
    limits.items, limits.values = 3, 10
    shown = render(value, limits)
  end
  return text.cut(shown, 300)
end

return M
