-- Library functions that are loops, written in Lua so that they are compiled, and typed, with their callers.
-- Where Lua's own would raise an error, or do something rare, these raise too, and the interpreter takes over.
local M = {}

local error, pcall, type, find, sub, byte = error, pcall, type, string.find, string.sub, string.byte
local unpack, concat, math_type, floor = table.unpack, table.concat, math.type, math.floor

local function check(condition)
  if not condition then
    error()
  end
end

function M.apply(called, ...)
  return called(...)
end

local function handle(handler, ok, ...)
  if ok then
    return ok, ...
  end
  return false, (handler(...))
end

function M.xpcall(called, handler, ...)
  check(type(handler) == "function")
  return handle(handler, pcall(called, ...))
end

function M.only_pair(step, t)
  for key, value in step, t do -- luacheck: ignore 512
    return key, value
  end
end

function M.index(parent, key)
  return parent[key]
end

function M.new_index(handler, t, key, value)
  if type(handler) == "function" then
    handler(t, key, value)
  else
    handler[key] = value
  end
end

function M.insert(list, at, value)
  local count = #list
  check(at >= 1 and at <= count + 1)
  for i = count, at, -1 do
    list[i + 1] = list[i]
  end
  list[at] = value
end

function M.remove(list, at)
  local count, value = #list, list[at]
  if at == count + 1 or count == 0 and at == 0 then
    check(value == nil)
    return nil
  end
  check(at >= 1 and at <= count)
  for i = at, count - 1 do
    list[i] = list[i + 1]
  end
  list[#list] = nil
  return value
end

function M.move(from, first, last, at, to, same)
  if last >= first then
    check(first > -0x10000000 and last < 0x10000000 and at > -0x10000000 and at < 0x10000000)
    if at > last or at <= first or not same then
      for i = 1, last - first + 1 do
        to[i + (at - 1)] = from[i + (first - 1)]
      end
    else
      for i = last - first, 0, -1 do
        to[at + i] = from[first + i]
      end
    end
  end
  return to
end

function M.slice(list, first, last)
  local items = {}
  for i = first, last do
    local item = list[i]
    check(item ~= nil)
    items[#items + 1] = item
  end
  return items
end

function M.concat_slice(list, separator, first, last)
  return concat(M.slice(list, first, last), separator)
end

function M.bytes(text)
  local items = {}
  for i = 1, #text do
    items[i] = byte(text, i)
  end
  return items
end

function M.max(list, best)
  best = best or list[1]
  check(math_type(best))
  for i = 1, #list do
    if best < list[i] then
      best = list[i]
    end
  end
  return best
end

function M.min(list, best)
  best = best or list[1]
  check(math_type(best))
  for i = 1, #list do
    if list[i] < best then
      best = list[i]
    end
  end
  return best
end

function M.gmatch(text, pattern)
  check(type(text) == "string" and type(pattern) == "string" and sub(pattern, 1, 1) ~= "^")
  local from, ended = 1, -1
  local function take(first, last, capture, ...)
    if not first then
      from = #text + 2
      return
    elseif last == ended then -- no match may end where the last one did
      from, ended = from + 1, -1
      return take(find(text, pattern, from))
    end
    from, ended = last + 1, last
    if capture == nil then
      return sub(text, first, last)
    end
    return capture, ...
  end
  return function()
    return take(find(text, pattern, from))
  end
end

-- gmatch for one class of characters. `members` has a "y" for each byte that is in it.
function M.runs(text, members, repeats)
  check(type(text) == "string")
  local from = 1
  return function()
    local first, length = from, #text
    while first <= length and byte(members, byte(text, first) + 1) ~= 121 do
      first = first + 1
    end
    local last = first
    while repeats and last < length and byte(members, byte(text, last + 1) + 1) == 121 do
      last = last + 1
    end
    from = last + 1
    if first <= length then
      return sub(text, first, last)
    end
  end
end

local function replace(replacement, text, ended, first, last, capture, ...)
  if not first or last == ended then
    return first, last
  end
  local whole = sub(text, first, last)
  local value
  if type(replacement) == "table" then
    value = replacement[capture or whole]
  elseif capture == nil then
    value = replacement(whole)
  else
    value = replacement(capture, ...)
  end
  check(not value or type(value) == "string" or type(value) == "number")
  return first, last, value and value .. "" or whole
end

function M.gsub(text, pattern, replacement, most)
  local parts, count, from, ended = {}, 0, 1, -1
  most = sub(pattern, 1, 1) == "^" and most > 1 and 1 or most -- an anchored pattern matches once
  while count < most do
    local first, last, value = replace(replacement, text, ended, find(text, pattern, from))
    if last == ended then
      first, last, value = replace(replacement, text, ended, find(text, pattern, from + 1))
    end
    if not first then
      break
    end
    parts[#parts + 1] = sub(text, from, first - 1) .. value
    count, from, ended = count + 1, last + 1, last
  end
  return concat(parts) .. sub(text, from), count
end

---The field by which crossing.lua tells such a heap, which cannot be handed to the script.
local HEAP_MARK = "is a heap"
M.HEAP_MARK = HEAP_MARK

-- The order of support/core/native/heap.c. No two entries are equal, so any heap gives them in the same order.
function M.heap()
  return { priorities = {}, turns = {}, latest = 0, [HEAP_MARK] = true }
end

function M.heap_push(heap, priority)
  local priorities, turns, turn = heap.priorities, heap.turns, heap.latest + 1
  local at, rising = #turns + 1, priority * 1.0
  while at > 1 and rising < priorities[at // 2] do
    priorities[at], turns[at], at = priorities[at // 2], turns[at // 2], at // 2
  end
  priorities[at], turns[at], heap.latest = rising, turn, turn
  return turn
end

local function precedes(priority, turn, other_priority, other_turn)
  return priority < other_priority or priority == other_priority and turn < other_turn
end

function M.heap_first(heap, take)
  local priorities, turns = heap.priorities, heap.turns
  local count, first, priority = #turns, turns[1], priorities[1]
  if count == 0 then
    return
  elseif take then
    local sinking, turn, at = priorities[count], turns[count], 1
    while 2 * at < count do
      local child = 2 * at
      if child + 1 < count and precedes(priorities[child + 1], turns[child + 1], priorities[child], turns[child]) then
        child = child + 1
      end
      if precedes(sinking, turn, priorities[child], turns[child]) then
        break
      end
      priorities[at], turns[at], at = priorities[child], turns[child], child
    end
    priorities[at], turns[at] = sinking, turn
    priorities[#priorities], turns[#turns] = nil, nil
  end
  return first, priority // 1 == priority and priority >= -0x1p63 and priority < 0x1p63 and floor(priority) or priority
end

local function less(a, b)
  return a < b
end

-- The merge sort of support/core/native/sort.c, comparison for comparison: an order such as <= must come out the same.
local function merge_sort(items, spare, offset, count, before)
  if count <= 6 then
    for i = offset + 2, offset + count do
      local item, at = items[i], i
      while at > offset + 1 and before(item, items[at - 1]) do
        items[at], at = items[at - 1], at - 1
      end
      items[at] = item
    end
    return
  end
  local half = count // 2
  merge_sort(items, spare, offset, half, before)
  merge_sort(items, spare, offset + half, count - half, before)
  if not before(items[offset + half + 1], items[offset + half]) then
    return
  end
  for i = 1, half do
    spare[i] = items[offset + i]
  end
  local left, right, out = 1, offset + half + 1, offset + 1
  while left <= half do
    if right <= offset + count and before(items[right], spare[left]) then
      items[out], right = items[right], right + 1
    else
      items[out], left = spare[left], left + 1
    end
    out = out + 1
  end
end

function M.sort(list, before)
  local count = #list
  if count > 1 then
    local items = { unpack(list) }
    merge_sort(items, {}, 0, count, before == nil and less or before)
    for i = 1, count do
      list[i] = items[i]
    end
  end
end

return M
