local data = require("moonlab.data")
local encoding = require("moonlab.model.encoding")
local files = require("moonlab.support.files")
local helper = require("support.helper")
local learner = require("moonlab.model.learner")
local model_file = require("moonlab.model.file")
local native = require("moonlab.native.data")
local scoring = require("moonlab.model.scoring")
local store = require("moonlab.model.store")

local CARS = data.table({
  columns = { "size", "colour", "sold" },
  rows = { { 2, "red", 0 }, { 4, "red", 1 }, { 6, "blue", 1 }, { 100, "green" } },
})

local function encoder_of(given)
  local schema, training = encoding.schema("test", CARS)
  return encoding.encoder(schema, training, given)
end

describe("a learner", function()
  it("can be configured first", function()
    local knn = require("moonlab.learn").knn
    assert.equal(3, knn(CARS).k)
    assert.equal(1, knn({ weighted = true })(CARS, { k = 1 }).k)
    assert.equal(2, knn({ k = 1 })({ k = 2 })(CARS).k)
    assert.is_true(learner.is_learner(knn({ k = 1 })))
    helper.raises(function() knn({ weighed = true }) end, 'Did you mean "weighted"?')
    helper.raises(function() knn("cars.csv") end, "must be a dataset")
  end)

  it("takes its task from the target", function()
    local function task(...)
      local rows = {}
      for i, value in ipairs({ ... }) do
        rows[i] = { i, value }
      end
      return encoding.schema("test", data.table({ rows = rows })).task
    end
    local many = {}
    for i = 1, 31 do
      many[i] = i
    end
    assert.same({ "classify", "classify", "regress" }, { task("a", "b"), task(0, 1), task(0, 0.5) })
    assert.equal("regress", task(table.unpack(many)))
    helper.raises(function() task(table.unpack(many, 1, 30)) end, "30 whole numbers", 'task = "classify"')
  end)

  it("scores the rows that have a target", function()
    assert.equal(2 / 3, scoring.of(encoding.schema("test", CARS), CARS, { 0, 1, 0, 0 }))
    local huge = data.table({ rows = { { 1, 1e300 }, { 2, 2e300 }, { 3, 3e300 } } })
    assert.near(0.5, scoring.of(encoding.schema("test", huge, "regress"), huge, { 1e300, 2e300, 2e300 }), 1e-12)
  end)
end)

describe("an encoder", function()
  it("learns from the training rows alone", function()
    local encoder = encoder_of({ scale = "minmax" })
    assert.same({ "size", "colour=red", "colour=blue" }, encoder.names)
    assert.same({ 2, 0, 0 }, encoder:encode({ size = 10, colour = "green" }))
    assert.same({ 0.5, 2 / 3, 1 / 3 }, encoder:encode({}))
    assert.same({ 4, 1 }, encoder_of({ drop_first = true }):encode({ 4, "blue" }))
  end)

  it("explains a row that does not fit", function()
    local encoder = encoder_of()
    for message, row in pairs({
      ['Did you mean "colour"?'] = { size = 1, color = "red" },
      ["none of the model's columns"] = { weight = 3 },
      ['"big" for "size", which must be a finite number'] = { size = "big" },
      ["lists 1 values, and the model takes 2"] = { 1 },
      ["expected a row"] = 5,
    }) do
      helper.raises(function() encoder:encode(row) end, message)
    end
    assert.same({ 4, 1, 0 }, encoder:encode({ colour = "red", owner = "Ada" }))
  end)

  it("sees no slip in a dataset's missing value, beside a column with a similar name", function()
    local d = data.parse("sepal_width,petal_width,y\n1,2,0\n3,?,1\n")
    local schema = encoding.schema("test", d:drop("sepal_width"))
    local value = schema:values(d:row(2))[1]
    assert.is_true(value ~= value)
  end)

  it("matches another dataset by name, and by value", function()
    local schema = encoding.schema("test", data.parse("doors,n\n2,1\nmore,1\n4,0\nmore,0\n"):with_target("doors"))
    assert.same({ "4", 3, n = 2 }, schema:targets(data.parse("doors,n\n4,1\n3,1\n")))
    helper.raises(function() schema:targets(data.parse("N,doors\n1,2\n")) end, 'needs the column "n"', 'N = "n"')
    helper.raises(function() schema:targets(data.parse("doors,n\n1,x\n")) end, 'row 1 has "x"')
  end)

  it("comes back from its fields, which it does not trust", function()
    local encoder = encoder_of({ scale = "standard" })
    assert.same(encoder:encode({ 5, "red" }), encoding.restore_encoder(encoder:fields()):encode({ 5, "red" }))
    for _, damage in ipairs({
      function(fields) fields.features[2].level = 9 end,
      function(fields) fields.features[1].input = 3 end,
      function(fields) fields.features[1].spread = 0 end,
      function(fields) fields.schema.inputs[2].name = "size" end,
      function(fields) fields.schema.height = 4 end,
      function(fields) fields.schema.target.levels = {} end,
    }) do
      local fields = encoder:fields()
      damage(fields)
      assert.is_false((pcall(encoding.restore_encoder, fields)))
    end
  end)

  it("survives each allocation failing", function()
    helper.fail_each_allocation(function()
      local encoder = encoding.restore_encoder(encoder_of():fields())
      return encoder:encode({ 1, "red" }), encoder.schema:targets(CARS:select(3, 2, 1))
    end)
  end)
end)

