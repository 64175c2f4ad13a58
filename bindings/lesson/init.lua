---What a lesson is written with: steps, paragraphs, tables, pictures and questions.
---@class moonlab.lesson
local M = {}

local colour = require("moonlab.support.colour")
local files = require("moonlab.support.files")
local options = require("moonlab.support.options")
local reader = require("moonlab.lesson.reader")
local session = require("moonlab.lesson.session")
local text = require("moonlab.support.text")

---Whether a person is watching: input and output are a terminal, and pauses were not turned off.
---@return boolean
function M.interactive()
  return reader.at_terminal()
end

---Begins a step under a heading. On a terminal, each step but the first waits for Enter.
---@param title string
function M.step(title)
  options.argument("lesson.step", "the title", title, options.string())
  if session.steps > 0 and M.interactive() then
    local answer = reader.read("Enter goes on, q quits: ")
    if not answer or text.trim(answer):lower():find("^q") then
      reader.quit()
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
  return reader.can_answer() and (reader.read(question .. " [y/N] ") or ""):find("^%s*[yY]") ~= nil
end

---Asks the reader to predict something, checks the answer and explains it. With nobody watching, it shows the
---question, the answer and why.
---```lua
---moonlab.lesson.ask({ question = "How many moves do 3 discs take?", answer = 2 ^ 3 - 1, why = "It is 3 + 1 + 3." })
---```
---@param question moonlab.lesson.Question
---@return boolean? right Nil when the reader gave no answer.
function M.ask(question)
  return (require("moonlab.lesson.ask")(question))
end

---Asks the reader to write a small function, and tries it with `check`. With nobody watching, it shows the task,
---the solution and why.
---```lua
---local double = moonlab.lesson.write({
---  task = "Write double(x).",
---  name = "double",
---  solution = "function double(x) return 2 * x end",
---  check = function(f) return f(4) == 8, "double(4) should be 8." end,
---})
---```
---@param task moonlab.lesson.Task
---@return function written The reader's function if it is right, and otherwise the solution.
function M.write(task)
  return (require("moonlab.lesson.write")(task))
end

---Whether what a reader's function gave is a number close to the right one, for use in a `check`. NaN never is.
---```lua
---print(moonlab.lesson.near(0.1 + 0.2, 0.3))
---```
---@param got any
---@param right number
---@param within? number How far off it may be; 0.000001.
---@return boolean
function M.near(got, right, within)
  options.argument("lesson.near", "the right value", right, options.number())
  within = options.argument("lesson.near", "the distance", within or 1e-6, options.number(0))
  return type(got) == "number" and math.abs(got - right) <= within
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
  reader.tell(paragraph)
  print()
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
