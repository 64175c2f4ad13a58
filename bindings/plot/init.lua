---Pictures of results, models and numbers: in the terminal, as files, and as pages that step through a run.
---@class moonlab.plot
local M = {}

local chart = require("moonlab.plot.chart")
local declare = require("moonlab.support.declare")
local errors = require("moonlab.support.errors")
local options = require("moonlab.support.options")
local views = require("moonlab.plot.choose")
require("moonlab.plot.numbers")

local THING = { "thing", "any", "A result, a model, a dataset or a chart." }
local THINGS = options.list(options.any())

local DRAWING = options.merge(chart.LOOKS, {
  view = options.string():describe('Another picture than the usual one, such as "regions" or "filters".'),
  data = chart.DATASET:describe("The rows to draw a model over; by default those that it was trained on."),
  row = options
    .either(options.integer(1), options.table())
    :describe("The input for a net's feature maps; the first row by default."),
  layer = options.integer(1):describe("The layer for a net's filters or feature maps."),
  nodes = options.integer(1, 1000, 60):describe("The most nodes of a graph or a tree to draw, up to 1,000."),
  positions = require("moonlab.plot.positions").OPTION:describe("Where each node of a graph stands, with y upwards."),
  step = options.integer():describe("Draw this step of a traced run, as its page numbers them; -1 is the last."),
})

---@param caller string
---@param thing any
---@param given table?
---@return table picture
local function picture_of(caller, thing, given)
  local settings = options.check(caller, given, DRAWING)
  local picture = (settings.step and views.step_picture or views.picture)(caller, thing, settings)
  if settings.positions then
    picture = require("moonlab.plot.positions").apply(caller, picture, settings.positions)
  end
  return chart.restyled(picture, settings)
end

declare.call({
  name = "plot.show",
  help = "Draws a result, a model, a dataset or a chart in the terminal.",
  example = 'plot.show(tree.id3(data.load("restaurant")))',
  takes = { THING },
  options = DRAWING,
  run = function(thing, settings)
    local picture, display = picture_of("plot.show", thing, settings), require("moonlab.plot.display")
    if display.show then
      return display.show(picture, thing, settings)
    end
    local width = math.max(30, math.min(require("moonlab.native.system").terminal(1) or 80, 110))
    local screen = { width = width, coloured = require("moonlab.support.colour").wanted() }
    print(require("moonlab.plot.terminal").text(picture, screen))
  end,
})

declare.call({
  name = "plot.save",
  help = "Writes a picture in the format that the ending names: .svg, .png, .pdf, .txt, .dot for a graph or a tree,\n"
    .. "or .html for a page, which steps through a traced run.",
  example = 'plot.save(tree.id3(data.load("restaurant")), "restaurant.svg")',
  takes = { THING, { "path", options.path } },
  options = DRAWING,
  run = function(thing, path, settings)
    local formats = require("moonlab.plot.formats")
    local write = formats[(path:match("%.(%w+)$") or ""):lower()]
    if not write then
      errors.raise('plot.save: "%s" must end in .%s.', path, table.concat(errors.names(formats), ", ."))
    end
    require("moonlab.support.files").write(path, write(picture_of("plot.save", thing, settings), thing, settings))
  end,
})

declare.call({
  name = "plot.regions",
  help = "The decision regions of a model of two numbers, or the curve of a model of one, over a dataset.",
  example = 'plot.show(plot.regions(tree.cart(data.load("moons"))))',
  takes = {
    { "model", "any", "Anything with `predict(dataset)`." },
    { "data?", chart.DATASET, "By default, what it was trained on." },
  },
  options = chart.LOOKS,
  gives = "moonlab.plot.Chart",
  run = function(model, dataset, settings)
    return chart.new(views.picture("plot.regions", model, { view = "regions", data = dataset }), settings)
  end,
})

declare.call({
  name = "plot.overlay",
  help = "Charts on one pair of axes, such as points and a line through them. The first gives the title and labels.\n"
    .. "Of several runs, such as those of `ga.climb` and `ga.evolve`, it draws one named line each, in the same unit.",
  example = "plot.show(plot.overlay({ plot.scatter({ 1, 4, 9 }), plot.line({ 1, 5, 9 }) }))",
  takes = { { "charts", THINGS, "Charts, or things whose pictures are charts." } },
  options = chart.LOOKS,
  gives = "moonlab.plot.Chart",
  run = function(things, settings)
    local pictures = {}
    for i, thing in ipairs(things) do
      pictures[i] = picture_of("plot.overlay", thing, { log_x = settings.log_x })
    end
    return chart.new(require("moonlab.plot.overlay").join(pictures), settings)
  end,
})

declare.call({
  name = "plot.panels",
  help = "Several pictures side by side. `width` and `height` are those of each.",
  example = "plot.show(plot.panels({ plot.line({ 1, 4, 9 }), plot.bar({ cats = 3, dogs = 5 }) }))",
  takes = { { "things", THINGS } },
  options = options.merge(chart.LOOKS, { columns = options.integer(1, 64):describe("Pictures in a row; 2.") }),
  gives = "moonlab.plot.Chart",
  run = function(things, settings)
    local panels = {}
    for i, thing in ipairs(things) do
      panels[i] = picture_of("plot.panels", thing, { width = settings.width, height = settings.height })
    end
    return chart.new({ form = "panels", panels = panels, columns = settings.columns }, settings)
  end,
})

declare.call({
  name = "plot.of",
  help = "A thing's picture as a chart, with these options fixed: for `overlay` and `panels`.",
  example = 'plot.show(plot.of(tree.cart(data.load("iris")), { view = "importances" }))',
  takes = { THING },
  options = DRAWING,
  gives = "moonlab.plot.Chart",
  run = function(thing, settings)
    return chart.new(picture_of("plot.of", thing, settings))
  end,
})

local ANIMATING = {
  speed = options.number(0.1, 1000):describe("Frames in a second: 2, or 6 with looks."),
  show = options.func():describe("A state as text, in place of the rules' own `show`.", "fun(state: any): string"),
  looks = options.table():describe('For characters of that text, as ["#"] = { shape = "block", colour = "blue" }.'),
  title = options.string():describe("In place of how the run ended."),
}
local RUN = { "run", "any", "A plan, a game's record, an episode, or a list of states." }

declare.call({
  name = "plot.animation",
  help = "A plan, a game or an episode as frames. `plot.save` writes it as a page that plays.",
  example = 'plot.save(plot.animation(search.astar(search.load("pantry"))), "pantry.html")',
  takes = { RUN },
  options = ANIMATING,
  gives = "moonlab.plot.Animation",
  run = function(run, settings)
    return require("moonlab.plot.animation").new("plot.animation", run, settings)
  end,
})

declare.call({
  name = "plot.play",
  help = "Plays a plan, a game or an episode: in the terminal, or as a page in a notebook or a browser.",
  example = 'plot.play(search.bfs(search.load("hanoi")), { speed = 20 })',
  takes = { RUN },
  options = ANIMATING,
  run = function(run, settings)
    local animation = require("moonlab.plot.animation").new("plot.play", run, settings)
    if require("moonlab.plot.display").show then
      return declare.find("plot.show").call(animation)
    end
    return require("moonlab.plot.player")(animation)
  end,
})

return declare.export("plot", M)
