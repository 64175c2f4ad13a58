-- Finding a cell's last expression. Lua's own parser decides, so this knows nothing of its grammar.

---@param code string
---@return boolean
local function compiles(code)
  return load(code, "=", "t") ~= nil
end

---Whether a new statement can start after this code. In a string or a comment, a stray bracket would do no harm.
---@param code string
---@return boolean
local function is_between_statements(code)
  return compiles(code) and not compiles(code .. ")")
end

---The code with `return` before its last expression, where it ends with one. A semicolon after that hides it.
---@param code string
---@return string
return function(code)
  local is_whole = compiles(code)
  -- After a whole statement, a line such as "- 1" or "(x)" carries it on. A name always begins another.
  local opening = is_whole and "^%s*[%a_]" or "^%s*%S"
  for at = #code, 0, -1 do
    local separator = code:sub(at, at)
    if at == 0 or separator == "\n" or separator == ";" then
      local before, last = code:sub(1, at), code:sub(at + 1)
      if last:find(opening) and not last:find("^%s*%-%-") and compiles("return " .. last) then
        -- Only one semicolon may follow a `return`, so a second tells whether there is a first.
        local is_hidden = not compiles("return " .. last .. "\n;")
        local form = is_hidden and "%s%sdo local _ = %s\nend" or "%s%sreturn %s"
        local changed = form:format(before, separator == ";" and "\n" or "", last)
        if is_between_statements(before) and compiles(changed) then
          return is_hidden and is_whole and code or changed
        end
      end
    end
  end
  return code
end
