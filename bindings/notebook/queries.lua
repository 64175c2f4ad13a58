-- What a notebook asks while the user types. Jupyter counts the cursor's place in characters, not in bytes.
local complete = require("moonlab.prompt.complete")
local inspect = require("moonlab.prompt.inspect")
local with_result = require("moonlab.notebook.result")

---@type table<string, fun(session: moonlab.Session, code: string, cursor: integer?): table>
local M = {}

---@param code string
---@param cursor integer?
---@return string before
---@return string after
local function split_at(code, cursor)
  local at = cursor and utf8.offset(code, math.max(cursor, 0) + 1) or #code + 1
  return code:sub(1, at - 1), code:sub(at)
end

---The longest end of a text that has only these characters. Searching the reverse takes one pass.
---@param words string
---@param class string
---@return string
local function ending_of(words, class)
  return words:reverse():match("^" .. class .. "*"):reverse()
end

function M.complete(session, code, cursor)
  local before = split_at(code, cursor)
  local word = ending_of(before, "[%w_.:]")
  local last = utf8.len(before)
  local matches = complete(session, before, word)
  return { matches = matches or {}, cursor_start = last - #word, cursor_end = last }
end

---Help on the name at the cursor, or else on the call whose brackets the cursor is in.
function M.inspect(session, code, cursor)
  local before, after = split_at(code, cursor)
  local page = inspect.help(session, ending_of(before, "[%w_.:]") .. after:match("^[%w_]*"))
  local open = before:gsub('%b""', ""):gsub("%b()", ""):gsub("%b{}", "")
  while not page and open:find("[({]") do
    open = open:match("^(.*)[({]")
    page = inspect.help(session, ending_of(open:sub(1, #open - #ending_of(open, "%s")), "[%w_.:]"))
  end
  return { found = page ~= nil, data = { ["text/plain"] = page } }
end

function M.is_complete(session, code)
  local chunk, _, unfinished = session:compile(with_result(code), "=")
  if chunk then
    return { status = "complete" }
  end
  return unfinished and { status = "incomplete", indent = "  " } or { status = "invalid" }
end

return M
