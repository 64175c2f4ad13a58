-- Lauritzen and Spiegelhalter's chest clinic (1988), whose numbers are made up. A patient is short of breath.
local options = require("moonlab.support.options")
local prob = require("moonlab.prob")

return function(given)
  options.check("asia", given, {})
  return prob.network({
    { "Asia", table = { { 0.01 } } },
    { "Smoker", table = { { 0.5 } } },
    { "Tuberculosis", parents = { "Asia" }, table = { { true, 0.05 }, { false, 0.01 } } },
    { "Cancer", parents = { "Smoker" }, table = { { true, 0.1 }, { false, 0.01 } } },
    { "Bronchitis", parents = { "Smoker" }, table = { { true, 0.6 }, { false, 0.3 } } },
    { "Either", parents = { "Tuberculosis", "Cancer" }, table = { { false, false, 0 } }, default = { 1 } },
    { "XRay", parents = { "Either" }, table = { { true, 0.98 }, { false, 0.05 } } },
    {
      "Breathless",
      parents = { "Either", "Bronchitis" },
      table = { { true, true, 0.9 }, { true, false, 0.7 }, { false, true, 0.8 }, { false, false, 0.1 } },
    },
  })
end
