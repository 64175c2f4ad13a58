-- Which classes are taken for which.
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local models = require("moonlab.model.encoding")
local text = require("moonlab.support.text")

local MOST_CLASSES = 1000

---@class moonlab.learn.Confusion
---@field classes any[] In the order of the rows and the columns.
---@field counts integer[][] `counts[i][j]` rows of class i were taken for class j.
---@field accuracy number The share that is right.
---@field precision table<any, number> Of the rows taken for a class, the share that are of it; 0 when there are none.
---@field recall table<any, number> Of a class's rows, the share taken for it.
---@field f1 table<any, number> The harmonic mean of the two.
---@field macro_f1 number The mean of that over the classes.
local Confusion = kinds.define("learn.Confusion", function(confusion)
  local header, rows = { "actual \\ predicted" }, {}
  for i, class in ipairs(confusion.classes) do
    header[i + 1], rows[i] = tostring(class), { tostring(class), table.unpack(confusion.counts[i]) }
    for _, shares in ipairs({ confusion.precision, confusion.recall, confusion.f1 }) do
      table.insert(rows[i], ("%.3f"):format(shares[class]))
    end
  end
  table.move({ "precision", "recall", "F1" }, 1, 3, #header + 1, header)
  return ("%s\naccuracy %s, mean F1 %s"):format(
    text.table(header, rows),
    text.number(confusion.accuracy),
    text.number(confusion.macro_f1)
  )
end)

---The dataset's classes that occur, in its order, and then any other answers.
---@param known any[]
---@param lists any[][]
---@param rows integer
---@return any[] classes
---@return table<any, integer> places
local function classes_in(known, lists, rows)
  local occurs, met, classes, places = {}, {}, {}, {}
  for _, list in ipairs(lists) do
    for row = 1, rows do
      if list[row] == nil or list[row] ~= list[row] then
        errors.raise("learn.confusion: the model gave no class for row %d.", row)
      elseif not occurs[list[row]] then
        met[#met + 1], occurs[list[row]] = list[row], true
      end
    end
  end
  for _, list in ipairs({ known, met }) do
    for _, class in ipairs(list) do
      if occurs[class] and not places[class] then
        classes[#classes + 1], places[class] = class, #classes + 1
      end
    end
  end
  if #classes > MOST_CLASSES then
    errors.raise("learn.confusion: there are over %d classes. It is for models that classify.", MOST_CLASSES)
  end
  return classes, places
end

---@param d moonlab.Dataset Every row has a target.
---@param predictions any[]
---@return moonlab.learn.Confusion
return function(d, predictions)
  local schema = models.schema("learn.confusion", d:select(d.target), "classify")
  local actual = schema:targets(d)
  local classes, places = classes_in(schema.classes --[[@as any[] ]], { actual, predictions }, #d)
  local confusion, right = { classes = classes, counts = {}, precision = {}, recall = {}, f1 = {}, macro_f1 = 0 }, 0
  for i = 1, #classes do
    confusion.counts[i] = {}
    for j = 1, #classes do
      confusion.counts[i][j] = 0
    end
  end
  for row = 1, #d do
    local counts, column = confusion.counts[places[actual[row]]], places[predictions[row]]
    counts[column] = counts[column] + 1
  end
  for i, class in ipairs(classes) do
    local hits, taken, had = confusion.counts[i][i], 0, 0
    for j = 1, #classes do
      taken, had = taken + confusion.counts[j][i], had + confusion.counts[i][j]
    end
    confusion.precision[class], confusion.recall[class] = hits / math.max(1, taken), hits / math.max(1, had)
    confusion.f1[class], right = 2 * hits / (taken + had), right + hits
    confusion.macro_f1 = confusion.macro_f1 + confusion.f1[class] / #classes
  end
  confusion.accuracy = right / #d
  return setmetatable(confusion, Confusion)
end
