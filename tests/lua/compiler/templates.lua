-- What random programs are made of, but for the side effects.
local M = {}

-- In a template, <kind> is an expression, @kind a variable, and {block} some statements. Those of a {loop} may break,
-- those of {looking} change no table, and those of {reading} do both.
M.EXPRESSIONS = {
  int = {
    "(<int> + <int>)", "(<int> - <int>)", "(<int> * <int>)", "(<int> // <divisor>)", "(<int> % <divisor>)", "(- <int>)",
    "(<int> & <int>)", "(<int> | <int>)", "(<int> ~ <int>)", "(~<int>)", "(<int> << <small>)", "(<int> >> <small>)",
    "(<int> << <int>)", "#<str>", "#@list", "(@list[<small>] or <int>)", "(@sparse[<small>] or <int>)", "@record.x",
    "math.abs(<int>)", "math.max(<int>, <int>)", "math.min(<int>, <int>, <int>)", "math.floor(<small> / 3)",
    "math.ceil(<small> * 0.7)", "(<bool> and <int> or <int>)", "(<str>:byte(<small>) or 0)", "(<str>:find('a') or 0)",
    "@grid[<index>][<index>]", "WEIGHTS[<index>]", "FROM_ZERO[<int> % 4]", "(STEPS[<name>] or 0)",
    "(@counts[<any>] or 0)", "select('#', <any>, <any>)", "sum(<int>, <int>, <int>)", "sum(table.unpack(@list))",
    "@point:total()", "(@point + @point).x", "math.max(0, table.unpack(@list))", "gcd(<int> % 100, <small>)",
    "@counter()", "(<small> & 2.0)", "(tonumber(<str>) or 1) // 1 % 5", "(math.tointeger(<num>) or 3)",
    "(FAR[<small> * 500] or -1)",
  },
  small = { "(<int> % 7)", "(<int> % 9 - 3)", "(<int> & 3)", "#@list", "(<small> + 1)", "math.min(<small>, 4)",
    "(3 - <index>)" },
  index = { "(<int> % 3 + 1)", "(4 - <index>)" },
  divisor = { "(<int> | 1)", "(<index> * 2)", "(- <index>)", "<small>" },
  float = {
    "(<num> / <num>)", "(<float> + <num>)", "(<num> - <float>)", "(<float> * <num>)", "(<num> ^ 2)",
    "(<num> ^ <small>)", "(<float> % <num>)", "(<float> // <num>)", "(- <float>)", "math.sqrt(<num>)",
    "math.sin(<num>)", "math.cos(<num>)", "math.exp(<small>)", "math.log(<num>)", "math.log(<num>, <index> + 1)",
    "math.atan(<num>, <num>)", "math.abs(<float>)", "(<float> - 0)", "(<float> * <float> + <float>)",
  },
  num = {
    "<int>", "<float>", "(<bool> and <int> or <float>)", "(<num> + <num>)", "(<num> * <num>)", "(<num> - <num>)",
    "(- <num>)", "(<num> // <divisor>)", "(<num> % <divisor>)", "math.max(<num>, <num>)", "math.min(<num>, <num>)",
    "math.abs(<num>)", "@record.y", "math.fmod(<num>, <divisor>)", "(math.modf(<num>))", "('1' + <small>)",
    "math.floor(<num>)",
  },
  str = {
    "(<str> .. <str>)", "(<int> .. ',' .. <small>)", "(<small> / 2 .. '')", "<str>:sub(<small>)",
    "<str>:sub(<small>, <small>)", "<str>:upper()", "<str>:reverse()", "<str>:rep(<index>)", "tostring(<int>)",
    "tostring(<bool>)", "type(<any>)", "(math.type(<any>) or 'no')", "table.concat(@list, <name>)",
    "('%d:%s'):format(<int>, <str>)", "(<str>:match('%a+') or '')", "(<str>:gsub('a', 'bb'))",
    "string.char(97 + <index>)", "<name>", "(<bool> and <str> or <str>)", "NAMES[<index>]",
  },
  name = { "(<bool> and <name> or <name>)", "NAMES[<index>]" },
  bool = {
    "(<int> < <int>)", "(<small> <= <small>)", "(<num> < <num>)", "(<num> >= <num>)", "(<num> == <num>)",
    "(<small> == <small>)", "(<any> == <any>)", "(<any> ~= <any>)", "(<str> == <str>)", "(<str> < <str>)",
    "(<name> == <name>)", "(not <any>)", "(<bool> and <bool>)", "(<bool> or <bool>)", "(<num> > 2)", "(<num> == 1.0)",
    "(type(<any>) == 'number')", "(next(@counts) == nil)", "(@sparse[<small>] == nil)", "equal(@list, @list)",
    "equal(@record, @record)", "(@list == @list)", "(@point == @point)", "equal(@counts, @sparse)",
  },
  any = {
    "<int>", "<num>", "<str>", "<bool>", "<name>", "<small>", "(<any> and <any>)", "(<any> or <any>)", "@bag[<small>]",
    "@record[<name>]", "@list[<num>]", "@sparse[<small>]", "@record.z", "MIXED[<small>]",
    "(select(<index>, <any>, <any>, <any>))", "(swap(<any>, <any>))", "OPERATIONS[<index>](<small>, <small>)",
  },
  list = {
    "{ <int>, <int>, <int> }", "{ <small>, <small> }", "{}", "{ table.unpack(@list) }", "copy(@list)", "@list",
    "deep(@list)", "table.move(@list, 1, #@list, 1, {})", "{ <str>:byte(1, -1) }", "copy(WEIGHTS)",
    "{ <small>, swap(<int>, <int>) }", "map(@list, function(v) return v + <int> end)", "{ table.unpack(@list, 2) }",
  },
  sparse = { "{}", "{ [<small>] = <int> }", "{ <small>, nil, <small> }", "copy(@sparse)", "{ [0] = 1, [2] = <int> }",
    "deep(@sparse)" },
  bag = { "{ <any>, <any> }", "{ <name>, false, <small> }", "copy(MIXED)", "table.pack(<any>, <any>)", "copy(@bag)" },
  counts = { "{}", "{ [<str>] = <int> }", "{ x = 1, [true] = 2 }", "copy(@counts)", "deep(@counts)" },
  record = { "{ x = <int>, y = <num> }", "{ x = <small>, y = 0, z = <any> }", "copy(@record)", "deep(@record)",
    "@record" },
  grid = { "{ { 1, 2, 3 }, { <small>, 0, 0 }, { 0, 0, <int> } }", "copy(GRID)", "deep(@grid)",
    "{ @grid[2], @grid[1], @grid[1] }" },
  point = { "point(<int>, <small>)", "(@point + @point)", "copy(@point)", "deep(@point)" },
  counter = { "counter(<int>)", "function() @int = @int + 1 return <int> end" },
}

