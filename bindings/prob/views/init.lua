-- Pictures of networks, of Markov models, and of what they were asked.
local answers = require("moonlab.prob.answers")
local charts = require("moonlab.plot.charts")
local independence = require("moonlab.prob.independence")
local markov = require("moonlab.prob.views.markov")
local networks = require("moonlab.prob.views.networks")
local nodes = require("moonlab.plot.nodes")
local palette = require("moonlab.plot.palette")
local series = require("moonlab.plot.series")
local text = require("moonlab.support.text")

local MOST_BARS, LONGEST_TITLE = 40, 70

---@param labels string[]
---@param heights number[]
---@param y_label string
---@param title string
---@return table picture
local function bars(labels, heights, y_label, title)
  local picture = charts.bar({ labels = labels, y = heights })
  picture.y_label, picture.title = y_label, text.cut(title, LONGEST_TITLE)
  return picture
end

---@param answer moonlab.prob.Answer
---@return table? picture
local function answer_bars(answer)
  if not answer.distribution then
    return nil
  end
  local labels, heights, count = {}, {}, #answer.variables
  for i, row in ipairs((answers.rows(answer, MOST_BARS))) do
    if row[count + 1] then
      labels[i], heights[i] = table.concat(row, ", ", 1, count), row[count + 1]
    end
  end
  local picture = bars(labels, heights, "probability", answers.question_in_words(answer))
  picture.note = answer.error and ("The standard error is at most %s."):format(text.number(answer.error, 2))
  return picture
end

---@param answer moonlab.prob.Answer
---@param settings table
---@return table picture
local function answer_in_network(answer, settings)
  local picture, boxes = networks.with_evidence(answer, settings)
  for _, name in ipairs(answer.variables) do
    boxes[name].fill = networks.ASKED
    if answer.distribution and #answer.variables == 1 and answer.given[name] == nil then
      networks.add_distribution(boxes[name], answer._network:values(name), answer.distribution)
    end
  end
  picture.title = text.cut(answers.question_in_words(answer), LONGEST_TITLE)
  return picture
end

---@param marginals moonlab.prob.Marginals
---@param settings table
---@return table picture
local function all_distributions(marginals, settings)
  local picture, boxes = networks.with_evidence(marginals, settings)
  for name, distribution in next, marginals.distributions do
    if marginals.given[name] == nil then
      networks.add_distribution(boxes[name], marginals._network:values(name), distribution)
    end
  end
  return picture
end

---@param result moonlab.prob.Explanation|moonlab.prob.Probability
---@param settings table
---@return table picture
local function values_in_network(result, settings)
  local picture, boxes = networks.with_evidence(result, settings)
  for name, value in next, result.values or {} do
    networks.add_value(boxes[name], value, networks.ASKED)
  end
  picture.title = result.probability and "These values have the probability " .. text.number(result.probability)
  return picture
end

---@param path moonlab.prob.Path
---@param settings table
---@return table? picture
local function active_path(path, settings)
  local known, steps = independence.paths[path], {}
  if not known then
    return nil
  end
  local picture, boxes = networks.picture(known.network, settings, path)
  for place in next, known.is_given do
    boxes[known.network._nodes[place].name].fill = networks.GIVEN
  end
  for step, name in ipairs(path) do
    steps[boxes[name]], boxes[name].strong, boxes[name].stroke = step, true, palette.BLUE
  end
  for _, edge in ipairs(picture.edges) do
    local from, to = steps[picture.nodes[edge.from]], steps[picture.nodes[edge.to]]
    if from and to and math.abs(from - to) == 1 then
      edge.colour, edge.thickness = palette.BLUE, 2.6
    end
  end
  picture.keys = { next(known.is_given) and { name = "given", colour = networks.GIVEN, kind = "bars" } }
  picture.title = "An active path"
  return picture
end

---@param decision moonlab.prob.Decision
---@param settings table
---@return table picture
local function choices(decision, settings)
  local picture, boxes = networks.with_evidence(decision, settings)
  for name, rules in next, decision.policy do
    if #rules == 1 then
      networks.add_value(boxes[name], rules[1].choice)
    else
      nodes.annotate(boxes[name], text.count(#rules, "rule"))
    end
  end
  picture.title = decision.utility and "The expected utility is " .. text.number(decision.utility)
  return picture
end

---@param information moonlab.prob.Information
---@return table? picture
local function worth(information)
  local name, heights =
    text.series(information.variables, "and"), { information.without.utility, information.with.utility }
  return information.value
    and bars(
      { "without", "with" },
      heights,
      "expected utility",
      ("Knowing %s is worth %s"):format(name, text.number(information.value))
    )
end

---@param learning moonlab.prob.Learning
---@return table? picture
local function progress(learning)
  local layer = series.of_records(learning.history, "round", "log_probability")
  return layer and { form = "chart", layers = { layer }, x_label = "round", y_label = "log probability" }
end

---@param result moonlab.prob.LongRun
---@return table? picture
local function shares(result)
  local heights = {}
  for place, state in ipairs(result.distribution and result._model.states or {}) do
    heights[place] = result.distribution[state]
  end
  return heights[1] and bars(markov.names(result._model.states), heights, "share of the time", "In the long run")
end

return {
  Network = {
    {
      "graph",
      function(net, settings)
        return (networks.picture(net, settings))
      end,
    },
  },
  Answer = { { "network", answer_in_network }, { "bars", answer_bars, needs = "an answer" } },
  Marginals = { { "network", all_distributions } },
  Explanation = { { "network", values_in_network } },
  Probability = { { "network", values_in_network } },
  Path = { { "network", active_path } },
  Decision = { { "network", choices } },
  Information = { { "bars", worth, needs = "an answer" } },
  Markov = { { "graph", markov.diagram, needs = "fewer states" }, { "transitions", markov.transitions } },
  Beliefs = { { "lines", markov.belief_lines, needs = "a step" }, { "cells", markov.belief_cells, needs = "a step" } },
  BestPath = { { "path", markov.best_path, needs = "a path" } },
  Learning = { { "progress", progress, needs = "a round" } },
  LongRun = { { "bars", shares, needs = "an answer" } },
}
