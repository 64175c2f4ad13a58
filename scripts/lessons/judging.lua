-- Judging a learner: what accuracy hides, ROC curves, overfitting, leaks, and luck
local lesson = require("moonlab.lesson")

-- A made-up screening. One person in twelve is ill, which raises two of their three readings.
local people = data.generate(function(random, number)
  local is_ill = number % 12 == 0
  local function reading(shift)
    return random() + random() + random() + (is_ill and shift or 0)
  end
  return { reading(0.6), reading(0.3), reading(0), is_ill and "ill" or "well" }
end, { rows = 600, columns = { "marker", "pulse", "height", "state" }, seed = 1 })
local training, test = people:split(0.6, { seed = 1 })

lesson.step("What accuracy hides")
local plain = learn.logistic(training)
lesson.say("One person in twelve is ill. A logistic model is right about {%} of the unseen people.", plain:score(test))
lesson.ask({
  question = "What is the accuracy of calling everyone well?",
  answer = learn.majority(training):score(test),
  within = 0.01,
  why = "It is right about 11 people in 12, and finds nobody who is ill.",
})
lesson.print(learn.report(plain, test))
lesson.say("When both classes count alike in training, it is less accurate and more useful:")
lesson.print(learn.report(learn.logistic(training, { class_weights = "balanced" }), test))
lesson.write({
  task = "Write f1(found, missed, false_alarms): the harmonic mean of precision and recall.",
  name = "f1",
  solution = "function f1(found, missed, false_alarms) return 2 * found / (2 * found + missed + false_alarms) end",
  check = function(f1)
    local expected = learn.metric("f1", { 1, 1, 1, 0, 0, 0 }, { 1, 1, 0, 1, 1, 1 }, { positive = 1 })
    return lesson.near(f1(2, 1, 3), expected) and lesson.near(f1(3, 0, 0), 1),
      "With 2 found, 1 missed and 3 false alarms, precision is 2/5, recall 2/3 and F1 1/2. With no mistake it is 1."
  end,
  why = "It is high only when both are, and the many who are rightly left alone play no part in it.",
})

lesson.step("Every threshold at once")
lesson.say("Lower the threshold, and more of the ill are found, with more false alarms. The ROC curve draws that.")
lesson.show(learn.roc(plain, test))
lesson.ask({
  question = "The area under it is the share of pairs in the right order. Two ill people score 0.8 and 0.35, and two"
    .. " well ones 0.4 and 0.1. What is the area?",
  answer = learn.metric("auc", { 1, 1, 0, 0 }, { 0.8, 0.35, 0.4, 0.1 }),
  why = "Of the four pairs of an ill and a well person, only 0.35 and 0.4 are the wrong way round.",
})
lesson.say("Which readings does the model rely on? Shuffle one, and see how far the area falls:")
lesson.print(learn.importance(plain, test, { metric = "auc", repeats = 20, seed = 1 }))

lesson.step("Choosing an option")
local depths = learn.validation_curve(tree.cart, training, {
  option = "depth",
  values = { 1, 2, 3, 5, 8, 12 },
  metric = "auc",
  seed = 1,
})
lesson.say("A deeper tree always fits its own rows better. On unseen rows, a depth of {} does best:", depths.best)
lesson.show(depths)

lesson.step("A leak")
local COLUMNS, KEPT = 500, 10
local noise = data.generate(function(random, number)
  local row = {}
  for column = 1, COLUMNS do
    row[column] = random()
  end
  table.insert(row, number % 2)
  return row
end, { rows = 100, seed = 1 })

---A step that keeps the columns whose means differ most between the two classes.
---@param d moonlab.Dataset
---@return table
local function select_best(d)
  local targets, names, gaps = d:column(d.target), d:drop(d.target).columns, {}
  for _, name in ipairs(names) do
    local gap = 0
    for row, value in ipairs(d:column(name)) do
      gap = gap + (value - 0.5) * (2 * targets[row] - 1)
    end
    gaps[name] = math.abs(gap)
  end
  table.sort(names, function(a, b)
    return gaps[a] > gaps[b]
  end)
  return {
    transform = function(_, rows)
      return rows:select({ d.target, table.unpack(names, 1, KEPT) })
    end,
  }
end

local leaky = learn.cross_validate(learn.bayes, select_best(noise):transform(noise), { seed = 1 }).mean
local honest = learn.cross_validate(learn.chain({ select_best, learn.bayes }), noise, { seed = 1 }).mean
lesson.say(
  [[Here are {} columns of pure noise. We keep the {} that best tell the classes apart, and then cross-validate.
  The accuracy is {%}.]],
  COLUMNS,
  KEPT,
  leaky
)
lesson.ask({
  question = "Now we choose the columns inside each fold, from its training rows alone. What will the accuracy be?",
  choices = { "about the same", "about a half" },
  answer = math.abs(honest - 0.5) < math.abs(honest - leaky) and "about a half" or "about the same",
  why = ("It is %.1f%%. The first choice had seen the test rows. learn.chain keeps every step inside the fold."):format(
    100 * honest
  ),
})

lesson.step("Better, or lucky?")
lesson.say("On the same folds, a gap counts only when it is large beside how much it varies from fold to fold:")
local comparison = learn.compare({
  logistic = learn.logistic,
  bayes = learn.bayes,
  tree = learn.tune(tree.cart, { grid = { depth = { 1, 2, 4 } }, metric = "auc", folds = 5 }),
  guess = learn.majority,
}, people, { metric = "auc", seed = 1 })
lesson.print(comparison)
lesson.show(comparison)
