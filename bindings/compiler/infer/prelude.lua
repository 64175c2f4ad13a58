-- Library functions that are loops, written in Lua so that they are compiled, and typed, with their callers.
-- Where Lua's own would raise an error, or do something rare, these raise too, and the interpreter takes over.
local M = {}

local error, type, find, sub, byte = error, type, string.find, string.sub, string.byte
local unpack, concat, math_type = table.unpack, table.concat, math.type

local function check(condition)
  if not condition then
    error()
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
    end
    from, ended = last + 1, last
    if capture == nil then
      return sub(text, first, last)
    end
    return capture, ...
  end
  return function()
    local _, last = find(text, pattern, from)
    return take(find(text, pattern, last == ended and from + 1 or from))
  end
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
