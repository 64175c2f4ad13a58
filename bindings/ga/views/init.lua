-- Pictures of evolution: its progress, and its best answer where the problem has a shape.
local charts = require("moonlab.plot.charts")
local palette = require("moonlab.plot.palette")
local series = require("moonlab.plot.series")
local text = require("moonlab.support.text")

local M = {}

local CURVE_STEPS = 100

---@param result table
---@return table picture
function M.progress(result)
  local x, layers = result.generations and "generation" or "evaluations", {}
  for _, name in ipairs({ "best", "mean" }) do
    layers[#layers + 1] = series.of_records(result.history, x, name, name)
  end
  local title = ("ga.%s: fitness %s"):format(result.method, text.number(result.fitness, 6))
  local picture = { form = "chart", layers = layers, x_label = x, y_label = "fitness", title = title }
  -- Only evaluations measure the work of every method, and of populations of any size.
  local best = series.of_records(result.history, "evaluations", "best", "ga." .. result.method)
  picture.among_others =
    { layers = { best }, x_label = "evaluations", y_label = "fitness", title = "The best fitness" }
  return picture
end

---@param problem table
---@param genes any[]
---@return table? picture
function M.answer(problem, genes)
  if problem.cities then
    local stops = {}
    for i = 1, #genes + 1 do
      stops[i] = problem.cities[genes[(i - 1) % #genes + 1]]
    end
    local tour = series.layers("plot", stops, "line")[1]
    tour.marks, tour.radius = #genes <= 1000, 3.5
    return { form = "chart", layers = { tour }, square = true }
  elseif problem.points and problem.curve then
    local points, curve =
      series.layers("plot", problem.points, "points")[1], { kind = "line", x = {}, y = {}, index = 1 }
    local low, high = math.min(table.unpack(points.x)), math.max(table.unpack(points.x))
    for i = 0, CURVE_STEPS do
      curve.x[i + 1] = low + (high - low) * (1.2 * i / CURVE_STEPS - 0.1)
      curve.y[i + 1] = problem.curve(genes, curve.x[i + 1])
    end
    points.colour, points.radius = palette.RED, 5
    return { form = "chart", layers = { points, curve }, x_label = "x", y_label = "y" }
  end
  return nil
end

---@param result table
---@return table? picture
local function best(result)
  local picture = M.answer(result.problem, result.best)
  if not picture then
    return nil
  end
  picture.title = (result.problem.cities and "A tour of length " or "Fitness ") .. text.number(result.fitness, 6)
  if result.problem.cities then
    local tour = series.layers("plot", { x = picture.layers[1].x, y = picture.layers[1].y }, "line")[1]
    tour.name = ("ga.%s: %s"):format(result.method, text.number(result.fitness, 6))
    picture.among_others = { layers = { tour }, title = "The best tours" }
  end
  return picture
end

---@param result table
---@param settings table
---@return table? picture
local function program_tree(result, settings)
  if result.genome.kind ~= "programs" then
    return nil
  end
  return require("moonlab.ga.views.program")(result.best, settings)
end

M.Program = { { "tree", require("moonlab.ga.views.program") } }

M.Front = { { "front", require("moonlab.ga.views.front").picture } }

M.Result = {
  {
    "tour",
    function(result)
      return result.problem.cities and best(result)
    end,
    needs = "a problem with cities",
  },
  { "progress", M.progress },
  { "boards", require("moonlab.ga.views.ascent").boards, needs = "a run of ga.climb with steepest and trace" },
  { "tree", program_tree, needs = "a genome of programs" },
  { "best", best, needs = "a problem with cities, or with points and a curve" },
}

M.Comparison = {
  { "progress", require("moonlab.ga.views.comparison") },
  {
    "bars",
    function(comparison)
      local bars = { y = {}, low = {}, high = {}, labels = {} }
      for i, row in ipairs(comparison) do
        bars.y[i], bars.labels[i] = row.median, row.name
        bars.low[i], bars.high[i] = math.min(row.best, row.worst), math.max(row.best, row.worst)
      end
      local picture = charts.bar(bars)
      picture.y_label = "fitness: median, best and worst"
      return picture
    end,
  },
}

return M
