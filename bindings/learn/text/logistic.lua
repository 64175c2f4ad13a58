-- Logistic regression on the words of a text, and on any other columns. It makes no column for each word.
local base = require("moonlab.learn.model")
local encoding = require("moonlab.model.encoding")
local errors = require("moonlab.support.errors")
local fits = require("moonlab.learn.logistic_fit")
local kinds = require("moonlab.support.kinds")
local learner = require("moonlab.model.learner")
local native = require("moonlab.native.learn")
local options = require("moonlab.support.options")
local store = require("moonlab.model.store")
local telling = require("moonlab.learn.text.telling")
local text = require("moonlab.support.text")
local words = require("moonlab.learn.text.words")
local word_scores = require("moonlab.native.text").word_scores

---The engine reads the other columns, and is told what the words add to each score.
---@param engine_call fun(encoder: moonlab.Encoder, subject: any, parts: table): any
---@param model moonlab.learn.TextLogistic
---@param subject table|moonlab.Dataset|string
---@return any
local function ask(engine_call, model, subject)
  ---@type any, any
  local texts, others = subject, subject
  local vocabulary = model.words
  if not encoding.is_dataset(subject) then
    texts, others = words.text_of(vocabulary, subject --[[@as table|string]]), {}
    if type(subject) == "table" and #model.terms > 0 then
      others = setmetatable(options.merge(subject), debug.getmetatable(subject))
      others[vocabulary.column] = nil
    end
  end
  local scores = word_scores(vocabulary._vocabulary, texts, vocabulary.column, model._parts)
  return engine_call(model.encoder, others, options.merge(model._parts, { word_scores = scores }))
end

---@param model moonlab.learn.TextLogistic
---@return moonlab.learn.TermScores
local function term_scores(model)
  local scores = { terms = model.words.words, classes = model.classes }
  function scores.of(term, place)
    local class = model.classes[place]
    if term == 0 then
      return model.intercepts[class] or -math.huge
    end
    return model.word_weights[class][term]
  end
  return scores
end

---@param model moonlab.learn.TextLogistic
---@return string
local function report(model)
  local others = #model.terms > 0 and " and " .. text.count(#model.terms, "other term") or ""
  local listing = telling.listing(term_scores(model), "intercept")
  return ("%s, by %s%s\n%s%s"):format(model.target, words.describe(model.words), others, listing, fits.remark(model))
end

---@param model moonlab.learn.TextLogistic
---@param parts table Its `words` are a step, or what a file holds of one.
local function describe(model, parts)
  fits.describe(model, parts)
  model.words = kinds.of(parts.words) and parts.words or store.restore_part(parts.words)
  store.expect(kinds.of(model.words) == "learn.Words", "it has no words")
  local size = 8 * #model.words.words
  store.expect(#parts.word_weights == size * #model.classes, "its weights do not fit its words")
  model.word_weights = {}
  for place, class in ipairs(model.classes) do
    if model.intercepts[class] then
      model.word_weights[class] = base.unpack_numbers(parts.word_weights:sub((place - 1) * size + 1, place * size))
    end
  end
end

---Logistic regression that reads a column of texts. It also answers for a lone string. Its `weights` and `terms` are
---those of the other columns.
---@class moonlab.learn.TextLogistic: moonlab.learn.Logistic
---@field words moonlab.learn.Words Its vocabulary.
---@field word_weights table<any, number[]> By class, and then in the order of `words.words`.
local TextLogistic, new = base.define({
  name = "learn.TextLogistic",
  reads = words.SUBJECT,
  report = report,
  describe = describe,
  predict = function(model, subject)
    return ask(native.predict, model, subject)
  end,
  probabilities = function(model, subject)
    return ask(native.probabilities, model, subject)
  end,
  score = function(model, d)
    options.argument("score", "the argument", d, encoding.dataset)
    return require("moonlab.model.scoring").of(model.schema, d, ask(native.predict, model, d))
  end,
  fields = function(model)
    local fields, format = base.fields(model)
    fields.parts.words = store.part(model.words)
    return fields, format
  end,
})

---Each class's score for a text or a row, or a list of such tables for a dataset.
---@param subject table|moonlab.Dataset|string
---@return table
function TextLogistic:decision(subject)
  return ask(native.scores, self, options.argument("decision", "the argument", subject, words.SUBJECT))
end

---The words that speak most for a class.
---@param class any
---@param count? integer 10 by default.
---@return moonlab.learn.TellingWord[]
function TextLogistic:telling(class, count)
  return telling.words(term_scores(self), class, count)
end

---@param d moonlab.Dataset
---@param settings table
---@param weights? number[]
---@return moonlab.learn.TextLogistic
local function train(d, settings, weights)
  local caller = "learn.text_logistic"
  encoding.refuse_amounts(caller, d)
  words.refuse_text_as_target(caller, d)
  if #d.columns == 1 then
    errors.raise('%s: it needs texts and their classes, and "%s" is the only column.', caller, d.target)
  end
  encoding.schema(caller, d:select(d.target), "classify") -- This raises when no row has a target.
  local training = d:complete(d.target)
  local vocabulary = words.learn(caller, training, settings)
  local schema, others = encoding.schema(caller, training:drop(vocabulary.column), "classify", settings.identifiers)
  local rows = require("moonlab.native.data").with_column(others, training:select(vocabulary.column))
  local encoder, parts, history = fits.fit(schema, rows, settings, weights, vocabulary)
  parts.words = vocabulary
  local model = new(encoder, parts, training)
  model.history = history
  return model
end

return learner.declare({
  name = "learn.text_logistic",
  help = "Logistic regression on the words of a text, which are not scaled, and on any other columns.\n"
    .. "A chain of `learn.words` and `learn.logistic` becomes this learner.",
  example = 'print(learn.text_logistic(data.load("messages"):head(100), { tfidf = true }))',
  options = options.merge(fits.OPTIONS, words.OPTIONS),
  gives = "moonlab.learn.TextLogistic",
  weighs = "rows and classes",
  run = train,
})
