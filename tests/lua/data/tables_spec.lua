local core = require("moonlab.native.core")
local helper = require("support.helper")

local function people()
  return data.parse("id,sex,age,port,paid\n1,m,30,S,5\n2,f,?,C,9\n3,f,20,?,7\n4,m,50,S,1\n5,f,40,C,3\n6,m,?,Q,2")
end

-- The cells of some columns, as "a b ?; c d e".
local function cells(d, ...)
  local lines = {}
  for i, name in ipairs(... and { ... } or d.columns) do
    local column, words = d:column(name), {}
    for row = 1, column.n do
      words[row] = column[row] == nil and "?" or tostring(column[row])
    end
    lines[i] = table.concat(words, " ")
  end
  return table.concat(lines, "; ")
end

local function random_table(random, rows)
  local spread = ({ 3, 40, 1e9 })[random(3)]
  local function sometimes(value)
    return random() > 0.15 and value or nil
  end
  local list = {}
  for row = 1, rows do
    list[row] = {
      row,
      sometimes(random(-spread, spread)),
      sometimes("w" .. random(math.min(spread, 60))),
      sometimes(random(-20, 20) / 8),
    }
  end
  local types = { whole = "number", word = "category", part = "number" }
  return data.table({ columns = { "id", "whole", "word", "part" }, rows = list, types = types })
end

local function list_rows(d)
  local rows = {}
  for i, row in d:rows() do
    rows[i] = row
  end
  return rows
end

describe("d:sort", function()
  it("keeps ties in order, and puts missing values last in either direction", function()
    assert.equal("3 1 5 4 2 6", cells(people():sort("age"), "id"))
    assert.equal("4 5 1 3 2 6", cells(people():sort("age", { descending = true }), "id"))
    assert.equal("5 3 2 4 1 6", cells(people():sort({ "sex", "age" }, { descending = "age" }), "id"))
  end)

  it("orders categories as declared, and else by number or by text", function()
    local rows = { { "M", 10 }, { "S", 9 }, { "L", 100 } }
    local d = data.table({ rows = rows, types = { x2 = "category" } })
    assert.equal("L M S", cells(d:sort("x1"), "x1"))
    assert.equal("9 10 100", cells(d:sort("x2"), "x2"))
    local declared = data.table({ rows = rows, levels = { x1 = { "S", "M", "L" } } })
    assert.equal("S S M M L L", cells(declared:concat(declared):sort("x1"), "x1"))
  end)

  it("agrees with a plain sort", function()
    local random = core.generator(1)
    for _ = 1, 30 do
      local d = random_table(random, random(0, 300))
      local keys, rows = ({ { "whole", "word" }, { "part", "whole" }, { "word", "part" } })[random(3)], list_rows(d)
      table.sort(rows, function(a, b)
        for k, key in ipairs(keys) do
          if a[key] ~= b[key] then
            return b[key] == nil or a[key] ~= nil and (a[key] < b[key]) == (k == 1)
          end
        end
        return a.id < b.id
      end)
      assert.same(rows, list_rows(d:sort(keys, { descending = keys[2] })))
    end
  end)
end)

