-- Pictures of evaluations and clusters.
local charts = require("moonlab.plot.charts")
local models = require("moonlab.model.views")
local series = require("moonlab.plot.series")
local text = require("moonlab.support.text")

local M = {}

M.Curve = {
  {
    "curve",
    function(curve)
      local unseen = series.of_records(curve, "size", "mean", "unseen rows") or {}
      unseen.low, unseen.high = {}, {}
      for i, point in ipairs(curve) do
        unseen.low[i], unseen.high[i] = point.low, point.high
      end
      local layers = { unseen, series.of_records(curve, "size", "training", "training rows") }
      return {
        form = "chart",
        layers = layers,
        x_label = "training rows",
        y_label = curve.measure,
        title = "Learning curve",
      }
    end,
  },
}

M.Confusion = { { "matrix", models.matrix, needs = "at most 1,000 classes" } }

M.CrossValidation = {
  {
    "folds",
    function(validation)
      local picture = charts.bar(validation.scores)
      picture.x_label, picture.y_label, picture.title =
        "fold", validation.measure, "Mean " .. text.number(validation.mean)
      return picture
    end,
  },
}

M.Errors = {
  {
    "errors",
    function(found)
      local bars = series.of_records(found, "row", "error")
      local picture = charts.bar(bars and bars.y or {})
      picture.x_label, picture.y_label = "row", "predicted less actual"
      return picture
    end,
  },
}

M.Linear = {
  models.Model[1],
  models.Model[2],
  {
    "curves",
    function(model)
      local layers = { series.of_records(model.history or {}, "epoch", "loss") }
      return layers[1] and { form = "chart", layers = layers, x_label = "epoch", y_label = "mean squared error" }
    end,
    needs = "a model that was fitted by descent",
  },
}

M.Clusters = {
  { "clusters", require("moonlab.learn.views.clusters").picture, needs = "rows with two columns of numbers" },
}

M.Components = require("moonlab.learn.views.components")
M.Hierarchy = require("moonlab.learn.views.hierarchies").views
M.Mixture = require("moonlab.learn.views.mixtures").views

local classifiers = require("moonlab.learn.views.classifiers")
local judging, texts = require("moonlab.learn.views.judging"), require("moonlab.learn.views.texts")

return require("moonlab.support.options").merge(M, classifiers, judging, texts)
