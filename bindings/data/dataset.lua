-- The methods of a dataset.
local columns = require("moonlab.data.columns")
local core = require("moonlab.native.core")
local declare = require("moonlab.support.declare")
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local native = require("moonlab.native.data")
local options = require("moonlab.support.options")

---A table of numbers and categories, or a set of images. It never changes: methods give new datasets.
---`#d` counts its rows.
---@class moonlab.Dataset
---@field columns string[] The names, in order.
---@field target string The column to predict.
---@field height? integer Of images.
---@field width? integer Of images.
---@field channels? integer Of images: 1 for grey, 3 for colour.
---@operator len: integer
local Dataset = {}

---@param d any
---@param method string
---@return string caller
local function method_of(d, method)
  if not native.is_dataset(d) then
    kinds.raise_missing_colon(method, "dataset")
  end
  return "Dataset:" .. method
end

---@param d moonlab.Dataset
---@param method string
---@param column string|integer
---@return integer
local function find(d, method, column)
  local caller = method_of(d, method)
  if math.type(column) == "integer" and column >= 1 and column <= native.column_count(d) then
    return column --[[@as integer]]
  end
  return type(column) == "string" and native.find(d, column) or columns.find(caller, d.columns, column)
end

---A dataset that has this column, and its number there. `derive` puts off assembling a wide table, and reading one
---column in this way does not force it to.
---@param d moonlab.Dataset
---@param method string
---@param column string|integer
---@return moonlab.Dataset holder
---@return integer place
local function holder_of(d, method, column)
  if native.is_dataset(d) and type(column) == "string" then
    local holder, place = native.holder(d, column)
    if holder then
      return holder, place
    end
  end
  return d, find(d, method, column)
end

---@param count integer
---@return integer[]
local function up_to(count)
  local numbers = {}
  for number = 1, count do
    numbers[number] = number
  end
  return numbers
end

---Keeps the target when it is among the columns, and else takes the last.
---@param d moonlab.Dataset
---@param places integer[]
---@return moonlab.Dataset
local function keep_columns(d, places)
  local old, target = native.find(d, d.target), #places
  for i, place in ipairs(places) do
    if place == old then
      target = i
    end
  end
  return native.gather(d, places, target)
end

