local axes = require("moonlab.plot.axis")
local files = require("moonlab.support.files")
local helper = require("support.helper")
local pictures = require("moonlab.plot.pictures")
local programs = require("moonlab.process.programs")

local NAN, HOSTILE = 0 / 0, [[</text><script>"q" \N &amp; α$(x)]]

local function saved(thing, ending, settings)
  local path = helper.folder() .. "/picture." .. ending
  plot.save(thing, path, settings)
  return files.read(path), path
end

local function assert_within_page(chart)
  local figure = pictures.figure(chart.picture)
  for _, shape in ipairs(figure) do
    local points = shape.points or { shape.x, shape.y }
    if shape.kind == "text" and not shape.turned then
      local width = require("moonlab.plot.figure").measure(shape.text, shape.size, shape.bold)
      local left = shape.x - width * (shape.anchor or 0)
      points = { left, shape.y, left + width, shape.y }
    end
    for i = 1, #points, 2 do
      local inside = points[i] >= 0
        and points[i] <= figure.width
        and points[i + 1] >= 0
        and points[i + 1] <= figure.height
      assert.is_true(inside, moonlab.show(shape):sub(1, 200))
    end
  end
end

describe("a chart", function()
  it("is written in each format, the same every time", function()
    local chart = plot.line({ a = { 1, 4, 9 } }, { title = "Squares" })
    for ending, start in pairs({ svg = "<svg", png = "\137PNG", pdf = "%PDF", html = "<!DOCTYPE", txt = "Squares" }) do
      local bytes = saved(chart, ending)
      assert.equal(start, bytes:sub(1, #start))
      assert.is_true(bytes == saved(chart, ending))
    end
  end)

  it("takes its numbers in each form", function()
    local expected = tostring(plot.line({ 5, 7, 6 }))
    assert.equal(expected, tostring(plot.line({ 1, 2, 3 }, { 5, 7, 6 })))
    assert.equal(expected, tostring(plot.line({ { 1, 5 }, { 2, 7 }, { 3, 6 } })))
    assert.equal(expected, tostring(plot.line({ { y = { 5, 7, 6 } } })))
  end)

  it("stays on its page, whatever the numbers", function()
    moonlab.seed(1)
    local odd =
      { NAN, 1 / 0, -1 / 0, 0, 1.7e308, -1.7e308, 5e-324, 1e15 + 1, 1e15, -3, math.maxinteger, math.mininteger }
    for round = 1, 120 do
      local xs, ys, scale = {}, {}, 10.0 ^ math.random(-12, 12)
      for i = 1, math.random(0, 5) do
        xs[i] = math.random(3) == 1 and odd[math.random(#odd)] or math.random() * scale
        ys[i] = math.random(3) == 1 and odd[math.random(#odd)] or math.random() * scale
      end
      local settings = { log_x = round % 5 == 0, log_y = round % 3 == 0, title = ("long "):rep(round % 40) }
      settings.y_range = round % 7 == 0 and { scale / 4, scale / 2 } or nil
      for _, chart in ipairs({
        plot.line({ x = xs, y = ys, low = xs, high = ys, name = HOSTILE }, settings),
        plot.scatter({ x = xs, y = ys }, settings),
        plot.bar(ys, settings),
        plot.histogram(ys, settings),
        ys[1] and plot.heatmap({ xs, ys }, settings),
      }) do
        assert_within_page(chart)
        assert.is_truthy(utf8.len(tostring(chart)))
      end
    end
  end)

  it("has round ticks", function()
    local function ticks(low, high, log)
      local extent, labels = axes.extent(log), {}
      axes.cover(extent, { low, high })
      for i, tick in ipairs(axes.new(extent, 6, {}).ticks) do
        labels[i] = tick.label
      end
      return table.concat(labels, " ")
    end
    assert.equal("0 0.2 0.4 0.6 0.8", ticks(0, 0.9))
    assert.equal("1 2 3", ticks(1, 3))
    assert.equal("0.001 0.01 0.1 1 10", ticks(0.001, 10, true))
    assert.equal("−20,000 0 20,000 40,000", ticks(-2e4, 5e4))
  end)

  it("counts a histogram's values, and says what it left out", function()
    local picture = plot.histogram({ 1, 2, 2, 4, NAN }).picture
    assert.same({ { 1, 2, 3, 4 }, { 1, 2, 0, 1 } }, { picture.layers[1].x, picture.layers[1].y })
    assert.matches("Left out: 1 value", picture.note, 1, true)
  end)

  it("does not count the empty bins of a logarithmic histogram as left out", function()
    local path = helper.folder() .. "/bins.svg"
    plot.save(plot.histogram({ 1, 1, 2, 9, 9, 9 }, { bins = 8, log_y = true }), path)
    assert.is_nil(require("moonlab.support.files").read(path):find("Left out"))
    plot.save(plot.bar({ 1, 0, -2 }, { log_y = true }), path)
    assert.matches("Left out: 1 value", require("moonlab.support.files").read(path), 1, true)
  end)

  it("bins the logarithms on a logarithmic x axis, and loses no value above 0", function()
    local values = { 0.02, 2, 3, 5, 50, 900, 0, -1 }
    local late = plot.of(plot.histogram(values), { log_x = true })
    for _, chart in ipairs({ plot.histogram(values, { log_x = true }), late }) do
      assert.same({ 1, 0, 3, 1, 1 }, chart.picture.layers[1].y)
      assert.near(10 ^ -1.5, chart.picture.layers[1].x[1], 1e-12)
      assert.matches("Left out: 2 values", chart.picture.note, 1, true)
    end
    local path = helper.folder() .. "/bins.svg"
    plot.save(plot.histogram({ 1, 1, 2, 50, 100, 1000 }), path, { log_x = true })
    assert.is_nil(require("moonlab.support.files").read(path):find("Left out"))
  end)

  it("stays small with many points, and keeps a spike", function()
    local ys = {}
    for i = 1, 1e5 do
      ys[i] = i == 54321 and 100 or math.sin(i)
    end
    assert.is_true(#saved(plot.scatter(ys), "svg") < 2e5)
    local highest = math.huge
    for _, shape in ipairs(pictures.figure(plot.line(ys).picture)) do
      for i = 2, #(shape.points or {}) > 100 and #shape.points or 0, 2 do
        assert.is_true(#shape.points < 6000)
        highest = math.min(highest, shape.points[i])
      end
    end
    assert.is_true(highest < 40)
  end)

  for call, message in pairs({
    [function()
      plot.line({ 1, "two" })
    end] = 'y[2] must be a number, got "two"',
    [function()
      plot.scatter({ 1, 2 }, { 1 })
    end] = "x has 2 values, and y has 1",
    [function()
      plot.heatmap({ { 1, 2 }, { 3 } })
    end] = "row 2 has 1 values",
    [function()
      plot.save(plot.line({ 1 }), "x.gif")
    end] = "must end in .dot, .html",
    [function()
      plot.save(plot.line({ 1 }), "x.dot")
    end] = "only graphs and trees",
    [function()
      plot.show({ 1, 2 })
    end] = "there is no picture of {1, 2}",
    [function()
      plot.show(data.load("iris"), { view = "scater" })
    end] = 'Did you mean "scatter"?',
  }) do
    it("explains: " .. message, function()
      helper.raises(call, "charts_spec.lua:", message)
    end)
  end
end)

describe("users' text", function()
  local graph = search.graph({ edges = { { HOSTILE, "\255\0", 1 } }, start = HOSTILE, goal = "\255\0" })
  local result = search.bfs(graph, { trace = true })

  local function texts_in(svg)
    local run = programs.run({ "xmllint", "--nonet", "--xpath", "string(/)", "-" }, { input = svg })
    assert.equal(0, run.code, run.errors)
    return run.output
  end

  it("stays text in SVG", function()
    assert.matches(HOSTILE, texts_in(saved(plot.bar({ [HOSTILE] = 1 }, { title = HOSTILE }), "svg")), 1, true)
    assert.matches(HOSTILE, texts_in(saved(result, "svg")), 1, true)
  end)

  it("stays text in DOT", function()
    local run = programs.run({ "dot", "-Tsvg" }, { input = saved(result, "dot") })
    assert.matches(HOSTILE, texts_in(run.output), 1, true)
  end)

  it("stays text in a page", function()
    assert.equal(2, select(2, saved(result, "html", { title = HOSTILE }):gsub("<script", "")))
  end)
end)

describe("plot", function()
  it("names Graphviz when it is missing", function()
    local code = "plot.save(tree.id3(data.load 'weather'), 'x.svg')"
    local run = helper.moonlab({ "-e", code }, { environment = { "PATH=/nowhere" }, folder = helper.folder() })
    assert.matches("sudo apt install graphviz", run.errors, 1, true)
  end)

  it("frees its memory when an allocation fails", function()
    local path = helper.folder() .. "/x.pdf"
    helper.fail_each_allocation(function()
      plot.save(plot.heatmap({ { 1 } }), path)
    end)
  end)

  it("runs in stock Lua", function()
    assert.matches("██ 2", helper.stock_lua([[print(require("moonlab.plot").bar{ a = 2 })]]), 1, true)
  end)
end)
