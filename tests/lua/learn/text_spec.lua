local helper = require("support.helper")

-- Manning, Raghavan and Schütze, Introduction to Information Retrieval, example 13.1.
local CHINA = data.table({
  columns = { "text", "china" },
  rows = {
    { "Chinese Beijing Chinese", true },
    { "Chinese Chinese Shanghai", true },
    { "Chinese Macao", true },
    { "Tokyo Japan Chinese", false },
  },
})

local function words_of(text, given)
  return learn.words(data.table({ rows = { { text, "a" } } }), given).words
end

describe("a bag of words", function()
  it("finds the same words whatever the case, the accents' form and the punctuation", function()
    local expected = { "42", "café", "don", "éte", "да" }
    assert.same(expected, words_of("CAFÉ—cafe\u{301} “Don’t” 42! Éte\u{A0}ДА 🙂"))
    assert.same({ "ab", "cd" }, words_of("ab\xFFcd \xE2\x80"))
  end)

  it("has runs of words or of characters, and limits", function()
    assert.same({ "be not", "to be" }, words_of("To be, or not", { ngrams = { 2, 2 }, stop = { "OR" } }))
    assert.same({ " é", "a ", "é!" }, words_of("A  é!", { ngrams = { 2, 2 }, characters = true }))
    assert.same({ "aa", "zz" }, words_of("zz zz bb aa", { most = 2 }))
    helper.raises(function() words_of("a b") end, "no word is left")
  end)

  it("becomes columns in the place of its text", function()
    local words = learn.words(CHINA, { least = 2 })
    assert.same({ "text:chinese", "china" }, words:transform(CHINA).columns)
    assert.same({ 2, 2, 1, 1, n = 4 }, words:transform(CHINA):column(1))
    assert.same({ ["text:chinese"] = 0 }, words:transform({ text = "Tokyo" }))
    assert.equal(true, learn.chain({ learn.words({ tfidf = true }), learn.knn({ k = 1 }) })(CHINA):predict("macao"))
  end)

  it("is not scaled by the next learner of a chain, unless that is told to", function()
    local function margin(learner)
      return learn.chain({ learn.words, learner })(CHINA).model.margin
    end
    assert.equal(margin(learn.svm({ scale = "none" })), margin(learn.svm))
    assert.not_equal(margin(learn.svm({ scale = "standard" })), margin(learn.svm))
  end)

  it("is scaled for logistic regression that is told to", function()
    local words = learn.words(CHINA)
    for _, scale in ipairs({ "standard", "minmax", "none" }) do
      local expected = learn.logistic(words:transform(CHINA), { scale = scale }).objective
      local chain = learn.chain({ learn.words, learn.logistic })(CHINA, { scale = scale })
      assert.near(expected, chain.model.objective, 1e-6)
    end
  end)

  it("stays sparse for naive Bayes, where columns would be refused", function()
    local d = data.generate(function(_, number)
      return { ("w%d x%d kind%d"):format(number, number, number % 2), number % 2 }
    end, { rows = 6000, columns = { "text", "kind" } })
    helper.raises(function() learn.words(d):transform(d) end, "12,002 words in 6,000 rows", "most = 2000")
    assert.equal(1, learn.chain({ learn.words, learn.multinomial })(d, { ngrams = 2 }):score(d))
  end)
end)

