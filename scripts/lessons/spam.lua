-- A spam filter: bags of words, naive Bayes, smoothing, and the price of a false alarm
local lesson = require("moonlab.lesson")

---@param path string?
---@return moonlab.Dataset
local function read_messages(path)
  if not path then
    return data.load("messages")
  end
  local rows = {}
  for line in io.lines(path) do
    local kind, text = line:match("(%a+)\t([^\r]*)")
    if kind == "ham" or kind == "spam" then
      table.insert(rows, { text, kind })
    end
  end
  if #rows < 20 then
    error(path .. ' needs 20 lines or more that have "ham" or "spam", a tab, and a message.', 0)
  end
  return data.table({ columns = { "text", "kind" }, rows = rows })
end

lesson.step("A message is a bag of words")
local messages = read_messages(lesson.data(
  ...,
  [[These messages are made up from stock phrases. For real ones, give the path of the SMS Spam Collection
  (Almeida and Gómez Hidalgo, in the UCI repository): moonlab lesson spam SMSSpamCollection]]
))
local training, test = messages:split(0.7, { seed = 1 })
lesson.print(training:head(5))
local words = learn.words(training)
local example = "Call now, call today to claim your prize"
lesson.say('We forget the order, and keep the counts. Of the {} known words, "{}" has', #words.words, example)
lesson.print(moonlab.show(words:bag(example)))

lesson.step("Bayes' rule, a word at a time")
local tiny = data.table({
  columns = { "text", "kind" },
  rows = { { "win money now", "spam" }, { "free money", "spam" }, { "lunch now", "ham" }, { "free for lunch", "ham" } },
})
local small = learn.multinomial(tiny)
lesson.print(tiny)
lesson.say([[Each kind draws its words from an urn of its own. A word that an urn has never given would make a whole
  message impossible there, so we add 1 to the count of every known word.]])
lesson.ask({
  question = 'The spam has 5 words in all, and 6 different words are known. What is the chance of "money" in spam?',
  answer = small:explain("money")[1].likelihoods[1],
  within = 0.005,
  why = "It was seen twice, so it is (2 + 1) / (5 + 6).",
})
lesson.say("The odds of the prior are multiplied by each word's odds. In bits, they add up:")
lesson.print(small:explain("free money for lunch, money now"))
lesson.write({
  task = "Write chance(count, total, known): the chance of a word that was seen `count` times among `total` words,"
    .. " when 1 is added for each of the `known` words.",
  name = "chance",
  solution = "function chance(count, total, known) return (count + 1) / (total + known) end",
  check = function(chance)
    if not lesson.near(chance(0, 5, 6), 1 / 11) then
      return false, "A word that was never seen among 5, with 6 known, should get 1/11."
    end
    return lesson.near(chance(7, 20, 12), 0.25), "chance(7, 20, 12) should be 8/32."
  end,
  why = "The total grows by as much as all the counts do, so the chances still add up to 1.",
})

lesson.step("The filter")
local filter = learn.multinomial(training)
lesson.show(filter)
lesson.print(filter:explain(example))

lesson.step("How good is it?")
local report = learn.report(filter, test)
lesson.ask({
  question = ("Of the %d test messages, %d are ham. What is the accuracy of letting everything through?"):format(
    report.rows,
    #test:filter(function(row)
      return row.kind == "ham"
    end)
  ),
  answer = learn.score(function()
    return "ham"
  end, test),
  within = 0.01,
  why = "So accuracy says little here. Recall is the share of the spam that is caught, and precision the share of"
    .. " the caught that is spam.",
})
lesson.print(report)

lesson.step("A lost message costs more than a spam")
lesson.say("We need not block at a probability of one half. A higher threshold loses less ham, and catches less spam:")
local chances, kinds, rows = filter:probabilities(test), test:column("kind"), {}
for i, threshold in ipairs({ 0.1, 0.5, 0.9, 0.999 }) do
  local blocked = { ham = 0, spam = 0 }
  for row, chance in ipairs(chances) do
    blocked[kinds[row]] = blocked[kinds[row]] + (chance.spam >= threshold and 1 or 0)
  end
  rows[i] = { threshold, blocked.spam, blocked.ham }
end
lesson.table({ "threshold", "spam caught", "ham lost" }, rows)
lesson.show(learn.precision_recall(filter, test, { positive = "spam" }))

lesson.step("Can it be bettered?")
lesson.say("Pairs of words keep a little of the order, and tf-idf weighs rare words up. On the training rows' folds:")
lesson.print(learn.compare({
  words = learn.multinomial,
  pairs = learn.multinomial({ ngrams = 2 }),
  ["tf-idf"] = learn.multinomial({ tfidf = true }),
  logistic = learn.chain({ learn.words({ most = 1000 }), learn.logistic({ scale = "none" }) }),
}, training, { metric = "f1", positive = "spam", seed = 1 }))
