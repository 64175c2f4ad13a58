-- A learning curve: how many examples are enough?
local lesson = require("moonlab.lesson")

lesson.step("A truth to learn")
lesson.say("We write down how one diner decides, and let that tree answer for random evenings.")
local diner = tree.new({
  "Patrons",
  None = "No",
  Some = "Yes",
  Full = {
    "Hungry",
    Yes = { "Alternate", No = "Yes", Yes = { "Raining", Yes = "Yes", No = "No" } },
    No = { "Bar", Yes = "Yes", No = "No" },
  },
}, { like = data.load("restaurant") })
lesson.show(diner)
local evenings = diner:examples(400, { seed = 1 })

lesson.step("The curve")
lesson.say("Train on some of the {} evenings, test on the others, and average over 20 random splits.", #evenings)
local settings = { sizes = { 2, 5, 10, 20, 40, 80, 160, 320 }, repeats = 20, seed = 1 }
local curve = learn.curve(tree.id3, evenings, settings)
lesson.ask({
  question = "Trained on just 5 evenings, what share of those same 5 does the tree get right? Answer from 0 to 1.",
  answer = curve[2].training,
  why = "ID3 splits until each leaf's rows agree, so it can always repeat what it was shown.",
})
lesson.print(curve)
lesson.show(curve)
local first, last = curve[1], curve[#curve]
lesson.say("Accuracy climbs from {%} with {} examples to {%} with {}.", first.mean, first.size, last.mean, last.size)
lesson.say("On its own training rows the tree is always right, so that score tells us nothing.")

lesson.step("With noisy answers")
local noisy = diner:examples(400, { seed = 1, noise = 0.15 })
settings.test = diner:examples(400, { seed = 2 })
local grown, pruned = learn.curve(tree.id3, noisy, settings), learn.curve(tree.c45, noisy, settings)
lesson.show(plot.line({
  ["ID3"] = { x = grown.sizes, y = grown.means },
  ["C4.5, which prunes"] = { x = pruned.sizes, y = pruned.means },
}, { x_label = "training examples", y_label = "accuracy" }))
lesson.say(
  "ID3 learns the mistakes too, and ends at {%}. Pruning reaches {%}.",
  grown[#grown].mean,
  pruned[#pruned].mean
)