describe("multinomial naive Bayes", function()
  local TEXT = "Chinese Chinese Chinese Tokyo Japan"
  local ODDS = (3 / 4 * (3 / 7) ^ 3 / 14 / 14) / (1 / 4 * (2 / 9) ^ 5)

  it("gives the textbook's odds, and shows its sum", function()
    local model = learn.multinomial(CHINA)
    assert.near(ODDS / (1 + ODDS), model:probabilities(TEXT)[true], 1e-12)
    assert.equal(false, model:predict({ text = "Tokyo" }))
    local evidence = model:explain(TEXT)
    assert.near(math.log(ODDS, 2), evidence.bits, 1e-12)
    assert.same({ "chinese", 3 }, { evidence[1].word, evidence[1].count })
    assert.equal("japan", model:telling(false, 1)[1].word)
  end)

  it("gives the same from columns of counts, and counts a weight as repeated rows", function()
    local words = learn.words(CHINA)
    local counted = learn.multinomial(words:transform(CHINA))
    assert.near(ODDS / (1 + ODDS), counted:probabilities(words:transform({ text = TEXT }))[true], 1e-12)
    local weighted = learn.multinomial(CHINA, { class_weights = { [false] = 2 } })
    local repeated = learn.multinomial(CHINA:subset({ 1, 2, 3, 4, 4 }))
    assert.near(repeated:probabilities(TEXT)[true], weighted:probabilities(TEXT)[true], 1e-12)
  end)

  it("answers a missing text with the priors, and explains slips", function()
    local model = learn.multinomial(CHINA)
    assert.near(0.75, model:probabilities(CHINA:derive("text", function() end))[1][true], 1e-12)
    helper.raises(function() model:predict({ txt = "Tokyo" }) end, 'has no "text"')
    local label_first = data.parse("kind,text\na,one two\nb,three four", { header = true })
    helper.raises(function() learn.multinomial(label_first) end, "holds the texts")
    helper.raises(function() learn.multinomial({ { -1, "a" }, { 1, "b" } }) end, "no count")
  end)
end)

