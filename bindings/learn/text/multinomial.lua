-- Multinomial naive Bayes: each class draws its words from an urn of its own.
local core = require("moonlab.native.core")
local encoding = require("moonlab.model.encoding")
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local learner = require("moonlab.model.learner")
local native = require("moonlab.native.text")
local options = require("moonlab.support.options")
local protocol = require("moonlab.model.protocol")
local store = require("moonlab.model.store")
local telling = require("moonlab.learn.text.telling")
local text = require("moonlab.support.text")
local words = require("moonlab.learn.text.words")

local EVIDENCE_SHOWN = 20

---@param model moonlab.learn.Multinomial
---@param subject table|moonlab.Dataset|string
---@param probabilities boolean
---@return any
local function answer(model, subject, probabilities)
  local is_dataset, vocabulary = encoding.is_dataset(subject), model.words
  local parts = { likelihoods = model._likelihoods, probabilities = probabilities }
  local answers
  if vocabulary then
    local read = is_dataset and subject or words.text_of(vocabulary, subject --[[@as table|string]])
    answers = native.classify(vocabulary._vocabulary, vocabulary.column, model.schema, read, parts)
  elseif type(subject) == "string" then
    errors.raise("predict: the argument must be a row or a dataset, since this model learned from no text.")
  else
    answers = native.classify(model.encoder, nil, model.schema, subject, parts)
  end
  if is_dataset then
    return answers
  end
  return answers[1]
end

