-- Catches a choice whose quotes were forgotten, as in `{ ties = lifo }`. The unset name is nil, so the call would
-- take its default without a word. A script may pass nil on purpose, so this is sure only when the name spells one of
-- the choices, and the script does nothing with it but hand it on.
local errors = require("moonlab.support.errors")
local options = require("moonlab.support.options")

local M = {}

local MOST_KEPT = 64

---The globals that were read while they had no value.
---@type table<string, true>
local unset, count = {}, 0

---@return string code Of the user's file or entry that is running, without its strings and comments.
local function running_code()
  local frame = require("moonlab.explain.frames").of((coroutine.running()), 1)[1]
  local lines = frame and require("moonlab.explain").source_lines(frame.short_src, frame) or {}
  for i, line in ipairs(lines) do
    lines[i] = require("moonlab.explain.code").bare(line)
  end
  return table.concat(lines, "\n") .. "\n"
end

---What follows a value that is handed on, as an argument or a field.
local END_OF_VALUE = "%s*%f[,;)}]"

---@param code string Bare.
---@param word string
---@return boolean # False when the code also sets or tests it, which shows that a variable is meant.
local function is_only_handed_on(code, word)
  local rest, times = code:gsub("[=(,]%s*" .. word .. END_OF_VALUE, "")
  return times > 0 and not rest:find("%f[%w_.:]" .. word .. "%f[^%w_]")
end

---@param code string Bare.
---@param word string
---@param caller string
---@param name string An option's name, or words for an argument, such as "the activation".
---@return boolean
local function is_given_as(code, word, caller, name)
  if name:find("^[%w_]+$") then
    return name ~= word and code:find("%f[%w_]" .. name .. "%s*=%s*" .. word .. END_OF_VALUE) ~= nil
  end
  for arguments in code:gmatch("%f[%w_]" .. caller:match("[%w_]*$") .. "%s*(%b())") do
    if arguments:find("[(,]%s*" .. word .. END_OF_VALUE) then
      return true
    end
  end
  return false
end

---@param caller string
---@param name string
---@param choices string[]
local function check(caller, name, choices)
  for _, word in ipairs(choices) do
    local code = unset[word] and running_code()
    if code and not is_only_handed_on(code, word) then
      unset[word] = nil
    elseif code and is_given_as(code, word, caller, name) then
      errors.raise('%s: %s needs quotes: write "%s". Without them, it is a variable with no value.', caller, name, word)
    end
  end
end

---Only a script that reads an unset global comes here, so no other pays for the check.
---@param name any
function M.note_unset(name)
  if not unset[name] and type(name) == "string" and name:find("^[%a_][%w_]*$") then
    if count == MOST_KEPT then
      unset, count = {}, 0
    end
    unset[name], count = true, count + 1
    options.watch_choices(check)
  end
end

return M