describe("d:group and d:count", function()
  it("leave missing values out of each statistic", function()
    local d = people():group("sex", { age = { "count", "missing", "mean", 0.25 }, port = "mode", paid = "sum" })
    assert.same({ "sex", "age_count", "age_missing", "age_mean", "age_p25", "port", "paid" }, d.columns)
    assert.equal("f m; 2 2; 1 1; 30 40; 25 35; C S; 19 8", cells(d))
  end)

  it("give the rows with no key a last group", function()
    assert.equal("C Q S ?; 40 ? 50 20", cells(people():group("port", { age = "max" })))
    assert.equal("C S Q ?; 2 2 1 1", cells(people():count("port")))
    assert.equal("f m f m; C S ? Q; 2 2 1 1", cells(people():count("sex", "port")))
  end)

  it("never make two columns of one name", function()
    assert.same({ "age", "age_count" }, people():group("age", { age = "count" }).columns)
    assert.same({ "count", "count_2" }, people():count("sex"):count("count").columns)
  end)

  it("agree with plain loops", function()
    local random = core.generator(2)
    for _ = 1, 20 do
      local d = random_table(random, random(1, 200))
      local groups = d:group("word", { part = { "sum", "median", "min", "distinct", "last", "variance" } })
      for _, group in groups:rows() do
        local values, seen, sum, distinct, squares = {}, {}, 0, 0, 0
        for _, row in d:rows() do
          if row.word == group.word and row.part then
            table.insert(values, row.part)
            sum, distinct, seen[row.part] = sum + row.part, distinct + (seen[row.part] and 0 or 1), true
          end
        end
        local count = #values
        assert.equal(values[count], group.part_last)
        table.sort(values)
        for _, value in ipairs(values) do
          squares = squares + (value - sum / count) ^ 2
        end
        assert.same({ sum, distinct, values[1] }, { group.part_sum, group.part_distinct, group.part_min })
        assert.equal(values[1] and (values[(count + 1) // 2] + values[count // 2 + 1]) / 2, group.part_median)
        assert.near(count > 1 and squares / (count - 1) or -1, group.part_variance or -1, 1e-12)
      end
    end
  end)

  it("explain a mistake", function()
    local d = people()
    helper.raises(function() d:group("sex", { age = "std" }) end, 'Did you mean "deviation"?')
    helper.raises(function() d:group("sex", { port = "mean" }) end, '"port" holds categories, which have no mean')
    helper.raises(function() d:group("sex", { "age" }) end, 'as in { age = "mean" }')
    helper.raises(function() d:group("sex", { age = 90 }) end, "a quantile")
    helper.raises(function() d:count("Sex") end, 'Did you mean "sex"?')
  end)
end)

describe("a column's statistics", function()
  it("know about missing values", function()
    local d = people()
    assert.same({ 140, 35, 35, 20, 50 }, { d:sum("age"), d:mean("age"), d:median("age"), d:min("age"), d:max("age") })
    assert.same({ 27.5, 50, "C" }, { d:quantile("age", 0.25), d:quantile("age", 1), d:mode("port") })
    assert.near(math.sqrt(500 / 3), d:deviation("age"), 1e-12)
    local none = d:subset({ 2, 6 })
    assert.same({ 0 }, { none:sum("age"), none:mean("age"), none:median("age"), none:max("age") })
    assert.is_nil(d:head(0):mean("age"))
  end)

  it("count true as 1, and hold for the largest numbers", function()
    local d = data.table({ rows = { { false, 1.5e308 }, { true, 1.7e308 }, { true }, { true } } })
    assert.equal(0.75, d:mean("x1"))
    assert.near(1.6, d:mean("x2") / 1e308, 1e-12)
    assert.near(1.6, d:median("x2") / 1e308, 1e-12)
    helper.raises(function() d:sum("x2") end, 'the sum of "x2" is too large')
  end)
end)

describe("d:join", function()
  local function ports()
    return data.parse("port,town,age\nS,Soton,1\nC,Cherbourg,2\nX,Nowhere,3\n?,Unknown,4")
  end

  it("keeps the rows that `how` says, and the target last", function()
    local inner = people():join(ports(), "port")
    assert.same({ "id", "sex", "age", "port", "town", "age_2", "paid" }, inner.columns)
    assert.equal("paid", inner.target)
    assert.equal("1 2 4 5; 1 2 1 2", cells(inner, "id", "age_2"))
    assert.equal("1 2 ? 1 2 ?", cells(people():join(ports(), "port", { how = "left" }), "age_2"))
    assert.equal("1 2 4 5 ? ?; S C S C X ?", cells(people():join(ports(), "port", { how = "right" }), "id", "port"))
    assert.equal(8, #people():join(ports(), "port", { how = "outer" }))
  end)

  it("pairs keys of other names, and explains keys of two types", function()
    assert.equal("Soton Cherbourg Nowhere Unknown", cells(people():join(ports(), { id = "age" }), "town"))
    helper.raises(function() people():join(ports(), { id = "town" }) end, '"id" holds numbers in one dataset')
    helper.raises(function() people():join(ports(), "sex") end, 'in the other dataset: there is no column "sex"')
  end)

  it("refuses at once a result that is too large", function()
    local same = data.parse("k,v\n" .. ("1,2\n"):rep(50000))
    helper.raises(function() same:join(same, "k") end, "2500000000 rows")
  end)

  it("agrees with two loops", function()
    local random = core.generator(3)
    for _ = 1, 20 do
      local left, right, expected = random_table(random, random(0, 60)), random_table(random, random(0, 60)), {}
      for _, a in left:rows() do
        for _, b in right:rows() do
          if a.whole and a.word and a.whole == b.whole and a.word == b.word then
            table.insert(expected, { id = a.id, id_2 = b.id })
          end
        end
      end
      assert.same(expected, list_rows(left:join(right, { "whole", "word" }):select("id", "id_2")))
    end
  end)
end)

describe("d:concat", function()
  it("goes by name, and merges the levels", function()
    local d = people():head(2):concat(data.parse("port,id,note\nB,7,new\nS,8,old"))
    assert.same({ "id", "sex", "age", "port", "note", "paid" }, d.columns)
    assert.equal("1 2 7 8; m f ? ?; 30 ? ? ?; S C B S; ? ? new old; 5 9 ? ?", cells(d))
    assert.equal(18, #people():concat({ people(), people() }))
  end)

  it("lets an empty column take the other's type, and keeps images", function()
    assert.equal("? x", cells(data.parse("a,b\n?,1"):concat(data.parse("a,b\nx,2")), "a"))
    local digits = data.load("digits")
    local both = digits:head(2):concat(digits:subset({ 9 }))
    assert.equal(8, both.width)
    assert.same(digits:row(9), both:row(3))
  end)

  it("explains columns that do not fit", function()
    helper.raises(function() people():concat(people():rename({ age = "Age" })) end, 'd:rename{ Age = "age" }')
    helper.raises(function() people():concat(data.parse("id,age\n1,old")) end, '"age" holds numbers', '"old"')
    helper.raises(function() people():concat(data.load("iris")) end, "no column in common")
  end)
end)

describe("d:fill", function()
  it("fills with a statistic, a value or the value above", function()
    local typical = people():fill({ age = "median", port = "mode" })
    assert.equal("30 35 20 50 40 35; S C C S C Q", cells(typical, "age", "port"))
    assert.equal("30 0 20 50 40 0; S C no S C Q", cells(people():fill({ age = 0, port = "no" }), "age", "port"))
    assert.equal("30 30 20 50 40 40", cells(people():fill({ age = "previous" }), "age"))
    assert.equal("mode", people():fill({ port = { value = "mode" } }):row(3).port)
  end)

  it("takes statistics by group, or from other rows", function()
    assert.equal("30 30 20 50 40 40", cells(people():fill({ age = "mean" }, { by = "sex" }), "age"))
    assert.equal("30 40 20 50 40 35", cells(people():fill({ age = "mean" }, { by = "port" }), "age"))
    assert.equal("30 25 20 50 40 25", cells(people():fill({ age = "mean" }, { from = people():head(3) }), "age"))
  end)

  it("explains a rule that does not fit", function()
    helper.raises(function() people():fill({ age = "medain" }) end, 'Did you mean "median"?')
    helper.raises(function() people():fill({ port = "most_frequent" }) end, 'did you mean "mode"?')
    helper.raises(function() people():fill({ port = "median" }) end, '"port" holds categories')
    helper.raises(function() people():subset({ 2 }):fill({ age = "mean" }) end, '"age" has no values')
  end)
end)

describe("d:correlations", function()
  it("uses the rows that have both values", function()
    local d = data.table({ rows = { { 1, 1, 7 }, { 2, 4, 7 }, { 3, 9, 7 }, { 100, nil, 7 }, { nil, 5, 7 } } })
    local c = d:correlations()
    assert.near(8 / math.sqrt(2 * 98 / 3), c.x1.x2, 1e-14)
    assert.same({ 1, c.x1.x2 }, { c.x1.x1, c.x2.x1, c.x1.x3, c.x3.x3 })
    assert.near(1, d:correlations({ method = "spearman" }).x1.x2, 1e-14)
    assert.matches("x1 +1.000 +0.990 +%?", tostring(c))
  end)

  it("does not depend on the scale of the numbers", function()
    local d = data.table({ rows = { { 1e9 + 1, -1e308, 3e-300 }, { 1e9 + 2, 0, 2e-300 }, { 1e9 + 3, 1e308, 1e-300 } } })
    assert.near(1, d:correlations().x1.x2, 1e-14)
    assert.near(-1, d:correlations().x2.x3, 1e-14)
  end)
end)

describe("the table operations", function()
  it("give back their memory when it runs out", function()
    local d = people():derive("part", function(row) return row.id / 7 end)
    d:row(1)
    helper.fail_each_allocation(function()
      local groups = d:group({ "port", "part" }, { age = { "median", "mode", "distinct" }, sex = "max" })
      d:sort("age"):join(groups, "port", { how = "outer" }):concat(d):fill({ port = "mode" })
      d:correlations({ method = "spearman" })
    end)
  end)
end)

describe("a list with holes", function()
  it("is refused by concat at once, however long it seems", function()
    local d, sparse = data.load("xor"), {}
    for power = 40, 0, -1 do
      sparse[1 << power] = d
    end
    helper.raises(function() d:concat(sparse) end, "must be a dataset")
  end)
end)
