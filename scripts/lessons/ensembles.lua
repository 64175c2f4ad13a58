-- Ensembles: many poor trees make one good model.
local lesson = require("moonlab.lesson")

lesson.step("One tree learns the noise")
local train = data.load("moons", { rows = 200, noise = 0.3, seed = 1 })
local test = data.load("moons", { rows = 2000, noise = 0.3, seed = 2 })
local single = tree.cart(train)
lesson.show(single, { view = "regions" })
lesson.say("A full tree gets {%} of its own rows right, and {%} of new ones.", single:score(train), single:score(test))

lesson.step("A forest averages it away")
local right = 0.7
lesson.ask({
  question = "Three voters are each right 70% of the time, independently. How often is their majority right?",
  answer = right ^ 3 + 3 * right ^ 2 * (1 - right),
  within = 0.005,
  why = "All three are right with 0.7³, and just two of them with 3 × 0.7² × 0.3. It only works if they err apart.",
})
local forest = tree.forest(train, { trees = 200, seed = 1 })
lesson.say("So each tree of a forest gets its own draw of the rows, and of the columns at each node.")
lesson.show(forest)
lesson.say("Its first tree gets {%} right, and all together {%}.", forest.trees[1]:score(test), forest:score(test))

lesson.step("AdaBoost by hand")
local line = data.parse("x,side\n0,a\n1,a\n2,a\n3,b\n4,b\n5,b\n6,a\n7,a\n8,a\n9,b")
local small = tree.adaboost(line, { trees = 3, trace = true })
local first, second = small.trace[1], small.trace[2]
lesson.say("Boosting grows its trees in turn. Here each is a stump, with one test, and no stump can sort these rows.")
lesson.print(line)
lesson.show(small, { step = 1 })
lesson.ask({
  question = "The wrong rows now gain weight, until they hold half of it. What does each of them weigh in round 2?",
  answer = second.weights[first.wrong[1]],
  within = 0.005,
  why = ("The %d wrong rows share a half. The old stump is now no better than a coin, so the next must differ."):format(
    #first.wrong
  ),
})
local vote = lesson.write({
  task = "A tree's vote is the natural log of its odds of being right. Write vote(mistakes), for a share of 0 to 1.",
  name = "vote",
  solution = "function vote(mistakes) return math.log((1 - mistakes) / mistakes) end",
  check = function(f)
    for _, round in ipairs(small.history) do
      if not lesson.near(f(round.error), round.vote) then
        return false, ("vote(%.4f) should be %.4f."):format(round.error, round.vote)
      end
    end
    return true
  end,
  why = "A tree that guesses gets no vote, and one that seldom errs gets a large one.",
})
lesson.say("The first stump errs on {} of the weight, so its vote is {}.", first.error, vote(first.error))
lesson.print(small:table())
lesson.say("Together the three stumps get {%} right.", small:score(line))

lesson.step("Where the weight goes")
local boosted = tree.adaboost(train, { trees = 30, trace = true })
lesson.show(boosted, { step = 30 })
lesson.say("The heavy rows lie at the border, or on the wrong side of it. So wrong labels hurt AdaBoost.")
lesson.say("On new rows, one stump gets {%} right, and 30 get {%}.", boosted:head(1):score(test), boosted:score(test))

lesson.step("Gradient boosting fits what is left")
local prices = data.parse("rooms,price\n1,10.5\n2,13.5\n3,30.5\n4,33.5")
local once = tree.boost(prices, { trees = 1, depth = 1, rate = 0.5, penalty = 0 })
lesson.print(prices)
lesson.say("It starts from the mean, {}. Each tree then learns the errors that remain.", once.starts[1])
lesson.ask({
  question = "A stump parts the two cheap flats from the two dear ones, and half of its answer is added.\n"
    .. "What is then predicted for 4 rooms?",
  answer = once:predict({ rooms = 4 }),
  why = ("The dear flats lie %g above the start on average, and the rate of 0.5 takes half of that step."):format(
    prices:subset({ 3, 4 }):mean("price") - once.starts[1]
  ),
})
local wave = tree.boost(data.load("wave", { rows = 80, seed = 1 }), { trees = 60, depth = 2, trace = true })
lesson.show(wave, { step = 5 })
lesson.show(wave, { step = 60 })

lesson.step("When to stop")
local stopped = tree.boost(train, { trees = 500, validation = 0.3, patience = 60, seed = 1 })
lesson.show(stopped, { view = "rounds" })
lesson.say("More trees do a forest no harm, but boosting goes on to fit the noise. Rows that are held out show when.")
lesson.say("Their loss is lowest at {} rounds, which get {%} of new rows right.", stopped.rounds, stopped:score(test))
