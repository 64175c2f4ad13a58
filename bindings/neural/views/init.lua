-- Which pictures each neural thing has.
local attention = require("moonlab.neural.views.attention")
local memories = require("moonlab.neural.views.memories")
local nets = require("moonlab.neural.views.nets")
local som = require("moonlab.neural.views.som")
local units = require("moonlab.neural.views.units")

local CURVES = { "curves", nets.curves, needs = "a history of training, which a new or a loaded net lacks" }
local TWO_INPUTS = "just two inputs"
local STREAM = { CURVES, { "layers", nets.layers } }

return {
  Unit = { { "net", units.unit }, { "regions", units.half_plane, needs = TWO_INPUTS }, { "output", units.output } },
  Layered = { { "net", units.layered }, { "regions", units.regions, needs = TWO_INPUTS } },
  Perceptron = {
    { "regions", units.boundary, needs = "just two inputs that are numbers, and rows to draw them over" },
    { "filters", units.filters, needs = "inputs that are images" },
    { "net", units.perceptron },
    { "curves", units.mistakes },
  },
  Net = {
    { "net", nets.wiring, needs = "a dense layer" },
    CURVES,
    { "layers", nets.layers },
    { "filters", nets.filters, needs = "a convolution, or a dense layer that sees an image; layer = n picks one" },
    { "maps", nets.maps, needs = "a net that sees an image; for the outputs of one layer, give layer = n" },
  },
  Attention = { { "heads", attention.heads } },
  Text = STREAM,
  Sequence = STREAM,
  Hopfield = { { "patterns", memories.patterns }, { "weights", memories.weights } },
  Recall = { { "patterns", memories.recall }, { "energy", memories.energy } },
  Map = {
    { "images", som.images, needs = "rows that are images" },
    { "centres", som.centres, needs = "rows with two columns of numbers" },
    { "classes", som.classes, needs = "a grid of units, and rows with a few classes" },
    { "distances", som.distances },
    { "curves", som.curves },
  },
}
