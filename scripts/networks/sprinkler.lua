-- Russell and Norvig's lawn. Clouds bring rain and keep the sprinkler off, and either wets the grass.
local options = require("moonlab.support.options")
local prob = require("moonlab.prob")

return function(given)
  options.check("sprinkler", given, {})
  return prob.network({
    { "Cloudy", table = { { 0.5 } } },
    { "Sprinkler", parents = { "Cloudy" }, table = { { true, 0.1 }, { false, 0.5 } } },
    { "Rain", parents = { "Cloudy" }, table = { { true, 0.8 }, { false, 0.2 } } },
    {
      "WetGrass",
      parents = { "Sprinkler", "Rain" },
      table = { { true, true, 0.99 }, { true, false, 0.9 }, { false, true, 0.9 }, { false, false, 0 } },
    },
  })
end
