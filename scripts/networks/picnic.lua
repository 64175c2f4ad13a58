-- A decision: where to hold a picnic. The forecast says something about the weather, if you wait for it.
local options = require("moonlab.support.options")
local prob = require("moonlab.prob")

return function(given)
  options.check("picnic", given, {})
  return prob.network({
    { "Weather", values = { "dry", "wet" }, table = { { 0.7, 0.3 } } },
    {
      "Forecast",
      parents = { "Weather" },
      values = { "good", "bad" },
      table = { { "dry", 0.8, 0.2 }, { "wet", 0.1, 0.9 } },
    },
    { "Place", values = { "park", "indoors" }, decision = true },
    {
      "Fun",
      parents = { "Place", "Weather" },
      utility = { { "park", "dry", 100 }, { "park", "wet", 0 }, { "indoors", "dry", 40 }, { "indoors", "wet", 60 } },
    },
  })
end
