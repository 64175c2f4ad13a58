-- Calls between the grader and a submission, the same from either end. Plain values cross by content.
-- Functions and models cross as handles, and a dataset as a handle with its rows.
local core = require("moonlab.native.core")
local kinds = require("moonlab.support.kinds")
local messages = require("moonlab.process.message")

local M = {}

local DEEPEST_INHERITANCE = 10

---@class moonlab.grade.LinkEnd
---@field send fun(bytes: string)
---@field receive fun(): string
---@field protect fun(body: function, ...: any): boolean, any Runs what the other side asked for; gives a message.
---@field offers? table<string, true> The only fields of this side's objects that the other may read.
---@field is_student? boolean That end tells where its functions are written, and what became of their arguments.
---@field broken fun(message: table) The other side sent something else. It must not return.

---@class moonlab.grade.Link
---@field package side moonlab.grade.LinkEnd
---@field package handles moonlab.process.Handles
---@field package objects table<any, true> Tables that cross as handles though they are plain.
---@field package fields table<table, table> Of the other side's objects, as read since the last call.
---@field places table<function, string> Where the other side's functions are written.
---@field changes table<table, table> What the other side made of each table that it changed.
---@field last_call? { callee: any, request: table, answer: table? } The values begin at 3 in both lists.
local Link = {}
Link.__index = Link

---@param dataset any
---@return string
local function describe_dataset(dataset)
  local cells, types, levels = {}, {}, {}
  for i, name in ipairs(dataset.columns) do
    cells[i], types[name] = dataset:column(name), dataset:type(name)
    levels[name] = types[name] == "category" and dataset:levels(name) or nil
  end
  return "d" .. messages.encode(table.pack(dataset.columns, cells, types, levels, dataset.target))
end

