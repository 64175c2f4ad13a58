-- Runs the examples of a page of the manual. Its `lua` blocks are one script. An `output` block after one holds what
-- that prints, and so does `--> text` after a line. A picture under pictures/ is a file that the script saves.
local files = require("moonlab.support.files")
local programs = require("moonlab.process.programs")

local M = {}

local END_OF_BLOCK = "\30"

-- Goes before the script. `printed_is(pattern, promised)` raises unless the last `print` matched the pattern.
local PRELUDE = [[
local last, plain_print = nil, print
function print(...)
  local parts = table.pack(...)
  for i = 1, parts.n do parts[i] = require("moonlab.support.show").printed(parts[i]) end
  last = table.concat(parts, " "):gsub("%s+", " "):match("^ ?(.-) ?$")
  plain_print(...)
end
function printed_is(pattern, promised)
  if not (last and last:find(pattern)) then
    error(("the manual promises %q, and it prints %q"):format(promised, last or "nothing"), 2)
  end
  last = nil
end]]

---@param text string
---@return string
local function squeezed(text)
  return (text:gsub("%s+", " "):match("^ ?(.-) ?$"))
end

---In a promised text, "..." stands for anything and all white space is alike.
---@param promised string
---@return string
local function pattern_of(promised)
  local escaped = squeezed(promised):gsub("%p", "%%%0")
  return "^" .. escaped:gsub("%%%.%%%.%%%.", ".-") .. "$"
end

---@class moonlab.tools.Block
---@field language string What follows the opening fence.
---@field first integer The line of the opening fence.
---@field last integer The line of the closing fence.
---@field text string

---@param lines string[]
---@return moonlab.tools.Block[]
local function blocks_of(lines)
  local blocks, opened = {}, nil
  for number, line in ipairs(lines) do
    if line:find("^```") and opened then
      local text = table.concat(lines, "\n", opened + 1, number - 1)
      table.insert(blocks, { language = lines[opened]:sub(4), first = opened, last = number, text = text })
      opened = nil
    elseif line:find("^```") then
      opened = number
    end
  end
  return blocks
end

---A line of an example, with a check in place of its `--> output`.
---@param line string
---@return string
local function checked(line)
  local code, promised = line:match("^(.-)%-%-> (.-)%s*$")
  return code and ("%s printed_is(%q, %q)"):format(code, pattern_of(promised), promised) or line
end

---The page with all but its Lua blanked, so that an error gives the page's own line.
---@param lines string[]
---@param blocks moonlab.tools.Block[]
---@return string
local function script_of(lines, blocks)
  local script = {}
  for number = 1, #lines do
    script[number] = ""
  end
  for _, block in ipairs(blocks) do
    if block.language == "lua" then
      local in_long_string = false
      for number = block.first + 1, block.last - 1 do
        local line = lines[number]
        in_long_string = in_long_string or line:find("%[=*%[") ~= nil
        script[number] = in_long_string and line or checked(line)
        in_long_string = in_long_string and not line:find("%]=*%]")
      end
      -- A block that returns stands for a whole file, and is run as a function.
      local returns = ("\n" .. block.text):find("\nreturn ")
      script[block.first] = returns and ";(function()" or ";"
      script[block.last] = ("%s; io.stdout:write(%q)"):format(returns and "end)()" or "", END_OF_BLOCK)
    end
  end
  return table.concat(script, "\n")
end

---@class moonlab.tools.Stale: moonlab.tools.Block
---@field printed string What the example above it really prints.

---@param page string
---@return boolean
function M.has_examples(page)
  return ("\n" .. page):find("\n```lua\n") ~= nil
end

---The names of the files under pictures/ that a page shows.
---@param page string
---@return string[]
function M.pictures(page)
  local names = {}
  for name in page:gmatch("%]%(pictures/([^)]+)%)") do
    table.insert(names, name)
  end
  return names
end

---Runs a page's examples in a folder, and raises when one fails.
---@param page string
---@param name string The page's file, for messages.
---@param folder string
---@return moonlab.tools.Stale[] stale The `output` blocks that are not true.
function M.run(page, name, folder)
  local lines = require("moonlab.support.text").lines(page)
  local blocks = blocks_of(lines)
  files.write(folder .. "/" .. name, script_of(lines, blocks))
  local run = programs.run({ programs.moonlab(), "-e", PRELUDE, name }, { folder = folder, seconds = 120 })
  if run.code ~= 0 then
    error(run.errors, 0)
  end
  local next_output, printed, stale = run.output:gmatch("(.-)" .. END_OF_BLOCK), "", {}
  for _, block in ipairs(blocks) do
    if block.language == "lua" then
      printed = next_output()
    elseif block.language == "output" and not squeezed(printed):find(pattern_of(block.text)) then
      table.insert(stale, { first = block.first, last = block.last, text = block.text, printed = printed })
    end
  end
  return stale
end

return M
