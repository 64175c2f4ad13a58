-- A polynomial through given points. The genes are its coefficients, the constant first.
local ga = require("moonlab.ga")
local options = require("moonlab.support.options")
local problems = require("moonlab.ga.problem")

local OPTIONS = {
  points = options.list(problems.POINT, { { 0, 0 }, { 1, 4 }, { 2, 9 } }),
  degree = options.integer(0),
  bound = options.positive(5),
  score = options.choice({ "squared", "clipped" }, "squared"),
}

local TOLERANCE = 5 -- in the clipped score, a point that is missed by this much earns nothing

---@param coefficients number[]
---@param x number
---@return number
local function curve(coefficients, x)
  local y = 0.0
  for i = #coefficients, 1, -1 do
    y = y * x + coefficients[i]
  end
  return y
end

---@param coefficients number[]
---@return string
local function show(coefficients)
  local formula = ("y = %.4f"):format(coefficients[1]):gsub("%-(0%.0000)$", "%1")
  for power = 1, #coefficients - 1 do
    local factor = coefficients[power + 1]
    local sign, exponent = factor < 0 and "-" or "+", power > 1 and ("^" .. power) or ""
    formula = ("%s %s %.4f x%s"):format(formula, sign, math.abs(factor), exponent)
  end
  return formula
end

---@param given? { points: number[][]?, degree: integer?, bound: number?, score: "squared"|"clipped"|nil }
---@return moonlab.ga.Problem
return function(given)
  local chosen = options.check("polynomial", given, OPTIONS)
  local points = chosen.points

  local function squared_error(coefficients)
    local sum = 0.0
    for _, point in ipairs(points) do
      local miss = curve(coefficients, point[1]) - point[2]
      sum = sum + miss * miss
    end
    return sum
  end

  local function clipped_sum(coefficients)
    local sum = 0.0
    for _, point in ipairs(points) do
      local miss = curve(coefficients, point[1]) - point[2]
      sum = sum + math.max(0.0, 1 - math.abs(miss) / TOLERANCE)
    end
    return sum
  end

  return {
    genome = ga.reals((chosen.degree or #points - 1) + 1, -chosen.bound, chosen.bound),
    fitness = chosen.score == "squared" and squared_error or clipped_sum,
    minimize = chosen.score == "squared",
    show = show,
    points = points,
    curve = curve,
  }
end
