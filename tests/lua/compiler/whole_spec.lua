local snapshot = require("lua.compiler.snapshot")
local trial = require("lua.compiler.trial")

-- The script calls `compile` as it would moonlab.compile. Gives its output, and what `compiled` says of each function.
local function run(script, is_compiled)
  local job = trial.apart(function()
    local made, whys = {}, {}
    local function compile(f)
      made[#made + 1] = is_compiled and trial.compile_always(f) or nil
      return made[#made] or f
    end
    moonlab.seed(1)
    local results = table.pack(assert(load("local compile = ... " .. script, "=script"))(compile))
    for _, f in ipairs(made) do whys[#whys + 1] = select(2, moonlab.compiled(f)) end
    return snapshot.of({ results = results, next_draw = math.random(0) }), whys[1]
  end)
  assert(job.values, job.problem)
  return job.output .. job.values[1], job.values[2]
end

-- `why` is a pattern for the reason that the last call is interpreted, or "either" where that does not matter.
local function agrees(name, script, why)
  it(name, function()
    local got, reason = run(script, true)
    assert.is_nil(snapshot.difference(run(script, false), got))
    if not why then
      assert.is_nil(reason)
    elseif why ~= "either" then
      assert.matches(why, reason)
    end
  end)
end

local RAISED = "raised an error"

describe("a compiled function has the interpreter's effects", function()
  agrees("on one table that is two arguments and an outer variable", [[local t = { 1, 2 }
    local f = compile(function(a, b) a[1] = a[1] + 10 b[#b + 1] = a[1] t[2] = b[1] return a == b, t == a end)
    return t, f({ 5 }, { 6 }), f(t, { 7 }), f(t, t)]])
  agrees("on a table that it takes out of its holder", [[local inner = { n = 1 } local outer = { inner = inner }
    compile(function(o) local i = o.inner o.inner = { n = 5 } i.n = 2 end)(outer) return inner, outer]])
  agrees("on a table that becomes garbage long before it ends", [[local inner = { n = 1 } local outer = { inner }
    compile(function(o) o[1].n = 2 for i = 1, 2000000 do o[1] = { n = i } end end)(outer) return inner, outer]])
  agrees("on an object that holds its own methods", [[local o = { n = 0, bump = function(self) self.n = self.n + 1 end }
    local f = compile(function(x) x:bump() x:bump() return x end) return f(o) == o, f(o) == o, o]])
  agrees("on an upvalue that another closure shares", [[local n = 0 local function get() return n end
    local f = compile(function() n = n + 1 return get() end) f() n = n * 10 return f(), get()]])
  agrees("on globals that it makes and removes", [[OLD = 1
    compile(function() NEW = { OLD } OLD = nil end)() return rawget(_G, "NEW"), rawget(_G, "OLD")]])
  agrees("on tables that are keys", [[local a, b = {}, {} local seen = { [a] = 1 }
    compile(function(s, k) s[k] = 2 for t, n in pairs(s) do t.n = n end end)(seen, b) return a, b, seen[a], seen[b] ]],
    "either")
  agrees("on a list of 200,000 links", [[local head for i = 1, 200000 do head = { next = head, n = i } end
    head = compile(function(at) local last while at do at.next, last, at = last, at, at.next end return last end)(head)
    return head.n, head.next.next.n]])
  agrees("on the library's collections", [[local set, map, queue = moonlab.set(), moonlab.map(), moonlab.queue()
    local f = compile(function(n) set:add({ n }) map:set({ n }, n) queue:push(n) return #set, #queue end)
    return f(1), f(2), f(1), set, map, queue]], "either")
  agrees("on a heap from outside", [[local heap = moonlab.heap() heap:push("a", 2)
    return compile(function(h) h:push("b", 1) return h:pop() end)(heap), #heap]], "either")
  agrees("on the generator, when it sets the seed", [[
    return compile(function() math.randomseed(7) return math.random(100) end)()]], "either")
  agrees("on a table that the caller is going through", [[local t, n = { a = 1, b = 2, c = 3, d = 4 }, 0
    local f = compile(function(key) t[key] = nil end) for key in next, t do f(key) n = n + 1 end return n, t]], "either")
  agrees("on a protected metatable", [[local t = setmetatable({ 1 }, { __metatable = "mine" })
    local f = compile(function(x) x[1] = 2 return getmetatable(x), (pcall(setmetatable, x, {})) end)
    return t, f(t)]], "either")
  agrees("on a weak table", [[local cache = setmetatable({}, { __mode = "v" })
    compile(function() cache[1] = {} end)() collectgarbage() return cache[1] ]], "either")
  agrees("on a table with a finaliser", [[local n = 0 local Noisy = { __gc = function() n = n + 1 end }
    compile(function() for _ = 1, 3 do setmetatable({}, Noisy) end end)() collectgarbage() return n]], "either")
end)

describe("a compiled function gives the interpreter's results", function()
  agrees("in their number", [[local f = compile(function(n) if n == 1 then return nil elseif n == 3 then return 1, nil, nil
    end end) return select("#", f(0)), select("#", f(1)), select("#", f(3))]])
  agrees("for any number of arguments", [[local f = compile(function(...) return select("#", ...), ... end)
    return { f() }, { f(nil) }, table.pack(f(1, nil, "x", nil))]])
  agrees("as its arguments change their types", [[local f = compile(function(x) return x + x end)
    return f(1), f(1.5), f(math.maxinteger), f(-0.0), f("2"), f(2^53), f(3)]], "either")
  agrees("as a list changes its items", [[local f = compile(function(t) t[#t + 1] = t[1] return t end)
    return f({ 1 }), f({ 1.0 }), f({ 300 }), f({ math.mininteger }), f({ "a" }), f({ false })]], "either")
  agrees("after a helper is replaced", [[local function helper() return 1 end
    local f = compile(function() return helper() end) local first = f() helper = function() return 2 end return first, f()]])
  agrees("after a method is replaced", [[local Class = {} Class.__index = Class function Class:get() return 1 end
    local f, o = compile(function(x) return x:get() end), setmetatable({}, Class)
    local first = f(o) function Class:get() return 2 end local second = f(o) o.get = function() return 3 end
    return first, second, f(o)]])
  agrees("with different functions as arguments", [[local f = compile(function(g) return g(2) end)
    local function adder(n) return function(x) n = n + x return n end end
    local a, b = adder(1), adder(10) return f(a), f(b), f(a), f(math.sqrt), a(0), b(0)]])
  agrees("when it calls itself by its compiled name", [[local function fib(n) return n < 2 and n or fib(n - 1) + fib(n - 2)
    end fib = compile(fib) return fib(20)]])
  agrees("when it calls another compiled function", [[local n = 0 local g = compile(function(x) n = n + x return n end)
    g(1) return compile(function() return g(2) + g(3) end)(), n]])
  agrees("inside a coroutine", [[local f = compile(function(n) return n * 2 end)
    return coroutine.wrap(function() return f(2) end)()]])
  agrees("as a rule of a search", [[local result = compile(function(n, step) return n + step end)
    return search.bfs({ start = 0, goal = 9, actions = function() return { 1, 2 } end, result = result }).states]], "either")
  agrees("for strings with any bytes", [[local f = compile(function(s) return s .. "\0", { [s] = #s } end)
    return f(""), f("\0"), f("a\0"), f(("\255"):rep(7)), f(("\0"):rep(8)), f(("x"):rep(5000))]])
end)

describe("output", function()
  agrees("comes once and in order", [[compile(function() for i = 1, 3 do print(i, i / 2, nil, "a", { i }) io.write(i, "\n")
    io.stdout:write("s", i):write("\n") end end)()]], "either")
  agrees("comes once before an error", [[local n = 0 return n, pcall(compile(function()
    for i = 1, 5 do n = n + 1 print(i) io.write(i, " ") io.stdout:write("!") if i == 3 then error("stop") end end
    end)), n]], RAISED)
  agrees("comes once through local names", [[local say, out = print, { write = io.write }
    return pcall(compile(function() say(1) out.write(2) say(3) return {} + 1 end)), say == print, out.write == io.write]],
    "no number")
  agrees("comes once through an argument", [[
    return pcall(compile(function(say) say(1) say(2) error("stop") end), print)]], "either")
  agrees("comes once through a file that is an argument", [[
    return pcall(compile(function(file) file:write("a") file:write("b") error("stop") end), io.stdout)]], "either")
  agrees("comes once when the interpreter takes over", [[
    compile(function(t) print("before") t[1], t[2], t[3] = 1, nil, 3 print(#t > 0) print("after") end)({})]], "either")
  agrees("comes once when __tostring writes too", [[
    local Loud = { __tostring = function() io.write("<") return "loud" end }
    return pcall(compile(function() print(setmetatable({}, Loud)) print(2) error("stop") end))]], "either")
  agrees("comes once when the interpreter takes over inside __tostring", [[
    local Loud = { __tostring = function(t) io.write("<") t[1], t[3] = 1, 3 t[2] = nil return "loud" .. #t * 0 end }
    compile(function() print(setmetatable({ 1, 2, 3 }, Loud)) print(2) end)()]], "either")
  agrees("shows __tostring's effects before an error", [[local n = 0
    local Counted = { __tostring = function() n = n + 1 return "n" .. n end }
    pcall(compile(function() print(setmetatable({}, Counted)) print(n) error("stop") end)) return n]], "either")
  agrees("fails as it does interpreted", [[
    return pcall(compile(function() io.write("a") io.write("b", {}) io.write("c") end))]], "either")
  agrees("to a closed file fails inside pcall", [[local file, n = io.tmpfile(), 0 file:close()
    return pcall(compile(function() n = 1 local ok = pcall(file.write, file, "a") n = 2 return ok end)), n]], "either")
  agrees("to a closed file keeps the effects before it", [[local file, n = io.tmpfile(), 0 file:close()
    return pcall(compile(function() n = 1 file:write("a") n = 2 end)), n]], "either")
  agrees("to a file that is only read gives nil", [[local file = io.open("README.md")
    return compile(function() return not file:write("a") end)()]], "either")
end)

describe("an error", function()
  it("names the user's line", function()
    assert.matches("script:3: attempt to index a nil value %(field 'b'%)", (run([[return pcall(compile(function(t)
      t.a = 1
      return t.b.c
    end), {})]], true)))
  end)
  agrees("keeps the changes before it", [[local t, n = { 1 }, 0
    return t, pcall(compile(function(x) x[2] = math.random(9) n = n + 1 error({ x }) end), t), n]], RAISED)
  agrees("of level 2 names the caller", [[local f = compile(function(n) if n < 0 then error("negative", 2) end end)
    return { pcall(function()
      f(-1)
    end) }, pcall(f, -1)]], RAISED)
  agrees("is a stack overflow at the same depth", [[local depth = 0
    local function dive(n) depth = n return 1 + dive(n + 1) end
    local ok, message = pcall(compile(dive), 1) return ok, message:match("stack overflow"), depth // 1000]], ".")
  agrees("is no stack overflow where the interpreter has none", [[
    local function sum(n) return n == 0 and 0 or n + sum(n - 1) end return compile(sum)(150000)]], "either")
  agrees("is a stack overflow where the interpreter has one", [[
    local function sum(n) return n == 0 and 0 or n + sum(n - 1) end return (pcall(compile(sum), 1000000))]], ".")
  agrees("of the stack can be caught inside", [[local function dive(n) return 1 + dive(n + 1) end
    return compile(function() return (pcall(dive, 1)) end)()]], "either")
  agrees("does not come of ten million tail calls", [[local even, odd
    function even(n) if n == 0 then return true end return odd(n - 1) end
    function odd(n) if n == 0 then return false end return even(n - 1) end return compile(even)(10000000)]], "either")
end)

describe("moonlab.compiled says why", function()
  agrees("with the line", [[local f = compile(function(n)
    return coroutine.wrap(function() coroutine.yield(n) end)() end) return f(1)]], "^script:2: .*wrap is a C function")
  agrees("before the first call", "compile(function() end)", "not been called")
end)
