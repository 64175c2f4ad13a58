-- Small jobs on text that many modules share.
local M = {}

---The text with U+FFFD in place of each byte that is not UTF-8.
---@param text string
---@return string
function M.valid(text)
  local parts, from = {}, 1
  while true do
    local length, bad = utf8.len(text, from)
    if length then
      return from == 1 and text or table.concat(parts) .. text:sub(from)
    end
    parts[#parts + 1] = text:sub(from, bad - 1) .. "\u{FFFD}"
    from = bad + 1
  end
end

---The columns that the text takes on a terminal, counting one for each character.
---@param text string
---@return integer
function M.width(text)
  return utf8.len(text) or #text
end

---@param text string
---@param width integer
---@param right? boolean Align to the right.
---@return string
function M.pad(text, width, right)
  local spaces = (" "):rep(width - M.width(text))
  return right and spaces .. text or text .. spaces
end

---The text cut to `width` characters, with an ellipsis when it was longer.
---@param text string
---@param width integer
---@return string
function M.cut(text, width)
  text = M.valid(text)
  if M.width(text) <= width then
    return text
  end
  return text:sub(1, utf8.offset(text, width) - 1) .. "…"
end

---@param text string
---@return string
function M.trim(text)
  local first = text:find("%S")
  return first and text:match(".*%S", first) or ""
end

---The lines of a text, without a byte-order mark or line ends of any system.
---@param text string
---@return string[]
function M.lines(text)
  local lines = {}
  text = text:gsub("^\u{FEFF}", ""):gsub("\r\n?", "\n")
  for line in text:gsub("\n$", ""):gmatch("[^\n]*") do
    lines[#lines + 1] = line
  end
  return lines
end

---A paragraph broken between its words, into lines of at most `width` characters where the words allow it.
---@param paragraph string
---@param width integer
---@return string
function M.wrap(paragraph, width)
  local lines = {}
  for word in paragraph:gmatch("%S+") do
    if lines[1] and M.width(lines[#lines]) + 1 + M.width(word) <= width then
      lines[#lines] = lines[#lines] .. " " .. word
    else
      table.insert(lines, word)
    end
  end
  return table.concat(lines, "\n")
end

---A number for a report: 181,440 or 0.5409.
---@param value number
---@param digits? integer Significant digits of a fraction; 4 by default.
---@return string
function M.number(value, digits)
  local whole = math.tointeger(value)
  digits = digits or 4
  if value ~= value then
    return "nan"
  elseif not whole and math.abs(value) >= 10 ^ (digits - 1) and math.abs(value) < 1e15 then
    whole = math.floor(value + 0.5)
  end
  if not whole then
    return ("%." .. digits .. "g"):format(value)
  end
  if whole > -1000 and whole < 1000 then
    return tostring(whole)
  end
  local grouped = tostring(whole):reverse():gsub("(%d%d%d)", "%1,")
  return (grouped:reverse():gsub("^(%-?),", "%1"))
end

---"1 move", "31 moves".
---@param count number
---@param noun string
---@param plural? string When it is not the noun and an s.
---@return string
function M.count(count, noun, plural)
  if count ~= 1 then
    noun = plural or noun .. "s"
  end
  return M.number(count) .. " " .. noun
end

---"a, b or c".
---@param words string[]
---@param conjunction string
---@return string
function M.series(words, conjunction)
  if #words < 2 then
    return words[1] or ""
  end
  return ("%s %s %s"):format(table.concat(words, ", ", 1, #words - 1), conjunction, words[#words])
end

---A host that can draw real tables sets this, to learn which texts are tables.
---@type fun(laid_out: string, header: string[], rows: any[][])?
M.table_observer = nil

---Rows set in columns under a header. A column that holds a number is aligned to the right.
---@param header string[]
---@param rows (string|number)[][] A nil cell is left blank.
---@return string
function M.table(header, rows)
  local columns, widths, right = {}, {}, {}
  for c, name in ipairs(header) do
    local cells, width = { [0] = tostring(name) }, M.width(tostring(name))
    for r = 1, #rows do
      local cell = rows[r][c]
      if type(cell) == "number" then
        right[c], cell = true, M.number(cell)
      end
      cells[r] = cell == nil and "" or tostring(cell)
      width = math.max(width, M.width(cells[r]))
    end
    columns[c], widths[c] = cells, width
  end
  local lines, line = {}, {}
  for r = 0, #rows do
    for c, cells in ipairs(columns) do
      line[c] = M.pad(cells[r], widths[c], right[c])
    end
    lines[r + 1] = table.concat(line, "  "):match("^.*%S") or ""
  end
  local laid_out = table.concat(lines, "\n")
  if M.table_observer then
    M.table_observer(laid_out, header, rows)
  end
  return laid_out
end

local MARKUP = { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;", ['"'] = "&quot;", ["'"] = "&#39;" }

---Text that stays text in HTML or XML, in an attribute too.
---@param text string
---@return string
function M.markup(text)
  return (M.valid(text):gsub("[&<>\"']", MARKUP):gsub("[\0-\8\11\12\14-\31]", "\u{FFFD}"))
end

---Text that a POSIX shell reads as one word.
---@param text string
---@return string
function M.shell_word(text)
  return text:find("^[%w_./=,:+@-]+$") and text or "'" .. text:gsub("'", "'\\''") .. "'"
end

return M
