local helper = require("support.helper")
local encoding = require("moonlab.model.encoding")
local native = require("moonlab.native.tree")

local raises = helper.raises
local FIXTURES = helper.root .. "/tests/lua/tree/fixtures/"

local trips = data.table({
  columns = { "sky", "km", "way" },
  rows = {
    { "sun", 1, "walk" },
    { "cloud", 2, "walk" },
    { "sun", 6, "bike" },
    { "cloud", 8, "bike" },
    { "rain", 1, "bus" },
    { "rain", 7, "bus" },
    { "rain", nil, "bus" },
    { nil, 9, "bike" },
  },
})
local WAY = { "sky", rain = "bus", sun = { "km", 3, "walk", "bike" } }

describe("a written tree", function()
  it("prints without counts, predicts, and explains", function()
    local t = tree.new(WAY, { target = "way" })
    assert.equal("sky = rain: bus\nsky = sun\n|   km <= 3: walk\n|   km > 3: bike", t:text())
    assert.equal("walk", t:predict({ sky = "sun", km = 3 }))
    assert.same({ bus = 0.5, walk = 0, bike = 0.5 }, t:probabilities({ km = 4 }))
    local explained = "sky = sun\n|   km > 3, as it is 5: bike\nSo way = bike (100%)"
    assert.equal(explained, tostring(t:explain({ sky = "sun", km = 5 })))
  end)

  it("takes booleans and numbers as values and as answers", function()
    local t = tree.new({ "a", [true] = { "b", [true] = false, [false] = true }, [false] = false })
    assert.same({ true, false }, { t:predict({ a = true, b = false }), t:predict({ a = false }) })
    assert.equal(1, tree.id3(t:examples(40, { seed = 1 })):score(t:examples(40, { seed = 2 })))
    local seats = tree.new({ "deck", ["1"] = "wide", ["2"] = "narrow" }, { attributes = { deck = { 1, 2 } } })
    assert.same({ "wide", "narrow" }, { seats:predict({ deck = 1 }), seats:predict({ deck = 2 }) })
    local prices = tree.new({ "km", 100, 9.5, 4 }, { task = "regress" })
    assert.same({ 4, 6.75 }, { prices:predict({ km = 101 }), prices:predict({}) })
  end)

  it("draws examples from the declared values, with the noise asked for", function()
    local t = tree.new(WAY, { attributes = { km = { min = 2, max = 4 }, day = { "mon", "tue" } } })
    local d = t:examples(2000, { seed = 1, noise = 0.2 })
    assert.same({ "day", "km", "sky", "class" }, d.columns)
    assert.near(0.8, t:score(d), 0.03)
    assert.near(2, math.min(table.unpack(d:column("km"))), 0.01)
    assert.near(4, math.max(table.unpack(d:column("km"))), 0.01)
    assert.same(d:row(7), t:examples(2000, { seed = 1, noise = 0.2 }):row(7))
  end)

  it("explains its mistakes", function()
    local cycle = { "a" }
    cycle.x = cycle
    for _, case in ipairs({
      { { "sky", rian = "bus" }, 'sky has no value "rian". Did you mean "rain"?', { like = trips } },
      { { "skky", rain = "bus" }, 'there is no attribute "skky". Did you mean "sky"?', { like = trips } },
      { { "sky", rain = { "km", 3, "walk" } }, "under sky = rain, a test is written as" },
      { { "km", 3, "walk", { "km", far = "bus" } }, '"km" is a number in one place and a category in another' },
      { { "sky", rain = print }, "the answer must be a string, a number or a boolean" },
      { { "class", a = "b" }, "both the target and an attribute" },
      { cycle, "under a = x, a test holds itself" },
    }) do
      raises(function()
        tree.new(case[1], case[3])
      end, case[2])
    end
  end)
end)

