-- Markov models as boxes and arrows, and their beliefs as cells and lines.
local estimates = require("moonlab.prob.estimates")
local nodes = require("moonlab.plot.nodes")
local palette = require("moonlab.plot.palette")

local M = {}

local MOST_LABELLED, MOST_COLUMNS, MOST_LINES = 12, 400, 8

---@param values moonlab.prob.Value[]
---@return string[]
function M.names(values)
  local names = {}
  for place, value in ipairs(values) do
    names[place] = nodes.words(tostring(value))
  end
  return names
end

---@param model moonlab.prob.Markov
---@param settings table
---@return table? picture Nil when there are too many states to follow the arrows.
function M.diagram(model, settings)
  if #model.states > (settings.view and settings.nodes or MOST_LABELLED) then
    return nil
  end
  local picture, symbols = { form = "graph", nodes = {}, edges = {}, sideways = true, unordered = true }, model.symbols
  for from, name in ipairs(M.names(model.states)) do
    picture.nodes[from] = { lines = { name }, bold = 1, fill = palette.tint(palette.series(from)) }
    for code, symbol in ipairs(symbols and #symbols <= MOST_LINES and M.names(symbols) or {}) do
      nodes.annotate(picture.nodes[from], ("%s  %s"):format(symbol, nodes.number(model.emissions[from][code])))
    end
    for to, chance in ipairs(model.transitions[from]) do
      if chance > 0 then
        table.insert(
          picture.edges,
          { from = from, to = to, label = nodes.number(chance), thickness = 0.8 + 2 * chance }
        )
      end
    end
  end
  return picture
end

---@param model moonlab.prob.Markov
---@return table picture
function M.transitions(model)
  local names, shading = M.names(model.states), palette.shading(0, 1)
  local picture = { form = "cells", columns = #names, rows = #names, column_names = names, row_names = names }
  picture.x_label, picture.y_label, picture.shading = "to", "from", shading
  function picture.cell(to, from)
    local chance = model.transitions[from][to]
    return shading.colour(chance), chance > 0 and nodes.number(chance) or nil
  end
  return picture
end

---States down the side and steps along the bottom. A belief may be missing, for a step that is still to come.
---@param result table
---@param first integer
---@param last integer
---@param belief_at fun(step: integer): moonlab.prob.Distribution?
---@return table picture
function M.trellis(result, first, last, belief_at)
  local states, shading, steps = result._model.states, palette.shading(0, 1, "pale"), {}
  local is_named = last - first < MOST_LABELLED and result.method ~= "prediction"
  for step = first, last do
    table.insert(
      steps,
      is_named and ("%d %s"):format(step, nodes.words(estimates.seen_at(result, step), 10)) or tostring(step)
    )
  end
  local picture =
    { form = "cells", columns = #steps, rows = #states, column_names = steps, row_names = M.names(states) }
  picture.stretch, picture.height = true, math.min(70 + 46 * #states, 480)
  picture.width = math.min(150 + 100 * #steps, 760)
  function picture.cell(column, row)
    local belief = belief_at(first + column - 1)
    if not belief then
      return palette.PAPER
    end
    return shading.colour(belief[states[row]]), ("%.3f"):format(belief[states[row]])
  end
  return picture
end

---@param picture table
---@param count integer
---@return table picture
local function noting_the_rest(picture, count)
  picture.note = count > MOST_COLUMNS and ("The first %d steps."):format(MOST_COLUMNS) or nil
  return picture
end

---@param result moonlab.prob.Beliefs
---@return table? picture
function M.belief_cells(result)
  local beliefs = result.beliefs
  if #beliefs == 0 then
    return nil
  end
  local picture = M.trellis(result, 1, math.min(#beliefs, MOST_COLUMNS), function(step)
    return beliefs[step]
  end)
  picture.title, picture.shading = "Each state's probability: " .. result.method, palette.shading(0, 1, "pale")
  return noting_the_rest(picture, #beliefs)
end

---@param result moonlab.prob.Beliefs
---@param settings table
---@return table? picture
function M.belief_lines(result, settings)
  local states, count = result._model.states, #result.beliefs
  if count == 0 or not settings.view and (#states > MOST_LINES or count == 1) then
    return nil
  end
  local picture = { form = "chart", layers = {}, y_label = "probability", y_range = { 0, 1 } }
  picture.x_label = result.method == "prediction" and "steps ahead" or "step"
  for place, name in ipairs(M.names(states)) do
    local layer = { kind = "line", x = {}, y = {}, name = name, index = place }
    for step = 1, math.min(count, MOST_COLUMNS) do
      layer.x[step], layer.y[step] = step, result.beliefs[step][states[place]]
    end
    picture.layers[place] = layer
  end
  picture.title = "Each state's probability: " .. result.method
  return noting_the_rest(picture, count)
end

---The cells of some steps of a path.
---@param result moonlab.prob.BestPath
---@param first integer
---@param last integer
---@return integer[][]
function M.route(result, first, last)
  local rows, route = {}, {}
  for row, state in ipairs(result._model.states) do
    rows[state] = row
  end
  for step = first, last do
    table.insert(route, { step - first + 1, rows[result.path[step]] })
  end
  return route
end

---@param result moonlab.prob.BestPath
---@return table? picture
function M.best_path(result)
  local path, states = result.path or {}, result._model.states
  if #path == 0 then
    return nil
  end
  local last = math.min(#path, MOST_COLUMNS)
  local picture = M.trellis(result, 1, last, function() end)
  function picture.cell(step, row)
    return path[step] == states[row] and palette.tint(palette.BLUE, 0.35) or palette.PAPER
  end
  function picture.symbol(step, row)
    return path[step] == states[row] and "*" or "."
  end
  picture.route, picture.title = last <= 4 * MOST_LABELLED and M.route(result, 1, last) or nil, "The likeliest path"
  return noting_the_rest(picture, #path)
end

return M
