local csp = require("moonlab.csp")
local helper = require("support.helper")

local function differ(a, b)
  return a ~= b
end

local function with(constraint)
  return { domains = { WA = { "red", "green" }, NT = { "red" }, [1] = { 0.5, 1 } }, constraints = { constraint } }
end

local function of(domains, variables)
  return { domains = domains, variables = variables, constraints = {} }
end

describe("a mistake in a problem", function()
  local CASES = {
    { with(csp.different("WA", "NY")), 'constraint 1 names "NY", which has no domain. Did you mean "NT"?' },
    { with(csp.different("WA", "1")), "Did you mean the number 1?" },
    { with(csp.different("WA", "WA")), 'names "WA" twice' },
    { with(csp.different({ 1 }, { offsets = { 1 } })), "for its offsets, and the domain of 1 holds 0.5" },
    { with(csp.sum({ "WA" }, "==", 1)), 'needs numbers to add, and the domain of "WA" holds "green"' },
    { with(csp.sum({ 1 }, "==", "total")), 'names "total", which has no domain' },
    { with({ "WA", "NT" }), "has no function as its test" },
    { with({ "WA", "NT", differ }), "has a function that is not called test" },
    { with({ "WA", "NT", tset = differ }), "has a function that is not called test" },
    { with({ test = differ }), "must begin with the names of its variables" },
    { with({ nil, "NT", test = differ }), "in quotes and with no gaps" },
    { with({ { "WA", "NT" }, test = differ }), "begins with a list" },
    { with({ "WA", test = differ }), "names 1 variable, and its test has 2 parameters" },
    { with({ "WA", "NT", test = function(both) return both.WA end }), "2 variables, and its test has 1 parameter" },
    { with(differ), "constraint 1 is a function" },
    { { domains = {}, constraints = csp.different("a", "b") }, "Put { } around this one" },
    { { domains = {}, constraints = { a = csp.different() } }, 'it has the key "a"' },
    { { domain = {}, constraints = {} }, 'no "domains". Rename "domain"' },
    { { domains = {}, constraint = {} }, 'no "constraints". Rename "constraint"' },
    { of({ a = 9 }), "For 1 to 9, write csp.range(1, 9)" },
    { of({ a = "red" }), 'must be a list of values, such as { "red" }' },
    { of({ a = { red = true } }), "with no keys, gaps or NaN" },
    { of({ a = { 1, nil, 3 } }), "with no keys, gaps or NaN" },
    { of({ a = { 0 / 0 } }), "with no keys, gaps or NaN" },
    { of({ a = { 1, 2, 1.0 } }), 'the domain of "a" lists 1.0 twice' },
    { of({ [true] = { 1 } }), "the name of a variable must be a string or a number" },
    { of({ a = { 1 }, b = { 1 } }, { "a" }), '"b" has a domain, but is not in the list of variables' },
    { of({ a = { 1 } }, { "a", "a" }), 'names "a" twice' },
    { of({ one = { 1 } }, { "once" }), 'Did you mean "one"?' },
    { { domains = { { 2 ^ 40 } }, constraints = { csp.sum({ 1 }, "<", 0, { weights = { 2 ^ 40 } }) } }, "exact only" },
  }
  for _, case in ipairs(CASES) do
    it("is explained: " .. case[2], function()
      helper.raises(function() csp.solve(case[1]) end, "mistakes_spec.lua:", "csp.solve: ", case[2])
    end)
  end

  it("is explained where the constraint is made", function()
    helper.raises(function() csp.different("WA", nil) end, "name 2 must be a string or a number, got nil", "in quotes")
    helper.raises(function() csp.different({ WA = true }) end, "must be a list", "the key WA")
    helper.raises(function() csp.different({ 1, 2 }, { offsets = { 1 } }) end, "1 offset for 2 names")
    helper.raises(function() csp.sum({ "a" }, "=", 1) end, 'Did you mean "=="?')
    helper.raises(function() csp.sum({ "a" }, "=<", 1) end, 'Did you mean "<="?')
    helper.raises(function() csp.sum({ "a" }, "~=", 1) end, 'For "not equal", write a test')
    helper.raises(function() csp.sum({ "a" }, "==", 1, { weights = { 1, 2 } }) end, "2 weights for 1 name")
    helper.raises(function() csp.range(1, 1e9) end, "more than 10,000,000 values")
  end)

  it("is explained in an assignment", function()
    local map = csp.load("australia")
    helper.raises(function() csp.broken(map, { WA = "gren" }) end, "not in its domain", 'Did you mean "green"?')
    helper.raises(function() csp.min_conflicts(map, { initial = { NSV = "red" } }) end, 'Did you mean "NSW"?')
    helper.raises(function() csp.load("australia", { given = { wa = "red" } }) end, 'Did you mean "WA"?')
    helper.raises(function() csp.solve(map):table() end, "csp.solve(problem, { trace = true })")
  end)
end)
