local core = require("moonlab.native.core")
local data = require("moonlab.data")
local escape = require("moonlab.data.escape")
local files = require("moonlab.support.files")
local helper = require("support.helper")
local native = require("moonlab.native.data")
local options = require("moonlab.support.options")

local function pets()
  return data.table({
    columns = { "age", "kind", "tame" },
    rows = { { 2, "cat", true }, { nil, "dog", true }, { age = 7, tame = false }, { 3, "cat", false } },
  })
end

local function count(list, value)
  local found = 0
  for i = 1, list.n do
    found = found + (list[i] == value and 1 or 0)
  end
  return found
end

describe("a dataset", function()
  it("has rows, columns and missing values", function()
    local d = pets()
    assert.same({ 4, { "age", "kind", "tame" }, "tame" }, { #d, d.columns, d.target })
    assert.same({ age = 7, tame = false }, d:row(3))
    assert.same({ 2, nil, 7, 3, n = 4 }, d:column("age"))
    assert.same({ "cat", "dog" }, d:levels(2))
    assert.same({ 2, 3 }, { #d:complete(), #d:complete("age") })
    table.remove(d.columns)
    assert.equal(3, #d.columns)
  end)

  it("keeps long whole numbers apart as categories", function()
    local d = data.table({ rows = { { 12345678901234567 }, { 12345678901234568 } }, types = { "category" } })
    assert.same({ "12345678901234567", "12345678901234568" }, d:levels(1))
  end)

  it("prints, and describes itself", function()
    local lines = { "4 rows, 3 columns; the target is tame", "age  kind  tame", "  2  cat   true", "  ?  dog   true" }
    assert.matches(table.concat(lines, "\n"), tostring(pets()), 1, true)
    local summary = pets():describe()
    local age = summary.age
    assert.same({ 1, 2, 7, 4, 3 }, { age.missing, summary[1].min, age.max, age.mean, age.median })
    assert.near(math.sqrt(7), summary.age.deviation, 1e-12)
    assert.same({ cat = 2, dog = 1 }, summary.kind.counts)
    assert.matches("cat (2), dog (1)", tostring(summary), 1, true)
  end)

  it("gives new datasets", function()
    local d = pets()
    assert.equal("tame", d:select("tame", "age").target)
    assert.equal("kind", d:drop("tame").target)
    assert.equal("age", d:with_target(1).target)
    assert.equal("calm", d:rename({ tame = "calm" }).target)
    assert.same({ 3, 3, 2, n = 3 }, d:subset({ 4, 4, 1 }):column(1))
    assert.equal(2, #d:filter(function(row)
      return row.kind == "cat"
    end))
    local derived = d:derive("months", function(row)
      return row.age and 12 * row.age
    end)
    assert.same({ { "age", "kind", "months", "tame" }, "tame" }, { derived.columns, derived.target })
    assert.same({ 24, nil, 84, 36, n = 4 }, derived:column("months"))
  end)

  it("keeps images through all that leaves their pixels alone", function()
    local digits = data.load("digits"):head(5)
    local relabelled = digits:derive("label", function(row)
      return row.label % 2 == 0
    end)
    assert.same({ 8, true }, { relabelled.height, relabelled:row(1).label })
    local two = digits:select("pixel3", "label")
    assert.same({ nil, digits:row(1).pixel3 }, { two.height, two:row(1).pixel3 })
  end)

  it("explains mistakes", function()
    local d = pets()
    local function table_of(rows)
      return data.table({ columns = { "size", "y" }, rows = rows })
    end
    for message, call in pairs({
      ['Did you mean "kind"?'] = { d.column, d, "knid" },
      ["there is no row 5: the dataset has 4"] = { d.row, d, 5 },
      ["there is no row 0"] = { d.subset, d, { 0 } },
      ["with a colon"] = { d.split, 0.8 },
      ["between 0 and 1"] = { d.split, d, 80 },
      ["named twice"] = { d.rename, d, { age = "kind" } },
      ['row 2 has "?" in "size", which holds numbers'] = { table_of, { { 1, 0 }, { "?", 1 } } },
      ["row 1 has more cells than the 2 columns"] = { table_of, { { 1, 2, 3 } } },
      ['"sise", which is no column. Did you mean "size"?'] = { table_of, { { sise = 1 } } },
      ["a finite number"] = { table_of, { { 1 / 0, 1 } } },
      ["named cells have no order"] = { data.table, { rows = { { a = 1, b = 2 } } } },
      ['Did you mean "iris"?'] = { data.load, "iirs" },
      ["my own"] = { d.filter, d, function() error("my own") end },
    }) do
      helper.raises(function()
        call[1](table.unpack(call, 2))
      end, message)
    end
  end)

  it("may be used from its own callback", function()
    local d = pets()
    assert.equal(4, #d:filter(function()
      return #d:shuffle():derive("one", function() return 1 end) == 4
    end))
  end)

  it("survives each allocation failing", function()
    helper.fail_each_allocation(function()
      local d = pets():shuffle({ seed = 1 }):rename({ age = "years" })
      return d:describe(), d:folds(2), d:with_target(1):split(0.5)
    end)
  end)

  it("is safe from junk handed to its native functions", function()
    local d = pets()
    local schema = native.schema(d, "classify")
    local junk = { d, schema, native.encoder(schema, d, {}), native.string_bytes("a,b\n1,2"), {}, { 1, -9 }, 1, -1, "" }
    local refused = 0
    for name, call in pairs(native) do
      for n = 0, name == "write_bytes" and -1 or #junk * #junk * #junk - 1 do
        local ok = pcall(call, junk[n % #junk + 1], junk[n // #junk % #junk + 1], junk[n // #junk // #junk + 1])
        refused = refused + (ok and 0 or 1)
      end
    end
    assert.is_true(refused > 10000)
    assert.equal(2, d:row(1).age)
  end)

  it("works in stock Lua", function()
    assert.equal("120\n", helper.stock_lua('print(#require("moonlab.data").load("iris"):split(0.8))'))
  end)
end)

describe("a function of a row", function()
  local names = { "age" }
  for i = 2, 40 do
    names[i] = "c" .. i
  end
  local wide = data.table({ columns = names, rows = { { 2, 5 }, { nil, 6 } } })

  for shape, d in pairs({ narrow = wide:select("age", "c2"), wide = wide }) do
    it("is told of a misspelt column in a " .. shape .. " table", function()
      for _, method in ipairs({ d.filter, d.split }) do
        helper.raises(function()
          method(d, function(row) return row.Age == 2 end)
        end, "dataset_spec.lua:", 'no column "Age". Did you mean "age"?')
      end
      helper.raises(function()
        d:derive("x", function(row) return row.height end)
      end, 'no column "height". Choose from: age, c2')
    end)

    it("is told which value was missing in a " .. shape .. " table", function()
      helper.raises(function()
        d:derive("x", function(row) return row.age * row.c2 end)
      end, "arithmetic", 'In row 2, "age" is a missing value')
      helper.raises(function()
        d:filter(function(row) return row.age > 1 end)
      end, "compare", 'In row 2, "age" is a missing value')
      assert.same({ 2, 0, n = 2 }, d:derive("age", function(row) return row.age or 0 end):column("age"))
    end)
  end

  it("gets a plain table, in whichever way it passes the row on", function()
    for body in ([[
      keep(row)
      box.row = row
      box[1] = row
      box[i] = row
      keep(({ row })[1])
      local copy = i and row; keep(copy)
      local copy = row or i; keep(copy)
      local _ = spy[row]
      local _ = spy + row
      local _ = row < spy
      local _ = row == spy
      (function() keep(row) end)()
      held = row; keep(held)
      kept = row]]):gmatch("[^\n]+") do
      local env = { box = {} }
      function env.keep(row)
        env.kept = row
      end
      local function notice(a, b)
        env.keep(rawequal(a, env.spy) and b or a)
      end
      env.spy = setmetatable({}, { __index = notice, __add = notice, __lt = notice, __eq = notice })
      wide:head(1):filter(assert(load("local held; return function(row, i) " .. body .. " end", body, "t", env))())
      assert.same({ age = 2, c2 = 5 }, options.merge(env.kept or select(2, next(env.box))), body)
    end
    assert.is_true(escape.only_indexes(function(row, i)
      return row.age and math.sqrt(row[names[i]]) + #names > 1 or nil
    end))
  end)

  it("may hand the row to a model that knows other columns", function()
    local model = tree.cart(data.table({ columns = { "age", "other", "y" }, rows = { { 1, 1, "a" }, { 3, 1, "b" } } }))
    assert.equal("a", wide:derive("y", function(row) return model:predict(row) end):row(1).y)
  end)

  it("has the file of an image", function()
    local folder = helper.folder({ ["a/1.jpg"] = files.read("tests/lua/data/fixtures/red.jpg") })
    assert.equal(1, #data.images(folder):filter(function(row) return row.file == "a/1.jpg" end))
  end)
end)

describe("datasets that share their columns", function()
  it("each stay whole when the others go", function()
    local d = pets():select("kind", "age"):derive("age", function() return 1 end):rename({ kind = "sort" }):head(2)
    collectgarbage()
    collectgarbage()
    assert.same({ sort = "dog", age = 1 }, d:row(2))
  end)

  it("take no memory for them", function()
    local d = data.load("moons", { rows = 20000, seed = 1 })
    local before = core.memory()
    local others = { d:with_target("x1"), d:drop("x2"), d:select("class") }
    assert.is_true(core.memory() - before < 10000 and #others == 3)
  end)
end)

describe("splitting", function()
  it("deals every row once, and keeps each class within a row of its share", function()
    local random = core.generator(3)
    for seed = 1, 60 do
      local rows, classes, share = {}, random(5), 0.05 + 0.9 * random()
      for i = 1, random(5, 80) do
        local class = math.min(random(classes), random(classes))
        rows[i] = { i, seed % 2 == 0 and class or "class " .. class }
      end
      local d = data.table({ rows = rows })
      local first, second = d:split(share, { seed = seed })
      assert.equal(math.max(1, math.min(#d - 1, math.floor(share * #d + 0.5))), #first)
      local folds, targets = d:folds(4, { seed = seed }), d:column(2)
      for i, row in d:rows() do
        assert.equal(1, count(first:column(1), i) + count(second:column(1), i))
        assert.is_true(math.abs(count(first:column(2), row.x2) - count(targets, row.x2) * #first / #d) < 1)
        assert.is_true(math.abs(count(d:subset(folds[i % 4 + 1]):column(2), row.x2) - count(targets, row.x2) / 4) < 1)
      end
    end
  end)

  it("repeats with a seed, and mixes the classes", function()
    local iris = data.load("iris")
    local function drawn(seed)
      return iris:split(0.8, { seed = seed }):column("species")
    end
    assert.same(drawn(1), drawn(1))
    assert.are_not.same(drawn(1), drawn(2))
    assert.is_true(count(iris:split(0.8, { seed = 1 }):head(30):column("species"), "setosa") < 20)
  end)
end)

describe("the built-in sets", function()
  it("have their published figures", function()
    assert.near(5.8433, data.load("iris"):describe().sepal_length.mean, 1e-4)
    local digits = data.load("digits")
    assert.same({ 1797, 8, 8, 178 }, { #digits, digits.width, digits.height, digits:describe().label.counts[0] })
    assert.near(13 / 16, digits:row(1).pixel4, 1 / 255)
    assert.same({ 0, 1, 1, 0, n = 4 }, data.load("XOR"):column("y"))
    assert.same({ 1, 1, 1, 0, n = 4 }, data.load("nand"):column("y"))
    assert.same({ 40000, 8000, 15000, n = 3 }, data.load("cars"):column("price"))
  end)

  it("all load, and generators repeat", function()
    for _, name in ipairs(data.names()) do
      assert.is_true(#data.load(name) > 1)
    end
    local moons = data.load("moons", { rows = 9, seed = 5 })
    assert.same(moons:column(1), data.load("moons", { rows = 9, seed = 5 }):column(1))
    local ring = data.load("circles", { noise = 0 }):row(2)
    assert.near(0.25, ring.x1 ^ 2 + ring.x2 ^ 2, 1e-12)
  end)
end)

describe("when each allocation fails in turn", function()
  local learn_schema = require("moonlab.data.schema").learn

  it("packed files, CSV text and IDX files give their memory back", function()
    local path = helper.folder() .. "/pets.arff.gz"
    local images = helper.file("images", (">I4I4I4I4"):pack(0x803, 1, 1, 2) .. "ab")
    local labels = helper.file("labels", (">I4I4"):pack(0x801, 1) .. "\1")
    helper.fail_each_allocation(function()
      pets():write(path)
      local pictures = data.images(images, labels)
      return data.read(path):complete(), data.csv({ { "a", 1 } }), pictures:concat(pictures):drop(1)
    end)
  end)

  it("the search for identifiers and constants gives its memory back", function()
    local d = data.generate(function(_, i)
      return { i, "name" .. i, i % 2 == 0 and 0.3 or 0.1 + 0.2, i }
    end, { rows = 70, columns = { "id", "name", "constant", "y" } })
    helper.fail_each_allocation(function()
      return learn_schema(d, "classify")
    end, function(schema)
      assert.same({ "id", "name" }, schema.identifiers)
    end)
  end)
end)
