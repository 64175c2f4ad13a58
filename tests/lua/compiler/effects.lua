-- The templates of side effects, in the notation of templates.lua.
local M = {}

M.EXPRESSIONS = {
  int = {
    "math.random(0)", "math.random(<small>, 9)", "@node.value", "(@node.next or @node).value", "fib(<index> * 4)",
    "@proxy[<index>]", "#@heap", "@account:deposit(<small>)", "length(@node)", "squares[<small>]", "next_id()",
    "(@marks[@node] or 0)", "cached(<small>)", "(@sides[<name>] or 0)", "(@sides[<str>] or 0)",
    "(@counts[<small> .. ',' .. <small>] or 0)",
  },
  small = { "math.random(-1, 4)", "(next_id() % 5)" },
  index = { "math.random(3)" },
  float = { "math.random()" },
  bool = { "(math.random() < 0.5)", "(@node == @node)", "(pcall(check, <small>))", "(getmetatable(@record) == nil)" },
  str = {
    "(<str>:gsub('%a', function(c) @int = @int + 1 return <bool> and c:upper() end))", "(<str>:gsub('%a+', STEPS))",
    "(<str>:gsub('(.)(.)', function(p, q) return q .. <small> .. p end, 2))", "@account:kind()",
    "(<str>:gsub('a*', function(c) return #c end))", "(<str>:gsub('()n?', NAMES))", "('%s%%%d'):format(<any>, <num>)",
  },
  any = { "(select(2, pcall(check, <small>)))", "rawget(@proxy, <index>)", "@node.label" },
  list = { "@grid[<index>] and copy(@list)", "shuffle(@list)", "(@node.items or @list)", "pasted(@list)" },
  record = { "pasted(@record)" },
  grid = { "pasted(@grid)", "pasted(GRID)" },
  counts = { "pasted(@counts)" },
  sides = { "{ x = 1, y = <small> }", "{ up = <int>, ['a long name'] = 2 }", "{}", "copy(STEPS)", "pasted(@sides)" },
  node = {
    "{ value = <int> }", "{ value = <small>, next = @node }", "ring(<index>)", "@node", "(@node.next or @node)",
    "{ value = 0, items = @list }",
  },
  marks = { "{}", "{ [@node] = <small> }" },
  heap = { "moonlab.heap()" },
  account = { "Account.new(<int>)", "Savings.new(<small>)", "@account" },
  proxy = {
    "setmetatable({}, { __index = function(_, k) return k * 2 end })", "setmetatable({}, { __index = WEIGHTS })",
    "setmetatable({ 4 }, { __index = function(t, k) t[k] = <small> return rawget(t, k) end })",
    "setmetatable({}, { __index = FROM_ZERO, __newindex = function(t, k, v) @int = @int + 1 rawset(t, k, v) end })",
    "setmetatable({}, Logged)", "watched({ 1, 2, <small> })",
  },
}

M.STATEMENTS = {
  "@int = @int + 1", "@num = @num + <num>", "@int = math.max(@int, <int>)", "@str = (@str .. <name>):sub(-12)",
  "@bool = pcall(function() {block} end)", "@bool = pcall(function() {block} check(<small>) {block} end)",
  "do local ok, e = pcall(function() {block} if <bool> then error({ code = <int> }) end end)"
    .. " if not ok and type(e) == 'table' then @int = e.code end end",
  "do local ok, e = pcall(function() @int = <int> if <bool> then error('no') end return 'yes' end) @bool = ok"
    .. " @str = e:sub(-12) end",
  "@bool = pcall(function() assert(<bool>, <name>) @int = <int> end)", "if math.random(12) == 1 then error(<name>) end",
  "assert(math.random(15) > 1)", "if math.random(3) == 1 then {block} end", "@node = <node>", "@account = <account>",
  -- Compiled code leaves these to the interpreter, after it has undone what the call did.
  "if math.random(3) == 1 then @int = #{ 1, nil, <small> } end",
  "if math.random(3) == 1 then @bool = pcall(function() return <small> // (@int - @int) + {} end) end",
  "do local sum = 0 for $small = 1, <index> do sum = sum + <num> if <bool> then sum = <int> end end"
    .. " @num = sum end",
  "do local p, q = 0, 1 for _, v in ipairs(@list) do p, q = q + v * <float>, <bool> and p or q end"
    .. " @num, @any = p, q end",
  "for $str in <str>:sub(1, 6):gmatch('[^a]+') do {loop} end",
  "for $str in <str>:sub(1, 6):gmatch('(%w)') do {loop} end",
  "for $str in <str>:sub(1, 6):gmatch('a*') do {loop} end", "for $name, $int in pairs(@sides) do {reading} end",
  "@bool, @any = xpcall(function() {block} return check(<small>) end, function(e) @int = @int + 1 return e end)",
  "math.randomseed(<int>)", "@str = moonlab.show(@record):sub(-12)", "@any, @any = next({ [<name>] = <small> })",
  "do local t = {} for i = <index> + 2, 1, -1 do t[i] = <int> @any = t[<index>] end @list = t end",
  "do local t, sum = {}, 0 for i = 5, <index>, -1 do t[i] = i end for k in pairs(t) do sum = sum * 9 + k end"
    .. " @int, @any = sum, t[<small>] end",
  "churn(<small>)", "do local kept = { <str> .. <str>, @node } churn(1) @str, @node = kept[1]:sub(-12), kept[2] end",
  "do local at = @node for _ = 1, 4 do at.value = at.value + <small> at = at.next or at end end",
}

