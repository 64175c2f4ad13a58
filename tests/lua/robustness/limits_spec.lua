-- The manual's limits of size and nesting. Input past each is refused, under a cap on memory and time.
local helper = require("support.helper")
local process = require("moonlab.native.process")

local MEMORY, SECONDS = 512 << 20, helper.sanitized and 60 or 15

local function list(count, item)
  local items = {}
  for i = 1, count do
    items[i] = item or i
  end
  return items
end

local function nested(depth)
  local value = 1
  for _ = 1, depth do
    value = { value }
  end
  return value
end

local function classes(count)
  local rows = {}
  for i = 1, count do
    rows[i] = { i % 2, "class " .. i }
  end
  return data.table({ columns = { "x", "y" }, rows = rows })
end

local function net(inputs, layers)
  return neural.net({ inputs = inputs, layers = layers })
end

local function evolve(settings)
  return ga.evolve(ga.load("onemax"), settings)
end

local function endless(state)
  return { state + 1 }
end

local function command(name, text, ...)
  local run = helper.moonlab({ name, helper.file("a.lua", text), ... }, { folder = helper.folder() })
  error(run.errors)
end

-- Each is a name, a part of the message, and the call.
local CASES = {
  {
    "a state's depth",
    "200",
    function()
      moonlab.set():add(nested(201))
    end,
  },
  {
    "a state's size",
    "64 MB",
    function()
      moonlab.set():add(("x"):rep(65 << 20))
    end,
  },
  {
    "a state that doubles",
    "64 MB",
    function()
      local state = ("x"):rep(1000)
      for _ = 1, 60 do
        state = { state, state }
      end
      moonlab.set():add(state)
    end,
  },
  {
    "a copy's depth",
    "5000",
    function()
      moonlab.copy(nested(5001))
    end,
  },
  {
    "a copy's repeated tables",
    "50 million",
    function()
      local value = {}
      for _ = 1, 60 do
        value = { value, value }
      end
      moonlab.copy(value)
    end,
  },
  {
    "threads",
    "256",
    function()
      moonlab.threads(257)
    end,
  },
  {
    "columns",
    "1048576",
    function()
      data.parse(("1,"):rep(1 << 20) .. "1\n")
    end,
  },
  {
    "a row of text",
    "64 MB",
    function()
      data.parse('a,b\n1,"' .. ("x"):rep(65 << 20))
    end,
  },
  {
    "generated rows",
    "rows",
    function()
      data.load("blobs", { rows = 1 << 31 })
    end,
  },
  {
    "an IDX header",
    "calls for",
    function()
      data.images(helper.file("a", "\0\0\8\3" .. ("\255"):rep(12)), helper.file("b", "\0\0\8\1\255\255\255\255"))
    end,
  },
  {
    "a map",
    "67108864",
    function()
      search.read_map(helper.file("a.map", "type octile\nheight 8193\nwidth 8192\nmap\n"))
    end,
  },
  {
    "a grid world",
    "1000000",
    function()
      rl.grid("S" .. ("."):rep(1000000))
    end,
  },
  {
    "episodes",
    "10000000",
    function()
      rl.q_learning(rl.load("cliff"), { episodes = 10000001 })
    end,
  },
  {
    "a world's states",
    "max_states",
    function()
      rl.value_iteration({
        start = 0,
        discount = 0.5,
        actions = endless,
        transitions = function(_, to)
          return { { to, 1, 0 } }
        end,
      })
    end,
  },
  {
    "genes",
    "10000000",
    function()
      ga.bits(10000001)
    end,
  },
  {
    "members",
    "10000000",
    function()
      evolve({ population = 10000001 })
    end,
  },
  {
    "members times genes",
    "memory",
    function()
      ga.evolve({ genome = ga.bits(10000000), fitness = rawlen }, { population = 10000000 })
    end,
  },
  {
    "workers",
    "256",
    function()
      evolve({ workers = 257 })
    end,
  },
  {
    "cities",
    "5000",
    function()
      ga.load("salesman", { file = helper.file("a.tsp", "DIMENSION: 5001\n") })
    end,
  },
  {
    "a tree's classes",
    "4096",
    function()
      tree.cart(classes(4097))
    end,
  },
  {
    "a forest's trees",
    "100000",
    function()
      tree.forest(classes(2), { trees = 100001 })
    end,
  },
  {
    "a linear model's weights",
    "2000",
    function()
      learn.linear(classes(2001):with_target("x"), { identifiers = true })
    end,
  },
  {
    "layers",
    "256",
    function()
      net(1, list(257, neural.dense(1)))
    end,
  },
  {
    "a net's weights",
    "268435456",
    function()
      net(1 << 14, { neural.dense(1 << 14) })
    end,
  },
  {
    "a layer's values",
    "8388608",
    function()
      net(1, { neural.dense((1 << 23) + 1) })
    end,
  },
  {
    "symbols",
    "65536",
    function()
      neural.sequence(list(65537), { task = "classify" })
    end,
  },
  {
    "a sample",
    "10000000",
    function()
      neural.text("abab", { steps = 1, hidden = 1 }):sample({ length = 10000001 })
    end,
  },
  {
    "a truth table",
    "16",
    function()
      neural.from_truth(math.max, 17)
    end,
  },
  {
    "a self-organising map",
    "256",
    function()
      neural.som(classes(2), { width = 257 })
    end,
  },
  {
    "a series",
    "100000000",
    function()
      plot.line(setmetatable({ 1 }, {
        __len = function()
          return 1 << 40
        end,
      }))
    end,
  },
  {
    "a picture's nodes",
    "1000",
    function()
      plot.of(tree.id3(classes(2)), { nodes = 1001 })
    end,
  },
  {
    "a proof's recursion",
    "megabytes",
    function()
      logic.program("f(X) :- f(s(X)), g."):ask("f(0)", { megabytes = 16 })
    end,
  },
  {
    "a model file's depth",
    "damaged",
    function()
      local json = ("["):rep(1000000)
      local body = ("<c16I4I8I8"):pack("\x89moonlab model\r\n", 1, #json, 0) .. json
      moonlab.load(helper.file("a.model", body .. ("<I4"):pack(require("moonlab.native.data").checksum(body, #body))))
    end,
  },
  {
    "a sweep's runs",
    "1000000",
    function()
      command("sweep", "return { grid = { a = { 1, 2 } }, seeds = 500001, run = print }", "--out", "runs")
    end,
  },
}

describe("the limit on", function()
  for _, case in ipairs(CASES) do
    it(case[1] .. " holds", function()
      local child <close> = process.fork(function(parent)
        process.limit("cpu", SECONDS)
        moonlab.memory(MEMORY)
        parent:send(tostring(select(2, pcall(case[3]))))
      end, {})
      local message = child:receive() or child:wait().cause
      assert.matches(case[2], (message:gsub("(%d),(%d)", "%1%2")), 1, true)
    end)
  end
end)

describe("the depth of a term", function()
  it("has no limit", function()
    for _, term in ipairs({ ("f("):rep(100000) .. "x" .. (")"):rep(100000), ("1+"):rep(100000) .. "1" }) do
      assert.truthy(logic.program("a(" .. term .. ")."):ask("a(X), copy_term(X, _Y), X == _Y, assertz(b(X))").X)
    end
  end)
end)
