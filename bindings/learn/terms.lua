-- The terms of a polynomial in a model's features, and its weights in the units of the columns.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local native = require("moonlab.native.learn")
local text = require("moonlab.support.text")

local M = {}

local MOST_SHOWN = 30

---A weighted sum of scaled features as one of the columns themselves.
---@param encoder moonlab.Encoder
---@param numbers number[]
---@param before integer How many of the numbers precede its weights.
---@param constant number
---@return table<string, number> weights
---@return number intercept
function M.in_own_units(encoder, numbers, before, constant)
  local weights, names = {}, encoder.names
  for i, feature in ipairs(encoder.features) do
    local weight = numbers[before + i] / feature.spread
    weights[names[i]], constant = weight, constant - weight * feature.center
  end
  return weights, constant
end

---Such as "2 + 3 × x - 1 × y", on several lines when it is long.
---@param intercept number
---@param names string[]
---@param weights table<string, number>
---@return string
function M.formula(intercept, names, weights)
  local parts = { text.number(intercept, 6) }
  for i = 1, math.min(#names, MOST_SHOWN) do
    local weight = weights[names[i]]
    parts[i + 1] = ("%s %s × %s"):format(weight < 0 and "-" or "+", text.number(math.abs(weight), 6), names[i])
  end
  if #names > MOST_SHOWN then
    table.insert(parts, ("and %d more terms"):format(#names - MOST_SHOWN))
  end
  return table.concat(parts, #parts > 5 and "\n    " or " ")
end

---Every product of up to `degree` features, as the engine reads them. A category's levels are 0 or 1 and
---exclude one another, so a term takes at most one of them.
---@param caller string
---@param encoder moonlab.Encoder
---@param degree integer
---@return string
function M.up_to(caller, encoder, degree)
  local terms, packed, features = { { last = 1, degree = 0 } }, { ("I4I4"):pack(0, 0) }, encoder.features
  for parent, term in ipairs(terms) do
    if term.degree == degree then
      break -- the terms stand in the order of their degrees
    end
    for place = term.last, #features do
      if not (term.degree > 0 and features[place].level and features[place].input == features[term.last].input) then
        terms[#terms + 1] = { last = place, degree = term.degree + 1 }
        packed[#terms] = ("I4I4"):pack(parent - 1, place - 1)
      end
      if #terms > native.most_terms then
        local advice = "Lower the degree, or drop columns with many different values."
        errors.raise("%s: that takes more than %d weights. %s", caller, native.most_terms, advice)
      end
    end
  end
  return table.concat(packed)
end

---Such as "km", "x^2" or "x1*x2".
---@param encoder moonlab.Encoder
---@param factors integer[] Features, in order.
---@return string
local function name_of(encoder, factors)
  local parts, power = {}, 0
  for i, feature in ipairs(factors) do
    power = power + 1
    if factors[i + 1] ~= feature then
      parts[#parts + 1], power = encoder.names[feature] .. (power > 1 and "^" .. power or ""), 0
    end
  end
  return table.concat(parts, "*")
end

-- A sum this much smaller than its parts is rounding noise.
local CANCELLED = 1e-13

---The engine's weights are for scaled features. This multiplies the scaling out.
---@param encoder moonlab.Encoder
---@param packed string The terms.
---@param weights number[]
---@return string[] names The first, the constant's, is "".
---@return number[] weights
function M.unscaled(encoder, packed, weights)
  local factors, names, totals, places = { {} }, { "" }, { weights[1] }, { [""] = 1 }
  local expansions = { { 1 } } -- each term as a sum of the plain terms, by their places
  local largest = {} -- of what was added to each total
  for i = 2, #weights do
    local parent, feature = ("I4I4"):unpack(packed, 8 * i - 7)
    local scaling = encoder.features[feature + 1]
    factors[i] = { table.unpack(factors[parent + 1]) }
    table.insert(factors[i], feature + 1)
    names[i], places[table.concat(factors[i], " ")], totals[i], expansions[i] = name_of(encoder, factors[i]), i, 0, {}
    for place, share in core.pairs(expansions[parent + 1]) do
      local raised = places[table.concat(factors[place], " ") .. (place > 1 and " " or "") .. feature + 1]
      expansions[i][raised] = (expansions[i][raised] or 0) + share / scaling.spread
      expansions[i][place] = (expansions[i][place] or 0) - share * scaling.center / scaling.spread
    end
    for place, share in next, expansions[i] do
      totals[place] = totals[place] + weights[i] * share
      largest[place] = math.max(largest[place] or 0, math.abs(weights[i] * share))
    end
  end
  for place, size in next, largest do
    totals[place] = math.abs(totals[place]) < CANCELLED * size and 0.0 or totals[place]
  end
  return names, totals
end

return M
