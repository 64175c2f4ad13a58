local core = require("moonlab.native.core")
local helper = require("support.helper")

local SCALARS = { 0, 1, 95, 96, -1, -8, -9, 1 << 62, math.mininteger, 0.5, -1 / 0, 1e300, true, false }
table.move({ "", "a", " ", "\0", "\200", "ab", ("x"):rep(15), ("x"):rep(16) }, 1, 8, #SCALARS + 1, SCALARS)

local function random_value(depth)
  if depth == 0 or math.random(3) == 1 then
    return SCALARS[math.random(#SCALARS)]
  end
  local value = {}
  for i = 1, ({ 0, 1, 2, 33 })[math.random(depth == 1 and 4 or 3)] do
    value[i] = random_value(depth - 1)
  end
  for _ = 1, math.random(0, 2) do
    value[random_value(0)] = random_value(depth - 1)
  end
  return value
end

-- The same content, entered in another order and with whole numbers as floats.
local function rebuilt(value)
  if type(value) ~= "table" then
    return math.type(value) == "integer" and value + 0.0 or value
  end
  local keys, twin = {}, {}
  for key in pairs(value) do
    table.insert(keys, math.random(#keys + 1), key)
  end
  for _, key in ipairs(keys) do
    twin[key] = rebuilt(value[key])
  end
  return twin
end

describe("content", function()
  it("decides equality, keys and copies alike", function()
    moonlab.seed(1)
    for _ = 1, 1500 do
      local a, b = random_value(3), random_value(math.random(0, 2))
      assert.equal(core.key(a), core.key(rebuilt(a)))
      assert.is_true(moonlab.equal(a, rebuilt(a)) and moonlab.equal(a, moonlab.copy(a)))
      assert.equal(core.key(a) == core.key(b), moonlab.equal(a, b))
    end
  end)

  it("is copied with its metatables, and a shared row becomes two", function()
    local class, row = {}, { 0 }
    local copy = moonlab.copy(setmetatable({ row, row }, class))
    assert.equal(class, getmetatable(copy))
    assert.is_false(rawequal(copy[1], copy[2]) or rawequal(copy[1], row))
  end)

  it("is copied with its cycles", function()
    local ring = { { 1 } }
    ring[1].back = ring
    local copy = moonlab.copy(ring)
    assert.is_true(rawequal(copy[1].back, copy) and not rawequal(copy, ring))
  end)

  it("is copied, compared or refused at once when it holds one table in very many places", function()
    local function doubled(leaf)
      local value = { leaf }
      for _ = 1, 60 do
        value = { value, value }
      end
      return value
    end
    local one, row, wide = doubled(1), {}, {}
    assert.is_true(moonlab.equal(one, doubled(1)))
    assert.is_false(moonlab.equal({ one, one }, { doubled(1), doubled(2) }))
    for i = 1, 10000 do
      table.insert(row, i)
      table.insert(wide, row)
    end
    helper.raises(function() moonlab.copy(wide) end, "the same tables in so many places")
    local large = moonlab.copy({ table.unpack(wide, 1, 120) })
    assert.is_true(large[120][10000] == 10000 and not rawequal(large[119], large[120]))
    local ring = { one }
    ring[2] = ring
    local copy = moonlab.copy(ring)
    assert.is_true(rawequal(copy[2], copy) and not rawequal(copy[1], one))
  end)

  it("names what cannot be a key", function()
    local ring = {}
    ring.next = { ring }
    for value, fragment in pairs({
      [{ a = { print } }] = "the key.a[1] is a function",
      [{ 0 / 0 }] = "the key[1] is NaN",
      [ring] = "the key.next[1] is the key again",
      [{ [{}] = 1 }] = "has a table as a key",
    }) do
      helper.raises(function()
        moonlab.set():add(value)
      end, "values_spec.lua:", fragment)
    end
  end)

  it("is shown as Lua reads it", function()
    local value = { 1, 2.5, 'a"\n\255', x = { ["end"] = true }, [0] = false }
    assert.equal([[{1, 2.5, "a\"\n\255", [0] = false, x = {["end"] = true}}]], moonlab.show(value))
    assert.same(value, load("return " .. moonlab.show(value, 10))())
  end)
end)

describe("containers", function()
  it("say that memory has run out, whichever allocation fails", function()
    helper.fail_each_allocation(function()
      local heap = moonlab.heap()
      for i = 50, 1, -1 do
        heap:push(i)
      end
      return (heap:pop())
    end, function(first) assert.equal(1, first) end)
  end)

  it("key by content, in order of entry", function()
    local map, key = moonlab.map(), { 1 }
    map:set(key, "one")
    key[1] = 2
    map:set(key, false)
    map:set("gone", 0)
    map:set({ 1.0 }, "uno")
    map:set("gone", nil)
    assert.same({ { { 1 }, "uno" }, { { 2 }, false } }, map:list())
    assert.same({ 2, true, false }, { #map, map:has({ 2 }), map:has("gone") })
    local set = moonlab.set({ 3, { 1 }, 3 })
    assert.same({ false, true, true, false }, { set:add({ 1 }), set:add(4), set:remove(3), set:remove(3) })
    assert.equal("set{{1}, 4}", tostring(set))
  end)

  it("give items back first in, first out", function()
    moonlab.seed(2)
    local heap, queue, entries = moonlab.heap(), moonlab.queue(), {}
    for i = 1, 300 do
      entries[i] = { i, math.random(10) }
      heap:push(i, entries[i][2])
      queue:push(i)
    end
    table.sort(entries, function(a, b)
      return a[2] < b[2] or (a[2] == b[2] and a[1] < b[1])
    end)
    local listed = heap:list()
    for i, entry in ipairs(entries) do
      assert.equal(entry[1], listed[i])
      assert.same(entry, { heap:pop() })
      assert.equal(i, queue:pop())
    end
    assert.same({ 0, 0 }, { #heap, #queue, heap:pop(), queue:pop() })
  end)
end)

describe("the program's Lua", function()
  it("sorts stably", function()
    moonlab.seed(3)
    for size = 0, 70 do
      local items, numbers = {}, {}
      for i = 1, size do
        items[i] = { rank = math.random(5), turn = i }
        numbers[i] = items[i].rank
      end
      table.sort(items, function(a, b)
        return a.rank < b.rank
      end)
      table.sort(numbers)
      for i = 2, size do
        local a, b = items[i - 1], items[i]
        assert.is_true(a.rank < b.rank or (a.rank == b.rank and a.turn < b.turn))
        assert.equal(b.rank, numbers[i])
      end
    end
    local large = { (1 << 60) + 1, 1 << 60 }
    table.sort(large)
    assert.same({ 1 << 60, (1 << 60) + 1 }, large)
  end)

  it("visits any number of keys in order", function()
    for size = 0, 70 do
      local map, count = {}, 0
      for i = size, 1, -1 do
        map[("k%02d"):format(i)] = i
      end
      for _, value in pairs(map) do
        count = count + 1
        assert.equal(count, value)
      end
      assert.equal(size, count)
    end
  end)

  it("lets pairs clear keys on the way, and honours __pairs", function()
    local map, visited = { c = 1, b = 1, a = 1 }, {}
    for key in pairs(map) do
      visited[#visited + 1], map.b = key, nil
    end
    assert.same({ "a", "c" }, visited)
    local proxy = setmetatable({}, {
      __pairs = function()
        return ipairs({ "only" })
      end,
    })
    local step, state, first = pairs(proxy)
    assert.same({ 1, "only" }, { step(state, first) })
  end)

  it("draws every value of a range", function()
    moonlab.seed(4)
    local counts = { [-1] = 0, [0] = 0, 0 }
    for _ = 1, 3000 do
      local drawn = math.random(-1, 1)
      counts[drawn] = counts[drawn] + 1
    end
    for _, count in pairs(counts) do
      assert.near(1000, count, 100)
    end
    assert.has_error(function()
      math.random(2, 1)
    end)
  end)
end)

describe("a time limit", function()
  it("ends a rule that never returns", function()
    if require("moonlab.native.system").platform == "web" then
      pending("skipped: a browser has no timers")
    end
    helper.raises(function()
      search.astar({
        start = 1,
        goal = 2,
        actions = function()
          local try, abs = pcall, math.abs
          while true do
            try(abs, 1)
          end
        end,
        result = math.max,
        heuristic = math.abs,
      }, { seconds = 0.05 })
    end, "values_spec.lua:", "a loop that never ends")
  end)
end)

describe("containers as values", function()
  it("are equal by content", function()
    local queue = moonlab.queue({ 0, 1 })
    queue:pop()
    assert.is_true(
      moonlab.equal({ moonlab.set({ 1, { 2 } }), queue }, { moonlab.set({ { 2 }, 1 }), moonlab.queue({ 1 }) })
    )
    assert.is_false(moonlab.equal(moonlab.set({ 1, 2 }), moonlab.set({ 1, 3 })))
  end)

  it("are copied whole, and apart", function()
    local map, heap = moonlab.map(), moonlab.heap()
    for i = 1, 6000 do
      map:set(i, { i })
      heap:push({ i }, i % 2)
    end
    local copy = moonlab.copy({ map = map, heap = heap })
    copy.map:get(1)[1] = "changed"
    assert.same({ { 2 }, { 4 } }, { copy.heap:pop(), (copy.heap:pop()) })
    assert.same({ 6000, { 1 }, { 2 } }, { #copy.map, map:get(1), (heap:pop()) })
  end)

  it("refuse brackets, and say what to use", function()
    local seen = moonlab.set()
    helper.raises(function()
      seen.a = true
    end, "values_spec.lua:", "set:add(item)")
    helper.raises(function()
      return moonlab.map()[{ 1, 2 }]
    end, "map:get(key)")
    helper.raises(function()
      seen:add({ visited = moonlab.set() })
    end, "visited is a moonlab.Set", "plain table")
  end)
end)
