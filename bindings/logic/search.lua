-- One run of the engine, from a text to its answers.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local native = require("moonlab.native.logic")
local text = require("moonlab.support.text")
local values = require("moonlab.logic.values")

local MOST_MEGABYTES = require("moonlab.logic.settings").MOST_MEGABYTES

---@class moonlab.logic.Search
---@field program moonlab.logic.Program
---@field caller string
---@field settings table
---@field query userdata
---@field answer_kind table
---@field seconds_left number?
---@field inferences integer
---@field reason? "seconds"|"inferences"|"memory"
---@field memory_message? string
local Search = {}
Search.__index = Search

---@param program moonlab.logic.Program
---@param unknown string
---@return string
local function advice_on(program, unknown)
  local names, namesakes = {}, {}
  for i, predicate in ipairs(native.predicates(program.clauses)) do
    names[i] = predicate.name
    if predicate.name == unknown then
      table.insert(namesakes, unknown .. "/" .. predicate.arity)
    end
  end
  if #namesakes > 0 then
    return ("There is %s: count the arguments."):format(text.series(namesakes, "and"))
  end
  local nearest = errors.nearest(unknown, names)
  if nearest then
    return ('Did you mean "%s"?'):format(nearest)
  end
  return "Define it, or declare it with :- dynamic Name/Arity if it may have no clauses."
end

---@param message string
---@param unknown? string
function Search:raise(message, unknown)
  errors.raise("%s: %s%s", self.caller, text.valid(message), unknown and "\n" .. advice_on(self.program, unknown) or "")
end

---@param source string
---@return string
function Search:readable(source)
  if source:find("\r", 1, true) then
    source = source:gsub("\r\n?", "\n")
  end
  local _, bad = utf8.len(source)
  bad = bad or source:find("\0", 1, true)
  if bad then
    local _, breaks = source:sub(1, bad):gsub("\n", "")
    self:raise(("line %d is not UTF-8 text. Save the file as UTF-8."):format(breaks + 1))
  end
  return (source:gsub("^\u{FEFF}", ""))
end

---@param names string[]
function Search:check_given(names)
  local named = {}
  for _, name in ipairs(names) do
    named[name] = true
  end
  for name in core.pairs(self.settings.with or {}) do
    if not named[name] then
      self:raise(('the query has no variable "%s". %s'):format(tostring(name), errors.suggest(name, names)))
    end
  end
end

---@param program moonlab.logic.Program
---@param caller string
---@param source string A goal, or clauses when `settings.reading` says so.
---@param settings table Checked options, which the search keeps and changes.
---@return moonlab.logic.Search
function Search.open(program, caller, source, settings)
  local self = { program = program, caller = caller, settings = settings, inferences = 0 }
  setmetatable(self, Search)
  local readable = settings.reading == "library" and source or self:readable(source)
  settings.output = settings.output or io.write
  if settings.megabytes == math.huge then
    settings.megabytes = MOST_MEGABYTES
  end
  -- No search can reach a cap that is too large for an integer.
  settings.max_inferences = settings.max_inferences and math.tointeger(settings.max_inferences)
  local query, names, unknown = native.open(program.clauses, readable, settings)
  if not query then
    local message = names
    self:raise(message, unknown)
  end
  self:check_given(names)
  self.query, self.seconds_left = query, settings.seconds
  self.answer_kind = values.answer_kind(program.clauses, names)
  return self
end

---The next answer; nil at the end, after a fault, and at a limit, which sets `reason`.
---@return moonlab.logic.Answer?
---@return moonlab.logic.Proof?
function Search:next()
  local query, settings, left = self.query, self.settings, self.seconds_left
  if left and left <= 0 then
    self.reason = "seconds"
    return nil
  end
  settings.seconds = left
  local started = left and core.clock()
  local outcome, inferences, answer, proof = native.next(query, self.program.kinds, settings)
  if not outcome then
    local message, unknown = inferences, answer
    self:raise(message, unknown)
  end
  self.inferences = inferences or self.inferences
  if left then
    self.seconds_left = left - (core.clock() - started)
  end
  if outcome == "memory" then
    self.reason, self.memory_message = "memory", answer
    return nil
  elseif outcome == "limit" then
    self.reason = inferences > (settings.max_inferences or math.huge) and "inferences" or "seconds"
  elseif outcome == "answer" then
    setmetatable(answer, self.answer_kind)
    if proof then
      proof.answer = answer
    end
  end
  return answer, proof
end

---As `next`, for callers to whom nil means that there is no answer: a limit raises.
---@return moonlab.logic.Answer?
---@return moonlab.logic.Proof?
function Search:next_or_raise()
  local answer, proof = self:next()
  if self.memory_message then
    self:raise(self.memory_message)
  elseif self.reason then
    local option = self.reason == "seconds" and "seconds" or "max_inferences"
    self:raise(("stopped by `%s` after %s."):format(option, text.count(self.inferences, "inference")))
  end
  return answer, proof
end

function Search:__close()
  native.close(self.query)
end

return Search
