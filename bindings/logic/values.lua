-- Terms as Lua values, and how they print.
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local native = require("moonlab.native.logic")

local M = {}

---A compound term such as f(a, 1): its arguments are items 1, 2, ...
---@class moonlab.logic.Term
---@field name string
---@field [integer] any

---A variable that an answer leaves without a value.
---@class moonlab.logic.Variable
---@field name string

---The value of each of the query's variables, by name.
---@alias moonlab.logic.Answer table<string, any>

---@param variable moonlab.logic.Variable
---@return string
local function name_of(variable)
  return variable.name
end

M.Variable = { __name = "logic.Variable", __tostring = name_of }

---@param clauses userdata
---@param value any
---@return string
function M.show(clauses, value)
  local shown, fault = native.show(clauses, value)
  return shown or errors.raise("logic: %s", fault) --[[@as string]]
end

---The metatable of terms that print with these clauses' operators.
---@param clauses userdata
---@return table
function M.term_kind(clauses)
  return kinds.define("logic.Term", function(term)
    return M.show(clauses, term)
  end)
end

---The metatable of one query's answers, which print as "X = a, Y = b".
---@param clauses userdata
---@param names string[]
---@return table
function M.answer_kind(clauses, names)
  return kinds.define("logic.Answer", function(answer)
    local parts = {}
    for _, name in ipairs(names) do
      local shown = answer[name] ~= nil and M.show(clauses, answer[name])
      if shown and shown ~= name then
        table.insert(parts, name .. " = " .. shown)
      end
    end
    return #parts > 0 and table.concat(parts, ", ") or "true"
  end)
end

return M
