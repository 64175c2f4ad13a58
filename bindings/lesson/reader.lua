-- Talking to the person who reads a lesson: paragraphs out, and lines in.
local colour = require("moonlab.support.colour")
local session = require("moonlab.lesson.session")
local system = require("moonlab.native.system")
local text = require("moonlab.support.text")

local M = {}

local WIDTH = 80

---@return boolean
function M.at_terminal()
  return session.pause and system.terminal(0) ~= nil and system.terminal(1) ~= nil
end

---Whether somebody is there to answer a question.
---@return boolean
function M.can_answer()
  return session.asks or M.at_terminal()
end

---Prints a paragraph, broken to fit, with no blank line under it.
---@param paragraph string
function M.tell(paragraph)
  print(text.wrap(paragraph, math.min(system.terminal(1) or WIDTH, WIDTH)))
end

---@param prompt string
---@return string? line Nil at the end of the input.
function M.read(prompt)
  io.stdout:write(colour.paint("faint", prompt))
  io.stdout:flush()
  return io.stdin:read()
end

---Ends the lesson at the reader's wish. A notebook has no lesson to end, as its cells run one by one.
function M.quit()
  if M.at_terminal() then
    os.exit(0, true)
  end
end

return M
