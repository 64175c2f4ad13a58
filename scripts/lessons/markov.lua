-- Hidden Markov models: filtering, smoothing, Viterbi, particles and learning
local lesson = require("moonlab.lesson")

lesson.step("A chain")
local weather = prob.load("weather")
lesson.say("In a Markov chain, tomorrow depends only on today.")
lesson.print(weather)
lesson.ask({
  question = "Today has sun. What is the chance of rain the day after tomorrow?",
  answer = prob.predict(weather, { "sun" }, { steps = 2 }).belief.rain,
  within = 0.001,
  why = "The only way is through cloud: 0.2 × 0.3.",
})
lesson.say("Far ahead, today no longer matters. The chances settle to the stationary distribution.")
lesson.show(prob.predict(weather, { "sun" }, { steps = 20 }))

lesson.step("Filtering")
local hmm, seen = prob.load("umbrella"), { "umbrella", "umbrella", "none", "umbrella", "umbrella" }
local filtered = prob.filter(hmm, seen, { trace = true })
lesson.say("A guard underground never sees the weather, but sees whether the director has an umbrella.")
lesson.print(hmm)
lesson.ask({
  question = "On day 1 there is an umbrella. What is the probability of rain?",
  answer = filtered.beliefs[1].rain,
  within = 0.005,
  why = "Rain has 0.5 × 0.9 and sun has 0.5 × 0.2. Divide the first by their sum.",
})
lesson.write({
  task = "Write tomorrow(rain): the chance of rain tomorrow, when today's is `rain` and nothing more is seen.",
  name = "tomorrow",
  solution = "function tomorrow(rain) return 0.7 * rain + 0.3 * (1 - rain) end",
  check = function(tomorrow)
    for day = 1, #seen - 1 do
      local rain, right = filtered.beliefs[day].rain, filtered.trace[day + 1].predicted.rain
      local got = tomorrow(rain)
      if not lesson.near(got, right) then
        return false, ("tomorrow(%.4f) gives %s, and should give %.4f."):format(rain, got, right)
      end
    end
    return true
  end,
  why = "Filtering takes turns at these two steps: predict, and then weigh by what is seen.",
})
lesson.print(filtered:table())

lesson.step("Hindsight")
local smoothed = prob.smooth(hmm, seen)
lesson.ask({
  question = "Day 3 had no umbrella, but days 4 and 5 had. Do they make rain on day 3 more likely, or less?",
  choices = { "more", "less" },
  answer = smoothed.beliefs[3].rain > filtered.beliefs[3].rain and "more" or "less",
  why = ("Weather tends to last, so it goes from %.3f to %.3f."):format(
    filtered.beliefs[3].rain,
    smoothed.beliefs[3].rain
  ),
})
lesson.say(
  "Viterbi's algorithm asks something else: which whole sequence is likeliest? It keeps the best path to each state."
)
lesson.print(prob.viterbi(hmm, seen, { trace = true }):table())

lesson.step("A lost robot")
local corridor, sights = prob.load("corridor"), { "door", "wall", "door", "wall", "wall", "wall", "wall", "door" }
lesson.say("A robot goes round a corridor of 12 places, with doors at 1, 3 and 8. It does not know where it began.")
lesson.show(prob.filter(corridor, sights))
lesson.say("With too many states to list, a particle filter keeps some guesses. It moves, weighs and resamples them.")
lesson.print(prob.particles(corridor, sights, { particles = 100, seed = 1 }))

lesson.step("Learning what is hidden")
local rolls = prob.load("casino"):sample(5000, { seed = 1 })
lesson.say("A casino sometimes switches to a loaded die. From 5,000 rolls alone, Baum-Welch finds both dice.")
local guess =
  prob.hmm({ states = 2, symbols = 6, transitions = { { 0.8, 0.2 }, { 0.2, 0.8 } }, emissions = "random", seed = 1 })
local learned = prob.baum_welch(guess, rolls, { rounds = 200 })
lesson.print(learned)
lesson.show(learned)
