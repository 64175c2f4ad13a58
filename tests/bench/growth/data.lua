local tables = require("support.tables")

local function each_column(call)
  return function(d)
    for _, name in ipairs(d.columns) do
      call(d, name)
    end
  end
end

local function derive_each(suffix)
  return function(d)
    for _, name in ipairs(d.columns) do
      d = d:derive(name .. suffix, function(row) return row[name] end)
    end
    return d:row(1)
  end
end

local methods = tables.groups({
  ["d:row, each"] = function(d)
    for number = 1, #d do
      d:row(number)
    end
  end,
  ["d:rows"] = function(d)
    for _ in d:rows() do end -- luacheck: ignore 542
  end,
  ["d:column, d:type, d:levels, each"] = each_column(function(d, name)
    return d:column(name), d:type(name), d:levels(name)
  end),
  ["d:derive, each"] = derive_each("_again"),
  ["d:describe, print"] = function(d) return tostring(d:describe()), tostring(d) end,
  ["d:filter, d:complete"] = function(d) return d:filter(function(row) return row.x1 > 0.5 end), d:complete() end,
  ["d:shuffle, d:head, d:subset"] = function(d) return d:shuffle():head(#d // 2):subset({ 1, 2 }) end,
  ["d:split, d:folds"] = function(d) return d:split(0.8), d:folds(5) end,
  ["d:select, d:drop, d:rename, d:with_target"] = function(d)
    return d:select(d.columns):drop("x2"):rename({ x1 = "first" }):with_target("group")
  end,
  ["d:sort"] = function(d) return d:sort({ "group", "x1" }) end,
  ["d:group, d:count"] = function(d)
    return d:group("group", { x1 = { "mean", "median", "distinct" }, target = "mode" }), d:count("group", "target")
  end,
  ["d:join, d:concat"] = function(d) return d:join(d, "x1", { how = "outer" }), d:concat(d) end,
  ["d:min, d:mode, each"] = each_column(function(d, name) return d:min(name), d:mode(name) end),
  ["d:fill"] = function(d)
    local rules = {}
    for _, name in ipairs(d.columns) do
      rules[name] = "mode"
    end
    return d:fill(rules):row(1)
  end,
  ["d:correlations"] = function(d) return d:correlations({ columns = { "x1", "x2" }, method = "spearman" }) end,
  ["d:write"] = function(d, folder) d:write(folder .. "/table.csv") end,
  ["plot.save of a dataset"] = function(d, folder) plot.save(d, folder .. "/table.svg") end,
}, {})

local readers = tables.groups({
  ["data.read"] = function(given) return data.read(given.path) end,
  ["data.parse"] = function(given) return data.parse(given.text) end,
  ["data.table"] = function(given) return data.table({ columns = given.columns, rows = given.rows }) end,
}, {
  prepare = function(d, folder)
    local given = { path = folder .. "/table.csv", columns = d.columns, rows = {} }
    d:write(given.path)
    given.text = require("moonlab.support.files").read(given.path)
    for number = 1, #d do
      given.rows[number] = d:row(number)
    end
    return given
  end,
})

return tables.joined(methods, readers, {
  {
    along = "columns of 20 rows",
    size = 400,
    prepare = function(n) return tables.make({ rows = 20, columns = n, classes = 3 }) end,
    calls = {
      ["d:derive, adding to a wide table"] = derive_each("_again"),
      ["d:derive, replacing in a wide table"] = derive_each(""),
    },
  },
  {
    along = "rows",
    size = 10000,
    prepare = function(n) return n end,
    calls = {
      ["data.generate"] = function(n) return tables.make({ rows = n }) end,
      ["data.load"] = function(n) return data.load("spirals", { rows = n }) end,
    },
  },
})
