-- Which pictures each neural thing has.
local memories = require("moonlab.neural.views.memories")
local nets = require("moonlab.neural.views.nets")
local som = require("moonlab.neural.views.som")
local units = require("moonlab.neural.views.units")

local STREAM = { { "curves", nets.curves }, { "layers", nets.layers } }

return {
  Unit = { { "net", units.unit }, { "regions", units.half_plane }, { "output", units.output } },
  Layered = { { "net", units.layered }, { "regions", units.regions } },
  Perceptron = {
    { "regions", units.boundary },
    { "filters", units.filters },
    { "net", units.perceptron },
    { "curves", units.mistakes },
  },
  Net = {
    { "net", nets.wiring },
    { "curves", nets.curves },
    { "layers", nets.layers },
    { "filters", nets.filters },
    { "maps", nets.maps },
  },
  Text = STREAM,
  Sequence = STREAM,
  Hopfield = { { "patterns", memories.patterns }, { "weights", memories.weights } },
  Recall = { { "patterns", memories.recall }, { "energy", memories.energy } },
  Map = {
    { "images", som.images },
    { "centres", som.centres },
    { "classes", som.classes },
    { "distances", som.distances },
    { "curves", som.curves },
  },
}