describe("an n-gram model", function()
  -- Interpolated Kneser-Ney with one discount, straight from its definition. The start counts as a symbol before.
  local function kneser_ney(text, order, discount, context, symbol)
    local function count_of(ngram)
      local before, count = {}, 0
      for at = 1, #text - #ngram + 1 do
        local key = #ngram == order and at or text:sub(at - 1, at - 1)
        if text:sub(at, at + #ngram - 1) == ngram and not before[key] then
          before[key], count = true, count + 1
        end
      end
      return count
    end
    local lower = context == "" and 1 / 4 or kneser_ney(text, order, discount, context:sub(2), symbol)
    local total, kinds = 0, 0
    for other in ("abc"):gmatch(".") do
      total, kinds = total + count_of(context .. other), kinds + math.min(1, count_of(context .. other))
    end
    local kept = math.max(count_of(context .. symbol) - discount, 0)
    return total == 0 and lower or (kept + discount * kinds * lower) / total
  end

  local function random_text(length, letters)
    return (("x"):rep(length):gsub(".", function() return string.char(96 + math.random(letters)) end))
  end

  it("has the bits of Kneser and Ney's formula, with unknown symbols too", function()
    moonlab.seed(1)
    for order = 1, 5 do
      local text, test, bits = "abc" .. random_text(60, 3), random_text(30, 4), 0
      for at = 2, #test do
        local context = test:sub(math.max(1, at - order + 1), at - 1)
        bits = bits - math.log(kneser_ney(text, #context + 1, 0.75, context, test:sub(at, at)), 2)
      end
      assert.near(bits / 29, learn.ngram(text, { order = order, discount = 0.75 }):bits(test), 1e-12)
    end
  end)

  it("has probabilities that sum to 1, and predicts the likeliest, with any smoothing", function()
    moonlab.seed(2)
    for _, smoothing in ipairs({ "kneser_ney", 1, 0 }) do
      local model = learn.ngram(random_text(500, 6), { order = 4, smoothing = smoothing })
      for _ = 1, 50 do
        local prime, sum = random_text(math.random(0, 5), 7), 0
        local probabilities = model:probabilities(prime)
        for _, probability in pairs(probabilities) do
          sum = sum + probability
          assert.is_true(probability <= probabilities[model:predict(prime)] + 1e-15)
        end
        assert.near(1, sum, 1e-12)
      end
    end
  end)

  it("goes by plain counts after a beginning that is shorter than its order", function()
    local model = learn.ngram(("the "):rep(100) .. "at it ot ut", { order = 5 })
    assert.is_true(model:probabilities("t").h > 0.95)
  end)

  it("counts words, with one added or with nothing", function()
    local text = "I am Sam. Sam I am. I don’t like ham."
    local plain = learn.ngram(text, { unit = "word", order = 2, smoothing = 0 })
    assert.same({ "I", "am", "Sam", ".", "don’t", "like", "ham" }, plain.symbols)
    assert.same({ 2 / 3, math.huge }, { plain:probabilities("I").am, plain:bits("I ham") })
    assert.near(11 / 3, learn.ngram(text, { unit = "word", order = 2, smoothing = 1 }):perplexity("I am"), 1e-12)
    assert.equal("don’t like ham.", plain:sample({ prime = "don’t", length = 3 }))
  end)

  it("samples by its probabilities and its temperature, whatever the text's line ends", function()
    local model = learn.ngram("\u{FEFF}" .. ("aaa\r\n"):rep(50), { order = 1, smoothing = 0 })
    assert.same({ "a", "\n" }, model.symbols)
    for temperature, share in pairs({ [1] = 0.75, [0.5] = 0.9, [0] = 1 }) do
      local sample = model:sample({ length = 4000, temperature = temperature, seed = 1 })
      assert.near(share, select(2, sample:gsub("a", "")) / 4000, 0.02)
    end
    helper.raises(function() learn.ngram("caf\xE9") end, "not UTF-8")
    helper.raises(function() learn.ngram(" ", { unit = "word" }) end, "no words")
  end)
end)

it("every model of text has its pictures", function()
  local model = learn.multinomial(CHINA)
  for result, views in pairs({
    [model] = { "words", "predictions" },
    [model.words] = { "commonest", "ranks" },
    [model:explain("Tokyo Macao")] = { "words" },
    [learn.ngram("to be or not to be\n")] = { "following", "commonest", "ranks" },
  }) do
    for _, view in ipairs(views) do
      assert.is_true(#tostring(plot.of(result, { view = view })) > 50, view)
    end
  end
end)

it("a terminal shows each telling word once, beside its own class", function()
  local drawn = tostring(plot.of(learn.multinomial(CHINA)))
  assert.matches("tokyo false │[^\n]* 1.637", drawn)
  assert.not_matches("tokyo true", drawn)
end)

it("models of text survive each failing allocation", function()
  local path = helper.folder() .. "/text.model"
  helper.fail_each_allocation(function()
    learn.ngram(("abcdefghij"):rep(3), { order = 20 }):save(path)
    local model = learn.multinomial(CHINA, { stop = { "Été" }, tfidf = true })
    return moonlab.load(path):sample({ length = 3 }), model:predict(CHINA), model.words:transform(CHINA)
  end)
end)

it("files of chains and of texts, in format 1, still open", function()
  assert.equal(true, moonlab.load("tests/fixtures/learn/chain-1.model"):predict("Macao"))
  assert.equal(false, moonlab.load("tests/fixtures/learn/multinomial-1.model"):predict("Tokyo"))
  assert.equal("b", moonlab.load("tests/fixtures/learn/ngram-1.model"):predict("to "))
end)

describe("logistic regression on counts of words", function()
  local function counts(classes, rows)
    return data.generate(function(random, number)
      local row = { [81] = "c" .. number % classes }
      for column = 1, 80 do
        row[column] = random() < (column % classes == number % classes and 0.06 or 0.02) and random(3) or 0
      end
      return row
    end, { rows = rows, seed = 1 })
  end

  it("leaves no slope, for two classes and for more", function()
    for classes = 2, 3 do
      local d = counts(classes, 300)
      local model = learn.logistic(d, { penalty = 0.01, scale = "none" })
      local class, chances, labels = model.classes[2], model:probabilities(d), d:column(d.target)
      for place, term in ipairs(model.terms) do
        local slope = 0.01 * model.weights[class][term]
        for row, count in ipairs(d:column(place)) do
          slope = slope + (chances[row][class] - (labels[row] == class and 1 or 0)) * count / #d
        end
        assert.near(0, slope, 1e-5)
      end
    end
  end)

  it("survives each failing allocation", function()
    local d = counts(2, 12)
    helper.fail_each_allocation(function() return learn.logistic(d, { iterations = 3 }).objective end)
  end)
end)

describe("logistic regression on a text", function()
  local function notes(classes)
    return data.generate(function(random, number)
      local class, words = number % classes, {}
      for i = 1, random(0, 6) do
        words[i] = "w" .. (random() < 0.4 and class or random(30))
      end
      local size, colour = random() + class / 4, ({ "red", "blue" })[random(3)]
      return { text = table.concat(words, " "), size = size, colour = colour, kind = "c" .. class }
    end, { rows = 120, seed = 1, columns = { "text", "size", "colour", "kind" } })
  end

  it("gives the model that unscaled columns of words give, beside other columns and with weights", function()
    for classes = 2, 3 do
      for _, counting in ipairs({ {}, { tfidf = true, ngrams = 2 } }) do
        local d, given = notes(classes), { scale = "none", class_weights = { c1 = 2 } }
        local words = learn.words(d, counting)
        local expected = learn.logistic(words:transform(d), given)
        local chain = learn.chain({ learn.words(counting), learn.logistic(given) })(d)
        assert.near(expected.objective, chain.model.objective, 1e-6)
        assert.near(expected.weights.c1["text:" .. words.words[3]], chain.model.word_weights.c1[3], 1e-3)
        for row, probabilities in ipairs(chain:probabilities(d)) do
          assert.near(expected:probabilities(words:transform(d:row(row))).c1, probabilities.c1, 1e-3)
          assert.near(probabilities.c1, chain:probabilities(d:row(row)).c1, 1e-12)
        end
      end
    end
  end)

  it("takes more words than columns could hold", function()
    local d = data.generate(function(_, number)
      return { ("w%d x%d kind%d"):format(number, number, number % 2), number % 2 }
    end, { rows = 9000, columns = { "text", "kind" } })
    local model = learn.chain({ learn.words({ tfidf = true }), learn.logistic })(d, { threads = 1 })
    assert.equal(1, model:score(d))
    assert.equal("kind1", model.model:telling(1, 1)[1].word)
    assert.equal(model.model.objective, learn.text_logistic(d, { tfidf = true, threads = 2 }).objective)
  end)

  it("answers for a lone text, and is saved whole", function()
    local model, path = learn.text_logistic(notes(3)), helper.folder() .. "/notes.model"
    model:save(path)
    assert.same(model:decision("w2 w2"), moonlab.load(path):decision({ text = "w2 w2" }))
    assert.equal("c2", moonlab.load(path):predict("w2 w2"))
    assert.matches('31 words of "text" and 3 other terms', tostring(model))
    assert.matches("w2", tostring(plot.of(model)))
  end)

  it("copes with one class, and explains slips", function()
    assert.equal(true, learn.text_logistic(CHINA:head(3)):predict("Tokyo"))
    helper.raises(function() learn.text_logistic(CHINA, { tf_idf = true }) end, '"tfidf"')
    helper.raises(function() learn.text_logistic(CHINA):predict({ txt = "Tokyo" }) end, 'has no "text"')
    helper.raises(function() learn.text_logistic(notes(2)):predict({ text = "w1", colour = "Red" }) end, '"red"')
    helper.raises(function() learn.text_logistic(CHINA:select("china")) end, "only column")
  end)

  it("survives each failing allocation", function()
    helper.fail_each_allocation(function() return learn.text_logistic(CHINA):predict(CHINA) end)
  end)
end)
