-- Pearl's burglar alarm, with Russell and Norvig's numbers. An earthquake can set it off too, and two neighbours
-- may call when they hear it.
local options = require("moonlab.support.options")
local prob = require("moonlab.prob")

return function(given)
  options.check("burglary", given, {})
  return prob.network({
    { "Burglary", table = { { 0.001 } } },
    { "Earthquake", table = { { 0.002 } } },
    {
      "Alarm",
      parents = { "Burglary", "Earthquake" },
      table = { { true, true, 0.95 }, { true, false, 0.94 }, { false, true, 0.29 }, { false, false, 0.001 } },
    },
    { "JohnCalls", parents = { "Alarm" }, table = { { true, 0.9 }, { false, 0.05 } } },
    { "MaryCalls", parents = { "Alarm" }, table = { { true, 0.7 }, { false, 0.01 } } },
  })
end
