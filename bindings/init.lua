---What all modules share: values by content, containers, seeds, saved models and help.
---@class moonlab
local M = {}

local core = require("moonlab.native.core")

---@param caller string
---@param name string
---@param value any
---@param option_type string The name of a type in moonlab.support.options.
---@param ... any Its bounds or its default.
---@return any
local function checked(caller, name, value, option_type, ...)
  local options = require("moonlab.support.options")
  return options.argument("moonlab." .. caller, name, value, options[option_type](...))
end

---Without the missing values and the `n` that a dataset's column has.
---@param caller string
---@param items any
---@return any[]
local function list_of(caller, items)
  local list = {}
  if items ~= nil and type(items) ~= "table" then
    items = checked(caller, "items", items, "table")
  end
  for key, item in core.pairs(items or {}) do
    if math.type(key) == "integer" then
      list[#list + 1] = item
    elseif key ~= "n" then
      require("moonlab.support.errors").raise("moonlab.%s: the items must be a list, got %s.", caller,
        require("moonlab.support.show").brief(items))
    end
  end
  return list
end

---The version, such as "0.2.0".
---@type string
M.version = core.version

---A deep copy, with the same metatables. A table that stands twice becomes two, unless there is a cycle.
---@type fun(value: any): any
M.copy = core.copy

---Whether two values have the same content. Metatables are not compared.
---@type fun(a: any, b: any): boolean
M.equal = core.equal

---Wall seconds from an arbitrary origin.
---@type fun(): number
M.clock = core.clock

---A value as text, written as Lua would read it, with keys in order.
---@param value any
---@param width? integer Break it into lines of about this many characters.
---@return string
function M.show(value, width)
  return require("moonlab.support.show").whole(value, width and checked("show", "width", width, "integer", 1))
end

---A set that compares its items by content.
---```lua
---local seen = moonlab.set()
---seen:add{ 1, 2 }
---assert(seen:has{ 1, 2 } and #seen == 1)
---```
---@param items? any[]
---@return moonlab.Set
function M.set(items)
  return require("moonlab.support.containers").set(list_of("set", items))
end

---A map that compares its keys by content.
---@return moonlab.Map
function M.map()
  return require("moonlab.support.containers").map()
end

---A first-in, first-out queue.
---@param items? any[]
---@return moonlab.Queue
function M.queue(items)
  return require("moonlab.support.containers").queue(list_of("queue", items))
end

---A priority queue: lowest first, and ties first in, first out.
---@return moonlab.Heap
function M.heap()
  return require("moonlab.support.containers").heap()
end

---A function with the same results, effects and errors as `f`, which is compiled to machine code at its first call.
---What cannot be compiled is interpreted.
---```lua
---local function fib(n) return n < 2 and n or fib(n - 1) + fib(n - 2) end
---local fast = moonlab.compile(fib)
---assert(fast(25) == 75025)
---```
---@generic F: function
---@param f F
---@return F
function M.compile(f)
  return require("moonlab.compiler.whole").wrap(checked("compile", "the argument", f, "func"))
end

---Whether the latest call of a function from `moonlab.compile` ran as machine code.
---@param fast function
---@return boolean compiled
---@return string? why It did not.
function M.compiled(fast)
  local whole = require("moonlab.compiler.whole").of(checked("compiled", "the argument", fast, "func"))
  if not whole then
    return false, "it did not come from moonlab.compile"
  elseif whole.why then
    return false, whole.why
  end
  return true
end

---Restarts the program's generator, which drives `math.random` and every call that is given no `seed`.
---@param seed integer
function M.seed(seed)
  require("moonlab.support.generator").seed(checked("seed", "the seed", seed, "integer"))
end

---Loads any saved model.
---@param path string
---@return any model
function M.load(path)
  return require("moonlab.model.store").load(path)
end

---The engines' memory. The ceiling starts at half of what the machine or its container allows;
---a search that meets it ends with the status "limit". In the program it binds Lua's own memory too.
---@param ceiling? integer A new ceiling, in bytes.
---@return integer used
---@return integer ceiling
function M.memory(ceiling)
  ceiling = ceiling and checked("memory", "the ceiling", ceiling, "integer", 1 << 20)
  local host = package.loaded["moonlab.host"]
  if ceiling and host then
    host.limit_heap(math.max(ceiling, 64 << 20))
  end
  local used, limit = core.memory(ceiling or nil)
  return used, limit
end

---The default for the option `threads`. It starts as the cores that the process may use.
---@param count? integer A new default.
---@return integer
function M.threads(count)
  return core.threads(count and checked("threads", "the count", count, "integer", 1, 256) or nil)
end

---Prints what a module, a function or a result is: `help "search"`, `help(search.astar)`.
---@param ... any A name, or the thing itself.
function M.help(...)
  if select("#", ...) > 0 and ... == nil then
    print('There is no help on nil. Put the name in quotes, as in help "bfs".')
  else
    print((require("moonlab.help").text((...))))
  end
end

---A breakpoint: the script stops here, and the debugger asks for commands, as Python's pdb does.
function M.pause()
  require("moonlab.debugger").pause()
end

---Looks around where the latest error happened, with the debugger's commands. It is for the REPL.
function M.debug()
  require("moonlab.debugger").after_error()
end

return setmetatable(M, {
  __index = function(_, name)
    local module = "moonlab." .. tostring(name)
    return package.preload[module] and (require(module))
  end,
})
