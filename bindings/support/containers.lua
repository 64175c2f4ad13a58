-- Sets and maps keyed by content, a queue and a heap. All keep the order in which things came.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local show = require("moonlab.support.show")

local key_of = core.key

local M = {}

---@param name string
---@return fun(container: table): string
local function listing(name)
  return function(container)
    return name .. show.screen(container:list(), 100)
  end
end

---@param container { size: integer }
---@return integer
local function size_of(container)
  return container.size
end

---Brackets would compare by address, and store beside the container instead of in it.
---@param name string
---@param advice string
---@return table class
local function define(name, advice)
  local class = kinds.define("moonlab." .. name, listing(name:lower()))
  local function refuse()
    errors.raise("a %s is not used with [ ] or ipairs. Use %s.", name:lower(), advice)
  end
  class.__len, class.__newindex = size_of, refuse
  return setmetatable(class, {
    __newindex = getmetatable(class).__newindex,
    __index = function(_, key)
      if type(key) ~= "string" then
        refuse()
      end
    end,
  })
end

---Values under keys that are compared by content. `#map` is its size; `pairs` goes in order of entry.
---@class moonlab.Map
---@field package size integer
---@field package entries table<string, table> Each is { key, value }, in a ring with `ring`.
---@field package ring table
local Map = define("Map", "map:set(key, value), map:get(key) and pairs(map)")

---@param class table
---@return any
local function new_keyed(class)
  local ring = {}
  ring.before, ring.after = ring, ring
  return setmetatable({ size = 0, entries = {}, ring = ring }, class)
end

---@param map moonlab.Map|moonlab.Set
---@param key any
---@param value any
---@return boolean changed Whether an entry came or went.
local function put(map, key, value)
  local content = key_of(key, "the key")
  local entry, ring = map.entries[content], map.ring
  if entry and value ~= nil then
    entry[2] = value
    return false
  elseif entry then
    entry.before.after, entry.after.before, entry[2] = entry.after, entry.before, nil
    map.entries[content], map.size = nil, map.size - 1
  elseif value ~= nil then
    entry = { core.copy(key), value, before = ring.before, after = ring }
    ring.before.after, ring.before = entry, entry
    map.entries[content], map.size = entry, map.size + 1
  end
  return entry ~= nil
end

---@param map moonlab.Map|moonlab.Set
---@return fun(): any, any
local function entries_of(map)
  local entry = map.ring
  return function()
    repeat
      entry = entry.after
    until entry == map.ring or entry[2] ~= nil
    return entry[1], entry[2]
  end
end

---What `moonlab.equal` compares.
---@param map moonlab.Map|moonlab.Set
---@return table<string, any>
local function content_of(map)
  local values = {}
  for content, entry in next, map.entries do
    values[content] = entry[2]
  end
  return values
end

---What `moonlab.copy` gives.
---@param map moonlab.Map|moonlab.Set
---@return moonlab.Map|moonlab.Set
local function duplicate(map)
  local copy = new_keyed(getmetatable(map))
  for key, value in entries_of(map) do
    put(copy, key, core.copy(value))
  end
  return copy
end
Map.__pairs, Map.__content, Map.__duplicate = entries_of, content_of, duplicate

---The value under a key, or nil.
---@param key any
---@return any
function Map:get(key)
  local entry = self.entries[key_of(key, "the key")]
  return entry and entry[2]
end

---Sets the value under a copy of the key. A nil value removes the key.
---@param key any
---@param value any
function Map:set(key, value)
  put(self, key, value)
end

---Whether the key has a value.
---@param key any
---@return boolean
function Map:has(key)
  return self:get(key) ~= nil
end

