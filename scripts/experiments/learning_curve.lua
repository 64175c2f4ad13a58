-- How many examples does a tree need? They are drawn from a tree written by hand, with and without wrong answers.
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
local unseen = diner:examples(1000, { seed = 0 })

return {
  title = "A decision tree's learning curve",
  grid = { examples = { 5, 10, 20, 50, 100, 200, 400 }, noise = { 0, 0.1 } },
  seeds = 20,
  run = function(p)
    local learned = tree.id3(diner:examples(p.examples, { noise = p.noise }))
    return { accuracy = learned:score(unseen), leaves = learned.leaves }
  end,
}
