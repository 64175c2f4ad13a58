local data = require("moonlab.data")
local helper = require("support.helper")
local native = require("moonlab.native.data")
local schemas = require("moonlab.data.schema")

local raises = helper.raises

-- A table of `count` rows with the column under test, an honest input and a target.
local function with_column(name, count, value_of)
  return data.generate(function(_, i)
    return { value_of(i), i % 5, i % 2 == 0 and "low" or "high" }
  end, { rows = count, columns = { name, "x", "y" } })
end

local function identifiers(d, task)
  return schemas.learn(d, task or "classify").identifiers
end

local function student(i)
  return "student" .. i
end

describe("a column that names its rows", function()
  it("is no input, and is named", function()
    local d = with_column("name", 40, student)
    for _, task in ipairs({ "classify", "ignore_target", "all_columns" }) do
      local schema = schemas.learn(d, task)
      assert.same({ { "name" }, "x" }, { schema.identifiers, schema.inputs[1].name })
      assert.matches("Left out, as their values seldom repeat: name", schema:note())
    end
    local kept = schemas.learn(d, "classify", true)
    assert.same({ {}, "name" }, { kept.identifiers, kept.inputs[1].name, kept:note() })
    assert.same({}, identifiers(d:with_target("name")))
  end)

  it("may be whole numbers, when its name says so", function()
    for _, name in ipairs({ "id", "Id", "PassengerId", "customerID", "order_id", "rownames", "Unnamed: 0" }) do
      assert.same({ name }, identifiers(with_column(name, 40, math.floor)))
    end
    for _, name in ipairs({ "year", "paid", "ACID", "index", "lipid" }) do
      assert.same({}, identifiers(with_column(name, 40, math.floor)))
    end
  end)

  it("is not one whose values repeat, or are few, or are measures", function()
    assert.same({}, identifiers(with_column("name", 12, student)))
    assert.same({}, identifiers(with_column("id", 40, math.sqrt)))
    for _, value_of in ipairs({ student, math.floor }) do
      assert.same({}, identifiers(with_column("shop_id", 40, function(i)
        return value_of(i % 20)
      end)))
    end
  end)

  it("may be in a row or not, also after saving", function()
    local learned = schemas.learn(with_column("name", 40, student):select("y", "name", "x"), "classify")
    for _, schema in ipairs({ learned, native.restore_schema(learned:fields()) }) do
      for _, row in ipairs({ { "new", 3 }, { 3 }, { name = "new", x = 3 }, { x = 3 } }) do
        assert.same({ 3 }, schema:values(row))
      end
      assert.same({ "name" }, schema.identifiers)
    end
  end)
end)

describe("a column that is constant but for rounding", function()
  local function distinct(first, second)
    local _, rows = schemas.learn(with_column("c", 10, function(i)
      return i % 2 == 0 and first or second
    end), "classify")
    return rows:describe().c.distinct
  end

  it("has one number in training", function()
    assert.equal(1, distinct(0.3, 0.1 + 0.2))
    assert.equal(1, distinct(1, 0.9999999999999998))
    assert.same({ 1, 1 }, { distinct(0, 0.1 + 0.2 - 0.3), distinct(0.3 - 0.1 - 0.2, 1000.1 + 0.2 - 1000.3) })
  end)

  it("is not one of small or of exact differences", function()
    assert.same({ 2, 2, 2 }, { distinct(1e-300, 2e-300), distinct(1e15, 1e15 + 1), distinct(1e9, 1e9 + 0.001) })
    assert.same({ 2, 2 }, { distinct(0, 1.6e-19), distinct(0, 2 ^ -20) })
  end)
end)

describe("a level that the model has not seen", function()
  local function table_of(rows)
    return data.table({ columns = { "sky", "y" }, rows = rows })
  end
  local schema = schemas.learn(table_of({ { "sunny", "low" }, { "light rain", "high" }, { "Été", "low" } }), "classify")

  it("is an error when it is another spelling of a known one", function()
    for typed, meant in pairs({
      Sunny = "sunny",
      ["sunny "] = "sunny",
      ["'sunny'"] = "sunny",
      light_rain = "light rain",
      suny = "sunny",
      sunnny = "sunny",
      Sunyn = "sunny",
      ["e\u{301}te\u{301}"] = "Été",
    }) do
      raises(function()
        schema:values({ sky = typed })
      end, ('Did you mean "%s"?'):format(meant))
      raises(function()
        schema:targets(table_of({ { typed, "low" } }))
      end, 'the column "sky" has', meant)
    end
    raises(function()
      schemas.learn(table_of({ { "TRUE", "low" } }), "classify"):values({ true })
    end, 'Did you mean "TRUE"?')
  end)

  it("is unseen when it is really new, or when spelling tells the known ones apart", function()
    assert.same({ { -1 }, { -1 } }, { schema:values({ "funny" }), schema:values({ "\xff" }) })
    local letters = schemas.learn(table_of({ { "a", "low" }, { "A", "low" }, { "B", "low" } }), "classify")
    assert.same({ -1 }, letters:values({ "b" }))
    assert.same({ "low", "middle", n = 2 }, schema:targets(table_of({ { "fog", "low" }, { "fog", "middle" } })))
  end)

  it("is unseen when it is one letter from a code, or its own table has both words", function()
    local d = table_of({ { "typical", "low" }, { "typeA", "low" }, { "sand", "low" }, { "sandy", "low" } })
    local known = schemas.learn(d:head(3), "classify")
    assert.same({ { -1 }, { -1 } }, { known:values({ "atypical" }), known:values({ "typeAB" }) })
    assert.same({ "low", n = 1 }, known:targets(d:subset({ 4 })))
  end)

  it("is an error among labels that are spelt otherwise, or are all others", function()
    raises(function()
      schema:targets(table_of({ { "sunny", "low." }, { "sunny", "high." } }))
    end, '"low."', '"low"')
    raises(function()
      schema:targets(table_of({ { "sunny", 0 }, { "sunny", 1 } }))
    end, "has 0, 1", '"low", "high"')
    raises(function()
      require("moonlab.data.mismatches").check_labels({ "Low" }, { "low", "high" })
    end, '"Low"', '"low"')
    local numbered = schemas.learn(table_of({ { "sunny", 0 }, { "sunny", 1 } }), "classify")
    assert.same({ 2, n = 1 }, numbered:targets(table_of({ { "sunny", 2 } })))
    raises(function()
      numbered:targets(table_of({ { "sunny", 2 }, { "sunny", 4 } }))
    end, "has 2, 4", "0, 1")
    raises(function()
      require("moonlab.data.mismatches").check_labels({ "l", "h" }, { "low", "high" })
    end, '"l", "h"', '"low", "high"')
  end)
end)
