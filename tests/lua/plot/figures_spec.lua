local files = require("moonlab.support.files")
local helper = require("support.helper")
local pictures = require("moonlab.plot.pictures")
local views = require("moonlab.plot.choose")

local function figure_of(thing, settings)
  return pictures.figure(plot.of(thing, settings).picture)
end

local function find(figure, field, value)
  for _, shape in ipairs(figure) do
    if shape[field] == value then
      return shape
    end
  end
  return nil
end

local function sentences(thing)
  local count, step_at = views.steps(thing, { nodes = 60 })
  local all = {}
  for i = 1, count do
    all[i] = step_at(i).sentence
  end
  return table.concat(all, "\n")
end

local lines = plot.line({ a = { 1, 4, 9 }, b = { 2, 3, 4 } }, { x_label = "size" })
local route = search.astar(search.load("romania"), { trace = true })

describe("a figure for a slide", function()
  it("has text of the size that was asked for, on axes that keep their size", function()
    local figure = figure_of(lines, { text_size = 28, legend = "none" })
    assert.same({ 28, 640, 400 }, { find(figure, "text", "size").size, figure.width, figure.height })
    assert.equal(21, find(figure_of(route, { text_size = 21 }), "text", "Arad").size)
    assert.equal(21, find(figure_of(plot.panels({ lines, route }), { text_size = 21 }), "text", "size").size)
  end)

  it("has its legend where it was asked for", function()
    for place, half in pairs({
      right = { true, false },
      above = { false, false },
      below = { false, true },
      ["top left"] = { false, false },
      ["top right"] = { true, false },
      ["bottom left"] = { false, true },
      ["bottom right"] = { true, true },
    }) do
      local figure = figure_of(lines, { legend = place })
      local key = find(figure, "text", "a")
      assert.same(half, { key.x > 0.6 * figure.width, key.y > figure.height / 2 }, place)
      assert.equal(place == "right", figure.width > 640, place)
    end
    assert.is_nil(find(figure_of(lines, { legend = "none" }), "text", "a"))
  end)

  it("takes colours for series, legends, classes and scales, and leaves the chart as it was", function()
    local function has(thing, colours, field)
      return find(figure_of(thing, { colours = colours }), field or "fill", 0x112233) ~= nil
    end
    assert.is_true(has(lines, { "#123" }, "stroke") and has(lines, { b = "#112233" }, "stroke"))
    assert.is_true(has(route, { frontier = "#123" }))
    assert.is_true(has(tree.id3(data.load("restaurant")), { Yes = "#123" }))
    assert.is_true(has(plot.heatmap({ { 1, 2 } }), { "white", "#123" }))
    assert.is_true(has(plot.panels({ route, lines }), { a = "#123" }))
    assert.is_false(has(lines, nil, "stroke") or has(route))
  end)

  it("names its series, in an overlay too", function()
    assert.matches("● x   ■ y", tostring(plot.of(lines, { names = { "x", "y" } })), 1, true)
    assert.matches("● a   ■ y", tostring(plot.of(lines, { names = { b = "y" } })), 1, true)
    local runs = {}
    for i, name in ipairs({ "first", "second" }) do
      runs[i] = plot.of(ga.evolve(ga.load("onemax"), { generations = 2 }), { name = name })
      runs[i + 2] = plot.of(rl.value_iteration(rl.load("textbook")), { name = name })
    end
    assert.matches("● first   ■ second", tostring(plot.overlay({ runs[1], runs[2] })), 1, true)
    assert.matches("● first   ■ second", tostring(plot.overlay({ runs[3], runs[4] })), 1, true)
    assert.matches("● fit", tostring(plot.line({ 1, 2 }, { name = "fit" })), 1, true)
  end)

  it("shows one step with its sentence and table, in every format", function()
    local shown = tostring(plot.of(route, { step = 3 }))
    assert.matches("Step 3 of 7.*expands Sibiu.*Rimnicu Vilcea +220 +193 +413", shown)
    assert.not_matches("Pitesti", shown)
    assert.matches("Step 7 of 7.*costs 418", tostring(plot.of(route, { step = -1 })))
    local figure, path = figure_of(route, { step = 1 }), helper.folder() .. "/step."
    assert.is_table(find(figure, "text", "f 366") and find(figure, "text", "366"))
    for _, ending in ipairs({ "png", "pdf", "svg", "html" }) do
      plot.save(route, path .. ending, { step = 2, text_size = 20 })
    end
    assert.not_matches("<nav>", files.read(path .. "html"))
  end)

  it("puts nodes at their positions, with y upwards, and clear of each other", function()
    local map = figure_of(search.load("romania"))
    local arad, iasi, giurgiu = find(map, "text", "Arad"), find(map, "text", "Iasi"), find(map, "text", "Giurgiu")
    assert.is_true(arad.x < giurgiu.x and giurgiu.x < iasi.x and iasi.y < arad.y and arad.y < giurgiu.y)
    local edges = { { "S", "A" }, { "A", "S" }, { "A", "A" }, { "A", "G" }, { "A", "G", 2 } }
    local graph = search.graph({ edges = edges, start = "S", goal = "G", directed = true })
    for _, unit in ipairs({ 1e-9, 1, 1e9 }) do
      local figure = figure_of(graph, { positions = { S = { 0, 0 }, A = { unit, 0 }, G = { 3 * unit, 0 } } })
      local s, a, g = find(figure, "text", "S"), find(figure, "text", "A"), find(figure, "text", "G")
      assert.near(2 * (a.x - s.x), g.x - a.x, 0.01)
      assert.is_true(a.x - s.x > 40 and figure.width < 400)
    end
    plot.save(graph, helper.folder() .. "/a.png", { positions = { S = { 0, 0 }, A = { 0, 0 }, G = { 0, 0 } } })
  end)

  it("keeps tic-tac-toe to depth 2 narrow enough", function()
    local figure = figure_of(minimax.plain(minimax.load("tictactoe"), { depth = 2, trace = true }), { nodes = 82 })
    assert.is_true(figure.width < 1400 and figure.height < 1000)
  end)

  it("does not count a class of 0 as a number of rows", function()
    assert.matches("2 in class 0,? +2 in class 1", tostring(plot.of(tree.id3(data.load("xor")))))
  end)
end)

