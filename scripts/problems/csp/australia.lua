-- The map of Australia, from Russell and Norvig: colour each region so that no neighbours match.
local csp = require("moonlab.csp")
local errors = require("moonlab.support.errors")
local options = require("moonlab.support.options")

local OPTIONS = {
  colours = options.list(options.any(), { "red", "green", "blue" }),
  given = options.table({}), -- regions whose colour is settled, such as { WA = "red" }
}

local BORDERS = {
  { "WA", "NT" },
  { "WA", "SA" },
  { "NT", "SA" },
  { "NT", "Q" },
  { "SA", "Q" },
  { "SA", "NSW" },
  { "SA", "V" },
  { "Q", "NSW" },
  { "NSW", "V" },
}

---@param given? table
---@return moonlab.csp.Problem
return function(given)
  local chosen = options.check('csp.load("australia")', given, OPTIONS)
  local map = {
    variables = { "WA", "NT", "Q", "NSW", "V", "SA", "T" },
    domains = {},
    constraints = {},
    positions = {
      WA = { 0, 2.6 },
      NT = { 1.4, 3.6 },
      Q = { 3, 3.4 },
      NSW = { 3.5, 2.1 },
      V = { 2.8, 1 },
      SA = { 1.6, 2.1 },
      T = { 3, 0 },
    },
  }
  for _, region in ipairs(map.variables) do
    map.domains[region] = { table.unpack(chosen.colours) }
  end
  for i, border in ipairs(BORDERS) do
    map.constraints[i] = csp.different(border)
  end
  local models = require("moonlab.csp.model")
  models.places(models.read('csp.load("australia")', map), chosen.given, "given") -- explains a misspelt name
  for _, region in ipairs(errors.names(chosen.given)) do
    map.domains[region] = { chosen.given[region] }
  end
  return map
end
