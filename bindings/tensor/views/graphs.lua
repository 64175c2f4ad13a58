-- A computation as boxes and arrows: values flow along the arrows, and gradients against them.
local nodes = require("moonlab.plot.nodes")
local palette = require("moonlab.plot.palette")
local printing = require("moonlab.tensor.printing")
local graphs = require("moonlab.tensor.graph")

local M = {}

local LEARNS, LONGEST = palette.tint(palette.BLUE, 0.25), 34

---@param word string
---@param x moonlab.tensor.Tensor
---@return string
local function line(word, x)
  return ("%s %s"):format(word, (printing.brief(x):gsub("%-", "−")))
end

---How far a computation has got.
---@class moonlab.tensor.Moment
---@field computed integer The nodes up to this place have their values.
---@field gradients table<integer, moonlab.tensor.Tensor> By place.

---@param graph moonlab.tensor.Graph
---@param settings table
---@param moment? moonlab.tensor.Moment By default its end.
---@return table picture
---@return table<integer, moonlab.plot.Node> boxes By the nodes' places. When not all fit, the last ones are drawn.
function M.picture(graph, settings, moment)
  local picture, drawn, boxes, numbers = { form = "graph", nodes = {}, edges = {}, unordered = true }, {}, {}, {}
  for place, node in ipairs(graph.nodes) do
    if not graphs.is_literal(node) then
      table.insert(drawn, place)
    end
  end
  for i = math.max(1, #drawn - settings.nodes + 1), #drawn do
    local place = drawn[i]
    local node = graph.nodes[place]
    local title = nodes.words(node.formula and ("%s = %s"):format(node.name, node.formula) or node.name, LONGEST)
    local box = { lines = { title }, bold = 1, name = node.name }
    box.fill = not node.formula and node.gradient and LEARNS or nil
    local gradient = node.gradient
    if moment then
      gradient = moment.gradients[place]
    end
    box.room = { line("value", node.value), node.gradient and line("gradient", node.gradient) }
    if not moment or not node.formula or place <= moment.computed then
      nodes.annotate(box, box.room[1])
    else
      box.dashed, box.ink = true, palette.SOFT
    end
    if gradient then
      nodes.annotate(box, line("gradient", gradient))
    end
    table.insert(picture.nodes, box)
    boxes[place], numbers[place] = box, #picture.nodes
    for _, input in ipairs(node.inputs) do
      if numbers[input] then
        table.insert(picture.edges, { from = numbers[input], to = numbers[place] })
      end
    end
  end
  picture.note = #picture.nodes < #drawn and nodes.cut_note(#picture.nodes, #drawn) or nil
  return picture, boxes
end

return M
