-- Symbolic regression: find a formula that goes through some points, by its mean squared error.
-- By default they lie on Koza's quartic, x^4 + x^3 + x^2 + x.
local ga = require("moonlab.ga")
local options = require("moonlab.support.options")
local problems = require("moonlab.ga.problem")

local POINTS = options.custom("a list of one or more points, each {x, y}", function(points)
  return options.list(problems.POINT).accepts(points) and #points > 0
end)

local OPTIONS = { points = POINTS, functions = options.table(), constants = options.table() }

---@return number[][]
local function on_the_quartic()
  local points = {}
  for i = 1, 20 do
    local x = (i - 11) / 10
    points[i] = { x, x ^ 4 + x ^ 3 + x ^ 2 + x }
  end
  return points
end

---@param given? { points: number[][]?, functions: string[]?, constants: table? }
---@return moonlab.ga.Problem
return function(given)
  local chosen = options.check("formula", given, OPTIONS)
  local points = chosen.points or on_the_quartic()

  local function mean_squared_error(program)
    local sum = 0.0
    for i = 1, #points do
      local miss = program(points[i][1]) - points[i][2]
      sum = sum + miss * miss
    end
    return sum / #points
  end

  return {
    genome = ga.programs({ inputs = { "x" }, functions = chosen.functions, constants = chosen.constants }),
    fitness = mean_squared_error,
    minimize = true,
    points = points,
    curve = function(program, x)
      return program(x)
    end,
  }
end
