-- Russell and Norvig's umbrella world. A guard underground guesses the weather from the director's umbrella.
local options = require("moonlab.support.options")
local prob = require("moonlab.prob")

return function(given)
  options.check("umbrella", given, {})
  return prob.hmm({
    states = { "rain", "sun" },
    symbols = { "umbrella", "none" },
    start = { 0.5, 0.5 },
    transitions = { { 0.7, 0.3 }, { 0.3, 0.7 } },
    emissions = { { 0.9, 0.1 }, { 0.2, 0.8 } },
  })
end
