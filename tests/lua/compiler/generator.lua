-- Writes random Lua functions. Most run without an error, and all of them end.
local core = require("moonlab.native.core")
local effects = require("lua.compiler.effects")
local templates = require("lua.compiler.templates")

local M = {}

local LEAVES = templates.LEAVES
local PREFIXES = { global = "global_", field = "OUTER." }

local Writer = {}
Writer.__index = Writer

function Writer:choose(list)
  return list[self.random(#list)]
end

function Writer:visible(kind, assignable)
  local names = {}
  for _, variable in ipairs(self.scope) do
    names[#names + 1] = variable.kind == kind and not (assignable and variable.fixed) and variable.name or nil
  end
  return names
end

function Writer:new_name()
  self.count = self.count + 1
  return "v" .. self.count
end

-- A variable that is missing is declared from the variables before it: outside the function, or else at its top.
function Writer:variable(kind)
  local names = self:visible(kind, true)
  if #names > 0 and (#names > 1 or self.declaring > 0 or self.random(4) > 1) then
    return self:choose(names)
  end
  local scope, name = self.scope, self:new_name()
  local is_outer = scope == self.outer or self.outer and kind ~= "heap" and self.random(2) == 1
  self.scope, self.declaring = is_outer and self.outer or self.top, self.declaring + 1
  local variable, value = { kind = kind, name = name }, self:expression(kind, 1)
  self.scope, self.declaring = scope, self.declaring - 1
  if is_outer then
    self:declare_outside(variable, value)
  else
    table.insert(self.declarations, ("local %s = %s"):format(name, value))
  end
  table.insert(self.top, variable)
  for _, open in ipairs(self.open_scopes) do table.insert(open, variable) end
  return variable.name
end

-- It becomes an upvalue, a global, a field of an outer table, or an argument.
function Writer:declare_outside(variable, value)
  local place = self:choose(self.places)
  variable.name, variable.is_outer = (PREFIXES[place] or "") .. variable.name, true
  table.insert(self.outer_declarations, ("%s%s = %s"):format(PREFIXES[place] and "" or "local ", variable.name, value))
  table.insert(self.outer, variable)
  self.parameters[#self.parameters + 1] = place == "argument" and variable.name or nil
end

function Writer:template(part, kind)
  local special = self.outer and (kind and effects[part][kind] or not kind and effects[part])
  local plain = kind and templates[part][kind] or not kind and templates[part]
  return self:choose(special and (not plain or self.random(kind and 5 or 2) == 1) and special or plain)
end

function Writer:expression(kind, depth)
  local names = self:visible(kind)
  if LEAVES[kind] and (depth <= 0 or self.random(5) == 1) then
    return #names > 0 and self.random(4) > 1 and self:choose(names) or self:choose(LEAVES[kind])
  end
  local template
  repeat
    template = self:template("EXPRESSIONS", kind)
  until self.declaring < 2 and not (self.declaring > 0 and template:find("@" .. kind)) or not template:find("@")
  return self:fill(template, depth - 1)
end

function Writer:block(count, depth, context)
  local statements, outer = {}, self.context
  self.context = { reading = outer.reading or context == "reading" or context == "looking" }
  for i = 1, count do
    local template
    -- The length of a list with gaps depends on how the list grew, and an outer one is not copied with its history.
    repeat
      template = self:template(not self.context.reading and self.random(5) <= 2 and "WRITES" or "STATEMENTS")
      template = self.is_whole and self.random(8) == 1 and self:choose(effects.OUTPUT) or template
    until (depth > 0 or not template:find("{%a+}")) and not (self.outer and template:find("#@sparse"))
    statements[i] = self:fill(template, self.depth, depth - 1) .. ";"
  end
  if (context == "loop" or context == "reading") and self.random(4) == 1 then
    statements[#statements + 1] = self:fill("if <bool> then break end", 1)
  end
  self.context = outer
  return table.concat(statements, "\n")
end

-- $kind names a new variable, which is in scope from the next `do` or statement on.
function Writer:fill(template, depth, nesting)
  local scope, label, waiting = self.scope, self:new_name(), {}
  if template:find("%$%a") then
    self.scope = table.move(scope, 1, #scope, 1, {})
    table.insert(self.open_scopes, self.scope)
  end
  local text = template:gsub("([<@${]?)(%a*)([>}]?)", function(mark, word, ending)
    if mark == "" and (word == "do" or word == "made") then
      table.move(waiting, 1, #waiting, #self.scope + 1, self.scope)
      waiting = {}
    elseif mark == "$" then
      waiting[#waiting + 1] = word ~= "" and { kind = word, name = self:new_name(), fixed = true } or nil
      return word == "" and label or waiting[#waiting].name
    elseif mark == "@" then
      return self:variable(word) .. ending
    elseif mark == "<" and ending == ">" then
      return self:expression(word, depth)
    elseif mark == "{" and word ~= "" then
      return self:block(self.random(self.depth), nesting, word)
    end
  end)
  if self.scope ~= scope then
    table.remove(self.open_scopes)
  end
  self.scope = scope
  return text
end

local function new_writer(seed, arguments, depth)
  return setmetatable({
    random = core.generator(seed), top = arguments, scope = arguments, open_scopes = {}, declarations = {},
    declaring = 0, count = 0, context = {}, depth = depth,
  }, Writer)
end

local function writer(seed, arguments, is_small)
  local self = new_writer(seed, arguments, is_small and 1 or 2)
  return self, self:block(is_small and 1 or self.random(2, 4), self.depth, "block")
end

local function usual_arguments()
  return { { kind = "int", name = "a" }, { kind = "num", name = "b" }, { kind = "str", name = "s" } }
end

local function names_of(variables, is_wanted)
  local names = {}
  for _, variable in ipairs(variables) do names[#names + 1] = is_wanted(variable) or nil end
  return names
end

local UNSHOWN = { counter = true, heap = true, proxy = true, node = true }

-- An expression for the function's own variables as text.
function Writer:text_of_variables()
  local shown = names_of(self.top, function(variable)
    return not (UNSHOWN[variable.kind] or variable.is_outer)
      and (LEAVES[variable.kind] and "%s" or "key(%s)"):format(variable.name)
  end)
  return ("(%q):format(%s)"):format(("%q "):rep(#shown), table.concat(shown, ", "))
end

-- A function of an integer, a number and a string, which gives all its variables as text. Most are
-- small, since the C compiler's time is what limits their number.
function M.case(seed)
  local self, body = writer(seed, usual_arguments(), seed % 16 ~= 0)
  return ("function(a, b, s)\n%s\n%s\nreturn %s\nend"):format(table.concat(self.declarations, "\n"), body,
    self:text_of_variables())
end

local WITH_EFFECTS = [[
%s
local function body(%s)
%s
%s
return %s
end
local function meddle()
%s
end
return body, meddle, function() return %s end,
  function() return { memo, ids, log, squares, cached, WEIGHTS, STEPS, GRID, Savings.rate, OUTER, %s } end
]]

-- A chunk that follows the preambles, and gives four functions. The first is like a `case`, with side effects; if it
-- `is_whole`, it has more arguments, writes, and gives the variables themselves. The second changes an outer variable.
-- The third gives the further arguments, and the last a list of the outer variables.
function M.with_effects(seed, is_whole)
  local self = new_writer(seed, usual_arguments(), seed % 8 == 0 and 2 or 1)
  self.outer, self.outer_declarations, self.parameters, self.is_whole = {}, {}, {}, is_whole
  self.places = { "upvalue", "upvalue", "global", "field", table.unpack(is_whole and { "argument", "argument" } or {}) }
  local body = self:block(self.random(2, 3), self.depth, "block")
  local ending = is_whole and self:fill(self:choose(effects.RESULTS), 1)
  local own = names_of(self.top, function(variable)
    return not variable.is_outer and variable.kind ~= "counter" and variable.kind ~= "heap" and variable.kind ~= "proxy"
      and variable.name
  end)
  local results = is_whole and table.concat(own, ", ") .. ending or self:text_of_variables()
  local changed = self.outer[1] and self:choose(self.outer)
  self.scope = self.outer
  local meddling = changed and self:fill(effects.MEDDLING[changed.kind] or ("VARIABLE = <%s>"):format(changed.kind), 1)
    :gsub("VARIABLE", changed.name) or ""
  local parameters = table.concat(self.parameters, ", ")
  return WITH_EFFECTS:format(table.concat(self.outer_declarations, "\n"),
    "a, b, s" .. (parameters ~= "" and ", " or "") .. parameters, table.concat(self.declarations, "\n"), body, results,
    meddling, parameters, table.concat(names_of(self.outer, function(variable) return variable.name end), ", "))
end

-- A problem's `result`, whose state holds all its variables.
function M.result(seed)
  local self, body = writer(seed, { { kind = "int", name = "a" } }, seed % 2 == 0)
  local loads, fields = {}, {}
  for i, variable in ipairs(self.top) do
    if variable.kind ~= "counter" and i > 1 then
      loads[#loads + 1] = ("if state.%s ~= nil then %s = copy(state.%s) end")
        :format(variable.name, variable.name, variable.name)
      fields[#fields + 1] = ("%s = %s"):format(variable.name, variable.name)
    end
  end
  return ("function(state, a)\n%s\n%s\n%s\nreturn { last = a, %s }\nend"):format(table.concat(self.declarations, "\n"),
    table.concat(loads, "\n"), body, table.concat(fields, ", "))
end

return M
