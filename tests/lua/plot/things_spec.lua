local figures = require("moonlab.plot.figure")
local files = require("moonlab.support.files")
local helper = require("support.helper")
local palette = require("moonlab.plot.palette")
local pictures = require("moonlab.plot.pictures")
local views = require("moonlab.plot.choose")

local iris, digits = data.load("iris"), data.load("digits"):subset({ 1, 2, 3, 4, 5, 6, 7, 8, 9, 10 })

local function box_of(shape)
  local width = figures.measure(shape.text, shape.size, shape.bold)
  local left = shape.x - width * (shape.anchor or 0)
  return { left, shape.y - 0.72 * shape.size, left + width, shape.y, text = shape.text }
end

-- Draws a thing, checks that no text leaves the page or covers another and that it shows each fragment.
local function shows(thing, settings, ...)
  local chart = plot.of(thing, settings)
  local figure, boxes, texts = pictures.figure(chart.picture), {}, {}
  for _, shape in ipairs(figure) do
    texts[#texts + 1] = shape.text
    boxes[#boxes + 1] = shape.text and not shape.turned and box_of(shape) or nil
  end
  for i, a in ipairs(boxes) do
    assert(a[1] >= 0 and a[2] >= 0 and a[3] <= figure.width and a[4] <= figure.height, "clipped: " .. a.text)
    for j = 1, i - 1 do
      local b = boxes[j]
      local apart = a[1] >= b[3] - 1 or b[1] >= a[3] - 1 or a[2] >= b[4] or b[2] >= a[4]
      assert(apart, a.text .. " covers " .. b.text)
    end
  end
  for _, fragment in ipairs({ ... }) do
    assert.matches(fragment, "|" .. table.concat(texts, "|") .. "|", 1, true)
  end
  assert.is_not_nil(utf8.len(tostring(chart)))
  return chart.picture
end

local function count(list, field, value)
  local found = 0
  for _, item in ipairs(list) do
    found = found + (item[field] == value and 1 or 0)
  end
  return found
end

describe("the picture of", function()
  it("a search numbers its expansions and marks the plan", function()
    local romania = search.load("romania")
    local picture = shows(search.astar(romania, { trace = true }), nil, "|Sibiu|#2  f 393|g 140  h 253|", "cost 418")
    assert.equal(5, count(picture.nodes, "strong", true))
    assert.equal(23, #shows(romania, nil, "|Arad|h 366|").edges)
    shows(search.compare(romania, { "bfs", "astar" }), nil, "astar (cost 418)", "|5|")
    shows(search.bfs(search.load("tiles", { shuffle = 8, seed = 1 }), { trace = true }), { nodes = 20 }, "Cut to 20 of")
  end)

  it("a state space has all its moves, or says which it lacks", function()
    local picture = shows(search.explore(search.load("hanoi", { discs = 2 })), nil, "9 states")
    assert.same({ 9, 12 }, { #picture.nodes, #picture.edges })
    shows(search.explore(search.load("jugs")), nil, "to a state already met are not drawn")
  end)

  it("a search on a grid has the explored cells and the path", function()
    local problem = search.grid("...\n.#.\n..."):problem({ start = { 1, 1 }, goal = { 3, 1 } })
    local picture = shows(search.bfs(problem, { trace = true }), nil, "|S|G|")
    assert.same(
      { "S", "*", ".", "#" },
      { picture.symbol(1, 1), picture.symbol(2, 1), picture.symbol(1, 2), picture.symbol(2, 2) }
    )
  end)

  it("a game tree has values, bounds and pruned branches", function()
    local game = minimax.tree({ { 3, 12, 8 }, { 2, 4, 6 }, { 14, 5, 2 } })
    assert.equal(
      2,
      count(shows(minimax.alphabeta(game, { trace = true }), nil, "|≤ 2|α 3  β 2|").nodes, "dashed", true)
    )
    shows(minimax.mcts(game, { playouts = 50 }), nil, "playouts")
    shows(minimax.best(game), nil, "value 3", "The expected play")
  end)

  it("a tree has its counts, and a proof its reasons", function()
    local restaurant = data.load("restaurant")
    shows(tree.id3(restaurant), nil, "|Patrons?|6 Yes, 6 No|", "|Full|")
    assert.equal("Patrons", shows(tree.gains(restaurant), nil, "|0.541|").names[1])
    shows(tree.cart(iris), { view = "importances" }, "petal_width")
    shows(tree.cart(iris):pruning_path(), nil, "impurity")
    shows(tree.forest(iris, { trees = 5 }), nil, "share of the gain")
    shows(logic.load("blocks"):proof("above(a, c)"), nil, "|above(a,c)|rule", "|on(b,c)|fact")
  end)

  it("a model has its regions, fit, errors or clusters", function()
    local picture = shows(learn.knn(data.load("xor"), { k = 1 }), { width = 200, height = 150 }, "x2")
    assert.same({ 1, 2 }, picture.field({ 0.1, 0.9 }, { 0.1, 0.1 }))
    local line = learn.linear(data.table({ columns = { "x", "y" }, rows = { { 0, 1.5 }, { 2, 5.5 } } }))
    local curve = shows(line).layers[2]
    assert.near(2 * curve.x[7] + 1.5, curve.y[7], 1e-9)
    assert.equal(2, select(2, tostring(plot.of(line)):gsub("●", "")), "the curve hides no point in a terminal")
    shows(line:errors(), nil, "predicted less actual")
    shows(learn.kmeans(iris, { k = 3 }), nil, "3 clusters", "centres", "Two of 4 columns")
    shows(learn.curve(learn.bayes, iris), nil, "unseen rows", "training rows")
    shows(learn.confusion(learn.bayes(iris), iris), nil, "|50|0|0|0|47|3|", "Accuracy 96.0%")
  end)

  it("evolution has its progress or its tour", function()
    shows(ga.evolve(ga.load("onemax"), { generations = 3 }), nil, "|best|", "|mean|")
    local salesman = ga.load("salesman")
    assert.equal(#salesman.cities + 1, #shows(ga.evolve(salesman, { generations = 2 }), nil, "A tour").layers[1].x)
  end)

  it("a grid world has its rewards, a policy, a path and progress", function()
    local world, agent = rl.load("textbook"), rl.agent()
    local result = rl.value_iteration(world)
    shows(world, nil, "|+1|−1|S|")
    shows(result, nil, "|→|0.812|→|0.868|→|0.918|+1|")
    assert.same({ 1, 3 }, shows(result:episode({ seed = 1 }), nil, "A reward of").route[1])
    assert.equal(50, #shows(agent:train(world, { episodes = 50 }), nil, "mean of 2").layers[1].x)
    shows(agent, nil, "each episode")
    shows(rl.agent(), nil, "reward")
  end)

  it("a bandit has its regret and its arms, and features have their weights", function()
    local bandit = rl.bandit({ 0.2, 0.8 }, { pulls = 100, seed = 1 })
    assert.equal(bandit.regret, shows(bandit, nil, "regret so far").layers[1].y[100])
    assert.same({ 0.2, 0.8 }, shows(bandit, { view = "arms" }, "true mean").layers[2].y)
    local result = rl.sarsa(rl.grid("S.G"), { episodes = 5, features = load("return { bias = 1 }") })
    assert.same({ result.weights.bias }, shows(result, { view = "weights" }, "bias").layers[1].y)
  end)
end)

describe("the neural picture of", function()
  local AND = neural.unit({ weights = { 2, -3 }, threshold = 1.5 })

  it("a unit has its weights, its threshold and its half-plane", function()
    shows(AND, nil, "|2|−3|x1|x2|≥ 1.5|y|")
    local picture = shows(AND, { view = "regions" }, "2 x1 - 3 x2 = 1.5")
    assert.same({ { 1 }, { 0 } }, { picture.layers[2].x, picture.layers[2].y })
    assert.same({ 2, 1 }, picture.field({ 1, 0 }, { 0, 0 }))
    local unit_axis = { low = 0, high = 1 }
    local ends, outline = require("moonlab.plot.geometry").half_plane({ 2, 1, 1 }, unit_axis, unit_axis)
    assert.same({ { 0.5, 0, 0, 1 }, { 0.5, 0, 1, 0, 1, 1, 0, 1, 0, 1 } }, { ends, outline })
    shows(neural.unit({ weights = { 1 }, output = "tanh" }), { view = "output" }, "weighted sum")
  end)

  it("a hand-set net keeps its labels apart, and says when it is cut", function()
    for inputs = 2, 4 do
      shows(neural.from_truth(data.load("parity", { inputs = inputs })), nil, "|≥ 0.5|h1|")
    end
    shows(neural.from_truth(data.load("parity", { inputs = 6 })), nil, "Cut to 16 units a layer")
    local picture =
      shows(neural.region({ { 0, 0 }, { 8, 0 }, { 0, 6 } }), { view = "regions", width = 300, height = 200 })
    assert.is_true(picture.x_range[2] > 8 and picture.y_range[2] > 6)
  end)

  it("a net keeps users' names as text", function()
    local path = helper.folder() .. "/unit."
    local unit = neural.unit({ weights = { 1 }, inputs = { '<b>"α\\' } })
    plot.save(unit, path .. "svg")
    plot.save(unit, path .. "dot")
    assert.matches(">&lt;b&gt;&quot;α\\<", files.read(path .. "svg"), 1, true)
    assert.matches('label="<b>\\"α\\\\"', files.read(path .. "dot"), 1, true)
  end)

  it("a perceptron has its line in the rows' own units, at every step", function()
    local d =
      data.table({ columns = { "a", "b", "y" }, rows = { { 10, 5, false }, { 30, 7, true }, { 12, 9, false } } })
    local p = neural.perceptron(d, { scale = "standard", trace = true })
    local line = shows(p).layers[3]
    for i = 1, #d do
      local row = d:row(i)
      assert.equal(row.y, line.plane[1] * row.a + line.plane[2] * row.b >= line.plane[3])
    end
    local steps, step_at = views.steps(p, {})
    assert.same({ #p.trace + 2, line.plane }, { steps, step_at(steps - 1).picture.layers[3].plane })
    assert.matches("fires, but it should not", step_at(2).sentence)
    assert.equal(10, #shows(neural.perceptron(digits)).images)
    shows(neural.perceptron(iris), nil, "petal_width", "virginica")
  end)

  it("a trained net has its weights and its curves", function()
    local net = neural.net({ inputs = 2, layers = { neural.dense(1, "tanh") } })
    net:set_weights({ 0.5, -1, 0.25 })
    shows(net, nil, "|0.5|−1|x1|x2|+0.25|", "tanh")
    net = neural.train(
      iris,
      { layers = { neural.dense(20, "relu"), neural.dense(3, "softmax") }, epochs = 3, validation = iris }
    )
    local loss = shows(net, nil, "training", "validation", "accuracy").panels[1]
    assert.same({ net.history[3].loss, net.history[3].validation_loss }, { loss.layers[1].y[3], loss.layers[2].y[3] })
    shows(neural.text(("ab "):rep(200), { hidden = 4, steps = 2 }), nil, "step", "loss")
  end)

  it("a convolution has its filters and feature maps the right way round", function()
    local net = neural.train(digits, { layers = { neural.conv(1, { 1, 2 }), neural.dense(10, "softmax") }, epochs = 1 })
    net:set_layer(1, { weights = { { { { -1, 1 } } } }, biases = { 0 } })
    local filter, signed = shows(net, { view = "filters" }).images[1], palette.shading(-1, 1)
    assert.same(
      { 2, 1, signed.colour(-1), signed.colour(1) },
      { filter.width, filter.height, filter.colour(1, 1), filter.colour(2, 1) }
    )
    local map = shows(net, { view = "maps", data = digits, row = 1 }, "The input", "Layer 1: conv").panels[2].images[1]
    assert.same({ 7, 8 }, { map.width, map.height })
    assert.is_true(map.colour(2, 4) & 255 > map.colour(2, 4) >> 16, "the left edge of a 0 is a rise, in blue")
    shows(net, { view = "layers" }, "8×7×1", "3 weights")
    helper.raises(function()
      plot.of(net, { view = "filters", layer = 3 })
    end, "the net has 2 layers")
  end)

  it("a memory has its patterns, and a recall each flip", function()
    local memory = neural.hopfield({ "##.\n#.." })
    local image = shows(memory).images[1]
    assert.same(
      { 3, 2, palette.INK, palette.PAPER },
      { image.width, image.height, image.colour(2, 1), image.colour(2, 2) }
    )
    local recall = memory:recall("##.\n#.#", { trace = true })
    shows(recall, nil, "given", "recalled")
    assert.same({ -5, -15 }, shows(recall, { view = "energy" }).layers[1].y)
    assert.matches("Unit 6 has a sum of -5, so it turns off", select(2, views.steps(recall, {}))(2).sentence, 1, true)
  end)

  it("a self-organising map suits its rows", function()
    local map = neural.som(iris, { width = 4, height = 3 })
    assert.equal(4, shows(map, nil, "A: setosa", "commonest class").columns)
    assert.matches("B versicolor", tostring(plot.of(map)))
    shows(map, { view = "distances" }, "neighbours")
    assert.equal(1 + 3 + 4, #shows(neural.som(data.load("moons"), { width = 4, height = 3 }), nil, "units").layers)
    assert.equal(4, #shows(neural.som(digits, { width = 2 })).images)
    shows(neural.compete(iris, { units = 3 }), nil, "3 clusters")
  end)
end)