describe("the model file", function()
  local function fields()
    local floats, integers = {}, {}
    for i = 1, 450 do
      floats[i], integers[i] = i / 7, math.maxinteger - i
    end
    local odd = { [true] = 1, [2.5] = "x", ["$bytes"] = { 0, 1 }, ["\255"] = -math.huge }
    local list = { false, {}, 1, 1.0 }
    return { floats = floats, integers = integers, odd = odd, bytes = "\0\255", name = "é", list = list }
  end

  local function sealed(body)
    return body .. ("<I4"):pack(native.checksum(body, #body))
  end

  local function refuses(bytes, ...)
    helper.raises(function() store.load(helper.file("m", bytes)) end, ...)
  end

  it("keeps any plain data, and format 1 still opens", function()
    local released = files.read("tests/lua/model/fixtures/format-1.model")
    for _, bytes in ipairs({ model_file.encode("test.All", fields()), released }) do
      local kind, read = model_file.decode(bytes)
      assert.same({ "test.All", fields() }, { kind, read })
      assert.same({ "integer", "float" }, { math.type(read.list[3]), math.type(read.list[4]) })
    end
  end)

  it("holds no code, and leaves the old file when it refuses", function()
    local path, unit = helper.file("m", "old"), require("moonlab.neural").unit({ weights = { 1 } })
    unit.weights[1] = print
    helper.raises(function() unit:save(path) end, "never code")
    assert.equal("old", files.read(path))
    refuses(model_file.encode("cli.run", {}), "does not know")
  end)

  it("notices every changed or lost byte", function()
    local bytes = model_file.encode("tree.Tree", { weights = "\255\1\2" })
    for at = 1, #bytes do
      local expected = at <= 16 and "is not a moonlab model" or "is damaged"
      refuses(bytes:sub(1, at - 1) .. string.char(bytes:byte(at) ~ 4) .. bytes:sub(at + 1), expected)
      refuses(bytes:sub(1, at - 1), expected)
    end
  end)

  it("says when it is newer, or makes no sense", function()
    local body = model_file.encode("tree.Tree", { weights = "\255\1\2" }):sub(1, -5)
    refuses(sealed(body:sub(1, 16) .. "\3" .. body:sub(18)), "newer moonlab, in format 3")
    refuses(sealed((body:gsub("%[0,3%]", "[1,3]"))), "is damaged: its contents are malformed")
    refuses(sealed(body), "is damaged")
  end)
end)
