-- A mixture among its rows, and EM round by round.
local clusters = require("moonlab.learn.views.clusters")
local palette = require("moonlab.plot.palette")
local scatter = require("moonlab.plot.scatter")
local series = require("moonlab.plot.series")
local text = require("moonlab.support.text")

local M = {}

local ELLIPSE_POINTS, MOST_POINTS = 48, 1000

---Draws each component's ellipse at two deviations from its mean.
---@param picture table
---@param model moonlab.learn.Mixture
---@param round moonlab.learn.MixtureRound|moonlab.learn.Mixture
local function add_ellipses(picture, model, round)
  local x, y, places = picture.x_label, picture.y_label, {}
  for place, name in ipairs(model.encoder.names) do
    places[name] = place
  end
  for i, mean in ipairs(round.means) do
    local across = math.sqrt(round.variances[i][x])
    local slant = round.covariances and across > 0 and round.covariances[i][places[x]][places[y]] / across or 0
    local up = math.sqrt(math.max(round.variances[i][y] - slant * slant, 0))
    local line = { kind = "line", x = {}, y = {}, colour = palette.series(i), index = 1, marks = false }
    for point = 1, ELLIPSE_POINTS + 1 do
      local angle = 2 * math.pi * point / ELLIPSE_POINTS
      line.x[point] = mean[x] + 2 * across * math.cos(angle)
      line.y[point] = mean[y] + 2 * (slant * math.cos(angle) + up * math.sin(angle))
    end
    table.insert(picture.layers, line)
  end
end

---@param model moonlab.learn.Mixture
---@param index integer
---@return string
local function round_sentence(model, index)
  local likelihood = text.number(model.trace[index].log_likelihood, 6)
  if index == 1 then
    return ("The start. A row's mean log-likelihood is %s."):format(likelihood)
  end
  local wording = "Round %d. Each row is shared out by the components' densities, and each component is fitted to its "
    .. "shares. The log-likelihood goes from %s to %s."
  return wording:format(index - 1, text.number(model.trace[index - 1].log_likelihood, 6), likelihood)
end

---With one column there is no plane, so the components are drawn as curves.
---@param model moonlab.learn.Mixture
---@param round moonlab.learn.MixtureRound
---@return table picture
local function bell_curves(model, round)
  local name, layers = model.encoder.names[1], {}
  for i, share in ipairs(round.shares) do
    local deviation = math.sqrt(round.variances[i][name])
    layers[i] = { kind = "line", x = {}, y = {}, name = tostring(i), marks = false }
    for point = 1, 61 do
      local z = (point - 31) / 10
      layers[i].x[point] = round.means[i][name] + z * deviation
      layers[i].y[point] = share * math.exp(-z * z / 2) / (deviation * math.sqrt(2 * math.pi))
    end
  end
  return { form = "chart", layers = layers, x_label = name, y_label = "density" }
end

---@param model moonlab.learn.Mixture
---@param settings table
---@return integer?
---@return fun(index: integer): moonlab.plot.Step
function M.steps(model, settings)
  local d = settings.data or model.data
  local names = clusters.axes_of(model, d)
  local sample = d and #d > MOST_POINTS and d:shuffle({ seed = 1 }):head(MOST_POINTS) or d
  local function step_at(index)
    local round, rows = model.trace[index], {}
    local picture = names and scatter.points(sample, names[1], names[2]) or bell_curves(model, round)
    if names then
      picture.layers[1].colour, picture.layers[2] = palette.FAINT, clusters.centre_layer(round.means, names)
      add_ellipses(picture, model, round)
    end
    local header = { "cluster", "share", picture.x_label, names and names[2] }
    for i, share in ipairs(round.shares) do
      rows[i] = { i, share, round.means[i][header[3]], names and round.means[i][names[2]] }
    end
    return { sentence = round_sentence(model, index), picture = picture, header = header, rows = rows }
  end
  return model.trace and #model.trace, step_at
end

M.views = {
  {
    "clusters",
    function(model, settings)
      local picture = clusters.picture(model, settings)
      if picture then
        add_ellipses(picture, model, model)
      end
      return picture
    end,
    needs = "rows with two columns of numbers",
  },
  {
    "curves",
    function(model)
      local layers = { series.of_records(model.history or {}, "iteration", "log_likelihood") }
      return layers[1] and { form = "chart", layers = layers, x_label = "round", y_label = "log-likelihood" }
    end,
    needs = "a mixture that was just fitted",
  },
}

return M
