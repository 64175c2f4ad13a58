-- A Markov chain of the weather from day to day, beginning with sun.
local options = require("moonlab.support.options")
local prob = require("moonlab.prob")

return function(given)
  options.check("weather", given, {})
  return prob.chain({
    states = { "sun", "cloud", "rain" },
    start = { sun = 1 },
    transitions = {
      sun = { sun = 0.8, cloud = 0.2 },
      cloud = { sun = 0.4, cloud = 0.3, rain = 0.3 },
      rain = { cloud = 0.3, rain = 0.7 },
    },
  })
end
