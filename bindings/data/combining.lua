-- One dataset from several: one below another, or side by side where their keys agree.
local columns = require("moonlab.data.columns")
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local grouping = require("moonlab.data.grouping")
local native = require("moonlab.native.data")
local options = require("moonlab.support.options")

local M = {}

local DATASET = options.custom("a dataset", native.is_dataset)

---@param caller string
---@param result any From a native call, which gives nil and the reason when it cannot.
---@param ... any
---@return any ...
local function checked(caller, result, ...)
  if not result then
    errors.raise("%s: %s", caller, (...))
  end
  return result, ...
end

---The columns in the order of `names`, with the target of `first`. That stays last if it was, since a file records no
---other target.
---@param whole moonlab.Dataset
---@param names string[] They begin with those of `first`.
---@param first moonlab.Dataset
---@return moonlab.Dataset
local function arrange(whole, names, first)
  local count, target = native.column_count(first), native.find(first, first.target)
  if target == count and first:type(count) ~= "pixel" then
    table.insert(names, table.remove(names, count))
    target = #names
  end
  local places, chosen = columns.index("", whole.columns), {}
  for i, name in ipairs(names) do
    chosen[i] = places[name]
  end
  return native.gather(whole, chosen, target, nil, native.target_named(first))
end

---@param name string
---@return string
local function letters_of(name)
  return (name:lower():gsub("[%s_.-]", ""))
end

---@param first integer[] A column's number in each dataset, or 0 where that lacks it.
---@param second integer[] Another column's.
---@return boolean
local function are_ever_together(first, second)
  for part, place in ipairs(first) do
    if place > 0 and second[part] > 0 then
      return true
    end
  end
  return false
end

---Two columns that are never in one dataset, and whose names differ only as "Age" and "age" do, are surely one.
---@param caller string
---@param names string[]
---@param places integer[][]
local function check_spelling(caller, names, places)
  local seen = {}
  for c, name in ipairs(names) do
    local twin = seen[letters_of(name)]
    if twin and not are_ever_together(places[twin], places[c]) then
      errors.raise(
        '%s: one dataset has "%s" where another has "%s". Give them one name, with d:rename{ %s = %q }.',
        caller, names[twin], name, columns.as_key(name), names[twin]
      )
    end
    seen[letters_of(name)] = c
  end
end

---@param caller string
---@param parts moonlab.Dataset[]
---@param count integer
---@return moonlab.Dataset
function M.concat(caller, parts, count)
  local names, places, numbers = {}, {}, {}
  for part = 1, count do
    local shared = 0
    for place, name in ipairs(options.argument(caller, "each part", parts[part], DATASET).columns) do
      if numbers[name] then
        shared = shared + 1
      else
        table.insert(names, name)
        numbers[name], places[#names] = #names, {}
        for other = 1, count do
          places[#names][other] = 0
        end
      end
      places[numbers[name]][part] = place
    end
    if part > 1 and shared == 0 then
      errors.raise("%s: the datasets have no column in common. To put them side by side, use d:join.", caller)
    end
  end
  check_spelling(caller, names, places)
  return arrange(checked(caller, native.concat(parts, places)), names, parts[1])
end

---@param caller string
---@param left string[]
---@param right string[]
---@param keys any
---@return integer[][] key_places For each key, its number on the left and on the right.
local function key_pairs(caller, left, right, keys)
  local mine, theirs = keys, keys
  if type(keys) == "table" and keys[1] == nil then
    mine, theirs = {}, {}
    for name, other in core.pairs(keys) do
      table.insert(mine, name)
      table.insert(theirs, other)
    end
  end
  local key_places = {}
  local left_places = grouping.keys(caller, left, mine)
  for k, place in ipairs(grouping.keys(caller .. ", in the other dataset", right, theirs)) do
    key_places[k] = { left_places[k], place }
  end
  return key_places
end

---The other dataset without its keys, under names that are not taken.
---@param other moonlab.Dataset
---@param key_places integer[][]
---@param names string[] The new names are added to these.
---@return moonlab.Dataset?
local function added_columns(other, key_places, names)
  local is_key, own, taken = {}, columns.index("", names), columns.index("", other.columns)
  for _, pair in ipairs(key_places) do
    is_key[pair[2]] = true
  end
  for place, name in ipairs(names) do
    taken[name] = place
  end
  local places, added = {}, {}
  for place, name in ipairs(other.columns) do
    if not is_key[place] then
      table.insert(places, place)
      table.insert(added, own[name] and columns.unused(name, taken) or name)
    end
  end
  table.move(added, 1, #added, #names + 1, names)
  return places[1] and native.gather(other, places, 1, added)
end

---@param caller string
---@param d moonlab.Dataset
---@param other moonlab.Dataset
---@param keys any
---@param how "inner"|"left"|"right"|"outer"
---@return moonlab.Dataset
function M.join(caller, d, other, keys, how)
  options.argument(caller, "the other dataset", other, DATASET)
  local names = d.columns
  local key_places = key_pairs(caller, names, other.columns, keys)
  local key_table = checked(caller, native.concat({ d, other }, key_places))
  local keeps_left, keeps_right = how == "left" or how == "outer", how == "right" or how == "outer"
  local added = added_columns(other, key_places, names)
  local left, right, all_keys = checked(caller, native.join(key_table, d, added, keeps_left, keeps_right))
  if all_keys then -- A row that only the other dataset has brings its own keys.
    for k = 1, #key_places do
      left = native.with_column(left, native.gather(all_keys, { k }, 1))
    end
  end
  return arrange(native.beside({ left, right or nil }), names, d)
end

return M
