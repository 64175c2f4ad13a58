-- Reads BIF, as Cozman's version 0.15 describes it and as bnlearn, pgmpy and pyAgrum write it.
local chances = require("moonlab.prob.chances")
local errors = require("moonlab.support.errors")
local show = require("moonlab.support.show")
local text = require("moonlab.support.text")

local M = {}

---@class (private) moonlab.prob.Scanner
---@field source string
---@field at integer
---@field fail moonlab.prob.Fail
---@field starts table<table, integer> Where each entry and row begins.
---@field entries table[]
---@field by_name table<string, table>
---@field blocks table[] The probabilities, whose variables may be declared later.
local Scanner = {}
Scanner.__index = Scanner

-- A value may hold brackets and bars, as in [0-5]. A name ends at them.
local NAME, VALUE = '^[^%s{}()%[%],;|"]+', '^[^%s{}(),;"]+'

-- R and pandas name a bin as an interval, such as (0,5] or [0.5, 2).
local INTERVAL = "^([(%[][-+.%w]+[,_] ?[-+.%w]+[)%]])[%s,)}]"

---@param at integer?
---@param format string
---@param ... any
---@return any never
function Scanner:fail_at(at, format, ...)
  if not at then
    return self.fail(format, ...)
  end
  local before = self.source:sub(1, at - 1)
  local line, line_start = select(2, before:gsub("\n", "")) + 1, before:match("^.*\n()") or 1
  return self.fail("line %d, column %d: %s", line, text.width(before:sub(line_start)) + 1, format:format(...))
end

---Moves past spaces and comments.
---@return string character The next one, or "" at the end.
function Scanner:peek()
  local source = self.source
  while true do
    self.at = source:find("%S", self.at) or #source + 1
    if source:find("^//", self.at) then
      self.at = source:find("\n", self.at, true) or #source + 1
    elseif source:find("^/%*", self.at) then
      self.at = (source:find("*/", self.at + 2, true) or self:fail_at(self.at, "this comment is never closed.")) + 2
    else
      return source:sub(self.at, self.at)
    end
  end
end

---@param wanted string
---@return any never
function Scanner:expected(wanted)
  if self:peek() == "" then
    return self:fail_at(self.at, "expected %s, and the file ends. It may have been cut short.", wanted)
  end
  local found = self.source:match(NAME, self.at) or self:peek()
  return self:fail_at(self.at, "expected %s, got %s.", wanted, show.brief(found))
end

---@param mark string
---@return boolean
function Scanner:accept(mark)
  local is_there = self:peek() == mark
  if is_there then
    self.at = self.at + 1
  end
  return is_there
end

---@param mark string
function Scanner:expect(mark)
  if not self:accept(mark) then
    self:expected('"' .. mark .. '"')
  end
end

---@param pattern string
---@param wanted string
---@return string
function Scanner:word(pattern, wanted)
  if self:peek() == '"' then
    local quoted = self.source:match('^"([^"\n]*)"', self.at) or self:fail_at(self.at, "this quote is never closed.")
    self.at = self.at + #quoted + 2
    return quoted
  end
  local word = self.source:match(pattern, self.at) or self:expected(wanted)
  word = word:sub(1, (word:find("/[/*]") or 0) - 1)
  self.at = self.at + #word
  return word
end

---@param keywords string[]
---@return string
function Scanner:keyword(keywords)
  self:peek()
  local word = self.source:match("^%a+", self.at) or ""
  for _, keyword in ipairs(keywords) do
    if word:lower() == keyword then
      self.at = self.at + #word
      return keyword
    end
  end
  return self:expected('"' .. table.concat(keywords, '" or "') .. '"')
end

function Scanner:skip_property()
  local at = self.at
  repeat
    local mark = self.source:find('[;"]', at) or self:fail_at(self.at, 'this property has no ";" at its end.')
    at = self.source:match('^"[^"\n]*"()', mark) or mark + 1
  until self.source:sub(mark, mark) == ";"
  self.at = at
end

---Reads up to a closing mark. Commas are optional, but where they part the items a value may have spaces in it.
---@param closing string
---@param count? integer How many there should be.
---@return string[]
function Scanner:values(closing, count)
  local words, phrases, first = {}, {}, 1
  while not self:accept(closing) do
    local pattern = self.source:find(INTERVAL, self.at) and INTERVAL or VALUE
    table.insert(words, self:word(pattern, ('a value or "%s"'):format(closing)))
    if self:accept(",") or self:peek() == closing then
      table.insert(phrases, table.concat(words, " ", first))
      first = #words + 1
    end
  end
  return #phrases == count and phrases or words
end

---Appends the numbers up to a semicolon.
---@param list any[]
---@return any[] list
function Scanner:numbers(list)
  local source, count = self.source, #list
  while true do
    local digits, after = source:match("^[%s,]*([-+.%d][-+.%deE]*)()", self.at)
    local number = digits and tonumber(digits)
    if number then
      count, self.at = count + 1, after
      list[count] = number
    elseif self:accept(";") then
      return list
    elseif not self:accept(",") and not tonumber(source:match("^[-+.%d][-+.%deE]*", self.at) or "") then
      self:expected('a number or ";"')
    end
  end
end

function Scanner:network()
  while not self:accept("{") do
    self:word(VALUE, '"{"')
  end
  while not self:accept("}") do
    self:keyword({ "property" })
    self:skip_property()
  end
