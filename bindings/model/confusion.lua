-- Which classes are taken for which.
local core = require("moonlab.native.core")
local encoding = require("moonlab.model.encoding")
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local text = require("moonlab.support.text")

local M = {}

local MOST_PRINTED, MISTAKES_PRINTED = 40, 20

---@param confusion moonlab.learn.Confusion
---@return string
local function matrix_text(confusion)
  local header, rows = { "actual \\ predicted" }, {}
  for i, class in ipairs(confusion.classes) do
    header[i + 1], rows[i] = tostring(class), { tostring(class), table.unpack(confusion.counts[i]) }
    for _, shares in ipairs({ confusion.precision, confusion.recall, confusion.f1 }) do
      table.insert(rows[i], ("%.3f"):format(shares[class]))
    end
  end
  table.move({ "precision", "recall", "F1" }, 1, 3, #header + 1, header)
  return text.table(header, rows)
end

---@param confusion moonlab.learn.Confusion
---@return string
local function mistakes_text(confusion)
  local classes, rows = text.count(#confusion.classes, "class", "classes"), {}
  for i = 1, math.min(#confusion.mistakes, MISTAKES_PRINTED) do
    local mistake = confusion.mistakes[i]
    rows[i] = { tostring(mistake.actual), tostring(mistake.predicted), mistake.rows }
  end
  if #rows == 0 then
    return classes .. ", and no mistake"
  end
  return ("%s; the commonest mistakes:\n%s"):format(classes, text.table({ "actual", "predicted", "rows" }, rows))
end

---It prints as a matrix or, with over 40 classes, as its commonest mistakes.
---@class moonlab.learn.Confusion: moonlab.Outcome
---@field classes any[] In the order of the rows and the columns.
---@field counts integer[][] `counts[i][j]` rows of class i were taken for class j.
---@field mistakes { actual: any, predicted: any, rows: integer }[] The commonest first.
---@field accuracy number The share that is right.
---@field precision table<any, number> Of the rows taken for a class, the share that are of it; 0 when there are none.
---@field recall table<any, number> Of a class's rows, the share taken for it.
---@field f1 table<any, number> The harmonic mean of the two.
---@field macro_f1 number The mean of that over the classes.
local Confusion = kinds.define("learn.Confusion", function(confusion)
  return ("%s\naccuracy %s, mean F1 %s%s"):format(
    #confusion.classes <= MOST_PRINTED and matrix_text(confusion) or mistakes_text(confusion),
    text.number(confusion.accuracy),
    text.number(confusion.macro_f1),
    confusion.reason and " (the time ran out)" or ""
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
  for _, class in ipairs(classes) do
    if #classes > MOST_PRINTED and type(class) == "number" and class % 1 ~= 0 then
      errors.raise("learn.confusion: %s is an amount. It is for models that classify.", text.number(class))
    end
  end
  return classes, places
end

-- A larger matrix is nearly all zeros, which it does not store.
local MOST_STORED_WHOLE = 100

---@param size integer
---@return integer[][]
local function zero_matrix(size)
  local matrix, sparse = {}, {}
  function sparse.__index(_, column)
    return math.type(column) and column >= 1 and column <= size and 0 or nil
  end
  function sparse.__len()
    return size
  end
  function sparse.__pairs(row)
    return ipairs(row)
  end
  for i = 1, size do
    matrix[i] = setmetatable({}, sparse)
    if size <= MOST_STORED_WHOLE then
      matrix[i] = table.move(matrix[i], 1, size, 1, {})
    end
  end
  return matrix
end

---@param d moonlab.Dataset Every row has a target.
---@param predictions any[]
---@return moonlab.learn.Confusion
function M.of(d, predictions)
  local schema = encoding.schema("learn.confusion", d:select(d.target), "classify")
  local actual = schema:targets(d)
  local classes, places = classes_in(schema.classes --[[@as any[] ]], { actual, predictions }, #d)
  local counts, mistakes, had, taken = zero_matrix(#classes), {}, {}, {}
  for row = 1, #d do
    local i, j = places[actual[row]], places[predictions[row]]
    counts[i][j], had[i], taken[j] = counts[i][j] + 1, (had[i] or 0) + 1, (taken[j] or 0) + 1
    if i ~= j and counts[i][j] == 1 then
      table.insert(mistakes, { actual = classes[i], predicted = classes[j] })
    end
  end
  for _, mistake in ipairs(mistakes) do
    mistake.rows = counts[places[mistake.actual]][places[mistake.predicted]]
  end
  core.sort(mistakes, function(a, b)
    return a.rows > b.rows
  end)
  local precision, recall, f1, f1_sum, right = {}, {}, {}, 0, 0
  for i, class in ipairs(classes) do
    local hits = counts[i][i]
    precision[class], recall[class] = hits / (taken[i] or 1), hits / (had[i] or 1)
    f1[class] = 2 * hits / ((taken[i] or 0) + (had[i] or 0))
    f1_sum, right = f1_sum + f1[class], right + hits
  end
  return setmetatable({
    classes = classes,
    counts = counts,
    mistakes = mistakes,
    accuracy = right / #d,
    precision = precision,
    recall = recall,
    f1 = f1,
    macro_f1 = f1_sum / #classes,
  }, Confusion)
end

return M
