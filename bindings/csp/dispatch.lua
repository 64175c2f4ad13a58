-- The compiler takes one function of a list of integers, a fitness. This writes one that calls any of the tests:
-- the first integer picks the function, and each of the others picks an argument from a list.
local errors = require("moonlab.support.errors")

local M = {}

-- Each function is compiled apart, so that very many take longer to compile than to interpret.
local MOST_FUNCTIONS, MOST_IF_ASKED = 200, 1000

-- The numbers are those of native/tests.c.
local SOURCE = [[
local calls, type = ...
local function coded(answer)
  if type(answer) == "number" then return 8 elseif answer then return 4 elseif answer == false then return 2 end
  return 1
end
return function(genes)
  local which = genes[1]
  %s
end]]

---Every index is a constant, so each call is compiled for its own function and the types of its own values.
---@param calls table[]
---@param first integer
---@param last integer
---@return string
local function branches(calls, first, last)
  if first < last then
    local middle = (first + last) // 2
    return ("if which <= %d then %s else %s end")
      :format(middle, branches(calls, first, middle), branches(calls, middle + 1, last))
  end
  local arguments = {}
  for i = 2, #calls[first] do
    arguments[i - 1] = ("calls[%d][%d][genes[%d]]"):format(first, i, i)
  end
  return ("return coded((calls[%d][1](%s)))"):format(first, table.concat(arguments, ", "))
end

---A call is a function and, for each argument, all the domains that it is drawn from, end to end.
---@param relations moonlab.csp.Relation[]
---@return table[] calls
---@return integer[] starts For each relation: the number of its call, and where each of its domains begins.
local function gather(relations)
  local calls, numbers, starts, start_of = {}, {}, {}, {}
  for _, relation in ipairs(relations) do
    numbers[relation[1]] = numbers[relation[1]] or {}
    local by_arity = numbers[relation[1]]
    if not by_arity[#relation] then
      table.insert(calls, { relation[1] })
      by_arity[#relation] = #calls
    end
    local call = calls[by_arity[#relation]]
    table.insert(starts, by_arity[#relation])
    for i = 2, #relation do
      call[i] = call[i] or {}
      local list, values = call[i], relation[i]
      start_of[list] = start_of[list] or {}
      if not start_of[list][values] then
        start_of[list][values] = #list + 1
        table.move(values, 1, #values, #list + 1, list)
      end
      table.insert(starts, start_of[list][values])
    end
  end
  return calls, starts
end

---@param relations moonlab.csp.Relation[]
---@param insists boolean The user asked for compiled tests.
---@return { fitness: function, starts: integer[] }? subject Nil when compiling would not pay.
function M.write(relations, insists)
  local calls, starts = gather(relations)
  if insists and #calls > MOST_IF_ASKED then
    local message = "compile is true, but the tests are %d different functions, and the most is %d.\n"
      .. "Leave the option out, or write one function outside the loop and let the constraints share it."
    errors.raise(message, #calls, MOST_IF_ASKED)
  elseif #calls > MOST_FUNCTIONS and not insists then
    return nil
  end
  -- The compiler keeps builds apart by where their rules were written.
  local first = debug.getinfo(calls[1][1], "S")
  local name = ("=[moonlab] tests %d %s"):format(first.linedefined, first.short_src:sub(-32))
  local chunk = load(SOURCE:format(branches(calls, 1, #calls)), name, "t", {})
  if insists and not chunk then -- Lua cannot write a call of 250 arguments
    errors.raise("compile is true, but a test has too many variables to be compiled. Leave the option out.")
  end
  return chunk and { fitness = chunk(calls, type), starts = starts }
end

return M
