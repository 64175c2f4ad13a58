-- Pictures of curves, comparisons, tunings, reports, chains and silhouettes.
local charts = require("moonlab.plot.charts")
local core = require("moonlab.native.core")
local models = require("moonlab.model.views")
local options = require("moonlab.support.options")
local palette = require("moonlab.plot.palette")
local show = require("moonlab.support.show")
local text = require("moonlab.support.text")

local M = {}

local MOST_BARS, MOST_SILHOUETTES = 20, 600
local UNIT_RANGE = { -0.02, 1.02 }

---@param x number[]
---@param y number[]
---@param name string
---@return moonlab.plot.Layer
local function guide(x, y, name)
  return { kind = "line", x = x, y = y, name = name, colour = palette.FAINT, dashed = true, marks = false }
end

---@param result moonlab.learn.Roc
---@param layer_of fun(curve: moonlab.learn.ClassCurve): number[], number[]
---@param picture table
---@return table picture
local function with_curves(result, layer_of, picture)
  picture.form, picture.layers, picture.x_range, picture.y_range = "chart", {}, UNIT_RANGE, UNIT_RANGE
  for i = 1, math.min(#result.curves, palette.SERIES_COUNT) do
    local x, y = layer_of(result.curves[i])
    picture.layers[i] = { kind = "line", x = x, y = y, name = tostring(result.curves[i].positive), marks = false }
  end
  picture.note = charts.first_of(#picture.layers, #result.curves, "curve")
  return picture
end

---@param result moonlab.learn.Roc
---@return table picture
local function roc(result)
  local picture = with_curves(result, function(curve)
    return curve.false_rate, curve.recall
  end, { x_label = "false positive rate", y_label = "true positive rate" })
  picture.title = "ROC curve, AUC " .. text.number(result.auc, 3)
  table.insert(picture.layers, guide({ 0, 1 }, { 0, 1 }, "guessing"))
  return picture
end

---Precision does not change in a straight line between two points, so it is drawn in steps, as its area is measured.
---@param curve moonlab.learn.ClassCurve
---@return number[] x
---@return number[] y
local function precision_steps(curve)
  local x, y = {}, {}
  for point = 2, #curve.recall do
    x[#x + 1], x[#x + 2] = curve.recall[point - 1], curve.recall[point]
    y[#y + 1], y[#y + 2] = curve.precision[point], curve.precision[point]
  end
  return x, y
end

---@param result moonlab.learn.Roc
---@return table picture
local function precision_recall(result)
  local picture = with_curves(result, precision_steps, { x_label = "recall", y_label = "precision" })
  picture.title = "Average precision " .. text.number(result.average_precision, 3)
  if result.positives then
    local share = result.positives / (result.positives + result.negatives)
    table.insert(picture.layers, guide({ 0, 1 }, { share, share }, "guessing"))
  end
  return picture
end

---@param result moonlab.learn.Roc
---@return table? picture
local function thresholds(result)
  if not result.thresholds then
    return nil
  end
  local count, layers = #result.thresholds, {}
  for i, name in ipairs({ "precision", "recall" }) do
    local x, y = table.move(result.thresholds, 2, count, 1, {}), table.move(result[name], 2, count, 1, {})
    layers[i] = { kind = "line", x = x, y = y, name = name }
  end
  return { form = "chart", layers = layers, x_label = "threshold", y_range = UNIT_RANGE }
end

M.Roc = { { "roc", roc }, { "precision_recall", precision_recall }, { "thresholds", thresholds } }
M.PrecisionRecall = { M.Roc[2], M.Roc[1], M.Roc[3] }

---A layer with each record's mean and interval, at x = 1, 2, ...
---@param kind "line"|"points"
---@param records { mean: number, low?: number, high?: number }[]
---@return moonlab.plot.Layer
local function means(kind, records)
  local layer = { kind = kind, x = {}, y = {}, low = {}, high = {}, radius = 4 }
  for i, record in ipairs(records) do
    layer.x[i], layer.y[i] = i, record.mean
    layer.low[i], layer.high[i] = record.low or (0 / 0), record.high or (0 / 0)
  end
  return layer
end

M.Comparison = {
  {
    "intervals",
    function(comparison)
      local names = {}
      for i, entrant in ipairs(comparison) do
        names[i] = entrant.name
      end
      local picture = { form = "chart", layers = { means("points", comparison) }, names = names }
      picture.y_label, picture.title = comparison.measure, "Means, with 95% intervals"
      picture.x_range = { 0.5, #names + 0.5 }
      return picture
    end,
  },
  {
    "folds",
    function(comparison)
      local layers = {}
      for i, entrant in ipairs(comparison) do
        layers[i] = { kind = "line", x = {}, y = entrant.scores, name = entrant.name }
        for fold in ipairs(entrant.scores) do
          layers[i].x[fold] = fold
        end
      end
      return { form = "chart", layers = layers, x_label = "fold", y_label = comparison.measure }
    end,
  },
}

---@param value any
---@return string
local function label_of(value)
  return type(value) == "string" and value or require("moonlab.model.learner").name_of(value) or show.brief(value)
end

---@param trials moonlab.learn.Trial[]
---@param name string
---@return string[] labels Of the option's values: numbers in order, and others as they were tried.
---@return table<any, integer> places
local function axis_of(trials, name)
  local values, places, labels = {}, {}, {}
  for _, trial in ipairs(trials) do
    if not places[trial.options[name]] then
      table.insert(values, trial.options[name])
      places[trial.options[name]] = #values
    end
  end
  if options.list(options.number()).accepts(values) then
    table.sort(values)
  end
  for place, value in ipairs(values) do
    labels[place], places[value] = label_of(value), place
  end
  return labels, places
end

M.ValidationCurve = {
  {
    "curve",
    function(curve)
      local unseen, names = means("line", curve), {}
      local training = { kind = "line", x = unseen.x, y = {}, name = "training rows" }
      for i, point in ipairs(curve) do
        names[i], training.y[i] = label_of(point.value), point.training
      end
      unseen.name, unseen.radius = "unseen rows", nil
      local picture = { form = "chart", layers = { unseen, training }, names = names, title = "Validation curve" }
      picture.x_label, picture.y_label = curve.option, curve.measure
      return picture
    end,
  },
}

---The score against the option that has the most values, with a line for each combination of the others.
---@param tuning moonlab.learn.Tuning
---@return table picture
local function tuning_lines(tuning)
  local across, labels, places = tuning.names[1], axis_of(tuning, tuning.names[1])
  for _, name in ipairs(tuning.names) do
    local own_labels, own_places = axis_of(tuning, name)
    if #own_labels > #labels then
      across, labels, places = name, own_labels, own_places
    end
  end
  local groups, by_name = {}, {}
  for _, trial in ipairs(tuning) do
    local others = {}
    for _, name in ipairs(tuning.names) do
      if name ~= across then
        table.insert(others, name .. " = " .. label_of(trial.options[name]))
      end
    end
    local name = table.concat(others, ", ")
    if not by_name[name] then
      by_name[name] = { name = name }
      table.insert(groups, by_name[name])
    end
    table.insert(by_name[name], trial)
  end
  local layers = {}
  for i = 1, math.min(#groups, palette.SERIES_COUNT) do
    core.sort(groups[i], function(a, b)
      return places[a.options[across]] < places[b.options[across]]
    end)
    layers[i] = means("line", groups[i])
    for point, trial in ipairs(groups[i]) do
      layers[i].x[point] = places[trial.options[across]]
    end
    layers[i].radius = nil
    if #groups > 1 then
      layers[i].name, layers[i].low, layers[i].high = groups[i].name, nil, nil
    end
  end
  local picture = { form = "chart", layers = layers, names = labels, x_label = across, y_label = tuning.measure }
  picture.note = charts.first_of(#layers, #groups, "line")
  return picture
end

M.Tuning = { { "scores", tuning_lines } }

M.Importance = {
  {
    "bars",
    function(importance)
      local bars = { y = {}, low = {}, high = {}, labels = {} }
      for i = 1, math.min(#importance, MOST_BARS) do
        local each = importance[i]
        bars.labels[i], bars.y[i] = each.column, each.mean
        bars.low[i], bars.high[i] = each.mean - each.deviation, each.mean + each.deviation
      end
      local picture = charts.bar(bars)
      picture.title, picture.y_label = "Permutation importance", importance.measure .. " is worse by"
      picture.note = charts.first_of(#bars.y, #importance, "column")
      return picture
    end,
  },
}

M.Report = {
  {
    "classes",
    function(report)
      if not report.classes then
        return nil
      end
      local labels = {}
      local recall, precision = { name = "recall", y = {}, labels = labels }, { name = "precision", y = {} }
      for i = 1, math.min(#report.classes, MOST_BARS) do
        local class = report.classes[i]
        labels[i] = ("%s (%d)"):format(class.class, class.rows)
        recall.y[i], precision.y[i] = class.recall, class.precision
      end
      local picture, accuracy = charts.bar({ recall, precision }), report.scores.accuracy
      local line = guide({ 0.5, #labels + 0.5 }, { accuracy, accuracy }, "accuracy")
      line.colour, picture.x_label = palette.INK, "class (rows)"
      table.insert(picture.layers, line)
      picture.note = charts.first_of(#labels, #report.classes, "bar")
      return picture
    end,
  },
  {
    "matrix",
    function(report)
      local confusion = require("moonlab.model.confusion")
      return report.classes and models.matrix(confusion.of(report._data, report._answers.predicted))
    end,
  },
  {
    "predictions",
    function(report)
      local said = report._answers
      return not report.classes and models.against_truth(said.actual, said.predicted, report._data.target)
    end,
  },
}

M.Chain = {
  {
    "last",
    function(chain, settings)
      -- One that predicts a target is best drawn as any model is, over the columns that the user knows.
      if chain.task and settings.view ~= "last" then
        return nil
      end
      local own = options.merge(settings, { data = settings.data and chain:prepare(settings.data) })
      own.view = nil
      return require("moonlab.plot.choose").picture("plot", chain.model, own)
    end,
  },
}

M.Silhouettes = {
  {
    "silhouettes",
    function(result)
      local by_cluster, layers = {}, {}
      for i, label in ipairs(result.labels) do
        by_cluster[label] = by_cluster[label] or {}
        table.insert(by_cluster[label], result.values[i])
      end
      local step, before = math.ceil(#result.rows / MOST_SILHOUETTES), 0
      for i, each in ipairs(result.clusters) do
        local values, layer = by_cluster[each.cluster], { kind = "bars", x = {}, y = {}, breadth = step }
        table.sort(values)
        for place = #values, 1, -step do
          table.insert(layer.x, before + #values - place + step / 2)
          table.insert(layer.y, values[place])
        end
        layer.name = #result.clusters <= palette.SERIES_COUNT and tostring(each.cluster) or nil
        layers[i], before = layer, before + #values
      end
      table.insert(layers, guide({ 0, before }, { result.mean, result.mean }, "mean"))
      layers[#layers].colour = palette.INK
      local picture = { form = "chart", layers = layers, x_label = "rows, cluster by cluster", y_label = "silhouette" }
      picture.title = "Mean silhouette " .. text.number(result.mean, 3)
      return picture
    end,
  },
}

return M
