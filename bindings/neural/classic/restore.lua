-- Units, perceptrons, memories and maps from their files, through the checks of what users write.
return {
  Unit = function(fields)
    return require("moonlab.neural.classic.unit").new(fields)
  end,
  Layered = function(fields)
    return require("moonlab.neural.classic.layered").new(fields.layers)
  end,
  Perceptron = require("moonlab.neural.classic.perceptron").restore,
  Hopfield = function(fields)
    return require("moonlab.neural.classic.hopfield").new(fields.patterns)
  end,
  Map = require("moonlab.neural.classic.competition").restore,
}