---The entries as { key, value }.
---@return any[][]
function Map:list()
  local list = {}
  for key, value in entries_of(self) do
    list[#list + 1] = { key, value }
  end
  return list
end

---Items that are compared by content. `#set` is its size; `pairs` goes in order of entry.
---@class moonlab.Set
---@field package size integer
---@field package entries table<string, table>
---@field package ring table
local Set = define("Set", "set:add(item), set:has(item) and pairs(set)")
Set.__pairs, Set.__content, Set.__duplicate = entries_of, content_of, duplicate

---Adds a copy of the item.
---@param item any
---@return boolean new False when it was there already.
function Set:add(item)
  return put(self, item, true)
end

---Takes the item out.
---@param item any
---@return boolean found
function Set:remove(item)
  return put(self, item, nil)
end

---Whether an equal item is in the set.
---@param item any
---@return boolean
function Set:has(item)
  return self.entries[key_of(item, "the item")] ~= nil
end

---The items.
---@return any[]
function Set:list()
  local list = {}
  for item in entries_of(self) do
    list[#list + 1] = item
  end
  return list
end

---First in, first out. `#queue` is its size.
---@class moonlab.Queue
---@field package size integer
---@field package first integer
---@field package items any[]
local Queue = define("Queue", "queue:push(item), queue:pop() and queue:list()")

---Adds at the back.
---@param item any
function Queue:push(item)
  self.items[self.first + self.size], self.size = item, self.size + 1
end

---The front item, left in place; nil when the queue is empty.
---@return any
function Queue:peek()
  return self.items[self.first]
end

---Takes the front item; nil when the queue is empty.
---@return any
function Queue:pop()
  local item = self.items[self.first]
  if self.size > 0 then
    self.items[self.first], self.first, self.size = nil, self.first + 1, self.size - 1
  end
  return item
end

---The items, front first.
---@return any[]
function Queue:list()
  return table.move(self.items, self.first, self.first + self.size - 1, 1, {})
end

Queue.__content = Queue.list

---Lowest priority first; among equals, first in, first out. `#heap` is its size.
---@class moonlab.Heap
---@field package size integer
---@field package order userdata
---@field package items table<integer, any> By the turn at which they came.
local Heap = define("Heap", "heap:push(item, priority), heap:pop() and heap:list()")

---Adds an item.
---@param item any
---@param priority? number A number may stand for its own priority.
function Heap:push(item, priority)
  priority = priority or item
  if type(priority) ~= "number" or priority ~= priority then
    errors.raise("heap:push(item, priority): the priority must be a number, got %s.", show.brief(priority))
  end
  self.items[core.heap_push(self.order, priority)], self.size = item, self.size + 1
end

---The first item, left in place; nil when the heap is empty.
---@return any item
---@return number? priority
function Heap:peek()
  local turn, priority = core.heap_first(self.order)
  return self.items[turn], priority
end

---Takes the first item; nil when the heap is empty.
---@return any item
---@return number? priority
function Heap:pop()
  local turn, priority = core.heap_first(self.order, true)
  local item = self.items[turn]
  if turn then
    self.items[turn], self.size = nil, self.size - 1
  end
  return item, priority
end

---The items, in the order in which they would leave.
---@return any[]
function Heap:list()
  local priorities, list = core.heap_priorities(self.order), {}
  for turn in core.pairs(priorities) do
    list[#list + 1] = turn
  end
  core.sort(list, function(a, b)
    return priorities[a] < priorities[b]
  end)
  for i, turn in ipairs(list) do
    list[i] = self.items[turn]
  end
  return list
end

Heap.__content = Heap.list

---@package
---@return moonlab.Heap
function Heap:__duplicate()
  local copy = M.heap()
  for turn, priority in core.pairs(core.heap_priorities(self.order)) do
    copy:push(core.copy(self.items[turn]), priority)
  end
  return copy
end

---@return moonlab.Map
function M.map()
  return new_keyed(Map)
end

---@param items any[]
---@return moonlab.Set
function M.set(items)
  local set = new_keyed(Set)
  for _, item in ipairs(items) do
    set:add(item)
  end
  return set
end

---@param items any[]
---@return moonlab.Queue
function M.queue(items)
  return setmetatable({ size = #items, first = 1, items = table.move(items, 1, #items, 1, {}) }, Queue)
end

---@return moonlab.Heap
function M.heap()
  return setmetatable({ size = 0, order = core.heap(), items = {} }, Heap)
end

return M
