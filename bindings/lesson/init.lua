---What a lesson is written with: steps, paragraphs, tables and pictures.
---@class moonlab.lesson
local M = {}

local colour = require("moonlab.support.colour")
local files = require("moonlab.support.files")
local options = require("moonlab.support.options")
local session = require("moonlab.lesson.session")
local system = require("moonlab.native.system")
local text = require("moonlab.support.text")

local WIDTH = 80

---Whether a person is watching: input and output are a terminal, and pauses were not turned off.
---@return boolean
function M.interactive()
  return session.pause and system.terminal(0) ~= nil and system.terminal(1) ~= nil
end

---Begins a step under a heading. On a terminal, each step but the first waits for Enter.
---@param title string
function M.step(title)
  options.argument("lesson.step", "the title", title, options.string())
  if session.steps > 0 and M.interactive() then
    io.stdout:write(colour.paint("faint", "Enter goes on, q quits: ")):flush()
    local answer = io.stdin:read()
    if not answer or text.trim(answer):lower():find("^q") then
      os.exit(0, true)
    end
  end
  session.steps = session.steps + 1
  local heading = ("%d. %s"):format(session.steps, title)
  print(colour.paint("bold", heading))
  print(("─"):rep(text.width(heading)))
end

---Asks a question. The answer is no unless a person is watching and says yes.
---@param question string
---@return boolean
function M.agrees(question)
  options.argument("lesson.agrees", "the question", question, options.string())
  if not M.interactive() then
    return false
  end
  io.stdout:write(question, " [y/N] "):flush()
  return (io.stdin:read() or ""):find("^%s*[yY]") ~= nil
end

---Prints a paragraph, broken to fit. Each `{}` stands for the next value: a number is written as 549,946 or 0.5409,
---and with `{%}` as a percentage.
---```lua
---moonlab.lesson.say("{} of the {} games were drawn, or {%}.", 46080, 255168, 46080 / 255168)
---```
---@param paragraph string
---@param ... any
function M.say(paragraph, ...)
  local values, used = table.pack(...), 0
  options.argument("lesson.say", "the paragraph", paragraph, options.string())
  paragraph = paragraph:gsub("{(%%?)}", function(percent)
    used = used + 1
    local value = values[used]
    if used > values.n then
      require("moonlab.support.errors").raise("lesson.say: the paragraph has more {} than there are values.")
    elseif type(value) == "number" then
      return percent == "%" and ("%.1f%%"):format(100 * value) or text.number(value)
    end
    return type(value) == "string" and value or require("moonlab").show(value)
  end)
  local width, line = math.min(system.terminal(1) or WIDTH, WIDTH), nil
  for word in paragraph:gmatch("%S+") do
    if line and text.width(line) + 1 + text.width(word) > width then
      print(line)
      line = nil
    end
    line = line and line .. " " .. word or word
  end
  print((line or "") .. "\n")
end

---Prints a result, or any text as it stands, with a blank line under it.
---@param thing any
function M.print(thing)
  print((tostring(thing):gsub("\n+$", "")) .. "\n")
end

---Prints rows in columns under a header.
---@param header string[]
---@param rows any[][]
function M.table(header, rows)
  options.argument("lesson.table", "the header", header, options.list(options.string()))
  M.print(text.table(header, options.argument("lesson.table", "the rows", rows, options.list(options.table()))))
end

---Draws a picture in the terminal. Under `moonlab lesson --save DIR`, it is also written there.
---@param thing any Whatever `plot.show` takes.
---@param settings? moonlab.plot.ShowOptions
function M.show(thing, settings)
  local plot = require("moonlab.plot")
  plot.show(thing, settings)
  if session.folder then
    session.pictures = session.pictures + 1
    local path = ("%s/%s-%d.%s"):format(session.folder, session.name, session.pictures, session.format)
    files.make_folder(session.folder)
    plot.save(thing, path, settings --[[@as moonlab.plot.SaveOptions?]])
    print("Wrote " .. path)
  end
  print()
end

---Checks the path of a lesson's data. Without one, it prints how to get the data and gives nil.
---A path that leads nowhere ends the lesson with the same advice.
---@param path string?
---@param advice string
---@return string?
function M.data(path, advice)
  options.argument("lesson.data", "the advice", advice, options.string())
  if not path then
    M.print(advice)
  elseif not files.kind(options.argument("lesson.data", "the path", path, options.path)) then
    require("moonlab.support.arguments").refuse("there is nothing at %s.\n%s", path, advice)
  end
  return path
end

return M
