-- The methods of a dataset.
local columns = require("moonlab.data.columns")
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local native = require("moonlab.native.data")
local checks = require("moonlab.support.options")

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
  return "dataset:" .. method
end

---@param d moonlab.Dataset
---@param method string
---@param column string|integer
---@return integer
local function find(d, method, column)
  local caller = method_of(d, method)
  return type(column) == "string" and native.find(d, column) or columns.find(caller, d.columns, column)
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
    target = place == old and i or target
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
  return native.column(self, find(self, "column", column))
end

---What a column holds.
---@param column string|integer
---@return "number"|"category"|"pixel"
function Dataset:type(column)
  local place = find(self, "type", column)
  return native.heading(self, place).type
end

---The values of a category, in the order first seen. A part of a dataset keeps all of them.
---@param column string|integer
---@return any[]? levels Nil for a column of numbers.
function Dataset:levels(column)
  return native.heading(self, find(self, "levels", column)).levels
end

---The file of each row, below the folder that images or sounds were read from. A row has it as `file`.
---@return string[]?
function Dataset:files()
  method_of(self, "files")
  return (native.files(self))
end

---Each column's type, gaps and figures, by name and by number. It prints as a table.
---@return moonlab.data.Description
function Dataset:describe()
  method_of(self, "describe")
  return require("moonlab.data.describe").describe(self)
end

---The rows with these numbers, in this order. A number may stand twice.
---@param numbers integer[]
---@return moonlab.Dataset
function Dataset:subset(numbers)
  return native.subset(self, checks.argument(method_of(self, "subset"), "the rows", numbers, checks.table()))
end

---The first rows.
---@param count? integer 10 by default.
---@return moonlab.Dataset
function Dataset:head(count)
  count = checks.argument(method_of(self, "head"), "the count", count, checks.integer(0, nil, 10))
  return native.subset(self, up_to(math.min(count --[[@as integer]], #self)))
end

---@param d moonlab.Dataset
---@param caller string
---@param test fun(row: table, number: integer): any
---@return integer[] passed
---@return integer[] failed
local function sift(d, caller, test)
  checks.argument(caller, "the test", test, checks.func())
  local passed, failed = {}, {}
  for number = 1, #d do
    local list = test(native.row(d, number), number) and passed or failed
    list[#list + 1] = number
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
  return native.subset(self, (sift(self, method_of(self, "filter"), test)))
end

---The rows with no missing value.
---@param column? string|integer Looks at this column alone.
---@return moonlab.Dataset
function Dataset:complete(column)
  method_of(self, "complete")
  return native.complete(self, column ~= nil and find(self, "complete", column) or nil)
end

---The rows in a random order.
---@param options? { seed?: integer }
---@return moonlab.Dataset
function Dataset:shuffle(options)
  return native.shuffle(self, checks.check(method_of(self, "shuffle"), options, { seed = checks.seed }))
end

---@class moonlab.data.SplitOptions
---@field seed? integer
---@field stratify? boolean Keep the classes' shares; true by default.

local DEALING = { seed = checks.seed, stratify = checks.boolean(true) }
local SHARE = checks.custom("between 0 and 1, such as 0.8, or a test of a row", function(share)
  return type(share) == "function" or type(share) == "number" and share > 0 and share < 1
end, 0.8)

---Shuffles the rows and parts them in two, each with the classes' shares. Neither part is empty.
---Given a test in place of a share, it parts the rows that pass from the others, and does not shuffle.
---```lua
---local train, test = data.load("iris"):split(0.8, { seed = 1 })
---```
---@param share? number|fun(row: table, number: integer): any Of the first part; 0.8 by default.
---@param options? moonlab.data.SplitOptions
---@return moonlab.Dataset first
---@return moonlab.Dataset second
function Dataset:split(share, options)
  local caller = method_of(self, "split")
  share, options = checks.argument(caller, "the share", share, SHARE), checks.check(caller, options, DEALING)
  if type(share) == "function" then
    local passed, failed = sift(self, caller, share)
    return native.subset(self, passed), native.subset(self, failed)
  elseif #self < 2 then
    errors.raise("%s: it takes 2 rows or more, and the dataset has %d.", caller, #self)
  end
  return native.split(self, math.max(1, math.min(#self - 1, math.floor(share * #self + 0.5))), options)
end

---Deals the rows' numbers into folds of equal size, each with the classes' shares.
---@param count integer
---@param options? moonlab.data.SplitOptions
---@return integer[][]
function Dataset:folds(count, options)
  local caller = method_of(self, "folds")
  count = checks.argument(caller, "the number of folds", count, checks.integer(1, #self))
  return native.folds(self, count, checks.check(caller, options, DEALING))
end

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
  return native.gather(self, up_to(#self.columns), target)
end

---The same table with other names: `d:rename{ old = "new" }`.
---@param changes table<string|integer, string>
---@return moonlab.Dataset
function Dataset:rename(changes)
  local caller = method_of(self, "rename")
  local old, new = self.columns, self.columns
  local places = columns.index(caller, old)
  for column, name in core.pairs(checks.argument(caller, "the changes", changes, checks.table())) do
    new[columns.find(caller, old, column, places)] = checks.argument(caller, "each new name", name, columns.NAME)
  end
  columns.index(caller, new)
  return native.gather(self, up_to(#old), places[self.target], nil, new)
end

local DERIVING = { type = checks.choice({ "number", "category" }) }

---Adds a column computed from each row, or replaces the one of that name.
---The target stays the target, and stays last if it was.
---```lua
---local d = data.load("iris"):derive("area", function(row) return row.petal_length * row.petal_width end)
---```
---@param name string
---@param compute fun(row: table, number: integer): any Gives nil for a missing value.
---@param options? { type?: "number"|"category" }
---@return moonlab.Dataset
function Dataset:derive(name, compute, options)
  local caller = method_of(self, "derive")
  checks.argument(caller, "the name", name, columns.NAME)
  checks.argument(caller, "the rule", compute, checks.func())
  local heading, rows = { name = name, type = checks.check(caller, options, DERIVING).type }, {}
  for number = 1, #self do
    rows[number] = { (compute(native.row(self, number), number)) }
  end
  local places, target, old = up_to(#self.columns), native.find(self, self.target), native.find(self, name)
  if old then
    places[old] = -1
  elseif target == #places and self:type(target) ~= "pixel" then
    places[target], places[target + 1], target = -1, target, target + 1
  else
    places[#places + 1] = -1
  end
  return native.gather(self, places, target, native.table({ heading }, rows, 1, caller))
end

---Writes what the path's ending says: .csv, .tsv, .arff or .xlsx, perhaps with .gz. The file is replaced whole or
---not at all. In CSV, text that a spreadsheet would run gets an apostrophe in front, which `data.read` takes off.
---@param path string
function Dataset:write(path)
  checks.argument(method_of(self, "write"), "the path", path, checks.path)
  require("moonlab.data.write").write(self, path)
end

return Dataset
