-- A computation a step at a time: forwards for the values, and then backwards for the gradients.
local graphs = require("moonlab.tensor.views.graphs")
local native = require("moonlab.native.tensor")
local palette = require("moonlab.plot.palette")
local printing = require("moonlab.tensor.printing")
local text = require("moonlab.support.text")

local M = {}

local brief = printing.brief

---@param graph moonlab.tensor.Graph
---@param event moonlab.tensor.Event
---@param is_first boolean No gradient has reached its input before.
---@return string
local function backward_sentence(graph, event, is_first)
  local from, to = graph.nodes[event.from], graph.nodes[event.to]
  local sentence = ("%s = %s passes %s back to %s."):format(from.name, from.formula, brief(event.share), to.name)
  if event.slope then
    local slope = text.number(event.slope)
    local words = "The slope of %s = %s by %s is %s, so %s gets %s × %s = %s."
    local product = { brief(from.gradient), slope, brief(event.share) }
    sentence = words:format(from.name, from.formula, to.name, slope, to.name, table.unpack(product))
  end
  return is_first and sentence or ("%s With what it had, that makes %s."):format(sentence, brief(event.total))
end

---@param picture table
---@param result moonlab.plot.Node?
---@param input moonlab.plot.Node? Without one, all the inputs.
---@param colour integer
local function highlight(picture, result, input, colour)
  for _, edge in ipairs(picture.edges) do
    if picture.nodes[edge.to] == result and (not input or picture.nodes[edge.from] == input) then
      edge.colour, edge.thickness = colour, 2.6
    end
  end
  local changed = input or result or {}
  changed.stroke, changed.strong = colour, true
end

---@param graph moonlab.tensor.Graph
---@param settings table
---@return integer count
---@return fun(index: integer): moonlab.plot.Step
function M.Graph(graph, settings)
  local results, last, layout = {}, #graph.nodes, {}
  for place, node in ipairs(graph.nodes) do
    if node.formula then
      table.insert(results, place)
    end
  end
  local function step_at(index)
    local done = index - #results - 1 -- events, once the way back has begun
    local moment, is_first = { computed = results[index] or last, gradients = {} }, true
    moment.gradients[last] = done >= 0 and graph.nodes[last].gradient or nil
    for i = 1, done do
      local event = graph.trace[i]
      is_first, moment.gradients[event.to] = not moment.gradients[event.to], event.total
    end
    local picture, boxes = graphs.picture(graph, settings, moment)
    local node, event = graph.nodes[moment.computed], graph.trace[done]
    local sentence
    if event then
      sentence = backward_sentence(graph, event, is_first)
      highlight(picture, boxes[event.from], boxes[event.to] or { lines = {} }, palette.RED)
    elseif done == 0 then
      sentence = ("The way back starts at %s, whose slope by itself is 1."):format(node.name)
      highlight(picture, nil, boxes[last], palette.RED)
    else
      sentence = ("%s = %s gives %s."):format(node.name, node.formula, brief(node.value))
      highlight(picture, boxes[moment.computed], nil, palette.BLUE)
    end
    picture.layout = layout
    return { sentence = sentence, picture = picture }
  end
  return #results + 1 + #graph.trace, step_at
end

---@param x moonlab.tensor.Tensor
---@param settings table
---@return integer? count
---@return function? step_at
function M.Tensor(x, settings)
  if x.size == 1 and select(2, native.origin(x)) then
    return M.Graph(require("moonlab.tensor.graph").of(x), settings)
  end
end

return M
