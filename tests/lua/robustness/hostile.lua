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
  local list = { 1 }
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
M.values = {
  { "nil", constant(nil) },
  { "{}", function() return {} end },
  { "a long text", constant(LONG) },
  { "a function", constant(constant(nil)) },
  { "a coroutine", function() return coroutine.create(refuse) end },
  { "a file", constant(io.stdin) },
  { "a cycle", cycle },
  { "a deep table", constant(DEEP) },
  { "a table that doubles 60 times", function() return nested(60, true) end },
  { "a sparse list", sparse },
  { "a list of NaN", function() return { 0 / 0, 0 / 0 } end },
  { "a list of huge numbers", function() return { math.maxinteger, 1e308 } end },
  { "a ragged list", function() return { { 1 }, {}, "x", [5] = false } end },
  { "a table with odd keys", function() return { [true] = 1, [{}] = 2, [0.5] = 3 } end },
  { "a table that raises", function() return answering("index newindex len pairs eq lt call tostring", refuse) end },
  { "a table that yields", function() return answering("index len pairs call", coroutine.yield) end },
  { "a table that claims a huge length", function() return answering("len", constant(math.maxinteger)) end },
  { "a table whose length grows", growing },
  { "an object of another kind", moonlab.queue },
}
for _, value in ipairs({ true, false, 0, -1, 3, 0.5, 0 / 0, 1 / 0, -1 / 0, 1e308, 1e-320, 1 << 31, 1 << 40 }) do
  M.values[#M.values + 1] = { tostring(value), constant(value) }
end
for _, value in ipairs({ math.maxinteger, math.mininteger, "", "x", "1", "a\0b", "\xff\xc3", "%s%n[" }) do
  M.values[#M.values + 1] = { moonlab.show(value), constant(value) }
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
  { "calls in again", function(again) pcall(again) end },
  { "empties the tables", function(_, arguments, ...)
    for _, list in ipairs({ arguments, { ... } }) do
      for _, value in next, list do
        empty(value)
      end
    end
    collectgarbage()
  end },
}

local function is_plain(value)
  return type(value) == "table" and not debug.getmetatable(value)
end

-- A problem that the library made. Its rules may rely on each other, as a user's do.
local function has_library_rules(value)
  return type(value.actions) == "function" and debug.getinfo(value.actions, "S").source:find("^=%[moonlab%]")
end

local DEEPEST, WIDEST = 4, 24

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

-- The paths into a table, with the options that it could have had.
local function add_places(places, holder, path, names_of)
  local keys = { table.unpack(names_of[holder] or {}) }
  for key in core.pairs(holder) do
    local counts = (type(key) == "string" and #keys < WIDEST) or (math.type(key) == "integer" and key <= 2)
    keys[#keys + 1] = counts and key or nil
  end
  for _, key in ipairs(keys) do
    local longer, value = { table.unpack(path) }, rawget(holder, key)
    longer[#longer + 1] = key
    local name = table.concat(longer, ".")
    if not places[name] then
      places[name], places[#places + 1] = true, { path = longer, name = name, is_callback = type(value) == "function" }
      if is_plain(value) and #longer < DEEPEST then
        add_places(places, value, longer, names_of)
      end
    end
  end
end

-- A spoilt call: `build(call)` gives its arguments, and `name` tells a reader what they are.
local function case(arguments, place, name, replace)
  return {
    name = ("argument %s %s"):format(place.name, name),
    build = function(call)
      local twin = copy(arguments, 0)
      local holder, key = twin, place.path[#place.path]
      for i = 1, #place.path - 1 do
        holder = holder[place.path[i]]
      end
      twin.n = math.max(twin.n, place.path[1])
      holder[key] = replace(holder[key], twin, call)
      return twin
    end,
  }
end

local function add_callback_cases(cases, arguments, place)
  for _, misdeed in ipairs(MISDEEDS) do
    for _, nth in ipairs({ 1, 3 }) do
      cases[#cases + 1] = case(arguments, place, ("%s at call %d"):format(misdeed[1], nth), function(real, twin, call)
        local calls = 0
        local function again()
          return call(table.unpack(twin, 1, twin.n))
        end
        return function(...)
          calls = calls + 1
          local results = table.pack(real(...))
          if calls == nth then
            misdeed[2](again, twin, ...)
          end
          return table.unpack(results, 1, results.n)
        end
      end)
    end
  end
  for _, value in ipairs(M.values) do
    cases[#cases + 1] = case(arguments, place, "returns " .. value[1], constant(value[2]))
  end
end

-- Every way to spoil one place of `arguments`, a list with its length in `n`.
function M.cases(arguments, names_of)
  local places, cases = {}, {}
  for i = 1, arguments.n + 1 do
    places[#places + 1] = { path = { i }, name = tostring(i), is_callback = type(arguments[i]) == "function" }
    if is_plain(arguments[i]) and not has_library_rules(arguments[i]) then
      add_places(places, arguments[i], { i }, names_of)
    end
  end
  for _, place in ipairs(places) do
    for _, value in ipairs(M.values) do
      cases[#cases + 1] = case(arguments, place, "is " .. value[1], value[2])
    end
    if place.is_callback then
      add_callback_cases(cases, arguments, place)
    end
  end
  return cases
end

return M