M.WRITES = {
  "do local row, i = @grid[<index>], <index> local old = row[i] row[i] = <int> do {looking} end row[i] = old end",
  "do local t = @list t[#t + 1] = <int> do {looking} end t[#t] = nil end",
  "do local t, k = @counts, <str> if t[k] == nil then t[k] = <int> end @int = t[k] end",
  "do local t, k = @counts, <name> t[k] = (t[k] or 0) + 1 end",
  "do local t = @list for i = #t, 1, -1 do t[i] = nil end for i = 1, <index> do t[i] = <int> end end",
  "do local t = @sparse for i = 1, 60 do t[i] = i * <small> end end", "shuffle(@list)",
  "do local t = @counts for k in pairs(t) do t[k] = nil end end", "@node.next = <node>", "@node.next = nil",
  "@node.value = <int>", "@node.label = <any>", "@node.items = @list", "@node = { value = <int>, next = @node }",
  "do local n = @node n.next = n end", "@marks[@node] = <int>", "@marks[@node] = nil", "@proxy[<index>] = <int>",
  "@heap:push(<int>, <small>)",
  "do local h = @heap h:push(<name>, <small>) h:push(<small>, 1) @any, @any = h:pop() end",
  "do local h = @heap while #h > 0 do @any = h:pop() end end", "setmetatable(@record, <bool> and Defaults or nil)",
  "@grid[<index>] = @grid[<index>]", "@grid[<index>] = { <int>, 0, 0 }", "@list = copy(@list)", "@sparse = <sparse>",
  "@counts = <counts>", "@point = @point + @point", "WEIGHTS[<index>] = <int>", "STEPS.x = <small>",
  "@sides[<name>] = <int>", "@sides[<name>] = nil", "@sides.x = <small>",
  "@counts[<small> .. ',' .. <small>] = <int>",
  "do local t = @counts for i = 1, 40 do t[<name> .. i] = i % 3 > 0 and <int> or nil end end",
  "GRID[<index>][<index>] = <int>", "@account.balance = <int>", "Savings.rate = <small>",
}

M.OUTPUT = {
  "io.write(<str>, ' ', <num>, '\\n')", "io.write(('%d;'):format(<int>))", "io.write(tostring(<any>))",
  "if <bool> then io.write(<name>) io.flush() end",
}

-- These follow the variables among a whole function's results.
M.RESULTS = {
  "", ", nil", ", @node", ", @list, @list", ", { @record, @list }", ", swap(<any>, nil)", ", nothing()",
  ", one_or_three(<bool>)", ", table.unpack(@list)", ", @account", ", @counter", ", { @counter, counter(<int>) }",
}

-- What the script does to an outer variable between two calls, if not to give it another value of its kind.
M.MEDDLING = {
  list = "table.insert(VARIABLE, <int>)", record = "VARIABLE.z = <any>", node = "VARIABLE.label = <any>",
  counts = "VARIABLE[<any> or 0] = <int>", sparse = "VARIABLE[<small>] = <int>", grid = "VARIABLE[2][2] = <int>",
  sides = "VARIABLE[<name>] = <int>",
}

M.PREAMBLE = [[
local OUTER, Defaults, Account, Savings = {}, { __index = { z = "unset" } }, {}, { rate = 2 }
Account.__index, Savings.__index = Account, Savings
setmetatable(Savings, Account)
function Account.new(balance) return setmetatable({ balance = balance }, Account) end
function Account:deposit(sum) self.balance = self.balance + sum return self.balance end
function Account:kind() return "plain" end
function Savings.new(balance) return setmetatable(Account.new(balance), Savings) end
function Savings:deposit(sum) return Account.deposit(self, sum * self.rate) end
local memo, ids, log = {}, 0, {}
local function fib(n) memo[n] = memo[n] or n < 2 and n or fib(n - 1) + fib(n - 2) return memo[n] end
local function next_id() ids = ids + 1 return ids end
local squares = setmetatable({}, { __index = function(t, n) t[n] = n * n return n * n end })
local function memoize(f)
  local known = {}
  return function(n) known["k" .. n] = known["k" .. n] or f(n) return known["k" .. n] end
end
local cached = memoize(function(n) return n + math.random(9) end)
local Logged = { __index = function() return 0 end, __newindex = function(_, k, v) log[#log + 1] = { k, v } end }
local function watched(t) return setmetatable({}, { __index = t, __newindex = t }) end
local function check(n) if n < 1 then error("too small", 0) elseif n > 4 then error(n) end return n / 2 end
local function shuffle(t) for i = #t, 2, -1 do local j = math.random(i) t[i], t[j] = t[j], t[i] end return t end
local function ring(n)
  local first = { value = 1 }
  first.next = first
  for i = 2, n do first.next = { value = i, next = first.next } end
  return first
end
local function length(node) local n = 0 while node and n < 9 do node, n = node.next, n + 1 end return n end
local function churn(n) -- enough garbage for a collection
  local last
  for i = 1, 1500 do last = { i, text = ("x"):rep(i % 2 == 0 and i or i % 50), { n, i % 9 > 0 and last } } end
end
local function pasted(original)
  if type(original) ~= "table" then return original end
  local made = {}
  for k, v in next, original, nil do made[pasted(k)] = pasted(v) end
  return setmetatable(made, getmetatable(original))
end
local function nothing() end
local function one_or_three(is_one) if is_one then return 1 end return 1, nil, nil end
]]

return M
