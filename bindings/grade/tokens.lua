-- Lua source as tokens. It need not compile.
local M = {}

local KEYWORDS = {}
for word in ([[and break do else elseif end false for function goto if in nil not or repeat return then true until
  while]]):gmatch("%a+") do
  KEYWORDS[word] = true
end

-- These can be added or dropped with little thought.
local IGNORED = { ["local"] = true, [";"] = true, [","] = true, ["("] = true, [")"] = true }

---@param source string
---@param at integer
---@return integer? after The end of the long string that begins here.
local function after_long_string(source, at)
  local level = source:match("^%[(=*)%[", at)
  if not level then
    return nil
  end
  local _, last = source:find("]" .. level .. "]", at + 2, true)
  return (last or #source) + 1
end

---@param source string
---@param at integer
---@return integer after
local function after_quoted(source, at)
  local stops = "[\\\n" .. source:sub(at, at) .. "]"
  local found = source:find(stops, at + 1)
  while found and source:sub(found, found) == "\\" do
    found = source:find(stops, found + 2)
  end
  return (found or #source) + 1
end

---@param source string
---@param at integer
---@return string? token Nil for a comment.
---@return integer after
local function read_token(source, at)
  local word, after = source:match("^([%a_\128-\255][%w_\128-\255]*)()", at)
  if word then
    return (KEYWORDS[word] or IGNORED[word]) and word or "name", after
  elseif source:find("^%-%-", at) then
    return nil, after_long_string(source, at + 2) or source:find("\n", at, true) or #source + 1
  elseif source:find("^%.?%d", at) then
    after = source:match("^[%w.]+()", at)
    return "number", source:match("^[eE][+-]%d+()", after - 1) or after
  elseif source:find("^[\"']", at) then
    return "string", after_quoted(source, at)
  end
  after = after_long_string(source, at)
  if after then
    return "string", after
  end
  word = source:match("^%.%.%.?", at) or source:match("^[=~<>]=", at) or source:match("^//", at) or source:sub(at, at)
  return word, at + #word
end

---The source without a byte-order mark and a #! line, which `loadfile` passes over and `load` does not.
---@param source string
---@return string
function M.loadable(source)
  return (source:gsub("^\u{FEFF}", ""):gsub("^#[^\n]*", ""))
end

---@param source string With "\n" at the ends of its lines.
---@param visit fun(kind: string, line: integer, first: integer, last: integer) The kind is "name", "number",
---"string", or else the keyword or symbol itself.
function M.scan(source, visit)
  local at, line, line_end = source:find("%S"), 1, source:find("\n", 1, true)
  while at do
    while line_end and line_end < at do
      line, line_end = line + 1, source:find("\n", line_end + 1, true)
    end
    local kind, after = read_token(source, at)
    if kind then
      visit(kind, line, at, after - 1)
    end
    at = source:find("%S", after)
  end
end

---The tokens, blind to names, strings, numbers, comments and layout.
---@param source string
---@return string[] tokens
---@return integer[] lines That of each token.
function M.of(source)
  local tokens, lines = {}, {}
  M.scan(source, function(kind, line)
    if not IGNORED[kind] then
      table.insert(tokens, kind)
      table.insert(lines, line)
    end
  end)
  return tokens, lines
end

return M
