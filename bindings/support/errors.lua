-- Raising at the user's own line, catching by type, and guessing what the user meant.
local core = require("moonlab.native.core")

local M = {}

---Raises at the nearest caller outside the library, however deep the library has gone.
---@param format string
---@param ... any
---@return any never So that `value or errors.raise(...)` has the type of the value.
function M.raise(format, ...)
  return core.throw("error", core.where() .. format:format(...))
end

---An error is a plain string to scripts. Its type travels beside it, and stays when it is raised again.
---@alias moonlab.ErrorType
---| "error" A mistake in the script or its input.
---| "memory" Lua's memory or the engines' ran out.
---| "interrupt" Ctrl-C.
---| "timeout" A function of the script's outlasted a time limit.
---| "overflow" Calls were nested too deep.
---| "internal" Lua's own complaint about a line of the library.

---Raises the problem as it is, with a type. This is how an error from another process is raised here.
---@type fun(error_type: moonlab.ErrorType, problem: any): any
M.throw = core.throw

---As pcall, with the error's type as a third result. The caller must raise an "interrupt" again.
---@param body function
---@param ... any
---@return boolean ok
---@return any ... The results; or the problem and its type.
function M.try(body, ...)
  return core.try(nil, body, ...)
end

---As `try`, with a message handler as xpcall has.
---@type fun(handler: function, body: function, ...: any): boolean, ...
M.try_with = core.try

---@param ok boolean
---@param ... any
---@return boolean ok
---@return any ...
local function pass_interrupt_on(ok, ...)
  if not ok and select(2, ...) == "interrupt" then
    core.throw("interrupt", (...))
  end
  return ok, ...
end

---As `try`, but Ctrl-C is not caught. Use it in place of pcall, which catches Ctrl-C in stock Lua.
---@param body function
---@param ... any
---@return boolean ok
---@return any ... The results; or the problem and its type.
function M.catch(body, ...)
  return pass_interrupt_on(core.try(nil, body, ...))
end

---Keep this in a <close> variable. It calls `action` with the type of an error that passes, and catches
---nothing, so the traceback stays whole.
---@param action fun(error_type: moonlab.ErrorType)
---@return table
function M.on_error(action)
  return setmetatable({}, {
    __close = function(_, problem)
      if problem ~= nil then
        action(select(3, core.try(nil, error, problem, 0)))
      end
    end,
  })
end

---The type of an error, for a message handler. `level` is the raiser's, as for debug.getinfo.
---@type fun(problem: any, level: integer): moonlab.ErrorType
M.type_of = core.error_type

---Whether a function's `source` or `short_src`, or a place made from it, is in moonlab's own library.
---@param source string
---@return boolean
function M.is_library(source)
  return source:find("^=?%[moonlab%]") ~= nil
end

---Edits that turn one word into the other; swapping two neighbours is one.
---@param a string
---@param b string
---@return integer
local function distance(a, b)
  local rows = { [0] = {} }
  for j = 0, #b do
    rows[0][j] = j
  end
  for i = 1, #a do
    local row, above = { [0] = i }, rows[i - 1]
    for j = 1, #b do
      local change = a:byte(i) == b:byte(j) and 0 or 1
      row[j] = math.min(above[j] + 1, row[j - 1] + 1, above[j - 1] + change)
      if i > 1 and j > 1 and a:byte(i) == b:byte(j - 1) and a:byte(i - 1) == b:byte(j) then
        row[j] = math.min(row[j], rows[i - 2][j - 2] + 1)
      end
    end
    rows[i] = row
  end
  return rows[#a][#b]
end

local LONGEST_WORD = 64

---The name that `word` is most likely a slip for.
---@param word any
---@param names string[]
---@param most? integer The most edits; by default a third of the word, and at least one.
---@return string?
function M.nearest(word, names, most)
  if type(word) ~= "string" or #word > LONGEST_WORD then
    return nil
  end
  local best, least = nil, (most or math.max(1, (#word + 1) // 3)) + 1
  for _, name in ipairs(names) do
    if math.abs(#name - #word) < least then -- the edits are at least as many as that
      local edits = distance(word:lower(), name:lower())
      if edits < least then
        best, least = name, edits
      end
    end
  end
  return best
end

---The string keys of a table, sorted.
---@param map table
---@return string[]
function M.names(map)
  local names = {}
  for name in next, map do
    if type(name) == "string" then
      table.insert(names, name)
    end
  end
  table.sort(names)
  return names
end

local MOST_LISTED = 40

---Other tools say learning_rate, batch_size and max_depth.
---@param word any
---@param names string[]
---@return string? name The only one that is a part of the word, between underscores.
local function only_part(word, names)
  if type(word) ~= "string" then
    return nil
  end
  local found = {}
  for _, name in ipairs(names) do
    if ("_" .. word .. "_"):find("_" .. name .. "_", 1, true) then
      table.insert(found, name)
    end
  end
  return #found == 1 and found[1] or nil
end

---The sentence after "there is no such name": the nearest, or else all of them.
---@param word any
---@param names string[]
---@return string
function M.suggest(word, names)
  local nearest = M.nearest(word, names) or only_part(word, names)
  if nearest then
    return ('Did you mean "%s"?'):format(nearest)
  elseif #names == 0 then
    return "There are none."
  end
  local listed = table.concat(names, ", ", 1, math.min(#names, MOST_LISTED))
  return ("Choose from: %s%s"):format(listed, #names > MOST_LISTED and ", ..." or ".")
end

return M