---@param description string
---@return any
local function rebuild_dataset(description)
  local columns, cells, types, levels, target = table.unpack(messages.decode(description:sub(2)), 1, 5)
  local rows = {}
  for row = 1, math.min(cells[1].n, #description) do
    rows[row] = {}
    for column = 1, #columns do
      rows[row][column] = cells[column][row]
    end
  end
  return require("moonlab.data").table({
    columns = columns,
    rows = rows,
    types = types,
    levels = levels,
    target = target,
  })
end

---A model, or anything else whose behaviour is in its metatable.
---@param value table
---@return boolean
local function is_object(value)
  local metatable = debug.getmetatable(value) --[[@as any]]
  for _ = 1, DEEPEST_INHERITANCE do
    if not metatable then
      return false
    elseif rawget(metatable, "__call") or rawget(metatable, "predict") or rawget(value, "predict") then
      return true
    end
    local behind = rawget(metatable, "__index")
    if type(behind) == "function" then
      return kinds.of(value) ~= nil and value.predict ~= nil
    elseif type(behind) == "table" and rawget(behind, "predict") then
      return true
    end
    metatable = type(behind) == "table" and debug.getmetatable(behind) or nil
  end
  return false
end

---A letter for a function, a dataset or another object, and then what the other side needs to stand in for it.
---@param value any
---@param is_student boolean? Only the submission tells where its functions are written.
---@return string
local function describe(value, is_student)
  if type(value) ~= "function" then
    return kinds.of(value) == "moonlab.Dataset" and describe_dataset(value) or "o"
  elseif not is_student then
    return "f"
  end
  local place = debug.getinfo(value, "S")
  return ("f%s:%d"):format(place.short_src, place.linedefined)
end

---@param link moonlab.grade.Link
---@param description string
---@return any
local function stand_in(link, description)
  local mark = description:sub(1, 1)
  if mark == "d" then
    return rebuild_dataset(description)
  elseif mark == "f" then
    local function remote(...)
      return link:request("call", remote, ...)
    end
    link.places[remote] = description:sub(2, 200)
    return remote
  end
  -- Its one key is no other table's, so it equals nothing by content.
  return setmetatable({ [{}] = "remote" }, {
    __index = function(object, key)
      return link:read(object, key)
    end,
    __call = function(object, ...)
      return link:request("call", object, ...)
    end,
    __tostring = function()
      return "<an object>"
    end,
  })
end

---@param link moonlab.grade.Link
---@return moonlab.process.Handles
local function new_handles(link)
  local exported, numbers, imported, origins, descriptions = {}, {}, {}, {}, {}
  local handles = {}

  function handles.export(value)
    if type(value) == "table" and not (link.objects[value] or is_object(value)) then
      return nil
    elseif not numbers[value] then
      table.insert(exported, value)
      numbers[value], descriptions[value] = #exported, describe(value, link.side.is_student)
    end
    return numbers[value], descriptions[value]
  end

  function handles.origin(value)
    return origins[value]
  end

  function handles.import(handle, description)
    if not imported[handle] then
      imported[handle] = stand_in(link, description)
      origins[imported[handle]] = handle
    end
    return imported[handle]
  end

  function handles.own(handle)
    return exported[handle] or error("a handle was never given out", 0)
  end

  return handles
end

---@param side moonlab.grade.LinkEnd
---@return moonlab.grade.Link
function M.new(side)
  local link = setmetatable({ side = side, objects = {}, fields = {}, places = {}, changes = {} }, Link)
  link.handles = new_handles(link)
  return link
end

---Makes a plain table cross as a handle, so that its changes stay on this side.
---@param object table
function Link:keep_here(object)
  self.objects[object] = true
end

---@param ... any
function Link:send(...)
  local values = table.pack(...)
  if values.n > messages.MOST_VALUES then
    error("too many values in one call", 0)
  end
  self.side.send((messages.encode(values, self.handles)))
end

---@package
---@param verb any
---@param subject any
---@param ... any
---@return any ...
function Link:perform(verb, subject, ...)
  if verb == "call" then
    return subject(...)
  elseif self.side.offers and not (self.side.offers[...] or self.objects[subject]) then
    error(("this object has no %s that a submission may use"):format(tostring((...))), 0)
  end
  return subject[...]
end

---@package
---@param request table
---@param tables table[]
function Link:serve(request, tables)
  local before = self.side.is_student and tables[1] and messages.encode({ tables, n = 1 }, self.handles)
  local outcome = table.pack(self.side.protect(self.perform, self, table.unpack(request, 1, request.n)))
  if not outcome[1] then
    return self:send("error", outcome[2], outcome[3])
  end
  local changed = before and before ~= messages.encode({ tables, n = 1 }, self.handles) and tables
  self:send("return", changed or false, table.unpack(outcome, 2, outcome.n))
end

---Takes one message, and serves it if it is a request.
---@return table? answer The message, if it is none.
function Link:take_message()
  local readable, message, tables = pcall(messages.decode, self.side.receive(), self.handles)
  if readable and (message[1] == "call" or message[1] == "index") then
    self:serve(message, tables)
  elseif readable and (message[1] == "return" or message[1] == "error") then
    return message
  else
    self.side.broken(readable and message or {})
  end
  return nil
end

---Serves the other side until it answers.
---@return table answer
function Link:await()
  while true do
    local answer = self:take_message()
    if answer then
      return answer
    end
  end
end

local RemoteError = {
  __name = "grade.RemoteError",
  __tostring = function(raised)
    return raised.message
  end,
}

---@param verb "call"|"index"
---@param subject any
---@param ... any
---@return any ...
function Link:request(verb, subject, ...)
  local request = table.pack(verb, subject, ...)
  local bytes, tables = messages.encode(request, self.handles)
  if verb == "call" then
    self.last_call, self.fields = { callee = subject, request = request }, {}
  end
  local call = self.last_call
  self.side.send(bytes)
  local answer = self:await()
  if answer[1] == "error" then
    local message = type(answer[2]) == "string" and answer[2] or "an error"
    if self.side.is_student then
      error(core.where() .. message, 0)
    end
    error(setmetatable({ message = message, type = answer[3] }, RemoteError))
  end
  if type(answer[2]) == "table" then
    for i, sent in ipairs(tables) do
      self.changes[sent] = rawget(answer[2], i)
    end
  end
  if verb == "call" then
    self.last_call, call.answer = call, answer
  end
  return table.unpack(answer, 3, answer.n)
end

---Between calls a field keeps its value, so a submission cannot show one answer to a check and then another.
---@package
---@param object table
---@param key any
---@return any
function Link:read(object, key)
  if self.side.is_student or key == nil or key ~= key then
    return self:request("index", object, key)
  end
  local known = self.fields[object] or {}
  known[key] = known[key] or { (self:request("index", object, key)) }
  self.fields[object] = known
  return known[key][1]
end

return M
