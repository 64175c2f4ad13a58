-- The zebra puzzle, as in Life International, December 1962: who drinks water, and who owns the zebra?
-- Five houses stand in a row. A variable is a colour, a person, a drink, a brand or a pet, and its value is a house.
local csp = require("moonlab.csp")
local options = require("moonlab.support.options")
local text = require("moonlab.support.text")

local GROUPS = {
  { "red", "green", "ivory", "yellow", "blue" },
  { "Englishman", "Spaniard", "Ukrainian", "Norwegian", "Japanese" },
  { "coffee", "tea", "milk", "orange juice", "water" },
  { "Old Gold", "Kools", "Chesterfields", "Lucky Strike", "Parliaments" },
  { "dog", "snails", "fox", "horse", "zebra" },
}

---@param a string
---@param b string
---@return moonlab.csp.Constraint
local function together(a, b)
  return csp.sum({ a }, "==", b, { name = a .. " with " .. b })
end

---@param a integer
---@param b integer
---@return boolean
local function are_neighbours(a, b)
  return math.abs(a - b) == 1
end

---@param a string
---@param b string
---@return moonlab.csp.Constraint
local function beside(a, b)
  return { a, b, test = are_neighbours, name = a .. " beside " .. b }
end

---@param houses table<string, integer>
---@return string
local function show(houses)
  local rows = { { 1 }, { 2 }, { 3 }, { 4 }, { 5 } } ---@type any[][]
  for column, group in ipairs(GROUPS) do
    for _, name in ipairs(group) do
      if houses[name] then
        rows[houses[name]][column + 1] = name
      end
    end
  end
  return text.table({ "house", "colour", "person", "drink", "brand", "pet" }, rows)
end

---@param given? table
---@return moonlab.csp.Problem
return function(given)
  options.check('csp.load("zebra")', given, {})
  local street = { variables = {}, domains = {}, show = show }
  street.constraints = {
    together("Englishman", "red"),
    together("Spaniard", "dog"),
    together("coffee", "green"),
    together("Ukrainian", "tea"),
    csp.sum({ "green", "ivory" }, "==", 1, { weights = { 1, -1 }, name = "green just right of ivory" }),
    together("Old Gold", "snails"),
    together("Kools", "yellow"),
    csp.sum({ "milk" }, "==", 3),
    csp.sum({ "Norwegian" }, "==", 1),
    beside("Chesterfields", "fox"),
    beside("Kools", "horse"),
    together("Lucky Strike", "orange juice"),
    together("Japanese", "Parliaments"),
    beside("Norwegian", "blue"),
  }
  local houses, rows = csp.range(1, 5), {}
  for row, group in ipairs(GROUPS) do
    table.insert(street.constraints, csp.different(group))
    for _, name in ipairs(group) do
      table.insert(street.variables, name)
      street.domains[name], rows[name] = houses, row
    end
  end
  street.board = {
    columns = 5,
    rows = 5,
    column_names = { "1", "2", "3", "4", "5" },
    row_names = { "colour", "person", "drink", "brand", "pet" },
    place = function(name, house) return house, rows[name], name end,
  }
  return street
end
