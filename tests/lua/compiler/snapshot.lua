-- Writes down all that some values reach: tables, metatables and the outer variables of functions. Tables and
-- functions are numbered as they are met, so two snapshots are equal only when they share in the same way.
local M = {}

local LISTED = { ["moonlab.Set"] = true, ["moonlab.Map"] = true, ["moonlab.Queue"] = true, ["moonlab.Heap"] = true }

local function is_scalar(value)
  return type(value) ~= "table" and type(value) ~= "function" and type(value) ~= "userdata"
end

local function is_users(f)
  local info = debug.getinfo(f, "S")
  return info.what ~= "C" and not info.source:find("[moonlab]", 1, true)
end

-- The sign of a NaN is not promised, and %q leaves it out.
local function scalar(value)
  return ("%q"):format(value)
end

local function sorted_keys(t, numbers)
  local keys, ranks = {}, {}
  for key in next, t do
    keys[#keys + 1] = key
    ranks[key] = is_scalar(key) and scalar(key) or numbers[key] and "~" .. numbers[key]
      or "~~" .. M.of({ key, rawget(t, key) })
  end
  table.sort(keys, function(a, b) return ranks[a] < ranks[b] end)
  return keys
end

-- `roots` is a table of names and values. The text has a line for each table and function.
function M.of(roots)
  local numbers, waiting, lines = { [roots] = 1 }, { roots }, {}
  local function name(value)
    if is_scalar(value) then return scalar(value) end
    if type(value) == "userdata" then return "userdata" end
    if not numbers[value] then
      waiting[#waiting + 1] = value
      numbers[value] = #waiting
    end
    return "#" .. numbers[value]
  end

  local function describe_function(f, parts)
    if not is_users(f) then return "a function of the library" end
    for i = 1, debug.getinfo(f, "u").nups do
      local variable, value = debug.getupvalue(f, i)
      if value ~= _G then parts[#parts + 1] = ("%s = %s"):format(variable, name(value)) end
    end
    return "the function of line " .. debug.getinfo(f, "S").linedefined
  end

  local function describe_table(t, parts)
    local metatable = debug.getmetatable(t)
    local class = metatable and rawget(metatable, "__name")
    if LISTED[class] then
      parts[1] = name(t:list())
    elseif class == "neural.Net" then
      parts[1] = name(t:weights())
    elseif not class then
      for i, key in ipairs(sorted_keys(t, numbers)) do parts[i] = name(key) .. " = " .. name(rawget(t, key)) end
    end
    return class or metatable and "a table of class " .. name(metatable) or "a table"
  end

  for number, value in ipairs(waiting) do
    local parts = {}
    local what = (type(value) == "function" and describe_function or describe_table)(value, parts)
    lines[number] = ("#%d, %s: %s"):format(number, what, table.concat(parts, ", "))
  end
  return table.concat(lines, "\n")
end

-- Nil for equal texts, or else the first lines that differ.
function M.difference(interpreted, compiled)
  if interpreted == compiled then return nil end
  local at = 1
  while interpreted:byte(at) == compiled:byte(at) do at = at + 1 end
  local function around(text)
    return text:sub(math.max(1, at - 200), at - 1):match("[^\n]*$") .. text:sub(at, at + 200):match("^[^\n]*")
  end
  return ("interpreted: %s\ncompiled:    %s"):format(around(interpreted), around(compiled))
end

return M
