local agreement = require("lua.compiler.agreement")
local helper = require("support.helper")
local trial = require("lua.compiler.trial")

local function prepare(is_compiled)
  local made = {}
  return function(f)
    made[#made + 1] = is_compiled and trial.compile_always(f) or nil
    return made[#made] or f
  end, function()
    for _, f in ipairs(made) do
      if not moonlab.compiled(f) then return select(2, moonlab.compiled(f)) end
    end
  end
end

local function agrees(name, script, why)
  it(name, agreement.test(prepare, script, why))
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
  agrees("on the length of a list that it makes with gaps", [[
    local listed, packed, stored = compile(function(...)
      local t = {} t[1] = 1 t[3] = 3
      return { 1, nil, 3 }, table.pack(...), t
    end)(nil, nil, 3) return #listed, #packed, #stored]])
  agrees("on tables that are keys", [[local a, b = {}, {} local seen = { [a] = 1 }
    compile(function(s, k) s[k] = 2 for t, n in pairs(s) do t.n = n end end)(seen, b) return a, b, seen[a], seen[b] ]])
  agrees("on a list of 200,000 links", [[local head for i = 1, 200000 do head = { next = head, n = i } end
    head = compile(function(at) local last while at do at.next, last, at = last, at, at.next end return last end)(head)
    return head.n, head.next.next.n]])
  agrees("on the library's collections", [[local set, map, queue = moonlab.set(), moonlab.map(), moonlab.queue()
    local f = compile(function(n) set:add({ n }) map:set({ n }, n) queue:push(n) return #set, #queue end)
    return f(1), f(2), f(1), set, map, queue]])
  agrees("on a heap from outside", [[local heap = moonlab.heap() heap:push("a", 2)
    return compile(function(h) h:push("b", 1) return h:pop() end)(heap), #heap]], "a heap from outside")
  agrees("on the generator, when it sets the seed", [[
    return compile(function() math.randomseed(7) return math.random(100) end)()]])
  agrees("on a file, through a chain of writes", [[local file = io.tmpfile()
    compile(function(n) file:write("a"):write(n, "b") end)(1) file:seek("set") return file:read("a")]])
  agrees("in finding plain text", [[local found = {}
    compile(function(texts)
      for _, text in ipairs(texts) do
        for _, sought in ipairs(texts) do
          for from = 1, 4 do found[#found + 1] = text:find(sought, from, true) or 0 end
        end
      end
    end)({ "", "a", "ab", "aab", "b.a", "a long text ends in aab" })
    return found]])
  agrees("through the closures that it hands out", [[local total, START = 0, { 5 }
    local list, up, get, fail = compile(function(n)
      local Node, list, count = {}, nil, n
      Node.__index = Node
      function Node:size() return self.rest and 1 + self.rest:size() or START[1] end
      for _ = 1, n do list = setmetatable({ rest = list }, Node) end
      local function up() count, total = count + 1, total + 1 return count end
      up()
      return list, up, function() return count, list:size() end, function() error("late") end
    end)(10)
    return list:size(), up(), up(), get(), total, pcall(fail)]])
  agrees("on a table that the caller is going through", [[local t, n = { a = 1, b = 2, c = 3, d = 4 }, 0
    local f = compile(function(key) t[key] = nil end) for key in next, t do f(key) n = n + 1 end return n, t]])
  agrees("on a protected metatable", [[local t = setmetatable({ 1 }, { __metatable = "mine" })
    local f = compile(function(x) x[1] = 2 return getmetatable(x), (pcall(setmetatable, x, {})) end)
    return t, f(t)]], "__metatable")
  agrees("on a weak table", [[local cache = setmetatable({}, { __mode = "v" })
    compile(function() cache[1] = {} end)() collectgarbage() return cache[1] ]], "__mode")
  agrees("on a table with a finaliser", [[local n = 0 local Noisy = { __gc = function() n = n + 1 end }
    compile(function() for _ = 1, 3 do setmetatable({}, Noisy) end end)() collectgarbage() return n]], "__gc")
  agrees("on a metatable that it changes", [[local Class = {} local o = setmetatable({}, Class)
    return compile(function() local before = o.x Class.__index = { x = 1 } return before, o.x end)(), o.x]])
  agrees("on the metatable of an outer table", [[local t, Class = {}, { __index = function() return 7 end }
    return compile(function() local before = t.x setmetatable(t, Class) return before, t.x end)(), t.y]])
  agrees("on a constant that it reaches in two ways", [[local shared = { n = 1 } local holder = { shared }
    local f = compile(function(t) t.n = t.n + 1 return shared.n, holder[1].n end)
    return { f({ n = 5 }) }, { f(shared) }, { f({ n = 5 }) }, shared]])
  agrees("on a constant that a later call finds inside an argument", [[local LIMITS = { 10 }
    local f = compile(function(t) t.inner[1] = t.inner[1] + 1 return LIMITS[1] end)
    return f({ inner = { 1 } }), f({ inner = LIMITS }), LIMITS]])
  agrees("on a class that a later call is given as data", [[local Class = { size = 1 } Class.__index = Class
    local o = setmetatable({}, Class) local f = compile(function(t) t.size = 2 return o.size end)
    return f({ size = 0 }), f(Class)]])
  agrees("on upvalues that are shared in a later call", [[
    local function pair() local n = 0 return function() n = n + 1 end, function() return n end end
    local f = compile(function(bump, get) bump() return get() end)
    local bump, get = pair() local _, other = pair() return f(bump, other), f(bump, get), f(bump, other), f(pair())]])
  agrees("on a constant that it returns or stores", [[local EMPTY = {} local t = {}
    local f = compile(function(x) x.a = EMPTY return EMPTY, { EMPTY } end) return EMPTY, t, f(t)]])
  agrees("on a function in a variable", [[local function a() return 1 end local function b() return 2 end local now = a
    local f = compile(function() now = now == a and b or a return now() end) return f(), f(), f(), now == b]])
  agrees("on the globals as a table", [[COUNT = 1
    compile(function(name) _G[name] = _G[name] + COUNT return COUNT end)("COUNT") return COUNT]], "either")
  agrees("on the same field under two kinds of key", [[local t = { a = 1, b = 2 }
    return compile(function(key) t.a = 5 t[key] = t[key] + 1 local sum = 0 for _, v in pairs(t) do sum = sum + v end
      return sum, t.a, moonlab.copy(t) end)("a")]])
  agrees("on an outer field that it removes", [[local t = { a = 1 }
    return compile(function() t.a = nil return next(t) == nil, rawget(t, "a"), moonlab.equal(t, {}) end)()]])
  agrees("on a new global when the globals have __newindex", [[local log = {}
    local t = setmetatable({}, { __newindex = function(_, k) log[#log + 1] = k end })
    compile(function() t.a = 1 t.a = 2 end)() return t, log]])
  agrees("on a variable that is to be closed", [[local log = {}
    local Closing = { __close = function() log[#log + 1] = "closed" end }
    compile(function() local _ <close> = setmetatable({}, Closing) log[1] = "body" end)() return log]], "<close>")
  agrees("on a net whose weights it sets before an error", [[
    local net = neural.net({ inputs = 1, layers = { neural.dense(1) } })
    local seen pcall(compile(function() seen = net:forward({ 1 })[1] net:set_weights({ 2, 3 }) error("stop") end))
    return seen, net:forward({ 1 })]], RAISED)
end)

describe("a compiled function gives the interpreter's results", function()
  agrees("in their number", [[
    local f = compile(function(n) if n == 1 then return nil elseif n == 3 then return 1, nil, nil end end)
    return select("#", f(0)), select("#", f(1)), select("#", f(3))]])
  agrees("for any number of arguments", [[local f = compile(function(...) return select("#", ...), ... end)
    return { f() }, { f(nil) }, table.pack(f(1, nil, "x", nil))]])
  agrees("as its arguments change their types", [[local f = compile(function(x) return x + x end)
    return f(1), f(1.5), f(math.maxinteger), f(-0.0), f("2"), f(2^53), f(3)]])
  agrees("as a list changes its items", [[local f = compile(function(t) t[#t + 1] = t[1] return t end)
    return f({ 1 }), f({ 1.0 }), f({ 300 }), f({ math.mininteger }), f({ "a" }), f({ false })]])
  agrees("after a helper is replaced", [[local function helper() return 1 end
    local f = compile(function() return helper() end) local first = f() helper = function() return 2 end
    return first, f()]])
  agrees("after a method is replaced", [[local Class = {} Class.__index = Class function Class:get() return 1 end
    local f, o = compile(function(x) return x:get() end), setmetatable({}, Class)
    local first = f(o) function Class:get() return 2 end local second = f(o) o.get = function() return 3 end
    return first, second, f(o)]])
  agrees("with different functions as arguments", [[local f = compile(function(g) return g(2) end)
    local function adder(n) return function(x) n = n + x return n end end
    local a, b = adder(1), adder(10) return f(a), f(b), f(a), f(math.sqrt), a(0), b(0)]])
  agrees("when it calls itself by its compiled name", [[
    local function fib(n) return n < 2 and n or fib(n - 1) + fib(n - 2) end
    fib = compile(fib) return fib(20)]])
  agrees("when it calls another compiled function", [[local n = 0 local g = compile(function(x) n = n + x return n end)
    g(1) return compile(function() return g(2) + g(3) end)(), n]])
  agrees("as closures that share one variable, and an outer one", [[local total, log = 0, {}
    local add, get, same = compile(function()
      local n, own = 0, { log }
      local function add(k) n, total, own[#own + 1] = n + k, total + k, k end
      add(1) return add, function() return n, own end, add
    end)()
    add(2) return add == same, total, log, get()]])
  agrees("as closures from a loop, which come back as arguments", [[
    local made = compile(function() local all = {} for i = 1, 3 do all[i] = function() i = i * 2 return i end end
      return all end)()
    local twice = compile(function(f) return f() + f() end)
    return twice(made[1]), twice(made[3]), made[1](), made[2](), made[3]()]])
  agrees("as a closure that calls itself, and raises at its own line", [[local down = compile(function()
    local function down(n) if n == 0 then error("bottom") end return 1 + down(n - 1) end return down end)()
    return pcall(down, 3)]])
  agrees("for a collectgarbage whose option varies", [[
    return compile(function(n) return collectgarbage(n > 1 and "count" or "collect") > 0 end)(2)]], "collectgarbage")
  agrees("for a function that it finds under the key false", [[local t = { [false] = function() return 1 end, n = 0 }
    return compile(function(key) t[key] = t[key] return t[key]() end)(false)]], "either")
  agrees("inside a coroutine", [[local f = compile(function(n) return n * 2 end)
    return coroutine.wrap(function() return f(2) end)()]])
  agrees("as a rule of a search", [[local result = compile(function(n, step) return n + step end)
    return search.bfs({ start = 0, goal = 9, actions = function() return { 1, 2 } end, result = result }).states]])
  agrees("for strings with any bytes", [[local f = compile(function(s) return s .. "\0", { [s] = #s } end)
    return f(""), f("\0"), f("a\0"), f(("\255"):rep(7)), f(("\0"):rep(8)), f(("x"):rep(5000))]])
end)

describe("a compiled call of predict gives the model's own answer", function()
  local TRIPS = [[local rows = {}
    for i = 1, 60 do
      local sky = ({ "sun", "rain", "a thick fog" })[i % 3 + 1]
      rows[i] = { i % 17, sky, i % 2 == 0, (i % 17 > 8) ~= (sky == "sun") and "takes the bus" or "walks", i * 1.5 % 7 }
    end
    local all = data.table({ columns = { "kilometres", "sky", "late", "way", "cost" }, rows = rows })
    local trips = all:select({ "kilometres", "sky", "late", "way" }):with_target("way")
    local costs = all:select({ "kilometres", "sky", "late", "cost" }):with_target("cost")
  ]]
  for _, learner in ipairs({
    "tree.cart(trips)", "tree.c45(trips)", "tree.cart(costs)", "tree.forest(trips, { trees = 20, seed = 1 })",
    "tree.adaboost(trips)", "tree.boost(trips)", "tree.boost(costs)", "learn.knn(trips)",
  }) do
    agrees("from " .. learner, TRIPS .. "local model = " .. learner .. [[
      return compile(function()
        local answers = {}
        for km = 0, 17 do
          for _, sky in ipairs({ "sun", "rain", "a thick fog", "unseen" }) do
            answers[#answers + 1] = model:predict({ kilometres = km, sky = sky, late = km % 2 == 0, note = 1 })
            answers[#answers + 1] = model:predict({ km + 0.5, sky, true })
            answers[#answers + 1] = model:predict({ sky = sky })
          end
        end
        return answers
      end)()]])
  end
  for _, row in ipairs({ '{ "far", "sun", true }', '{ 1 / 0, "sun", true }', '{ 1, "Sun", true }', "{ skies = 1 }" }) do
    agrees("or its error for " .. row, TRIPS .. ([[local model = tree.cart(trips)
      return pcall(compile(function() return model:predict(%s) end))]]):format(row), RAISED)
  end
end)

describe("output", function()
  agrees("comes once and in order", [[
    compile(function() for i = 1, 3 do print(i, i / 2, nil, "a", { i }) io.write(i, "\n")
    io.stdout:write("s", i, "\n") end end)()]])
  agrees("comes once before an error", [[local n = 0 return n, pcall(compile(function()
    for i = 1, 5 do n = n + 1 print(i) io.write(i, " ") io.stdout:write("!") if i == 3 then error("stop") end end
    end)), n]], RAISED)
  agrees("comes once through local names", [[local say, out = print, { write = io.write }
    return pcall(compile(function() say(1) out.write(2) say(3) return {} + 1 end)), say == print,
      out.write == io.write]],
    "no number")
  agrees("comes once through an argument", [[
    return pcall(compile(function(say) say(1) say(2) error("stop") end), print)]], RAISED)
  agrees("comes once through a file that is an argument", [[
    return pcall(compile(function(file) file:write("a") file:write("b") error("stop") end), io.stdout)]], RAISED)
  agrees("comes once when the interpreter takes over", [[
    compile(function(t) print("before") t[1], t[2], t[3] = 1, nil, 3 print(#t > 0) print("after") end)({})]], "gaps")
  agrees("comes once when __tostring writes too", [[
    local Loud = { __tostring = function() io.write("<") return "loud" end }
    return pcall(compile(function() print(setmetatable({}, Loud)) print(2) error("stop") end))]], RAISED)
  agrees("comes once when the interpreter takes over inside __tostring", [[
    local Loud = { __tostring = function(t) io.write("<") t[1], t[3] = 1, 3 t[2] = nil return "loud" .. #t * 0 end }
    compile(function() print(setmetatable({ 1, 2, 3 }, Loud)) print(2) end)()]], "gaps")
  agrees("shows __tostring's effects before an error", [[local n = 0
    local Counted = { __tostring = function() n = n + 1 return "n" .. n end }
    pcall(compile(function() print(setmetatable({}, Counted)) print(n) error("stop") end)) return n]], RAISED)
  agrees("fails as it does interpreted", [[
    return pcall(compile(function() io.write("a") io.write("b", {}) io.write("c") end))]], "no string or number")
  agrees("to a closed file fails inside pcall", [[local file, n = io.tmpfile(), 0 file:close()
    return pcall(compile(function() n = 1 local ok = pcall(file.write, file, "a") n = 2 return ok end)), n]], RAISED)
  agrees("to a closed file keeps the effects before it", [[local file, n = io.tmpfile(), 0 file:close()
    return pcall(compile(function() n = 1 file:write("a") n = 2 end)), n]], RAISED)
  agrees("to a file that is only read gives nil", [[local file = io.open("README.md")
    return compile(function() return not file:write("a") end)()]], RAISED)
end)

describe("an error", function()
  it("names the user's line", function()
    assert.matches("script:3: attempt to index a nil value %(field 'b'%)", (agreement.run(prepare,
      [[return pcall(compile(function(t)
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
    local ok, message = pcall(compile(dive), 1) return ok, message:match("stack overflow"), depth // 1000]],
      "very deep")
  agrees("is no stack overflow where the interpreter has none", [[
    local function sum(n) return n == 0 and 0 or n + sum(n - 1) end return compile(sum)(150000)]], "very deep")
  agrees("is a stack overflow where the interpreter has one", [[
    local function sum(n) return n == 0 and 0 or n + sum(n - 1) end
    return (pcall(compile(sum), 1000000))]], "very deep")
  agrees("of the stack can be caught inside", [[local function dive(n) return 1 + dive(n + 1) end
    return compile(function() return (pcall(dive, 1)) end)()]], "very deep")
  agrees("does not come of ten million tail calls", [[local even, odd
    function even(n) if n == 0 then return true end return odd(n - 1) end
    function odd(n) if n == 0 then return false end return even(n - 1) end
    return compile(even)(10000000)]], "very deep")
end)

describe("moonlab.compile", function()
  it("gives the right answer or a lack of memory, whichever allocation fails", function()
    local flowers = data.load("iris")
    local model, seen = tree.boost(flowers, { trees = 2 }), {}
    local net = neural.net({ inputs = 1, layers = { neural.dense(1) } })
    local function describe_flower(row)
      net:set_weights({ 2, 3 })
      seen[("%5.1f cm long"):format(row[1])] = { net:forward({ row[1] })[1] }
      local count = 0
      for _ in pairs(seen) do count = count + 1 end
      return model:predict(row) .. count
    end
    local compiled = trial.compile_always(describe_flower)
    helper.fail_each_allocation(function() return compiled({ 5.1, 3.5, 1.4, 0.2 }) end,
      function(answer) assert.equal("setosa1", answer) end, true)
    assert.is_true(moonlab.compiled(compiled))
  end)

  it("copies large outer data in, so that one build serves whatever the data holds", function()
    local rules, rows = require("moonlab.rules"), {}
    for i = 1, 5000 do rows[i] = { i, weight = i / 2 } end
    local total = trial.compile_always(function()
      local sum = 0
      for _, row in ipairs(rows) do sum = sum + row[1] * row.weight end
      return sum, rows[#rows]
    end)
    local sum, last = total()
    local source = rules.source()
    rows[2].weight = 2.0
    assert.is_true(last == rows[5000] and total() == sum + 2 and moonlab.compiled(total))
    assert.is_true(source == rules.source() and #source < 150000)
  end)

  it("compiles a call with a much larger argument, after small ones that did not pay", function()
    local length = moonlab.compile(function(n) return #("x"):rep(n) end)
    length(3)
    require("moonlab.compiler.whole").of(length).next_try = math.huge
    assert.is_true(length(4) == 4 and not moonlab.compiled(length))
    assert.is_true(length(30) == 30 and moonlab.compiled(length))
  end)
end)

describe("moonlab.compiled says why", function()
  agrees("with the line", [[local f = compile(function(n)
    return coroutine.wrap(function() coroutine.yield(n) end)() end) return f(1)]], "^script:2: .*wrap is a C function")
  agrees("of a key that next gave", [[
    return compile(function(t) t[next(t)] = nil return next(t) ~= nil end)({ 1, 2 })]], "take a key from pairs")
  agrees("before the first call", "compile(function() end)", "not been called")
end)
