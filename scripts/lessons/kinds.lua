-- Supervised, unsupervised, competitive and reinforcement learning
local lesson = require("moonlab.lesson")

local points = data.load("blobs", { rows = 150, classes = 3, seed = 1 })
local unlabelled = points:select("x1", "x2")

---The share of the points that are of their group's commonest class.
---@param groups integer[] One for each point.
---@return number
local function purity(groups)
  local counts, most, sum = moonlab.map(), {}, 0
  for i, row in points:rows() do
    local pair = { groups[i], row.class }
    counts:set(pair, (counts:get(pair) or 0) + 1)
    most[groups[i]] = math.max(most[groups[i]] or 0, counts:get(pair))
  end
  for _, count in pairs(most) do
    sum = sum + count
  end
  return sum / #points
end

lesson.step("Supervised: a teacher gives the answers")
local train, test = points:split(0.7, { seed = 1 })
local neighbours = learn.knn(train, { k = 3 })
local pets = data.parse("kg,pet\n3,cat\n4,cat\n6,dog\n20,dog")
lesson.print(pets)
lesson.ask({
  question = "An animal weighs 5.5 kg. The 3 pets that are nearest to it in weight take a vote. What do they call it?",
  choices = { "cat", "dog" },
  answer = learn.knn(pets, { k = 3 }):predict({ kg = 5.5 }),
  why = "The nearest is a dog, but the next two are cats. A vote keeps one odd example from deciding.",
})
lesson.show(neighbours, { view = "regions", data = train })
lesson.say("A new point takes the class of its 3 nearest neighbours. That is right for {%}.", neighbours:score(test))

lesson.step("Unsupervised: nobody does")
lesson.say("k-means sees no classes. It gives each point to the nearest centre, moves the centres, and repeats.")
local clusters = learn.kmeans(unlabelled, { k = 3, seed = 1 })
lesson.show(clusters)
lesson.say("Its clusters match the hidden classes for {%} of the points.", purity(clusters.labels))

lesson.step("Competitive: the winner takes all")
lesson.say("Three units compete for each point. Only the nearest learns, by a small step towards it.")
local rivals = neural.compete(points, { units = 3, seed = 1 })
lesson.print(rivals)
lesson.show(rivals)
lesson.say("The winners match the classes for {%} of the points.", purity(rivals:predict(points)))
lesson.say([[In a self-organising map, the winner's neighbours on a grid learn a little too. So like inputs land
  near each other. Here the four measurements of each iris are laid flat:]])
lesson.show(neural.som(data.load("iris"), { width = 6, height = 6, seed = 1 }))

lesson.step("Reinforcement: only a reward, and late")
lesson.say([[A walker on a slippery floor earns 1 at the + and loses 1 at the -. Nobody says which step was to blame.
  Q-learning finds out by trying:]])
local room = rl.load("textbook")
lesson.show(room)
local tried, planned = rl.q_learning(room, { seed = 1 }), rl.value_iteration(room)
lesson.show(tried)
lesson.say(
  "It values the start at {}. Worked out from the rules, that is {}.",
  tried:value(room.start),
  planned:value(room.start)
)
