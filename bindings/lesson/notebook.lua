-- A lesson's script as a Jupyter notebook. Its steps and fixed paragraphs become text, and the rest becomes cells.
local json = require("moonlab.native.json")
local text = require("moonlab.support.text")

---@class moonlab.lesson.Cell
---@field form "markdown"|"code"
---@field source string
---@field hidden? boolean Its source would give the answer away.
---@field closed? boolean It shows something, so later code goes into another cell.

---The script's outermost statements, each with the comments and blank lines before it.
---@param source string
---@return string[]
local function statements_of(source)
  local statements, lines, first = {}, text.lines(text.trim(source)), 1
  for last, line in ipairs(lines) do
    local code = table.concat(lines, "\n", first, last)
    local carries_on = (lines[last + 1] or ""):find("^%s+%S")
    local is_code = line:find("%S") and not line:find("^%s*%-%-")
    if last == #lines or (is_code and not carries_on and load(code, "=", "t")) then
      table.insert(statements, code)
      first = last + 1
    end
  end
  return statements
end

---The arguments of a call of `lesson.NAME`, when they need nothing from the rest of the script.
---@param statement string
---@param name string
---@return table? arguments
local function fixed_arguments(statement, name)
  local found
  local lesson = {
    [name] = function(...)
      found = table.pack(...)
    end,
  }
  local chunk = statement:find("^%s*lesson%." .. name .. "%f[%W]") and load(statement, "=", "t", { lesson = lesson })
  return chunk and pcall(chunk) and found or nil
end

---Markdown that shows the words as they are. What stands between backticks is already code to it.
---@param words string
---@return string
local function markdown(words)
  local escaped = (text.trim(words):gsub("%s+", " ") .. "``"):gsub("(.-)(`[^`]*`)", function(plain, code)
    return plain:gsub("[\\*_<>%[%]#|~&]", "\\%0"):gsub("%$", "\\\\$") .. code
  end)
  return (escaped:gsub("``$", ""):gsub("^([-+]) ", "\\%1 "):gsub("^(%d+)([.)]) ", "%1\\%2 "))
end

---@param cells moonlab.lesson.Cell[]
---@param form "markdown"|"code"
---@param source string
---@param closed? boolean
local function add(cells, form, source, closed)
  local last = cells[#cells]
  if last and last.form == form and not (last.closed or last.hidden) then
    last.source, last.closed = last.source .. (form == "markdown" and "\n\n" or "\n") .. source, closed
  else
    table.insert(cells, { form = form, source = (source:gsub("^\n+", "")), closed = closed })
  end
end

---@param cells moonlab.lesson.Cell[]
---@param label string Jupyter shows the first line of a hidden cell.
---@param statement string
local function add_hidden(cells, label, statement)
  table.insert(cells, { form = "code", source = ("-- %s\n%s"):format(label, text.trim(statement)), hidden = true })
end

---A task becomes its words, a cell for the reader's function, and a hidden cell that checks that function.
---@param cells moonlab.lesson.Cell[]
---@param statement string
local function add_task(cells, statement)
  local name = statement:match('\n%s*name = "([%a_][%w_]*)"')
  local parameters = name and statement:match("function%s+" .. name .. "%s*(%b())")
  local opening, fields = statement:match("^(.-lesson%.write%(?{)(.*)$")
  if parameters and opening then
    local task = fixed_arguments(("lesson.say(%s)"):format(fields:match("^%s*task =(.-),\n%s*name =") or ""), "say")
    local words = task and type(task[1]) == "string" and markdown(task[1]) or "The second cell tells the task."
    add(cells, "markdown", ("**Your turn.** %s Then run both cells."):format(words))
    add(cells, "code", ("local function %s%s\n  -- Your code goes here.\nend"):format(name, parameters), true)
    statement = ("%s\n  attempt = %s,%s"):format(opening, name, fields)
  end
  add_hidden(cells, "Run this to check it.", statement)
end

---@param source string
---@return moonlab.lesson.Cell[]
local function cells_of(source)
  local cells, steps = {}, 0
  local title, rest = source:match("^%-%- ([^\n]*)\n(.*)$")
  if title then
    add(cells, "markdown", "# " .. markdown(title))
  end
  local statements = statements_of(rest or source)
  for i, statement in ipairs(statements) do
    local step, paragraph = fixed_arguments(statement, "step"), fixed_arguments(statement, "say")
    local printed = statement:match("^%s*lesson%.print%((%a[^\n]*)%)$")
    local start = statement:gsub("^%s*local [%w_]+ = ", ""):match("^%s*lesson%.(%a+)")
    if step and type(step[1]) == "string" then
      steps = steps + 1
      add(cells, "markdown", ("## %d. %s"):format(steps, markdown(step[1])))
    elseif paragraph and paragraph.n == 1 and type(paragraph[1]) == "string" then
      add(cells, "markdown", markdown(paragraph[1]))
    elseif start == "ask" then
      add_hidden(cells, "Run this for a question.", statement)
    elseif start == "write" then
      add_task(cells, statement)
    elseif statement:find("^%s*if ") and statement:find("\n  return%f[%W]") then
      -- A return ends only its own cell, so all that it would skip goes into that cell.
      local remainder = table.concat(statements, "\n", i)
      if remainder:find("lesson%.ask%f[%W]") or remainder:find("lesson%.write%f[%W]") then
        add_hidden(cells, "Run this for the rest of the lesson.", remainder)
      else
        add(cells, "code", remainder)
      end
      break
    elseif printed and load("return " .. printed, "=", "t") then
      add(cells, "code", printed, true)
    else
      add(cells, "code", statement, start == "show" or start == "table" or start == "print")
    end
  end
  return cells
end

---@param source string A lesson's script.
---@return string bytes Of an .ipynb file.
return function(source)
  local cells = {}
  for i, cell in ipairs(cells_of(source)) do
    local metadata = setmetatable({ jupyter = cell.hidden and { source_hidden = true } or nil }, json.object)
    cells[i] = { id = "cell-" .. i, cell_type = cell.form, source = cell.source, metadata = metadata }
    if cell.form == "code" then
      cells[i].outputs, cells[i].execution_count = {}, json.null
    end
  end
  local metadata = {
    kernelspec = { name = "moonlab", display_name = "moonlab", language = "lua" },
    language_info = { name = "lua" },
  }
  return json.encode({ nbformat = 4, nbformat_minor = 5, metadata = metadata, cells = cells }, 1) .. "\n"
end
