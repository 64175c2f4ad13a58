-- A line of source, made fit for patterns.
local M = {}

---The line without its comment, and with each string emptied to "", so that no hint comes from words in them.
---@param line string
---@return string code
---@return boolean in_string Whether the line ends inside a string, which is then left as one quote.
function M.bare(line)
  local parts, at = {}, 1
  while true do
    local start = line:find("[\"'-]", at)
    table.insert(parts, line:sub(at, (start or 0) - 1))
    if not start or line:find("^%-%-", start) then
      return table.concat(parts), false
    end
    local mark = line:sub(start, start)
    at = start + 1
    if mark == "-" then
      table.insert(parts, mark)
    else
      while at <= #line and line:sub(at, at) ~= mark do
        at = at + (line:sub(at, at) == "\\" and 2 or 1)
      end
      if at > #line then
        return table.concat(parts) .. '"', true
      end
      table.insert(parts, '""')
      at = at + 1
    end
  end
end

---Leaves only the brackets that are still open.
---@param code string Bare.
---@return string
function M.without_closed_brackets(code)
  return (code:gsub("%b()", " _ "):gsub("%b{}", " _ "):gsub("%b[]", " _ "))
end

---@param call string Bare, from its opening bracket to its closing one.
---@return integer
function M.count_arguments(call)
  local inside = M.without_closed_brackets(call:sub(2, -2))
  return inside:find("%S") and select(2, inside:gsub(",", "")) + 1 or 0
end

return M
