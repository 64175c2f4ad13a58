-- Pictures of boosted models: their rounds as curves, and one round at a time.
local adaboost = require("moonlab.tree.adaboost")
local boost = require("moonlab.tree.boost")
local options = require("moonlab.support.options")
local series = require("moonlab.plot.series")
local text = require("moonlab.support.text")

local regions = require("moonlab.model.views").regions

local M = {}

local MOST_BARS, MOST_LISTED, LARGEST_RADIUS = 40, 8, 14
local ROUND = "Round %d: %s. It gets %s wrong, of weight %s, so its vote is %s. The trees so far get %.1f%% right."

---@param boosted moonlab.tree.Boost
---@param rounds? integer Draws only so many.
---@return table picture
function M.losses(boosted, rounds)
  local history = table.move(boosted.history, 1, rounds or #boosted.history, 1, {})
  local validation = series.of_records(history, "round", "validation_loss", "validation")
  local layers = { series.of_records(history, "round", "loss", validation and "training"), validation }
  local picture = { form = "chart", layers = layers, x_label = "round", y_label = boost.loss_name(boosted) }
  if #history > boosted.rounds then
    picture.note = ("It keeps the first %s."):format(text.count(boosted.rounds, "round"))
  end
  return picture
end

---@param boosted moonlab.tree.AdaBoost
---@return table picture
function M.errors(boosted)
  local records = {}
  for round, figures in ipairs(boosted.history) do
    records[round] = { round = round, tree = figures.error, vote = 1 - figures.accuracy }
  end
  local layers = {
    series.of_records(records, "round", "vote", "all trees so far"),
    series.of_records(records, "round", "tree", "that round's tree, by weight"),
  }
  return { form = "chart", layers = layers, x_label = "round", y_label = "error on the training rows" }
end

---The rows, heaviest first.
---@param weights number[]
---@return integer[]
local function by_weight(weights)
  local rows = {}
  for row in ipairs(weights) do
    rows[row] = row
  end
  require("moonlab.native.core").sort(rows, function(a, b)
    return weights[a] > weights[b]
  end)
  return rows
end

---Gives each point an area in proportion to its row's weight.
---@param picture table From scatter.points.
---@param boosted moonlab.tree.AdaBoost
---@param weights number[]
local function size_points(picture, boosted, weights)
  local usual = #weights > 600 and 2.2 or 4
  for row, class in ipairs(boosted.data:column(boosted.target)) do
    local layer = picture.layers[picture.places[class]]
    layer.radii = layer.radii or {}
    table.insert(layer.radii, math.max(1, math.min(usual * math.sqrt(weights[row] * #weights), LARGEST_RADIUS)))
  end
  picture.note = "A point's area is its weight. The background is the vote of the trees so far."
end

---@param event moonlab.tree.WeightedRound
---@param is_wrong table<integer, boolean>
---@return table picture
local function weight_bars(event, is_wrong)
  local rows = table.move(by_weight(event.weights), 1, math.min(#event.weights, MOST_BARS), 1, {})
  table.sort(rows)
  local right = { kind = "bars", name = "right", x = {}, y = {}, breadth = 0.8 }
  local wrong = { kind = "bars", name = "wrong", x = {}, y = {}, breadth = 0.8 }
  for place, row in ipairs(rows) do
    local layer = is_wrong[row] and wrong or right
    table.insert(layer.x, place)
    table.insert(layer.y, event.weights[row])
  end
  local picture = { form = "chart", layers = { right, wrong }, names = rows, x_label = "row", y_label = "weight" }
  picture.note = #rows < #event.weights and ("The %d heaviest rows."):format(#rows) or nil
  return picture
end

---@param boosted moonlab.tree.AdaBoost
---@param settings table
---@return integer?
---@return function?
function M.adaboost_steps(boosted, settings)
  if not boosted.trace then
    return nil
  end
  local classes = boosted.data:column(boosted.target)
  local own_rows = options.merge(settings, { data = boosted.data })
  return boosted.rounds,
    function(round)
      local event, is_wrong, rows = boosted.trace[round], {}, {}
      for _, row in ipairs(event.wrong) do
        is_wrong[row] = true
      end
      local heaviest = by_weight(event.weights)
      for i = 1, math.min(#heaviest, MOST_LISTED) do
        local row = heaviest[i]
        rows[i] = { row, tostring(classes[row]), event.weights[row], is_wrong[row] and "wrong" or "right" }
        rows[i].marked = is_wrong[row]
      end
      local picture = #boosted.attributes == 2 and regions(boosted:head(round), own_rows)
      if picture and picture.places then
        size_points(picture, boosted, event.weights)
      else
        picture = weight_bars(event, is_wrong)
      end
      local sentence = ROUND:format(
        round,
        adaboost.describe(boosted.trees[round]),
        text.count(#event.wrong, "row"),
        text.number(event.error),
        text.number(event.vote),
        100 * event.accuracy
      )
      local header = { "row", boosted.target, "weight", "this tree" }
      return { sentence = sentence, picture = picture, caption = "The heaviest rows", header = header, rows = rows }
    end
end

---@param boosted moonlab.tree.Boost
---@param settings table
---@return integer?
---@return function?
function M.boost_steps(boosted, settings)
  if not boosted.trace then
    return nil
  end
  return boosted.rounds,
    function(round)
      local event = boosted.trace[round]
      local sentence = ("After %s, the %s is %s%s."):format(
        text.count(round, "round"),
        boost.loss_name(boosted),
        text.number(event.loss),
        event.validation_loss and (", and %s on the validation rows"):format(text.number(event.validation_loss)) or ""
      )
      local picture = #boosted.attributes <= 2 and regions(boosted:head(round), settings)
      return { sentence = sentence, picture = picture or M.losses(boosted, round) }
    end
end

return M
