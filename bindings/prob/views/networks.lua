-- A Bayes net as boxes and arrows.
local figures = require("moonlab.plot.figure")
local nodes = require("moonlab.plot.nodes")
local palette = require("moonlab.plot.palette")
local text = require("moonlab.support.text")

local M = {}

M.GIVEN, M.ASKED = palette.tint(palette.ORANGE, 0.35), palette.tint(palette.BLUE, 0.3)

local MOST_VALUES = 5

---@param net moonlab.prob.Network
---@param most integer
---@param wanted? string[] These come first, when not all can be drawn.
---@return moonlab.prob.Node[]
local function shown_nodes(net, most, wanted)
  local shown, is_shown = {}, {}
  local function add(node)
    if #shown < most and not is_shown[node] then
      is_shown[node] = true
      table.insert(shown, node)
    end
  end
  for _, name in ipairs(#net._nodes > most and wanted or {}) do
    add(net._nodes[net._places[name]])
  end
  for _, list in ipairs({ net._nodes, net._utilities }) do
    for _, node in ipairs(list) do
      add(node)
    end
  end
  return shown
end

---@param net moonlab.prob.Network
---@param settings table
---@param wanted? string[] The variables that matter most.
---@return table picture
---@return table<string, moonlab.plot.Node> boxes By name. One that was left out is a box that nothing draws.
function M.picture(net, settings, wanted)
  local picture, places = { form = "graph", nodes = {}, edges = {}, unordered = true }, {}
  local shown = shown_nodes(net, settings.nodes, wanted)
  for place, node in ipairs(shown) do
    local box = { lines = { nodes.words(node.name) }, bold = 1 }
    if node.role ~= "chance" then
      box.fill = palette.tint(node.role == "decision" and palette.GREEN or palette.RED)
      nodes.annotate(box, node.role)
    end
    picture.nodes[place], places[node.name] = box, place
  end
  for place, node in ipairs(shown) do
    for _, parent in ipairs(node.parent_names) do
      if places[parent] then
        table.insert(picture.edges, { from = places[parent], to = place, dashed = node.role == "decision" })
      end
    end
  end
  local total = #net._nodes + #net._utilities
  picture.note = #shown < total and nodes.cut_note(#shown, total) or nil
  return picture,
    setmetatable({}, {
      __index = function(_, name)
        return picture.nodes[places[name]] or { lines = {} }
      end,
    })
end

---@param box moonlab.plot.Node
---@param value moonlab.prob.Value
---@param fill? integer
function M.add_value(box, value, fill)
  nodes.annotate(box, "= " .. nodes.words(tostring(value)))
  box.fill = fill or box.fill
end

---@param box moonlab.plot.Node
---@param values moonlab.prob.Value[]
---@param distribution moonlab.prob.Distribution
function M.add_distribution(box, values, distribution)
  for place = 1, math.min(#values, MOST_VALUES) do
    local line = ("%s  %s"):format(nodes.words(tostring(values[place])), text.number(distribution[values[place]], 3))
    nodes.annotate(box, place == MOST_VALUES and #values > place and "…" or figures.label(line))
  end
end

---The network of a result, with its evidence marked.
---@param result table
---@param settings table
---@return table picture
---@return table<string, moonlab.plot.Node> boxes
function M.with_evidence(result, settings)
  local net, wanted = result._network, { table.unpack(result.variables or {}) }
  for _, name in ipairs(net.variables) do
    if result.given[name] ~= nil then
      table.insert(wanted, name)
    end
  end
  local picture, boxes = M.picture(net, settings, wanted)
  for name, value in next, result.given do
    M.add_value(boxes[name], value, M.GIVEN)
  end
  picture.keys = { next(result.given) and { name = "given", colour = M.GIVEN, kind = "bars" } }
  return picture, boxes
end

return M