describe("a box plot", function()
  -- As numpy.percentile and matplotlib's boxplot give them.
  it("has quartiles, whiskers and outliers", function()
    local chart = plot.box({ 7, 1, 30, 3, 2, 0 / 0, 4, 6, 5, -20, 8 })
    local expected = { lower = 2.25, median = 4.5, upper = 6.75, low = 1, high = 8, outliers = { -20, 30 } }
    assert.same(expected, chart.picture.layers[1].boxes[1])
    assert.matches("· +├.*█.*┤ +·.*Left out: 1 value", tostring(chart))
  end)

  it("takes lists of two values, empty ones and extreme ones", function()
    local chart = plot.box({ { 1, 3 }, {}, { -1.7e308, 1.7e308 }, { 5 } }, { labels = { "a", "b" } })
    assert.same({ { "a", "b", "3", "4" }, 2 }, { chart.picture.names, chart.picture.layers[1].boxes[1].median })
    plot.save(chart, helper.folder() .. "/boxes.png", { log_y = true })
  end)
end)

describe("the steps of", function()
  it("alpha-beta name what the picture shows, and end with the best move", function()
    local said = sentences(minimax.alphabeta(minimax.tree({ { 3, 12 }, { 2, 4 } }), { trace = true }))
    assert.matches("At C, α = 3 has reached β = 2.-prunes the leaf 4 under C%..*The best move is to B%.$", said)
    local game = minimax.alphabeta(minimax.load("tictactoe"), { depth = 2, trace = true })
    assert.matches("prunes the position after %d from C%..*The best move is 5, to F%.$", sentences(game))
    assert.matches("F: 0.1", tostring(plot.of(game)), 1, true)
  end)

  it("a search on a grid mark the expanded cell, among coordinates", function()
    local result = search.bfs(search.grid("S..\n..G"):problem(), { trace = true })
    local picture = plot.of(result, { step = 3 }).picture
    assert.same({ result.order[2], { "1", "2", "3" } }, { picture.current, picture.column_names })
  end)

  it("value iteration work out the value that each sweep gave", function()
    local result = rl.value_iteration(rl.load("textbook", { discount = 0.9 }), { sweeps = 6, trace = true })
    local count, step_at = views.steps(result, {})
    assert.equal(8, count)
    for sweep = 1, 6 do
      local step = step_at(sweep + 1)
      local best = math.max(step.rows[1][3], step.rows[2][3], step.rows[3][3], step.rows[4][3])
      local value = rl.value_iteration(result.world, { sweeps = sweep }):value(step.picture.current)
      assert.near(value, best, 1e-12)
    end
    assert.matches("Round 2%.", sentences(rl.policy_iteration(result.world, { trace = true })))
    local taxi = rl.value_iteration(rl.load("taxi"), { sweeps = 3, trace = true })
    assert.matches("first%s16%sof", tostring(plot.of(taxi, { step = 3 })))
  end)

  it("Q-learning add up to the q values that it ends with", function()
    local result = rl.q_learning(rl.load("textbook"), { episodes = 8, rate = 0.5, trace = true, seed = 2 })
    local last_update = plot.of(result, { step = result.steps + 1 }).picture.text()
    for line in plot.of(result, { view = "q" }).picture.text():gmatch("\n([^\n]+)") do
      assert.matches(line:gsub(" +", " "), (last_update:gsub(" +", " ")), 1, true)
    end
    local corridor = rl.q_learning(rl.grid("S+", { move = 0 }), { episodes = 9, rate = 0.5, trace = true, seed = 1 })
    assert.matches("right earns 1 and leads to {2, 1}.-from 0%.5 to 0%.75%.", sentences(corridor))
  end)

  it("a grid's q values stand in the quarters of their actions", function()
    local sides = plot.of(rl.value_iteration(rl.load("textbook")), { view = "q" }).picture.sides(3, 2)
    assert.same({ "0.66", true, "−0.69" }, { sides[1].text, sides[1].bold, sides[2].text })
  end)

  it("k-means lead to its clusters, and a trace changes nothing", function()
    local iris = data.load("iris")
    for seed = 1, 10 do
      local settings = { k = 4, restarts = 3, seed = seed, scale = "standard" }
      local plain = learn.kmeans(iris, settings)
      settings.trace = true
      local traced = learn.kmeans(iris, settings)
      local trace = traced.trace
      local last = trace[#trace]
      assert.same({ plain.centres, plain.labels, 0 }, { last.centres, last.labels, last.moved })
      assert.equal(plain.iterations + 1, #trace)
      for i = 2, #trace do
        local sum = 0
        for row, width in ipairs(iris:column("petal_width")) do
          sum = sum + (trace[i - 1].labels[row] == 1 and width or 0)
        end
        assert.near(sum / trace[i - 1].sizes[1], trace[i].centres[1].petal_width, 1e-9)
        assert.is_true(trace[i].inertia <= trace[i - 1].inertia)
      end
      assert.matches("^It starts with 4 centres.*has settled", sentences(traced))
    end
    assert.matches("has settled", sentences(learn.kmeans(iris, { columns = { "petal_width" }, trace = true })))
  end)
end)

describe("plot explains", function()
  local game = minimax.best(minimax.load("eleven"))
  for message, case in pairs({
    ['The view "tree" needs a run of minimax.plain or minimax.alphabeta with trace = true.\nIt has "line".'] = {
      game,
      { view = "tree" },
    },
    ['has no view "pie".\nIt has "line".'] = { game, { view = "pie" } },
    ["has no steps. Run it with trace = true."] = { game, { step = 1 } },
    ["step is 8, and the run has 7 steps"] = { route, { step = 8 } },
    ['colours has "fronteir", which is not in the legend. Did you mean "frontier"?'] = {
      route,
      { colours = { fronteir = "red" } },
    },
    ['colours such as "#0072b2"'] = { lines, { colours = { "reddish" } } },
    ["has 2 series, and names lists 1"] = { lines, { names = { "a" } } },
    ['positions has no { x, y } for the node "Sibiu"'] = { route, { positions = { Arad = { 0, 0 } } } },
    ["this picture has none"] = { lines, { positions = {} } },
  }) do
    it(message, function()
      helper.raises(function()
        plot.of(case[1], case[2])
      end, message)
    end)
  end
end)
