-- The tokens of a solution, and the functions that they are in.
local tokens = require("moonlab.grade.tokens")

local M = {}

---@class moonlab.grade.Function
---@field number integer Its place among the file's functions.
---@field name string That of the outermost function around it, such as "M.bfs".
---@field parameters string[]
---@field header moonlab.grade.Token The parenthesis that closes its parameters.
---@field outer? moonlab.grade.Function

---@class moonlab.grade.Token
---@field kind string
---@field text string
---@field line integer
---@field first integer
---@field last integer
---@field within? moonlab.grade.Function The innermost.

---@class moonlab.grade.Outline
---@field source string
---@field tokens moonlab.grade.Token[]
---@field functions moonlab.grade.Function[]

---@param list moonlab.grade.Token[]
---@param at integer The place of the word "function".
---@return moonlab.grade.Function
local function read_header(list, at)
  local name, parameters = "", {}
  while list[at + 1].kind ~= "(" do
    name, at = name .. list[at + 1].text, at + 1
  end
  while list[at].kind ~= ")" do
    at = at + 1
    if list[at].kind == "name" then
      table.insert(parameters, list[at].text)
    end
  end
  return { number = 0, name = name, parameters = parameters, header = list[at] }
end

---@param source string It must compile.
---@return moonlab.grade.Outline
function M.of(source)
  local list, functions, blocks, current = {}, {}, {}, nil
  tokens.scan(source, function(kind, line, first, last)
    table.insert(list, { kind = kind, text = source:sub(first, last), line = line, first = first, last = last })
  end)
  for at, token in ipairs(list) do
    if token.kind == "function" then
      local opened = read_header(list, at)
      if current then
        opened.name = current.name
      elseif opened.name == "" then
        local is_assigned = at > 2 and list[at - 1].kind == "="
        opened.name = is_assigned and list[at - 2].text or "a function"
      end
      opened.number, opened.outer, current = #functions + 1, current, opened
      table.insert(functions, opened)
    end
    token.within = current
    if token.kind == "function" or token.kind == "if" or token.kind == "do" then
      table.insert(blocks, token.kind)
    elseif token.kind == "end" and table.remove(blocks) == "function" then
      current = assert(current).outer
    end
  end
  return { source = source, tokens = list, functions = functions }
end

return M
