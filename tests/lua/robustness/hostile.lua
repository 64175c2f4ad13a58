-- Values that no function expects, and ways to work them into a correct call.
local core = require("moonlab.native.core")

local M = {}

local function answering(metamethods, answer)
  local metatable = {}
  for name in metamethods:gmatch("%S+") do
    metatable["__" .. name] = answer
  end
  return setmetatable({}, metatable)
end

local function constant(value)
  return function()
    return value
  end
end

local function refuse()
  error("raised by the user's own code")
end

local function nested(depth, twice)
  local list = { ("x"):rep(10000) }
  for _ = 1, depth do
    list = { list, twice and list or nil }
  end
  return list
end

local function cycle()
  local list = {}
  list[1], list.next = list, list
  return list
end

-- Its length is 2^40, with 41 items.
local function sparse()
  local list = {}
  for power = 40, 0, -1 do
    list[1 << power] = 1
  end
  return list
end

local function growing()
  local length = 0
  return setmetatable({ 1, 2 }, {
    __len = function()
      length = length + 1
      return length
    end,
  })
end

local LONG, DEEP = ("x"):rep(100000), nested(20000)

-- Each is a name and a maker. No string leads out of the working folder.
local VALUES = {
  { "nil", constant(nil) },
  {
    "{}",
    function()
      return {}
    end,
  },
  { "a long text", constant(LONG) },
  { "a function", constant(constant(nil)) },
  {
    "a coroutine",
    function()
      return coroutine.create(refuse)
    end,
  },
  { "a file", constant(io.stdin) },
  { "a cycle", cycle },
  { "a deep table", constant(DEEP) },
  {
    "a table that doubles 60 times",
    function()
      return nested(60, true)
    end,
  },
  { "a sparse list", sparse },
  {
    "a list of NaN",
    function()
      return { 0 / 0, 0 / 0 }
    end,
  },
  {
    "a list of huge numbers",
    function()
      return { math.maxinteger, 1e308 }
    end,
  },
  {
    "a ragged list",
    function()
      return { { 1 }, {}, "x", [5] = false }
    end,
  },
  {
    "a table with odd keys",
    function()
      return { [true] = 1, [{}] = 2, [0.5] = 3 }
    end,
  },
  {
    "a table that raises",
    function()
      return answering("index newindex len pairs eq lt call tostring", refuse)
    end,
  },
  {
    "a table that yields",
    function()
      return answering("index len pairs call", coroutine.yield)
    end,
  },
  {
    "a table that claims a huge length",
    function()
      return answering("len", constant(math.maxinteger))
    end,
  },
  { "a table whose length grows", growing },
  {
    "an object of another kind",
    function()
      return moonlab.queue()
    end,
  },
}
for _, value in ipairs({ true, false, 0, -1, 3, 0.5, 0 / 0, 1 / 0, -1 / 0, 1e308, 1e-320, 1 << 31, 1 << 40 }) do
  VALUES[#VALUES + 1] = { tostring(value), constant(value) }
end
for _, value in ipairs({ math.maxinteger, math.mininteger, "", "x", "1", "a\0b", "\xff\xc3", "%s%n[" }) do
  VALUES[#VALUES + 1] = { moonlab.show(value), constant(value) }
end

local function empty(value)
  for key in next, type(value) == "table" and not getmetatable(value) and value or {} do
    value[key] = nil
  end
end

-- What a callback may do in place of its job. `again` makes the whole call anew, with the same arguments.
local MISDEEDS = {
  { "raises", refuse },
  { "yields", coroutine.yield },
  {
    "calls in again",
    function(again)
      pcall(again)
    end,
  },
  {
    "empties the tables",
    function(_, arguments, ...)
      for _, list in ipairs({ arguments, { ... } }) do
        for _, value in next, list do
          empty(value)
        end
      end
      collectgarbage()
    end,
  },
}

local function is_plain(value)
  return type(value) == "table" and not debug.getmetatable(value)
end

-- A problem that the library made. Its rules may rely on each other, as a user's do.
local function has_library_rules(value)
  return type(value.actions) == "function" and debug.getinfo(value.actions, "S").source:find("^=%[moonlab%]")
end

local DEEPEST = 4

local function copy(value, depth)
  if not is_plain(value) or depth > DEEPEST then
    return value
  end
  local twin = {}
  for key, item in next, value do
    twin[key] = copy(item, depth + 1)
  end
  return twin
end

-- Adds the path to a value and those into it, with the options that it could have had.
local function add_places(places, value, path, names_of)
  places[#places + 1] = { path = path, is_callback = type(value) == "function" }
  if not is_plain(value) or #path > DEEPEST or has_library_rules(value) then
    return
  end
  local keys = {}
  for _, name in ipairs(names_of[value] or {}) do
    keys[#keys + 1] = value[name] == nil and name or nil
  end
  for key in core.pairs(value) do
    keys[#keys + 1] = (type(key) == "string" or key == 1 or key == 2) and key or nil
  end
  for _, key in ipairs(keys) do
    add_places(places, value[key], table.move({ key }, 1, 1, #path + 1, { table.unpack(path) }), names_of)
  end
end

-- Each is a name, and a function that gives what takes the place of the real value.
local FOR_ANY, FOR_CALLBACKS = {}, {}
for i, value in ipairs(VALUES) do
  FOR_ANY[i] = { "is " .. value[1], value[2] }
  table.insert(FOR_CALLBACKS, FOR_ANY[i])
  table.insert(FOR_CALLBACKS, { "returns " .. value[1], constant(value[2]) })
end
for _, misdeed in ipairs(MISDEEDS) do
  for _, nth in ipairs({ 1, 3 }) do
    local function replace(real, arguments, call)
      local calls = 0
      local function again()
        return call(table.unpack(arguments, 1, arguments.n))
      end
      return function(...)
        calls = calls + 1
        local results = table.pack(real(...))
        if calls == nth then
          misdeed[2](again, arguments, ...)
        end
        return table.unpack(results, 1, results.n)
      end
    end
    table.insert(FOR_CALLBACKS, { ("%s at call %d"):format(misdeed[1], nth), replace })
  end
end

local function spoil(subject, place, replace)
  local path = place.path
  local arguments = copy(subject.samples[path[1]], 0)
  local holder, key = arguments, path[#path]
  for i = 2, #path - 1 do
    holder = holder[path[i]]
  end
  arguments.n = math.max(arguments.n, path[2])
  holder[key] = replace(holder[key], arguments, subject.call)
  return arguments
end

-- Draws `count` of the ways to spoil one place in one of a subject's samples. A case's `build` gives its arguments.
function M.cases(subject, count, random)
  local places, cases, left = {}, {}, 0
  for number, arguments in ipairs(subject.samples) do
    for i = 1, arguments.n + 1 do
      add_places(places, arguments[i], { number, i }, subject.names_of)
    end
  end
  for _, place in ipairs(places) do
    place.ways = place.is_callback and FOR_CALLBACKS or FOR_ANY
    left = left + #place.ways
  end
  for _, place in ipairs(places) do
    for _, way in ipairs(place.ways) do
      if random(left) <= count - #cases then
        cases[#cases + 1] = {
          subject = subject,
          name = ("sample %d, argument %s %s"):format(place.path[1], table.concat(place.path, ".", 2), way[1]),
          build = function()
            return spoil(subject, place, way[2])
          end,
        }
      end
      left = left - 1
    end
  end
  return cases
end

return M
