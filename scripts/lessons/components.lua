-- Structure without labels: soft clusters by EM, a tree of clusters, and principal components
local lesson = require("moonlab.lesson")

---The share of the rows that are of their cluster's commonest class.
---@param model moonlab.Model
---@param d moonlab.Dataset
---@return number
local function purity(model, d)
  local counts, largest, classes, total = {}, {}, d:column(d.target), 0
  for row, cluster in ipairs(model:predict(d)) do
    local key = cluster .. " " .. classes[row]
    counts[key] = (counts[key] or 0) + 1
    largest[cluster] = math.max(largest[cluster] or 0, counts[key])
  end
  for _, count in pairs(largest) do
    total = total + count
  end
  return total / #d
end

local iris = data.load("iris")

lesson.step("Soft clusters")
lesson.say(
  "k-means gives each row to one centre. A mixture says that the rows came from several bell curves, "
    .. "and gives each row a share in each."
)
local heights = { { 1 }, { 2 }, { 3 }, { 6 }, { 7 } }
local START = { start = { { 1 }, { 5 } } }
local start = learn.mixture(START)(heights, { iterations = 0 })
lesson.say("Take the numbers 1, 2, 3, 6 and 7, and two curves of equal size and width, round 1 and round 5.")
lesson.ask({
  question = "What share of the row 3 goes to the first curve?",
  answer = start:probabilities({ 3 })[1],
  why = "It is as far from one as from the other. Sharing out every row in this way is the E step, for expectation.",
})
local weighted_mean = lesson.write({
  task = "The M step moves each curve to the mean of its shares. Write weighted_mean(values, shares).",
  name = "weighted_mean",
  solution = [[
function weighted_mean(values, shares)
  local sum, total = 0, 0
  for i, value in ipairs(values) do
    sum, total = sum + shares[i] * value, total + shares[i]
  end
  return sum / total
end]],
  check = function(f)
    return lesson.near(f({ 2, 8 }, { 1, 0.5 }), 4), "All of 2 and half of 8 should give 6 / 1.5, which is 4."
  end,
  why = "M is for maximisation: this mean makes those shares of the rows likeliest.",
})
local values, shares = {}, {}
for i, row in ipairs(heights) do
  values[i], shares[i] = row[1], start:probabilities(row)[1]
end
local moved = weighted_mean(values, shares)
lesson.say("So the first curve moves to {}. The two steps take turns until nothing moves:", moved)
lesson.print(learn.mixture(START)(heights, { trace = true }):table())

lesson.step("Clusters that are not round")
local round, fitted = learn.kmeans(iris, { k = 3, seed = 1 }), learn.mixture(iris, { k = 3, seed = 1 })
lesson.say("Neither sees the species. k-means finds them for {%} of the flowers.", purity(round, iris))
lesson.say("A mixture also learns each cluster's shape, and finds them for {%}.", purity(fitted, iris))
lesson.show(learn.mixture(iris, { k = 3, seed = 1, columns = { "petal_length", "petal_width" } }))

lesson.step("A tree of clusters")
lesson.say("Begin with each row as a cluster, and join the nearest two, again and again. Take 0, 1, 4, 6 and 13.")
local line = { { 0 }, { 1 }, { 4 }, { 6 }, { 13 } }
local single, complete = learn.hierarchy(line, { linkage = "single" }), learn.hierarchy(line, { linkage = "complete" })
lesson.ask({
  question = "By single linkage, two clusters are as far apart as their nearest rows. "
    .. "At what height do {0, 1} and {4, 6} join?",
  answer = single.merges[3].height,
  why = "Their nearest rows are 1 and 4.",
})
lesson.ask({
  question = "Complete linkage goes by their farthest rows. At what height do they join then?",
  answer = complete.merges[3].height,
  why = "Those are 0 and 6.",
})
lesson.print(single:table())
lesson.say("The dendrogram shows every merge at its height. A cut across its long stems gives good clusters.")
lesson.show(learn.hierarchy(iris, { k = 3 }))

lesson.step("Principal components")
lesson.say("The first component is the direction of most variance. The next is the best at right angles to it.")
local components = learn.pca(iris)
lesson.print(components)
lesson.ask({
  question = "How many components does it take to keep 95% of the variance?",
  answer = #learn.pca(iris, { components = 0.95 }).explained,
  why = "Flowers that are large in one way are large in others, so four columns hold little more than two would.",
})
lesson.show(components)

lesson.step("Units matter")
local mixed = iris:derive("sepal_width", function(row)
  return 10 * row.sepal_width
end)
local direction, heaviest = learn.pca(mixed).components[1], "sepal_length"
for _, name in ipairs(components.columns) do
  if math.abs(direction[name]) > math.abs(direction[heaviest]) then
    heaviest = name
  end
end
lesson.ask({
  question = "Write sepal_width in millimetres, and leave the others in centimetres. "
    .. "Which column leads the first component?",
  choices = components.columns,
  answer = heaviest,
  why = 'Its variance has grown a hundredfold. For columns in different units, give scale = "standard".',
})
