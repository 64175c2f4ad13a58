-- A column of texts as a bag of words, or of n-grams.
local columns = require("moonlab.data.columns")
local core = require("moonlab.native.core")
local data = require("moonlab.native.data")
local encoding = require("moonlab.model.encoding")
local errors = require("moonlab.support.errors")
local native = require("moonlab.native.text")
local options = require("moonlab.support.options")
local show = require("moonlab.support.show")
local step = require("moonlab.learn.step")
local store = require("moonlab.model.store")
local text = require("moonlab.support.text")

local M = {}

local WORDS_SHOWN, ROWS_SAMPLED = 10, 200

-- A column for each word is made only up to this many cells, which take 400 MB.
local MOST_CELLS = 50000000

local LENGTH = options.integer(1, native.longest_ngram)
local RANGE = options.custom("{ least, most }", function(range)
  return options.list(LENGTH).accepts(range) and #range == 2 and range[1] <= range[2]
end, nil, "integer[]")

---What is counted, and how. None has a default here, so that a learner can tell whether any was given.
M.OPTIONS = {
  column = options.string():describe("The one that holds the texts; by default, the one with the most words."),
  ngrams = options.either(LENGTH, RANGE):describe("Runs of up to so many words count too; or { least, most }. 1."),
  characters = options.boolean():describe("Count runs of characters, in place of words."),
  tfidf = options.boolean():describe("Weigh rare words up, and scale each text's weights to a length of 1."),
  binary = options.boolean():describe("A word counts once in a text, however often it stands there."),
  lower = options.boolean():describe("Capitals count as small letters; true by default."),
  shortest = options.integer(1, 1000):describe("The letters or digits that a word must have; 2 by default."),
  stop = options.list(options.string()):describe("Words to pass over."),
  least = options.integer(1):describe("Keep only words that so many training texts have."),
  commonest = options.number(0, 1):describe("Drop words that more than this share of the training texts have."),
  most = options.cap(1):describe("Keep only so many words: those that are used most."),
}

---What a model of texts answers for.
M.SUBJECT = options.custom("a text, a row such as { name = value }, or a dataset", function(subject)
  return type(subject) == "table" or type(subject) == "string" or encoding.is_dataset(subject)
end)

local RULES = {
  least_n = LENGTH,
  most_n = LENGTH,
  shortest = M.OPTIONS.shortest,
  characters = options.boolean(),
  lower = options.boolean(),
  binary = options.boolean(),
  tfidf = options.boolean(),
  stop = options.string(),
  rows = options.integer(1, (1 << 31) - 1),
}

---@param words moonlab.learn.Words
---@return string[] names Of the columns that it makes.
local function column_names(words)
  if not words._names then
    words._names = {}
    for place, word in ipairs(words.words) do
      words._names[place] = words.column .. ":" .. word
    end
  end
  return words._names
end