---One row as `{ name = value }`. A missing value is nil.
---@param number integer From 1.
---@return table<string, any>
function Dataset:row(number)
  local row = native.is_dataset(self) and native.row(self, number)
  if not row then
    local caller, shown = method_of(self, "row"), require("moonlab.support.show").brief(number)
    errors.raise("%s: there is no row %s: the dataset has %d.", caller, shown, #self)
  end
  return row
end

---Goes through the rows: `for i, row in d:rows() do`.
---@return fun(): integer?, table<string, any>?
function Dataset:rows()
  method_of(self, "rows")
  local number = 0
  return function()
    number = number + 1
    local row = native.row(self, number)
    return row and number, row
  end
end

---One column as a list. A missing value is nil, so the length is in `n`.
---@param column string|integer
---@return any[]
function Dataset:column(column)
  return native.column(holder_of(self, "column", column))
end

---What a column holds.
---@param column string|integer
---@return "number"|"category"|"pixel"
function Dataset:type(column)
  return native.type(holder_of(self, "type", column))
end

---The values of a category, in the order first seen. A part of a dataset keeps all of them.
---@param column string|integer
---@return any[]? levels Nil for a column of numbers.
function Dataset:levels(column)
  return native.heading(holder_of(self, "levels", column)).levels
end

---The file of each row, below the folder that images or sounds were read from. A row has it as `file`.
---@return string[]?
function Dataset:files()
  method_of(self, "files")
  return (native.files(self))
end

---Each column's type, missing values and figures, by name and by number. It prints as a table.
---@return moonlab.data.Description
function Dataset:describe()
  method_of(self, "describe")
  return require("moonlab.data.describe").describe(self)
end

---The rows with these numbers, in this order. A number may stand twice.
---@param numbers integer[]
---@return moonlab.Dataset
function Dataset:subset(numbers)
  return native.subset(self, options.argument(method_of(self, "subset"), "the rows", numbers, options.table()))
end

---The first rows.
---@param count? integer 10 by default.
---@return moonlab.Dataset
function Dataset:head(count)
  count = options.argument(method_of(self, "head"), "the count", count, options.integer(0, nil, 10))
  return native.subset(self, up_to(math.min(count --[[@as integer]], #self)))
end

---@param d moonlab.Dataset
---@param caller string
---@param test fun(row: table, number: integer): any
---@return integer[] passed
---@return integer[] failed
local function partition_rows(d, caller, test)
  options.argument(caller, "the test", test, options.func())
  local verdicts, passed, failed = require("moonlab.data.rows").map(caller, d, test), {}, {}
  for number = 1, #d do
    table.insert(verdicts[number] and passed or failed, number)
  end
  return passed, failed
end

---The rows that pass a test.
---```lua
---local large = data.load("iris"):filter(function(row) return row.petal_length > 5 end)
---```
---@param test fun(row: table, number: integer): any
---@return moonlab.Dataset
function Dataset:filter(test)
  return native.subset(self, (partition_rows(self, method_of(self, "filter"), test)))
end

---The rows with no missing value.
---@param column? string|integer Looks at this column alone.
---@return moonlab.Dataset
function Dataset:complete(column)
  method_of(self, "complete")
  return native.complete(self, column ~= nil and find(self, "complete", column) or nil)
end

Dataset.shuffle = declare.call({
  name = "Dataset:shuffle",
  help = "The rows in a random order.",
  example = 'print(data.load("weather"):shuffle{ seed = 1 })',
  takes = {},
  options = { seed = options.seed },
  gives = "moonlab.Dataset",
  run = function(d, chosen)
    method_of(d, "shuffle")
    return native.shuffle(d, chosen)
  end,
})

local SPLITTING = { seed = options.seed, stratify = options.boolean(true):describe("Keep the classes' shares.") }
local SHARE = options.custom("between 0 and 1, such as 0.8, or a test of a row", function(share)
  return type(share) == "function" or type(share) == "number" and share > 0 and share < 1
end, 0.8)

Dataset.split = declare.call({
  name = "Dataset:split",
  help = "Shuffles the rows and parts them in two, each with the classes' shares. Neither part is empty.\n"
    .. "Given a test in place of a share, it parts the rows that pass from the others, and does not shuffle.",
  example = 'local train, test = data.load("iris"):split(0.8, { seed = 1 })',
  takes = { { "share?", "number|fun(row: table, number: integer): any", "Of the first part; 0.8 by default." } },
  options = SPLITTING,
  gives = "moonlab.Dataset first\nmoonlab.Dataset second",
  run = function(d, share, chosen)
    local caller = method_of(d, "split")
    share = options.argument(caller, "the share", share, SHARE)
    if type(share) == "function" then
      local passed, failed = partition_rows(d, caller, share)
      return native.subset(d, passed), native.subset(d, failed)
    elseif #d < 2 then
      errors.raise("%s: it takes 2 rows or more, and the dataset has %d.", caller, #d)
    end
    return native.split(d, math.max(1, math.min(#d - 1, math.floor(share * #d + 0.5))), chosen)
  end,
})

Dataset.folds = declare.call({
  name = "Dataset:folds",
  help = "Deals the rows' numbers into folds of equal size, each with the classes' shares.",
  example = 'print(#data.load("iris"):folds(5)[1]) --> 30',
  takes = { { "count", "integer", "How many folds." } },
  options = SPLITTING,
  gives = "integer[][]",
  run = function(d, count, chosen)
    local caller = method_of(d, "folds")
    return native.folds(d, options.argument(caller, "the number of folds", count, options.integer(1, #d)), chosen)
  end,
})

---These columns, in this order. The target stays when it is among them, and else it is the last.
---@param wanted string|integer|(string|integer)[]
---@param ... string|integer
---@return moonlab.Dataset
function Dataset:select(wanted, ...)
  local caller = method_of(self, "select")
  local names, chosen = self.columns, {}
  local places = columns.find_all(caller, names, ... and { wanted, ... } or wanted)
  for i, place in ipairs(places) do
    chosen[i] = names[place]
  end
  columns.index(caller, chosen)
  return keep_columns(self, places)
end

---All columns but these. Without the target, the last becomes the target.
---@param dropped string|integer|(string|integer)[]
---@param ... string|integer
---@return moonlab.Dataset
function Dataset:drop(dropped, ...)
  local caller = method_of(self, "drop")
  return keep_columns(self, columns.others(caller, self.columns, ... and { dropped, ... } or dropped))
end

---The same table with another column to predict.
---@param column string|integer
---@return moonlab.Dataset
function Dataset:with_target(column)
  local target = find(self, "with_target", column)
  return native.gather(self, up_to(native.column_count(self)), target, nil, true)
end

---The same table with other names: `d:rename{ old = "new" }`.
---@param changes table<string|integer, string>
---@return moonlab.Dataset
function Dataset:rename(changes)
  local caller = method_of(self, "rename")
  local old, new = self.columns, self.columns
  local places = columns.index(caller, old)
  for column, name in core.pairs(options.argument(caller, "the changes", changes, options.table())) do
    new[columns.find(caller, old, column, places)] = options.argument(caller, "each new name", name, columns.NAME)
  end
  columns.index(caller, new)
  return native.gather(self, up_to(#old), places[self.target], new)
end

---@param d moonlab.Dataset
---@param name string
---@param compute fun(row: table, number: integer): any
---@param chosen { type?: "number"|"category" }
---@return moonlab.Dataset
local function derive(d, name, compute, chosen)
  local caller = method_of(d, "derive")
  options.argument(caller, "the name", name, columns.NAME)
  options.argument(caller, "the rule", compute, options.func())
  local rows = require("moonlab.data.rows").map(caller, d, compute)
  for number = 1, #d do
    rows[number] = { rows[number] }
  end
  return native.with_column(d, native.table({ { name = name, type = chosen.type } }, rows, 1, caller))
end

Dataset.derive = declare.call({
  name = "Dataset:derive",
  help = "Adds a column computed from each row, or replaces the one of that name.\n"
    .. "The target stays the target, and stays last if it was.",
  example = 'local d = data.load("iris"):derive("area", function(row) return row.petal_length * row.petal_width end)',
  takes = {
    { "name", "string" },
    { "compute", "fun(row: table, number: integer): any", "Gives nil for a missing value." },
  },
  options = { type = options.choice({ "number", "category" }):describe("For values that do not settle it.") },
  gives = "moonlab.Dataset",
  run = derive,
})

Dataset.sort = declare.call({
  name = "Dataset:sort",
  help = "The rows in the order of a column, or of several. Equal rows keep their order, and missing values come last.",
  example = 'print(data.load("iris"):sort("petal_length", { descending = true }):row(1).petal_length) --> 6.9',
  takes = { { "columns", "string|integer|(string|integer)[]", "A later one decides where the earlier ones tie." } },
  options = {
    descending = options.either(options.boolean(), columns.MANY, false):describe(
      "Largest first: true, or those of the columns that descend."
    ),
  },
  gives = "moonlab.Dataset",
  run = function(d, keys, chosen)
    return require("moonlab.data.grouping").sort(method_of(d, "sort"), d, keys, chosen.descending)
  end,
})

---A row for each value of a column, or each combination of several, with figures about the rows that have it.
---A statistic is "count", "missing", "distinct", "sum", "mean", "median", "deviation", "variance", "min", "max",
---"mode", "first", "last", or a share such as 0.9 for that quantile. Each leaves out missing values.
---```lua
---print(data.load("iris"):group("species", { petal_length = "mean", petal_width = { "min", "max" } }))
---``` The column, or the columns, whose values make the groups.
---@param keys string|integer|(string|integer)[]
---@param statistics? table<string, string|number|(string|number)[]> Without them, each group's rows are counted.
---@return moonlab.Dataset
function Dataset:group(keys, statistics)
  return require("moonlab.data.grouping").group(method_of(self, "group"), self, keys, statistics)
end

---Each value of a column, or each combination of several, with the `count` of its rows. The commonest comes first.
---@param keys string|integer|(string|integer)[]
---@param ... string|integer
---@return moonlab.Dataset
function Dataset:count(keys, ...)
  return require("moonlab.data.grouping").count(method_of(self, "count"), self, ... and { keys, ... } or keys)
end

Dataset.join = declare.call({
  name = "Dataset:join",
  help = "Adds the columns of another dataset, pairing the rows whose keys are equal. A missing key pairs with none.",
  example = [[
local iris = data.load("iris")
print(iris:join(iris:count("species"), "species"):row(1).count) --> 50]],
  takes = {
    { "other", "moonlab.Dataset" },
    { "keys", "string|string[]|table<string, string>", 'Columns of both, or `{ name = "its name in the other" }`.' },
  },
  options = {
    how = options.choice({ "inner", "left", "right", "outer" }, "inner"):describe(
      "Which rows stay without a partner: none, those of this dataset, those of the other, or all."
    ),
  },
  gives = "moonlab.Dataset",
  run = function(d, other, keys, chosen)
    return require("moonlab.data.combining").join(method_of(d, "join"), d, other, keys, chosen.how)
  end,
})

---These rows, and then those of other datasets. Columns go by name, and one that a dataset lacks is missing there.
---@param other moonlab.Dataset|moonlab.Dataset[]
---@param ... moonlab.Dataset
---@return moonlab.Dataset
function Dataset:concat(other, ...)
  local caller, parts = method_of(self, "concat"), table.pack(self, other, ...)
  if parts.n == 2 and options.is_list(other) then
    parts = table.move(other, 1, rawlen(other), 2, { self, n = rawlen(other) + 1 })
  end
  return require("moonlab.data.combining").concat(caller, parts, parts.n)
end

Dataset.fill = declare.call({
  name = "Dataset:fill",
  help = "Fills in the missing values of the columns that you name.",
  example = 'print(data.parse("age,fare\\n20,7\\n?,9\\n30,8"):fill({ age = "median" }):row(2).age) --> 25',
  takes = {
    {
      "rules",
      "table<string, any>",
      'For each column a value, "mean", "median", "mode", "min", "max", or "previous" for the value above.',
    },
  },
  options = {
    by = columns.MANY:describe("Takes each statistic among the rows that agree in these columns."),
    from = options.custom("a dataset", native.is_dataset, nil, "moonlab.Dataset"):describe(
      "Takes the statistics from these rows: fill a test set from the training set."
    ),
  },
  gives = "moonlab.Dataset",
  run = function(d, rules, chosen)
    return require("moonlab.data.filling").fill(method_of(d, "fill"), d, rules, chosen)
  end,
})

Dataset.correlations = declare.call({
  name = "Dataset:correlations",
  help = "The correlation of each two columns of numbers or booleans, over the rows that have both.",
  example = 'print(data.load("iris"):correlations().petal_length.petal_width > 0.96) --> true',
  takes = {},
  options = {
    columns = columns.MANY:describe("Just these."),
    method = options.choice({ "pearson", "spearman" }, "pearson"):describe("Of the values, or of their ranks."),
  },
  gives = "moonlab.data.Correlations",
  run = function(d, chosen)
    return require("moonlab.data.correlations").correlations(method_of(d, "correlations"), d, chosen)
  end,
})

---@param d moonlab.Dataset
---@param method string
---@param column string|integer
---@param statistic string|number
---@return any
local function figure(d, method, column, statistic)
  local holder, place = holder_of(d, method, column)
  return require("moonlab.data.grouping").figure("Dataset:" .. method, holder, place, statistic)
end

---The sum of a column. Like every statistic, it leaves out missing values.
---@param column string|integer
---@return number
function Dataset:sum(column)
  return figure(self, "sum", column, "sum")
end

---The mean of a column, or nil when it has no values. Of booleans, it is the share that is true.
---@param column string|integer
---@return number?
function Dataset:mean(column)
  return figure(self, "mean", column, "mean")
end

---The middle value of a column, or the mean of the two in the middle.
---@param column string|integer
---@return number?
function Dataset:median(column)
  return figure(self, "median", column, "median")
end

---The standard deviation of a column as a sample, which divides by the count less 1.
---@param column string|integer
---@return number?
function Dataset:deviation(column)
  return figure(self, "deviation", column, "deviation")
end

---The least value of a column.
---@param column string|integer
---@return any
function Dataset:min(column)
  return figure(self, "min", column, "min")
end

---The greatest value of a column.
---@param column string|integer
---@return any
function Dataset:max(column)
  return figure(self, "max", column, "max")
end

---The commonest value of a column, or the least of those that tie.
---@param column string|integer
---@return any
function Dataset:mode(column)
  return figure(self, "mode", column, "mode")
end

---The value that a share of a column lies below, on the line between the two nearest values.
---@param column string|integer
---@param share number From 0 to 1.
---@return number?
function Dataset:quantile(column, share)
  share = options.argument(method_of(self, "quantile"), "the share", share, options.number(0, 1))
  return figure(self, "quantile", column, share)
end

---Writes what the path's ending says: .csv, .tsv, .arff or .xlsx, perhaps with .gz. The file is replaced whole or
---not at all. In CSV, text that a spreadsheet would run gets an apostrophe in front, which `data.read` takes off.
---@param path string
function Dataset:write(path)
  options.argument(method_of(self, "write"), "the path", path, options.path)
  require("moonlab.data.write").write(self, path)
end

return Dataset
