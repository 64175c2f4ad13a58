-- Writes gallery.md and its pictures. Usage: moonlab scripts/tools/gallery.lua FOLDER [svg|png]
-- Each picture is made by the code that stands under it.
local files = require("moonlab.support.files")

local folder, ending = assert(arg[1], "usage: moonlab scripts/tools/gallery.lua FOLDER [svg|png]"), arg[2] or "svg"
local page = {
  "# Gallery",
  "Each picture is what `plot.save(thing, path)` writes for the `thing` above it. [plot.md](plot.md) lists the views.",
  "<!-- Written by scripts/tools/gallery.lua. -->",
}

local EXPERIMENT = [[
return {
  title = "Mutation rate",
  grid = { rate = { 0.001, 0.01, 0.1 }, size = { 20, 60 } },
  seeds = 5,
  run = function(p)
    local r, best = ga.evolve(ga.load("onemax"), { mutation_rate = p.rate, population = p.size, generations = 40 }), {}
    for i, record in ipairs(r.history) do
      best[i] = record.best
    end
    return { fitness = r.fitness, best = best }
  end,
}]]

---@param title string
local function section(title)
  page[#page + 1] = "## " .. title
end

---@param name string Of the file.
---@param caption string
---@param code string Sets `thing`.
---@param given? table Values that the code may name.
local function picture(name, caption, code, given)
  local scope = setmetatable(given or {}, { __index = _G })
  code = code:gsub("\n$", "")
  require("moonlab").seed(1)
  assert(load(code, "=" .. name, "t", scope))()
  require("moonlab.plot").save(scope.thing, ("%s/gallery/%s.%s"):format(folder, name, ending))
  local entry = "### %s\n\n```lua no-run\n%s\n```\n\n![%s](gallery/%s.%s)"
  page[#page + 1] = entry:format(caption, code, caption, name, ending)
end

files.make_folder(folder .. "/gallery")

section("Search")
picture("romania", "A graph", 'thing = search.load("romania")')
picture("astar", "A* in the order of expansion", 'thing = search.astar(search.load("romania"), { trace = true })')
picture(
  "tiles",
  "The 8-puzzle",
  [[
local puzzle = search.load("tiles", { start = { 1, 2, 3, 0, 4, 6, 7, 5, 8 } })
thing = search.astar(puzzle, { trace = true })
]]
)
picture(
  "maze",
  "The cells that a search explored",
  [=[
local map = search.grid([[
................
....######......
.........#......
.........#..###.
.........#......
....######......
................]])
thing = search.astar(map:problem({ start = { 2, 4 }, goal = { 15, 3 } }), { trace = true })
]=]
)
picture(
  "step",
  "One step of a search, for a slide",
  [[
local route = search.astar(search.load("romania"), { trace = true })
thing = plot.of(route, { step = 3, legend = "below", text_size = 18 })
]]
)
picture("space", "A state space", 'thing = search.explore(search.load("hanoi", { discs = 3 }))')
picture(
  "searches",
  "Searches compared",
  [[
thing = search.compare(search.load("romania"), { "bfs", "dfs", "ucs", "greedy", "astar" })
]]
)

section("Constraints")
picture("australia", "A constraint graph, coloured", 'thing = csp.solve(csp.load("australia"))')
picture(
  "backtracking",
  "Forward checking on four queens",
  [[
local search = csp.solve(csp.load("queens", { size = 4 }), { inference = "forward", trace = true })
thing = plot.of(search, { view = "tree" })]]
)

section("Games")
picture(
  "alphabeta",
  "Alpha-beta pruning",
  [[
thing = minimax.alphabeta(minimax.tree({ { 3, 12, 8 }, { 2, 4, 6 }, { 14, 5, 2 } }), { trace = true })
]]
)
picture(
  "tictactoe",
  "The end of a game of tic-tac-toe",
  [[
local game = minimax.load("tictactoe")
local state = game.start
for _, move in ipairs({ 1, 5, 9, 2, 8, 7 }) do
  state = game.result(state, move)
end
thing = minimax.plain(game, { state = state, trace = true })
]]
)
picture("mcts", "Where Monte Carlo search spent its playouts", 'thing = minimax.mcts(minimax.load("connect4"))')
picture(
  "tournament",
  "A tournament",
  [[
local players = { random = minimax.player("random"), mcts = minimax.player("mcts", { playouts = 30 }),
  perfect = minimax.player("best") }
thing = minimax.tournament(minimax.load("tictactoe"), { players = players, games = 20 })
]]
)

section("Trees and proofs")
picture("restaurant", "A decision tree", 'thing = tree.id3(data.load("restaurant"))')
picture("cart", "A tree over numbers", 'thing = tree.cart(data.load("iris"), { depth = 3 })')
picture("forest", "What a forest relies on", 'thing = tree.forest(data.load("iris"))')
picture("proof", "A proof", 'thing = logic.load("blocks"):proof("above(a, c)")')

section("Probability")
picture("burglary", "A Bayes net", 'thing = prob.load("burglary")')

section("Tensors")
picture(
  "gradients",
  "A computation, with its values and gradients",
  [[
local x = tensor.new(2, { learn = true, name = "x" })
local y = tensor.new(-3, { learn = true, name = "y" })
thing = tensor.graph((x * y + x) ^ 2)]]
)

section("Neural nets by hand")
picture(
  "unit",
  "A unit and its half-plane",
  [[
local AND = neural.unit({ weights = { 1, 1 }, threshold = 1.5 })
thing = plot.panels({ plot.of(AND, { title = "" }), plot.of(AND, { view = "regions" }) })
]]
)
picture(
  "xor",
  "XOR in two layers",
  [[
local XOR = neural.layered({
  { { weights = { 1, -1 }, threshold = 0.5 }, { weights = { -1, 1 }, threshold = 0.5 } },
  { { weights = { 1, 1 }, threshold = 0.5 } },
})
thing = plot.panels({ XOR, plot.of(XOR, { view = "regions" }) })
]]
)
picture(
  "region",
  "Two hidden layers for a union",
  [[
local net = neural.region({ { 0, 0 }, { 4, 0 }, { 1, 3 } }, { { 3, 3 }, { 6, 2 }, { 6, 5 }, { 4, 6 } })
thing = plot.of(net, { view = "regions" })
]]
)
picture(
  "perceptron",
  "A perceptron's boundary",
  [[
local petals = data.load("iris"):select({ "petal_length", "petal_width", "species" })
thing = neural.perceptron(petals:filter(function(row) return row.species ~= "virginica" end))
]]
)
picture(
  "hopfield",
  "A Hopfield memory",
  [[
local T, O = "#######\n...#...\n...#...\n...#...\n...#...", "#######\n#.....#\n#.....#\n#.....#\n#######"
local memory = neural.hopfield({ T, O })
thing = plot.panels({ memory, memory:recall(memory:damage(O, 6)) })
]]
)
picture("som", "A self-organising map", 'thing = neural.som(data.load("iris"), { width = 8, height = 6 })')
picture(
  "chain",
  "A chain of units among its rows",
  'thing = neural.som(data.load("moons"), { width = 24, height = 1 })'
)
picture("prototypes", "A map of digits", 'thing = neural.som(data.load("digits"), { width = 10, height = 6 })')

section("Trained nets")
picture(
  "net",
  "A small net with its weights",
  [[
thing = neural.train(data.load("xor"), { layers = { neural.dense(3, "tanh"), neural.dense(1, "sigmoid") } })
]]
)
picture(
  "iris_net",
  "A larger one",
  [[
thing = neural.train(data.load("iris"), { layers = { neural.dense(8, "relu"), neural.dense(3, "softmax") } })
]]
)
picture(
  "curves",
  "Training and validation curves",
  [[
local train, held_out = data.load("moons", { noise = 0.3, rows = 400 }):split(0.12)
local layers = { neural.dense(64, "relu"), neural.dense(64, "relu"), neural.dense(2, "softmax") }
thing = neural.train(train, { layers = layers, validation = held_out, epochs = 60, rate = 0.001, batch = 48 })
]]
)
picture(
  "spirals",
  "Decision regions",
  [[
local d = data.load("spirals")
local layers = { neural.dense(32, "tanh"), neural.dense(32, "tanh"), neural.dense(2, "softmax") }
thing = plot.regions(neural.train(d, { layers = layers, epochs = 400, rate = 0.01 }), d)
]]
)
picture(
  "filters",
  "Layers, filters and feature maps",
  [[
local d = data.load("digits")
local layers = { neural.conv(8, 3, "relu"), neural.pool(2), neural.dense(10, "softmax") }
local net = neural.train(d, { layers = layers, epochs = 20 })
thing = plot.panels({ plot.of(net, { view = "layers" }), plot.of(net, { view = "filters" }),
  plot.of(net, { view = "maps", data = d, row = 4 }) }, { columns = 1 })
]]
)
picture(
  "attention",
  "Where a transformer's heads attend",
  [[
local words, lines = { "cat", "dog", "hen", "fox", "owl", "pig", "ram", "bee", "elk", "yak" }, {}
for i = 1, 500 do
  local word = words[math.random(#words)]
  lines[i] = word .. " " .. word:reverse() .. "\n"
end
local settings = { cell = "transformer", blocks = 1, heads = 2, hidden = 32, sequence = 16, steps = 400 }
thing = neural.text(table.concat(lines), settings):attention("fox xof\nhen neh")
]]
)

section("Learning")
picture("digits", "A dataset of images", 'thing = data.load("digits")')
picture("neighbours", "The regions of any model", 'thing = learn.knn(data.load("blobs", { noise = 1.5 }), { k = 5 })')
picture("fit", "A fitted curve", 'thing = learn.polynomial(data.load("wave", { rows = 30 }), { degree = 5 })')
picture("clusters", "Clusters", 'thing = learn.kmeans(data.load("blobs"), { k = 3 })')
picture("margin", "An SVM's margin and support vectors", 'thing = learn.svm(data.load("moons"), { c = 10 })')
picture("dendrogram", "Hierarchical clusters", 'thing = learn.hierarchy(data.load("iris"), { k = 3 })')
picture("learning", "A learning curve", 'thing = learn.curve(tree.cart({ depth = 3 }), data.load("iris"))')
picture("confusion", "A confusion matrix", 'thing = learn.confusion(learn.bayes, data.load("digits"))')

section("Evolution and reinforcement")
picture("evolution", "Progress", 'thing = ga.evolve(ga.load("onemax"), { generations = 60 })')
picture("tour", "A tour", 'thing = ga.evolve(ga.load("salesman"), { generations = 300, crossover = "edge" })')
picture(
  "methods",
  "Methods compared",
  'thing = ga.compare(ga.load("rosenbrock", { size = 5 }), { methods = { "cmaes", "differential", "evolve" } })'
)
picture("front", "A front of two objectives", 'thing = ga.pareto(ga.load("zdt1"))')
picture("formula", "An evolved formula", 'thing = ga.evolve(ga.load("formula"), { target = 1e-20 }).best')
picture("policy", "A policy on its grid", 'thing = rl.value_iteration(rl.load("textbook"))')
picture("q", "The q of each action", 'thing = plot.of(rl.value_iteration(rl.load("textbook")), { view = "q" })')
picture(
  "bandits",
  "Bandits compared",
  [[
local results = {}
for i, method in ipairs({ "epsilon", "ucb", "thompson" }) do
  results[i] = rl.bandit({ 0.3, 0.5, 0.6 }, { method = method, pulls = 5000, runs = 100 })
end
thing = plot.overlay(results)
]]
)
picture(
  "steepest",
  "A step of steepest ascent",
  [[
local climb = ga.climb(ga.load("queens", { free = true }), { steepest = true, restarts = 0, trace = true })
thing = plot.of(climb, { step = 1 })
]]
)
picture(
  "cliff",
  "Q-learning on the cliff",
  [[
local result = rl.q_learning(rl.load("cliff"), { episodes = 500 })
thing = plot.panels({ result, plot.of(result, { view = "progress", height = 260 }) }, { columns = 1 })
]]
)

section("Charts")
picture(
  "charts",
  "Lines, bars, a histogram and a heat map",
  [[
local iris = data.load("iris")
thing = plot.panels({
  plot.line({ squares = { 1, 4, 9, 16, 25 }, cubes = { 1, 8, 27, 64, 125 } }, { log_y = true }),
  plot.bar(tree.gains(data.load("restaurant")), { y_label = "gain" }),
  plot.histogram(iris:column("petal_length"), { x_label = "petal length" }),
  plot.heatmap({ { 1, 0.9, -0.4 }, { 0.9, 1, -0.1 }, { -0.4, -0.1, 1 } }),
}, { width = 420, height = 300 })
]]
)
picture(
  "boxes",
  "A box plot",
  [[
local iris = data.load("iris")
thing = plot.box({ length = iris:column("sepal_length"), width = iris:column("sepal_width") }, { y_label = "cm" })
]]
)

section("Experiments")
local scratch <close> = files.temporary_folder()
files.write(scratch.path .. "/mutation.lua", EXPERIMENT)
local programs = require("moonlab.process.programs")
local swept =
  programs.run({ programs.moonlab(), "sweep", scratch.path .. "/mutation.lua", "--out", scratch.path .. "/runs" })
assert(swept.code == 0, swept.errors)
picture("sweep", "A sweep", 'thing = require("moonlab.sweep").summary(runs)', { runs = scratch.path .. "/runs" })

files.write(folder .. "/gallery.md", table.concat(page, "\n\n") .. "\n")
