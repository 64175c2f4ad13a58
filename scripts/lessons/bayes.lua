-- Bayes nets: explaining away, variable elimination, sampling and decisions
local lesson = require("moonlab.lesson")

local net = prob.load("burglary")

local function burglary(given)
  return prob.query(net, "Burglary", { given = given }).distribution[true]
end

lesson.step("A net of causes")
lesson.say([[A burglar or an earthquake can set off your alarm, and two neighbours may call when they hear it.
  Each variable has a table of its chances, given the variables that point at it.]])
lesson.show(net)
lesson.print(net:table("Alarm"))
lesson.ask({
  question = "When the alarm rings, John calls 9 times in 10 and Mary 7. How likely is it then that only John calls?",
  answer = prob.probability(net, { JohnCalls = true, MaryCalls = false }, { given = { Alarm = true } }).probability,
  within = 0.001,
  why = "No arrow joins them, so multiply one entry of each table: 0.9 × 0.3.",
})

lesson.step("From effects to causes")
local posterior = lesson.write({
  task = [[Write bayes(prior, if_so, if_not): the probability of a cause once its effect is seen. The effect has the
    chance if_so with the cause, and if_not without it.]],
  name = "bayes",
  solution = [[
    function bayes(prior, if_so, if_not)
      return prior * if_so / (prior * if_so + (1 - prior) * if_not)
    end]],
  check = function(bayes)
    for _, case in ipairs({ { 0.5, 0.9, 0.2 }, { 0.01, 0.8, 0.1 }, { 0.3, 0.4, 0.4 } }) do
      local pair = prob.network({
        { "Cause", table = { { case[1] } } },
        { "Effect", parents = { "Cause" }, table = { { true, case[2] }, { false, case[3] } } },
      })
      local right = prob.query(pair, "Cause", { given = { Effect = true } }).distribution[true]
      local got = bayes(table.unpack(case))
      if not lesson.near(got, right) then
        return false, ("bayes(%s) gives %s, and should give %.4f."):format(table.concat(case, ", "), got, right)
      end
    end
    return true
  end,
  why = "Of all the ways in which the effect comes about, it is the share that has the cause.",
})
local quiet = prob.query(net, "Alarm", { given = { Burglary = false } }).distribution[true]
lesson.say(
  "By your rule, an alarm means a burglar with the probability {}. Here both neighbours call:",
  posterior(0.001, 0.94, quiet)
)
local calls = { JohnCalls = true, MaryCalls = true }
lesson.show(prob.marginals(net, { given = calls }))

lesson.step("Explaining away")
local before, after = burglary({ Alarm = true }), burglary({ Alarm = true, Earthquake = true })
lesson.ask({
  question = "The alarm rings. Then the radio reports an earthquake. What happens to the probability of a burglary?",
  choices = { "it rises", "it stays", "it falls" },
  answer = after < before and "it falls" or "it rises",
  why = ("It goes from %.3f to %.3f, since the earthquake explains the alarm."):format(before, after),
})
lesson.say("Two causes are independent until their common effect is known. Then this path between them is active:")
lesson.show((select(2, prob.independent(net, "Burglary", "Earthquake", { given = { "Alarm" } }))))
lesson.ask({
  question = "If you know whether the alarm rang, are the two neighbours' calls independent?",
  choices = { "yes", "no" },
  answer = prob.independent(net, "JohnCalls", "MaryCalls", { given = { "Alarm" } }) and "yes" or "no",
  why = "A common cause that is known blocks the path.",
})

lesson.step("Variable elimination")
lesson.say([[Adding up every case takes twice as long for each further variable. Elimination takes one variable at a
  time: it multiplies the tables that mention it, and sums it out. What is left is a smaller table, called a factor.]])
local worked = prob.query(net, "Burglary", { given = calls, order = { "Alarm" }, trace = true })
lesson.ask({
  question = [[With a burglary and an earthquake, the alarm rings with the chance 0.95. Both neighbours call
    with the chance 0.63 if it does, and 0.0005 if not. Sum out Alarm: how likely is it that both call?]],
  answer = worked.trace[6].entries[1],
  within = 0.002,
  why = "It is 0.95 × 0.63 + 0.05 × 0.0005, the first entry of f6.",
})
lesson.print(worked:table())

lesson.step("When a net is too large: sampling")
lesson.say("Rejection throws away each sample that differs from the evidence. The other two methods never draw one.")
for _, method in ipairs({ "rejection", "weighting", "gibbs" }) do
  lesson.print(prob.query(net, "Burglary", { given = calls, method = method, samples = 20000, seed = 1 }))
end

lesson.step("What is it worth to know?")
local picnic = prob.load("picnic")
lesson.print(picnic:table())
lesson.ask({
  question = "Without a forecast, what is the expected fun of a picnic in the park?",
  answer = prob.decide(picnic).utilities.park,
  within = 0.01,
  why = "It is 0.7 × 100 + 0.3 × 0.",
})
lesson.say("Information is worth something only if it can change your choice.")
lesson.print(prob.information(picnic, "Forecast"))