---@param words moonlab.learn.Words
---@param d moonlab.Dataset
---@return moonlab.Dataset
local function as_columns(words, d)
  if (#d + 0.0) * #words.words > MOST_CELLS or #words.words + data.column_count(d) > columns.MOST then
    errors.raise(
      "learn.words: a column for each of %s in %s is more than the %s cells that it makes.\n"
        .. "Keep fewer with most = %d, or use learn.multinomial or learn.text_logistic, which need no columns.",
      text.count(#words.words, "word"),
      text.count(#d, "row"),
      text.number(MOST_CELLS),
      math.min(2000, MOST_CELLS // math.max(#d, 1))
    )
  end
  local made, all = native.columns(words._vocabulary, d, words.column, column_names(words)), {}
  for place = 1, #words.words do
    all[place] = place
  end
  for _, name in ipairs(d.columns) do
    if data.find(made, name) then
      errors.raise('learn.words: it makes a column "%s", and the dataset has one. Rename that.', name)
    end
  end
  return step.replace_columns(d, made, { [data.find(d, words.column)] = all })
end

---The text in a row, which is empty when it is missing.
---@param words moonlab.learn.Words
---@param row table|string
---@return string
function M.text_of(words, row)
  local found = row
  if type(row) == "table" then
    found = rawget(row, words.column) or (#row == 1 and row[1]) or nil
    if found == nil and next(row) ~= nil and not debug.getmetatable(row) then
      errors.raise('the row has no "%s", which is the text that the model reads.', words.column)
    end
  end
  if found ~= nil and type(found) ~= "string" then
    errors.raise('the row has %s for "%s", which must be a text.', show.brief(found), words.column)
  end
  return ((found or ""):gsub("%z", " "))
end

local Words

---@param column string
---@param list string[]
---@param texts integer[]
---@param rules table
---@return moonlab.learn.Words
local function new(column, list, texts, rules)
  local vocabulary = native.vocabulary(list, texts, rules)
  return setmetatable({ column = column, words = list, texts = texts, _rules = rules, _vocabulary = vocabulary }, Words)
end

---The words of a column. `transform` puts a column for each, such as "message:free", in its place.
---@class moonlab.learn.Words: moonlab.learn.Step
---@field column string The one that holds the texts.
---@field words string[] In the order of their bytes.
---@field texts integer[] For each, how many training texts have it.
---@field _rules table Private.
---@field _vocabulary userdata Private.
---@field _names? string[] Private.
Words = step.define({
  name = "learn.Words",
  report = function(words)
    local rows = {}
    for i, place in ipairs(M.first_by(words.texts, WORDS_SHOWN)) do
      rows[i] = { words.words[place], words.texts[place] }
    end
    return ("%s in %s\n%s"):format(
      M.describe(words),
      text.count(words._rules.rows, "text"),
      text.table({ "commonest", "texts" }, rows)
    )
  end,
  of_row = function(words, row)
    local weights = native.bag(words._vocabulary, M.text_of(words, row))
    for place, name in ipairs(column_names(words)) do
      row[name] = weights[place] or 0
    end
    row[words.column] = nil
  end,
  of_dataset = as_columns,
  saved = { column = columns.NAME, words = options.table(), texts = options.table(), rules = options.table() },
  fields = function(words)
    return { column = words.column, words = words.words, texts = words.texts, rules = words._rules }
  end,
  restore = function(fields)
    store.expect(#fields.words > 0, "it has no words")
    return new(fields.column, fields.words, fields.texts, store.checked(fields.rules, RULES))
  end,
})

---The known words of a text, each with its count or its tf-idf weight.
---@param subject string|table A text, or a row.
---@return table<string, number>
function Words:bag(subject)
  options.argument("bag", "the argument", subject, options.either(options.string(), options.table()))
  local bag = {}
  for place, weight in next, native.bag(self._vocabulary, M.text_of(self, subject)) do
    bag[self.words[place]] = weight
  end
  return bag
end

---Such as 'the 7,012 words of "message"'.
---@param words moonlab.learn.Words
---@return string
function M.describe(words)
  local rules = words._rules
  local noun = (rules.characters or rules.most_n > 1) and "n-gram" or "word"
  return ('%s of "%s"%s'):format(text.count(#words.words, noun), words.column, rules.tfidf and " (tf-idf)" or "")
end

---The places of the largest numbers, the largest first; of equals, the earlier.
---@param numbers number[]
---@param count integer
---@return integer[]
function M.first_by(numbers, count)
  local places, least = {}, -math.huge
  local function keep_first()
    core.sort(places, function(a, b)
      return numbers[a] > numbers[b]
    end)
    places = table.move(places, 1, math.min(count, #places), 1, {})
  end
  for place, number in ipairs(numbers) do
    if number > least then
      places[#places + 1] = place
      if #places // 2 > count then
        keep_first()
        least = numbers[places[count]]
      end
    end
  end
  keep_first()
  return places
end

---@param d moonlab.Dataset
---@param place integer
---@return number
local function mean_words(d, place)
  local words, cells = 0, 0
  for row = 1, #d, #d // ROWS_SAMPLED + 1 do
    local cell = data.cell(d, row, place)
    if type(cell) == "string" then
      words, cells = words + select(2, cell:gsub("%S+", "")), cells + 1
    end
  end
  return words / math.max(cells, 1)
end

---The input whose cells have the most words.
---@param d moonlab.Dataset
---@return string? name Nil when no input holds categories.
---@return boolean is_prose Most of its cells have several words.
function M.find_column(d)
  local found, most = nil, -1
  for place, name in ipairs(d.columns) do
    if name ~= d.target and data.type(d, place) == "category" then
      local words = mean_words(d, place)
      if words > most then
        found, most = name, words
      end
    end
  end
  return found, most > 1.5
end

---Files of messages often have the label first, which makes the text the last column, and so the target.
---@param caller string
---@param d moonlab.Dataset
function M.refuse_text_as_target(caller, d)
  local names = d.columns
  if #names > 1 and not data.target_named(d) then
    local column, is_prose = M.find_column(d:with_target(d.target == names[1] and 2 or 1))
    if column == d.target and is_prose and data.distinct(d, data.find(d, d.target)) > #d / 2 then
      local advice = ("Say what to predict, as in d:with_target(%s)."):format(show.brief(names[1]))
      errors.raise('%s: the target "%s" holds the texts.\n%s', caller, d.target, advice)
    end
  end
end

---@param caller string
---@param d moonlab.Dataset
---@param name? string
---@return string
local function text_column(caller, d, name)
  name = name or (#d.columns == 1 and d.target) or M.find_column(d)
  if not name then
    local advice = "Choose the target with d:with_target(name)."
    return errors.raise('%s: no column but the target "%s" holds text.\n%s', caller, d.target, advice)
  end
  columns.find(caller, d.columns, name)
  if name == d.target and #d.columns > 1 then
    errors.raise('%s: "%s" is the target. Choose the column to predict with d:with_target(name).', caller, name)
  end
  return name
end

---@param caller string
---@param d moonlab.Dataset
---@param settings table Checked by `M.OPTIONS`.
---@return moonlab.learn.Words
function M.learn(caller, d, settings)
  local column = text_column(caller, d, settings.column)
  local range = type(settings.ngrams) == "table" and settings.ngrams or { 1, settings.ngrams or 1 }
  if settings.characters and (settings.stop or settings.shortest) then
    errors.raise("%s: `stop` and `shortest` are about words, so they do nothing with characters = true.", caller)
  end
  local rules = {
    least_n = math.tointeger(range[1]),
    most_n = math.tointeger(range[2]),
    shortest = settings.shortest or 2,
    characters = settings.characters == true,
    lower = settings.lower ~= false,
    binary = settings.binary == true,
    tfidf = settings.tfidf == true,
    stop = table.concat(settings.stop or {}, " "):gsub("%z", " "),
    rows = math.max(#d, 1),
  }
  local list, texts = native.terms(d, column, rules, {
    least = settings.least,
    commonest = settings.commonest and math.floor(settings.commonest * #d),
    most = settings.most and math.min(settings.most, math.maxinteger),
  })
  if #list == 0 then
    local advice = "A word has `shortest` letters or digits or more; see `least`, `commonest` and `stop` too."
    errors.raise('%s: no word is left in the %s of "%s".\n%s', caller, text.count(#d, "text"), column, advice)
  end
  return new(column, list, texts, rules)
end

step.declare({
  name = "learn.words",
  help = "A step that turns a column of texts into counts of words or n-grams, or into their tf-idf weights.",
  example = [[
local d = data.table{ columns = { "text", "mood" }, rows = { { "Good, very good", "up" }, { "Not good", "down" } } }
print(learn.words(d):bag("A good, good day").good) --> 2]],
  takes = { { "dataset", encoding.dataset, "The training rows. Options in its place give a step for `learn.chain`." } },
  options = M.OPTIONS,
  gives = "moonlab.learn.Words",
  run = function(d, settings)
    return M.learn("learn.words", d, settings)
  end,
})

return M