M.LEAVES = {
  int = { "0", "1", "2", "(-1)", "7", "95", "96", "(-9)", "255", "1000003", "2147483648", "math.maxinteger",
    "math.mininteger",
    "9007199254740993" },
  small = { "0", "1", "2", "3", "5", "(-1)", "(-2)" },
  index = { "1", "2", "3" },
  divisor = { "2", "3", "8", "(-1)", "(-4)", "1000", "0" },
  float = { "0.0", "(-0.0)", "0.5", "1.0", "(-2.25)", "0.1", "1e308", "math.huge", "math.pi", "9007199254740992.0",
    "2^63" },
  num = { "1", "2.0", "0.25" },
  str = { "('')", "('a')", "('12')", "('banana')", "('seven77')", "('exactly8')", "('a\\0\"*/\\\\?\\255%s$N')" },
  name = { "('x')", "('y')", "('z')", "('up')", "('a long name')" },
  bool = { "true", "false" },
  any = { "nil", "false", "1", "1.0", "('x')" },
}

M.STATEMENTS = {
  "@int = <int>", "@num = <num>", "@any = <any>", "@bool = <bool>", "@float = <float>", "@str = <str>:sub(1, 12)",
  "@num = <any> + <num>", "@bool = <any> < <any>", "@int = @list[<small>] + 1", "@str = (<any> .. ''):sub(1, 12)",
  "@int = #@sparse", "@int, @int = swap(<int>, <int>)", "@any, @any = table.unpack(@list)",
  "if <bool> then {block} end", "if <any> then {block} else {block} end",
  "if <bool> then {block} elseif <bool> then {block} end", "for $small = <small>, math.min(<small>, 6) do {loop} end",
  "for $index = 3, 1, -1 do {loop} end", "for $num = <index> / 2, 2, 0.75 do {loop} end",
  "for $num = <bool> and 1 or 1.5, 3.5 do {loop} end",
  "for $int = math.maxinteger - 3, math.huge, <index> do {loop} end", "for $small = 5, 0, - <index> do {loop} end",
  "for $small, $int in ipairs(@list) do {loop} end", "for $small, $any in ipairs(@bag) do {loop} end",
  "for $any, $int in pairs(@sparse) do {reading} end", "for $any, $any in pairs(@record) do {reading} end",
  "for $any, $int in pairs(@counts) do {reading} end", "for $name, $int in pairs(STEPS) do {reading} end",
  "for $str in <str>:sub(1, 6):gmatch('a?.') do {loop} end", "for $small in upto(<index>) do {loop} end",
  "do local n = 0 while n < 4 and <bool> do n = n + 1 {loop} end end",
  "do local n = 0 repeat n = n + 1 do {loop} end until n > 2 or <bool> end",
  "for _ = 1, 3 do if <bool> then goto skip$ end do {block} end ::skip$:: end",
  "do local made = {} for $index = 1, 3 do local $int = <int> made[#made + 1] = function() {block} return <int> end end"
    .. " @int = made[2]() + made[1]() end",
}

