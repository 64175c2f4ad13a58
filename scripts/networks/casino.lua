-- The occasionally dishonest casino of Durbin, Eddy, Krogh and Mitchison (1998). Its loaded die favours the six.
local options = require("moonlab.support.options")
local prob = require("moonlab.prob")

return function(given)
  options.check("casino", given, {})
  return prob.hmm({
    states = { "fair", "loaded" },
    symbols = 6,
    transitions = { { 0.95, 0.05 }, { 0.1, 0.9 } },
    emissions = { { 1 / 6, 1 / 6, 1 / 6, 1 / 6, 1 / 6, 1 / 6 }, { 0.1, 0.1, 0.1, 0.1, 0.1, 0.5 } },
  })
end