end

---@param entry table
function Scanner:type(entry)
  self:keyword({ "discrete" })
  self:expect("[")
  self:peek()
  local start, digits = self.at, self.source:match("^%d+", self.at) or self:expected("the number of values")
  self.at = self.at + #digits
  self:expect("]")
  self:expect("{")
  entry.values = self:values("}", math.tointeger(tonumber(digits)))
  if #entry.values ~= tonumber(digits) then
    self:fail_at(start, "%s is said to have %s values, and lists %d.", entry[1], digits, #entry.values)
  end
  self:accept(";")
end

function Scanner:variable()
  self:peek()
  local start, entry = self.at, { self:word(NAME, "a variable's name") }
  self.starts[entry] = start
  self:expect("{")
  while not self:accept("}") do
    if self:keyword(entry.values and { "property" } or { "type", "property" }) == "type" then
      self:type(entry)
    else
      self:skip_property()
    end
  end
  if not entry.values then
    self:fail_at(start, "%s lists no values. It needs a line such as: type discrete [ 2 ] { yes, no };", entry[1])
  elseif self.by_name[entry[1]] then
    self:fail_at(start, "there are two variables named %s.", entry[1])
  end
  table.insert(self.entries, entry)
  self.by_name[entry[1]] = entry
end

---@param block table
function Scanner:line_of(block)
  self:peek()
  local start = self.at
  if self:accept("(") then
    local row = self:values(")", #block.parents)
    if #row ~= #block.parents then
      local wording = "this row names %s, and %s has %s."
      self:fail_at(start, wording, text.count(#row, "value"), block.name, text.count(#block.parents, "parent"))
    end
    self.starts[row] = start
    table.insert(block.rows, self:numbers(row))
    return
  end
  local keyword = self:keyword({ "table", "default", "property" })
  if keyword == "property" then
    self:skip_property()
  elseif block[keyword] then
    self:fail_at(start, "%s has a second %s.", block.name, keyword)
  else
    block[keyword] = self:numbers({})
    self.starts[block[keyword]] = start
  end
end

function Scanner:probability()
  self:expect("(")
  self:peek()
  local block = { start = self.at, parents = {}, rows = {} }
  block.name = self:word(NAME, "a variable's name")
  self:accept("|")
  while not self:accept(")") do
    self:accept(",")
    table.insert(block.parents, self:word(NAME, 'a parent or ")"'))
  end
  self:expect("{")
  while not self:accept("}") do
    self:line_of(block)
  end
  table.insert(self.blocks, block)
end

---@param block table
---@param name string
---@return table entry
function Scanner:declared(block, name)
  return self.by_name[name]
    or self:fail_at(
      block.start,
      'there is no variable "%s". %s',
      name,
      errors.suggest(name, errors.names(self.by_name))
    )
end

---A whole `table` has the variable's own value varying slowest, and its last parent's fastest.
---@param block table
---@param entry table
function Scanner:add_rows_of_table(block, entry)
  local numbers, sizes, cases = block.table, {}, 1.0
  for place, name in ipairs(block.parents) do
    sizes[place] = #self:declared(block, name).values
    cases = cases * sizes[place]
  end
  if #numbers ~= cases * #entry.values then
    local wording = "the table of %s has %s, and needs %s."
    local needed = text.number(cases * #entry.values)
    self:fail_at(self.starts[numbers], wording, block.name, text.count(#numbers, "number"), needed)
  end
  for case, codes in chances.cases(sizes) do
    local row = {}
    for place, name in ipairs(block.parents) do
      row[place] = self.by_name[name].values[codes[place]]
    end
    for value = 1, #entry.values do
      table.insert(row, numbers[(value - 1) * cases + case])
    end
    self.starts[row] = self.starts[numbers]
    table.insert(block.rows, row)
  end
end

function Scanner:join_blocks()
  for _, block in ipairs(self.blocks) do
    local entry = self:declared(block, block.name)
    if entry.table then
      self:fail_at(block.start, "%s has a second probability block.", block.name)
    elseif block.table then
      self:add_rows_of_table(block, entry)
    end
    entry.parents, entry.table, entry.default = block.parents, block.rows, block.default
    self.starts[entry] = block.start
  end
  for _, entry in ipairs(self.entries) do
    if not entry.table then
      self:fail_at(self.starts[entry], "%s has no probability block. The file may have been cut short.", entry[1])
    end
  end
end

---@param source string
---@param fail moonlab.prob.Fail
---@return moonlab.prob.Entry[] entries
---@return moonlab.prob.FailAt fail_at It adds the line of a part of them.
function M.parse(source, fail)
  local fields = { source = source, at = 1, fail = fail, starts = {}, entries = {}, by_name = {}, blocks = {} }
  local scanner = setmetatable(fields, Scanner)
  while scanner:peek() ~= "" do
    local keyword = scanner:keyword({ "network", "variable", "probability" })
    if keyword == "network" then
      scanner:network()
    elseif keyword == "variable" then
      scanner:variable()
    else
      scanner:probability()
    end
    scanner:accept(";")
  end
  if #scanner.entries == 0 then
    fail("it declares no variable.")
  end
  scanner:join_blocks()
  return scanner.entries, function(part, ...)
    return scanner:fail_at(scanner.starts[part], ...)
  end
end

return M