M.WRITES = {
  "do local t = @list if #t < 9 then t[#t + 1] = <int> end end",
  "do local t = @list if #t < 9 then table.insert(t, <small>) end end",
  "do local t = @list if #t < 9 then table.insert(t, <int> % (#t + 1) + 1, <int>) end end",
  "@any = table.remove(@list)", "@any = table.remove(@list, 1)",
  "do local t = @list if #t > 0 then t[<int> % #t + 1] = <int> end end", "table.sort(@list)",
  "table.sort(@list, function(p, q) return p % 3 >= q % 3 end)", "do local t = @list t[#t] = nil end",
  "@sparse[<small>] = <int>", "@sparse[<small>] = nil", "@counts[<any>] = 1", "@sparse[<int>] = <small>",
  "@sparse[<small> / 2] = 1", "@sparse[<index> * 40] = 2", "@bag[<index>] = <any>", "@counts[<str>] = <int>",
  "@counts[<any> or 0] = <small>", "@counts[<name>] = nil", "@record.x = <int>", "@record.z = <any>",
  "@record[<bool> and 'x' or 'y'] = <small>", "@grid[<index>][<index>] = <int>", "@point.x = <int>",
  "do local t = @sparse for k in pairs(t) do if <bool> then t[k] = nil end end end", "@list = <list>",
  "@record = <record>", "do local t = @list table.move(t, 1, #t - 1, 2) end",
}

-- What every function may use.
M.PREAMBLE = [[
local core = require("moonlab.native.core")
local copy, equal, key = core.copy, core.equal, core.key
local WEIGHTS, FROM_ZERO, FAR = { 3, -5, 200 }, { [0] = 4, 5, 6, 7 }, { [500] = 1, [1000] = 2, [-500] = 3 }
local NAMES, MIXED, STEPS = { "x", "up", "a long name" }, { 1, 2.5, "s", false, true }, { up = -3, x = 1, y = 90 }
local GRID = { { 0, 0, 0 }, { 1, 1, 1 }, { 2, 2, 2 } }
local OPERATIONS = { math.max, function(p, q) return p / q end, function(p) return p > 1 end }
local Point = {}
Point.__index = Point
local function point(x, y) return setmetatable({ x = x, y = y }, Point) end
function Point:total() return self.x + self.y end
function Point.__add(p, q) return point(p.x + q.x, p.y + q.y) end
function Point.__eq(p, q) return p.y == q.y end
local function swap(p, q) return q, p end
local function gcd(p, q) if q == 0 then return p end return gcd(q, p % q) end
local function sum(...) local total = 0 for _, v in ipairs({ ... }) do total = total + v end return total end
local function map(list, f) local out = {} for i, v in ipairs(list) do out[i] = f(v) end return out end
local function counter(n) return function() n = n + 1 return n end end
local function upto(n) return function(_, i) if i < n then return i + 1 end end, nil, 0 end
local function deep(t)
  if type(t) ~= "table" then return t end
  local made = {}
  for k, v in pairs(t) do made[k] = deep(v) end
  return setmetatable(made, getmetatable(t))
end
]]

return M
