-- Compiles what is typed at the REPL, so that a local of one line is the same variable on the next.
--
-- Each local lives on as the upvalue of a small function, made by code added after the line. A
-- later line is wrapped in a function whose upvalues are then joined to those.
local keywords = require("moonlab.support.show").keywords

local M = {}

---Looking at a level of the stack takes as long as it is deep, so an endless recursion is not searched to its end.
local MOST_LEVELS = 200

---@class moonlab.Session: moonlab.Scope
---@field locals table<string, function>
local Session = {}
Session.__index = Session

---@return moonlab.Session
function M.new()
  return setmetatable({ locals = {} }, Session)
end

---@param name string
---@return any
function Session:lookup(name)
  if self.locals[name] then
    return self.locals[name]()
  end
  return rawget(_G, name)
end

---@param name string
---@param value any
function Session:declare(name, value)
  self.locals[name] = function()
    return value
  end
end

---@param readers table<string, function> For each name that may be a local, a function that gives it.
function Session:keep(readers)
  for name, reader in next, readers do
    local upvalue = debug.getupvalue(reader, 1)
    if upvalue == name then
      self.locals[name] = reader
    elseif not upvalue then -- a <const> that the compiler folded away
      self:declare(name, reader())
    end
  end
end

---A chunk that fails never reaches the code that keeps its locals, so they are read from the stack.
---Call this from a message handler.
---@param chunk function?
function Session:keep_locals_of(chunk)
  for level = 2, MOST_LEVELS do
    local call = debug.getinfo(level, "f")
    if not call then
      return
    elseif call.func == chunk then
      for i = 1, math.maxinteger do
        local name, value = debug.getlocal(level, i)
        if not name then
          return
        elseif name:find("^[%a_]") then
          self:declare(name, value)
        end
      end
    end
  end
end

---Nothing may follow a `return`, so code that ends with one, as a module does, is split before it.
---@param code string
---@return string statements
---@return string ending
local function split_at_return(code)
  local statements, ending = code:match("^(.*\n)(return%f[^%w_].*)$")
  if statements and load(statements, "=", "t") then
    return statements, ending
  end
  return code .. "\n", ""
end

---@param code string Known to compile.
---@param chunk_name string
---@return function?
function Session:wrap(code, chunk_name)
  local seen, declared, readers = { _ENV = true }, { "keep_locals_" }, {}
  for name in code:gmatch("[%a_][%w_]*") do
    if not (seen[name] or keywords[name]) then
      seen[name] = true
      if self.locals[name] then
        table.insert(declared, name)
      end
      readers[#readers + 1] = ("%s = function() return %s end"):format(name, name)
    end
  end
  local statements, ending = split_at_return(code)
  local function compile_with(added)
    local whole = "local %s = ... return function(...) %s%s%s\nend"
    return load(whole:format(table.concat(declared, ", "), statements, added, ending), chunk_name, "t")
  end
  local keeping = code:find("local") and (";keep_locals_{ %s } "):format(table.concat(readers, ", "))
  local outer = keeping and compile_with(keeping) or compile_with("")
  if not outer then
    return nil
  end
  local chunk = outer(function(found)
    self:keep(found)
  end)
  for i = 1, debug.getinfo(chunk, "u").nups do
    local reader = self.locals[debug.getupvalue(chunk, i)]
    if reader then
      debug.upvaluejoin(chunk, i, reader, 1)
    end
  end
  return chunk
end

---A tail call would take the entry off the stack, and an error would then have no line and no variables to explain.
---@param expression string
---@return string statement
local function returning(expression)
  local without_tail_call = ("return (function(...) return ... end)(%s\n)"):format(expression)
  return load(without_tail_call, "=", "t") and without_tail_call or "return " .. expression
end

---Lua would wait for more after `if x:` or `plan:table`, but the user is waiting for an answer.
---@param code string
---@return boolean
local function is_dead_end(code)
  local last = code:match("[^\n]*$")
  if last:find(":%s*$") and require("moonlab.explain.syntax").statement_hint(last) then
    return not select(2, load(code, "=", "t")):find("unfinished long") -- There these are only words.
  end
  return code:find("^%s*[%a_][%w_.]*:[%a_][%w_]*%s*$") ~= nil
end

---Compiles an expression, whose values are returned, or else statements.
---@param code string
---@param chunk_name string
---@return function? chunk
---@return string? reason
---@return boolean? unfinished More lines may mend it.
function Session:compile(code, chunk_name)
  local expression, not_expression = load("return " .. code, chunk_name, "t")
  local statements, reason = load(code, chunk_name, "t")
  if expression or statements then
    return self:wrap(expression and returning(code) or code, chunk_name) or expression or statements
  end
  if tostring(reason):find("unfinished string near <eof>") and not code:find("\\z?%s*$") then
    return nil, reason, false -- a quoted string ends on its own line
  elseif is_dead_end(code) then
    return nil, reason, false
  end
  return nil, reason, (reason .. "\n" .. not_expression .. "\n"):find("<eof>\n") ~= nil
end

---Whether the code is the start of a statement that more lines may finish.
---@param code string
---@return boolean
function Session:is_unfinished(code)
  local _, _, unfinished = self:compile(code, "=")
  return unfinished == true
end

return M
