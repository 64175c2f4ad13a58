-- The tables and closures that the rules reach. Each look at them is kept as a fact, and a build serves for as long as
-- its facts hold. Facts name objects by their path from a root, so they also fit a fresh copy of the same rules.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local native = require("moonlab.native.compiler")
local programs = require("moonlab.compiler.programs")
local refusal = require("moonlab.compiler.refusal")
local wholes = require("moonlab.compiler.whole")

local M = {}

---A fact takes this many items of a list: the look, the object's number, the key, and what was seen.
M.FACT_SIZE = 4

local MOST_FACTS = 500000
local NO_KEY = {}
local SCALAR = { ["nil"] = true, boolean = true, number = true, string = true }

---@type table<function, string> The names of the C functions that the compiler knows, such as "math.floor".
M.library = native.library()
for _, name in ipairs({ "copy", "equal", "key", "pairs", "sort", "clock", "heap", "heap_push", "heap_first" }) do
  M.library[core[name]] = "moonlab." .. name
end
M.library[core.print] = "print"
M.library[programs.run], M.library[programs.size] = "program.run", "program.size"
M.library[core.random], M.library[require] = "math.random", "require"
M.library[core.randomseed] = "math.randomseed"
for _, name in ipairs({ "seed", "show" }) do
  M.library[require("moonlab")[name]] = "moonlab." .. name
end
for _, name in ipairs({ "write", "flush" }) do
  M.library[debug.getmetatable(io.stdout).__index[name]] = "file." .. name
end
-- A breakpoint fails as an error does, so the interpreter replays that call, and stops in it.
M.library[errors.raise], M.library[require("moonlab").pause] = "decline", "decline"

local codes = setmetatable({}, { __mode = "k" })

-- native/facts.c repeats the common looks for speed, and calls the others here.
---@type table<string, fun(object: any, key: any): any>
local LOOKS = {
  field = rawget,
  length = rawlen,
  metatable = debug.getmetatable,
  upvalue = function(closure, index) return (select(2, debug.getupvalue(closure, index))) end,
  cell = debug.upvalueid,
  body = function(closure) return (wholes.of(closure) or {}).body end,
  code = function(closure)
    if not codes[closure] then
      local is_lua = debug.getinfo(closure, "S").what ~= "C"
      codes[closure] = M.library[closure] or (is_lua and string.dump(closure))
    end
    return codes[closure]
  end,
  module = function(loaded, name) -- moonlab's own modules load each other on first use
    return loaded[name] or name:find("^moonlab%.") and package.preload[name] and (require(name))
  end,
  count = function(object)
    local count = 0
    for _ in next, object do
      count = count + 1
    end
    return count
  end,
}

---A look that leaves no fact.
---@param look string
---@param object any
---@param key? any
---@return any
function M.peek(look, object, key)
  return (LOOKS[look](object, key))
end

---@param value any
---@return boolean
function M.is_scalar(value)
  return SCALAR[type(value)] == true
end

---@class moonlab.compiler.World
---@field root table
---@field facts table A flat list with its length in `n`: see FACT_SIZE.
---@field numbers table<any, integer>
---@field count integer
---@field looked table<any, table<string, table>>
local World = {}
World.__index = World

---@param root table Object 1.
---@return moonlab.compiler.World
function M.new(root)
  local seen = setmetatable({ root = root }, World)
  seen:forget()
  return seen
end

function World:forget()
  self.facts, self.numbers, self.count, self.looked = { n = 0 }, { [self.root] = 1 }, 1, {}
end

---@param value any
---@return any noted A scalar as it is, and an object as its number and type.
function World:note(value)
  if SCALAR[type(value)] then
    return value
  elseif not self.numbers[value] then
    self.count = self.count + 1
    self.numbers[value] = self.count
  end
  return { self.numbers[value], type(value) }
end

---Looks at an object, and keeps what was seen as a fact.
---@param look string
---@param object any
---@param key? any
---@return any
function World:look(look, object, key)
  local value = LOOKS[look](object, key)
  self.looked[object] = self.looked[object] or {}
  self.looked[object][look] = self.looked[object][look] or {}
  local done, facts = self.looked[object][look], self.facts
  local entry = key
  if key == nil then
    entry = NO_KEY
  end
  if entry == entry and not done[entry] then -- NaN is never a key
    done[entry] = true
    if not SCALAR[type(key)] and not self.numbers[key] then
      refusal.raise(nil, "a constant table has a table or a function as a key")
    elseif facts.n >= M.FACT_SIZE * MOST_FACTS then
      refusal.raise(nil, ("the rules reach more than %d constants"):format(MOST_FACTS))
    end
    local n = facts.n
    facts[n + 1], facts[n + 2], facts[n + 3], facts[n + 4] = look, self.numbers[object], self:note(key),
      self:note(value)
    facts.n = n + M.FACT_SIZE
  end
  return value
end

---@param object table
---@return any[] scalars Its keys in the order of `pairs`, but for
---@return any[] objects those that are tables or the like.
function M.sorted_keys(object)
  local plain, keys, others = {}, {}, {}
  for key in next, object do
    if SCALAR[type(key)] then
      plain[key] = true
    else
      others[#others + 1] = key
    end
  end
  for key in core.pairs(plain) do
    keys[#keys + 1] = key
  end
  return keys, others
end

---@param object table
---@return any[] keys Objects come last, in the order of their discovery.
function World:keys(object)
  self:look("count", object)
  local keys, others = M.sorted_keys(object)
  core.sort(others, function(a, b) return (self.numbers[a] or 0) < (self.numbers[b] or 0) end)
  return table.move(others, 1, #others, #keys + 1, keys)
end

---@param a any
---@param b any
---@return boolean same Whether two scalars cannot be told apart.
function M.same(a, b)
  if math.type(a) == "float" and math.type(b) == "float" then
    return a == b and (a ~= 0 or 1 / a == 1 / b) or a ~= a and b ~= b
  end
  return rawequal(a, b) and math.type(a) == math.type(b)
end

local packed = setmetatable({}, { __mode = "k" })

---@param facts table They must not change afterwards.
---@param root table
---@return any[]? objects By number, when every fact holds.
function M.match(facts, root)
  packed[facts] = packed[facts] or native.pack_facts(facts, LOOKS, codes)
  return (native.match(packed[facts], root))
end

return M
