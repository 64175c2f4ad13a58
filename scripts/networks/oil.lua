-- Raiffa's oil wildcatter (1968), in thousands of dollars: whether to pay for a test, and then whether to drill.
local options = require("moonlab.support.options")
local prob = require("moonlab.prob")

return function(given)
  options.check("oil", given, {})
  return prob.network({
    { "Oil", values = { "dry", "wet", "soaking" }, table = { { 0.5, 0.3, 0.2 } } },
    { "Test", decision = true },
    {
      "Result",
      parents = { "Test", "Oil" },
      values = { "diffuse", "open", "closed", "none" },
      table = {
        { true, "dry", 0.6, 0.3, 0.1, 0 },
        { true, "wet", 0.3, 0.4, 0.3, 0 },
        { true, "soaking", 0.1, 0.4, 0.5, 0 },
      },
      default = { 0, 0, 0, 1 },
    },
    { "Drill", parents = { "Result" }, decision = true },
    { "Fee", parents = { "Test" }, utility = { { true, -10 }, { false, 0 } } },
    {
      "Profit",
      parents = { "Drill", "Oil" },
      utility = function(drill, oil)
        return drill and ({ dry = -70, wet = 50, soaking = 200 })[oil] or 0
      end,
    },
  })
end
