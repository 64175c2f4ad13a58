-- Colour, on a terminal only, and not when NO_COLOR is set.
local system = require("moonlab.native.system")

local M = {}

local STYLES = { bold = 1, faint = 2, red = 31, green = 32, yellow = 33, cyan = 36 }

---@param descriptor? integer 1 for standard output, the default, or 2 for standard error.
---@return boolean
function M.wanted(descriptor)
  return (os.getenv("NO_COLOR") or "") == "" and os.getenv("TERM") ~= "dumb" and system.terminal(descriptor or 1) ~= nil
end

---@param style "bold"|"faint"|"red"|"green"|"yellow"|"cyan"
---@param text string
---@param descriptor? integer
---@return string
function M.paint(style, text, descriptor)
  return M.wanted(descriptor) and ("\27[%dm%s\27[0m"):format(STYLES[style], text) or text
end

return M