describe("a saved model", function()
  it("comes back whole", function()
    local path, distances = helper.folder() .. "/model", trips:with_target("km")
    for _, model in ipairs({
      tree.id3(trips),
      tree.c45(trips),
      tree.cart(trips),
      tree.cart(distances, { task = "regress" }),
      tree.forest(trips, { trees = 5 }),
      tree.forest(trips, { trees = 5 }).trees[3],
      tree.new(WAY, { like = trips }),
    }) do
      model:save(path)
      local loaded, ask = moonlab.load(path), model.classes and "probabilities" or "predict"
      assert.equal(tostring(model), tostring(loaded))
      assert.same(model[ask](model, trips), loaded[ask](loaded, trips))
    end
  end)

  it("opens from the first format", function()
    local t = moonlab.load(FIXTURES .. "cart-1.model")
    assert.equal("sky in {sun, cloud}\n|   km <= 4: walk (2)\n|   km > 4: bike (3)\nsky = rain: bus (3)", t:text())
    assert.same(tree.cart(trips):gains(), t:gains(t.root, trips))
    local forest = moonlab.load(FIXTURES .. "forest-1.model")
    assert.same({ 3, "regress" }, { #forest.trees, forest.task })
    assert.near(4.583333333333, forest:predict({ sky = "sun", way = "bike" }), 1e-12)
  end)

  it("is refused when its fields make no sense", function()
    local decode = require("moonlab.model.file").decode
    local bytes, path = require("moonlab.support.files").read(FIXTURES .. "cart-1.model"), helper.folder() .. "/model"
    local whole = select(2, decode(bytes)).trees[1]
    for _, change in ipairs({
      { "trees", {} },
      { "trees", { whole:sub(1, -2) } },
      { "trees", { "\9" .. whole:sub(2) } },
      { "trees", { whole, whole } },
      { "order", { 1, 1, 2 } },
      { "order" },
      { "criterion", "variance" },
      { "ranges", { km = "far" } },
      { "schema" },
    }) do
      local kind, fields = decode(bytes)
      fields[change[1]] = change[2]
      require("moonlab.support.files").write(path, require("moonlab.model.file").encode(kind, fields))
      raises(function()
        moonlab.load(path)
      end, "is damaged")
    end
  end)
end)

describe("a mistake", function()
  local t, distances = tree.cart(trips), trips:with_target("km")

  it("is explained at the user's line", function()
    for _, case in ipairs({
      { 'there is no option "dept". Did you mean "depth"?', tree.cart, trips, { dept = 2 } },
      { "confidence must be a number above 0 and up to 0.5", tree.c45, trips, { confidence = 0.9 } },
      { "must be a dataset", tree.id3, "trips.csv" },
      { 'Say which, with task = "classify"', tree.cart, distances },
      { 'the criterion "gini" is for classes', tree.cart, distances, { task = "regress", criterion = "gini" } },
      { "features is 3, and the dataset has only 2 attributes", tree.forest, trips, { features = 3 } },
      { 'no row is left where sky = rian. Did you mean "rain"?', tree.gains, trips, { where = { sky = "rian" } } },
      { "write x:predict(...), with a colon", t.predict, { km = 1 } },
      { "must be one row", t.explain, t, trips },
      { "Grow it with { trace = true }", t.table, t },
      { 'sky has no branch "snow"', t.node, t, "snow" },
      { "the node must be one of this tree's", t.gains, t, tree.id3(trips).root },
      { "does not hold its training rows", t.gains, tree.new(WAY) },
      { "has no classes", t.probabilities, tree.cart(distances, { task = "regress" }), {} },
    }) do
      raises(function()
        case[2](table.unpack(case, 3))
      end, "usage_spec.lua:", case[1])
    end
  end)

  it("in a direct call is an error and no crash", function()
    local parts = t.parts
    local junk = { 0, 1, 99, "x", {}, { "x" }, trips, parts.schema, parts.trees, { criterion = "variance" } }
    local random, failures = require("moonlab.native.core").generator(1), 0
    for _, call in ipairs({
      { native.grow, parts.schema, trips, {}, {} },
      { native.survey, parts.schema, trips, {}, {}, parts.trees, 1, 2 },
      { native.predict, parts.trees, 1, trips, {}, { probabilities = true }, {} },
      { native.node, parts.trees, 1, 1, {} },
      { native.sum_gains, parts.trees, 1, {} },
      { native.read, parts.schema, { "" }, true },
    }) do
      for _ = 1, 200 do
        local spoilt = table.move(call, 1, #call, 1, {})
        spoilt[random(2, #call)] = junk[random(#junk)]
        failures = failures + (pcall(table.unpack(spoilt)) and 0 or 1)
      end
    end
    assert.is_true(failures > 600)
  end)
end)

describe("a run", function()
  it("ends with a usable model when its time is up", function()
    local d = tree.new(WAY):examples(20000, { seed = 1, noise = 0.3 })
    local forest, t = tree.forest(d, { trees = 5000, seconds = 0.02 }), tree.c45(d, { seconds = 1e-9 })
    assert.same({ "limit", "limit", 1 }, { forest.status, t.status, t.leaves })
    assert.is_true(#forest.trees < 5000 and forest:score(d) > 0.3 and t:score(d) > 0.3)
  end)

  it("stops at the hook that Ctrl-C sets", function()
    local d, calls = tree.new(WAY):examples(20000, { seed = 1, noise = 0.3 }), 0
    local schema = encoding.schema("test", d, "classify")
    local run = coroutine.create(native.grow)
    debug.sethook(run, function()
      calls = calls + 1
      assert(calls < 20, "interrupted")
    end, "c")
    local finished, message = coroutine.resume(run, schema, d, { trees = 100000, features = 1 })
    coroutine.close(run)
    assert.is_false(finished)
    assert.matches("interrupted", message)
  end)

  it("gives back its memory when an allocation fails", function()
    helper.fail_each_allocation(function()
      local t = tree.c45(trips, { min_leaf = 1, trace = true, threads = 1 })
      tree.forest(trips, { trees = 2, seed = 1, threads = 1, missing = "share" })
      native.read(t.parts.schema, { native.write(t.parts.trees, 1) }, true)
      return t:gains(t.root.children[1]), t:explain({}), t:predict(trips)
    end)
  end)

  it("works in stock Lua", function()
    local code = 'print(require("moonlab").tree.id3(require("moonlab").data.load("restaurant")):rules())'
    assert.equal(tostring(tree.id3(data.load("restaurant")):rules()) .. "\n", helper.stock_lua(code))
  end)
end)

describe("a tree on categories", function()
  it("explains a list of values that includes an identifier", function()
    local d = data.generate(function(_, i)
      return { "name" .. i, i, i > 10 and "large" or "small" }
    end, { rows = 20, columns = { "name", "size", "class" } })
    assert.equal(15, tree.cart(d):explain({ "other", 15 }).steps[1].value)
  end)

  it("sends each level down the branch that lists it, whichever levels a node lacks", function()
    local d = data.generate(function(random)
      return { "a" .. random(40), "b" .. random(7), random(2) == 1 }
    end, { rows = 300, columns = { "a", "b", "y" }, seed = 1 })
    local t = tree.cart(d)
    for _, a in ipairs(d:levels("a")) do
      for _, b in ipairs(d:levels("b")) do
        local row, node = { a = a, b = b }, t.root
        while node.attribute and node.branches[row[node.attribute]] do
          node = node.branches[row[node.attribute]]
        end
        assert.equal(node, t:explain(row).leaf)
      end
    end
  end)
end)