---@param model moonlab.learn.Multinomial
---@param term integer 0 for the prior.
---@param class integer
---@return number logarithm Of the probability.
local function likelihood(model, term, class)
  return (("d"):unpack(model._likelihoods, 8 * (term * #model.classes + class - 1) + 1))
end

---@param model moonlab.learn.Multinomial
---@return string[]
local function terms_of(model)
  return model.words and model.words.words or assert(model.encoder).names
end

---@param model moonlab.learn.Multinomial
---@return moonlab.learn.TermScores
local function term_scores(model)
  local scores = { terms = terms_of(model), classes = model.classes }
  function scores.of(term, class)
    return likelihood(model, term, class)
  end
  return scores
end

---@param model moonlab.learn.Multinomial
---@return string
local function report(model)
  local source = model.words and words.describe(model.words) or text.count(#terms_of(model), "count")
  return ("%s, by %s\n%s"):format(model.target, source, telling.listing(term_scores(model), "prior", math.exp))
end

local Multinomial

---@param schema moonlab.Schema
---@param parts { words?: moonlab.learn.Words, encoder?: moonlab.Encoder, likelihoods: string }
---@param d? moonlab.Dataset
---@return moonlab.learn.Multinomial
local function new(schema, parts, d)
  local model = protocol.facts(schema, d)
  model.words, model.encoder, model._likelihoods = parts.words, parts.encoder, parts.likelihoods
  return setmetatable(model, Multinomial)
end

---@param fields table
---@return moonlab.learn.Multinomial
local function restore(fields)
  local parts = { likelihoods = fields.likelihoods }
  local schema
  if fields.encoder then
    parts.encoder = encoding.restore_encoder(fields.encoder)
    schema = parts.encoder.schema
  else
    parts.words, schema = store.restore_part(fields.words), encoding.restore_schema(fields.schema)
    store.expect(kinds.of(parts.words) == "learn.Words", "it has no words")
  end
  store.expect(schema.classes, "it has no classes")
  local model = new(schema, parts)
  model:predict(model.words and "" or {}) -- the engine checks the sizes
  return model
end

---Multinomial naive Bayes. A model of texts also answers for a lone string.
---@class moonlab.learn.Multinomial: moonlab.Model
---@field words? moonlab.learn.Words Its vocabulary, when it reads a column of texts.
---@field encoder? moonlab.Encoder Or else the columns that it takes for counts.
---@field package _likelihoods string
Multinomial = protocol.define({
  name = "learn.Multinomial",
  reads = words.SUBJECT,
  report = report,
  predict = function(model, subject)
    return answer(model, subject, false)
  end,
  probabilities = function(model, subject)
    return answer(model, subject, true)
  end,
  score = function(model, d)
    options.argument("score", "the argument", d, encoding.dataset)
    return require("moonlab.model.scoring").of(model.schema, d, answer(model, d, false))
  end,
  saved = { likelihoods = options.string() },
  optional = { words = options.table(), schema = options.table(), encoder = options.table() },
  fields = function(model)
    if model.encoder then
      return { likelihoods = model._likelihoods, encoder = model.encoder:fields() }
    end
    return { likelihoods = model._likelihoods, words = store.part(model.words), schema = model.schema:fields() }
  end,
  restore = restore,
})

---The words that speak most for a class.
---@param class any
---@param count? integer 10 by default.
---@return moonlab.learn.TellingWord[]
function Multinomial:telling(class, count)
  return telling.words(term_scores(self), class, count)
end

---@class moonlab.learn.WordEvidence
---@field word string
---@field count number In the text, or its tf-idf weight.
---@field likelihoods number[] Its probability in each of the two classes.
---@field bits number What it adds to the log odds of the first.

---Why a text is taken for its class, and not for the next likeliest. It prints as the worked sum.
---@class moonlab.learn.Evidence
---@field [integer] moonlab.learn.WordEvidence The weightiest first.
---@field classes any[] Those two.
---@field priors number[] Theirs.
---@field bits number The log odds of the first, to base 2: those of the priors, and the sum of the words'.
local Evidence = kinds.define("learn.Evidence", function(evidence)
  local first, second, rest = tostring(evidence.classes[1]), tostring(evidence.classes[2]), 0
  local priors = evidence.priors
  local rows = { { "(prior)", nil, priors[1], priors[2], math.log(priors[1] / priors[2], 2) } }
  for place, each in ipairs(evidence) do
    if place <= EVIDENCE_SHOWN then
      table.insert(rows, { each.word, each.count, each.likelihoods[1], each.likelihoods[2], each.bits })
    else
      rest = rest + each.bits
    end
  end
  if #evidence > EVIDENCE_SHOWN then
    table.insert(rows, { ("(%d more)"):format(#evidence - EVIDENCE_SHOWN), nil, nil, nil, rest })
  end
  return ("%s\nIn all %s bits: the odds are %s to 1 for %s against %s."):format(
    text.table({ "word", "count", "in " .. first, "in " .. second, "bits for " .. first }, rows),
    text.number(evidence.bits),
    text.number(2 ^ evidence.bits),
    first,
    second
  )
end)

---What each known word of a text says for its class, against the next likeliest.
---@param subject string|table A text, or a row.
---@return moonlab.learn.Evidence
function Multinomial:explain(subject)
  options.argument("explain", "the argument", subject, options.either(options.string(), options.table()))
  if not self.words then
    errors.raise("explain: it goes through the words of a text, and this model learned from columns of counts.")
  end
  local bag, scores = native.bag(self.words._vocabulary, words.text_of(self.words, subject)), {}
  for class = 1, #self.classes do
    scores[class] = likelihood(self, 0, class)
    for term, count in core.pairs(bag) do
      scores[class] = scores[class] + count * likelihood(self, term, class)
    end
  end
  local first, second = table.unpack(words.first_by(scores, 2))
  if not second then
    errors.raise("explain: the model has met only one class, so there is nothing to weigh.")
  end
  local function of_both(term)
    return { math.exp(likelihood(self, term, first)), math.exp(likelihood(self, term, second)) }
  end
  local evidence = { classes = { self.classes[first], self.classes[second] }, priors = of_both(0) }
  for term, count in core.pairs(bag) do
    local bits = count * (likelihood(self, term, first) - likelihood(self, term, second)) / math.log(2)
    table.insert(evidence, { word = self.words.words[term], count = count, likelihoods = of_both(term), bits = bits })
  end
  core.sort(evidence, function(a, b)
    return math.abs(a.bits) > math.abs(b.bits)
  end)
  evidence.bits = (scores[first] - scores[second]) / math.log(2)
  return setmetatable(evidence, Evidence)
end

---@param d moonlab.Dataset
---@param settings table
---@return boolean
local function reads_text(d, settings)
  for name in core.pairs(words.OPTIONS) do
    if settings[name] ~= nil and settings.text == false then
      errors.raise("learn.multinomial: `%s` is about a text, and text is false.", name)
    elseif settings[name] ~= nil then
      return true
    end
  end
  if settings.text ~= nil then
    return settings.text
  end
  return (select(2, words.find_column(d)))
end

learner.declare({
  name = "learn.multinomial",
  help = "Multinomial naive Bayes, for a column of texts, whose words it counts; or for columns that hold counts.",
  example = [[
local mail = data.table{ columns = { "text", "kind" }, rows = {
  { "win money now", "spam" }, { "free money", "spam" }, { "lunch at noon", "ham" }, { "see you at lunch", "ham" } } }
print(learn.multinomial(mail):predict("free lunch money")) --> spam]],
  options = options.merge(words.OPTIONS, {
    smoothing = options.number(1e-10, 1e12, 1):describe("Added to the count of each word in each class."),
    text = options.boolean():describe("Read one column's words alone; by default, when its cells have several."),
  }),
  gives = "moonlab.learn.Multinomial",
  weighs = "rows and classes",
  one_pass = true,
  run = function(d, settings, weights)
    local caller, parts = "learn.multinomial", {}
    encoding.refuse_amounts(caller, d)
    words.refuse_text_as_target(caller, d)
    local is_text = reads_text(d, settings)
    local described = is_text and d:select(d.target) or d
    local schema, training = encoding.schema(caller, described, "classify", settings.identifiers)
    local counting = { smoothing = settings.smoothing, row_weights = weights }
    if is_text then
      training = d:complete(d.target)
      parts.words = words.learn(caller, training, settings)
      parts.likelihoods = native.multinomial(parts.words._vocabulary, parts.words.column, schema, training, counting)
    else
      encoding.refuse_only_identifiers(caller, schema)
      parts.encoder = encoding.encoder(schema, training, { scale = "none" })
      parts.likelihoods = native.multinomial(parts.encoder, nil, schema, training, counting)
    end
    return new(schema, parts, training)
  end,
})
