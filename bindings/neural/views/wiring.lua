-- A net as circles and weighted edges.
local figures = require("moonlab.plot.figure")
local nodes = require("moonlab.plot.nodes")
local palette = require("moonlab.plot.palette")
local text = require("moonlab.support.text")

local M = {}

local MOST_UNITS, MOST_LAYERS, MOST_LABELLED = 16, 12, 21

---@class moonlab.neural.Wired
---@field weights number[]
---@field name? string
---@field lines string[] What its circle says: one line, and perhaps a small one.

---@param unit { output: string, strict: boolean, threshold: number, weights: number[] }
---@param name? string
---@return moonlab.neural.Wired
function M.of_unit(unit, name)
  local symbol = "θ "
  if unit.output == "step" or unit.output == "sign" then
    symbol = unit.strict and "> " or "≥ "
  end
  local test = symbol .. nodes.number(unit.threshold)
  return { name = name, weights = unit.weights, lines = { test, unit.output ~= "step" and unit.output or name } }
end

---@param picture table
---@param layer moonlab.neural.Wired[]
---@param sources integer[] The nodes of the column before.
---@param column integer
---@return integer[] added
local function add_layer(picture, layer, sources, column)
  local added, count, largest = {}, math.min(#layer, MOST_UNITS), 0
  for u = 1, count do
    for i = 1, #sources do
      largest = math.max(largest, math.abs(layer[u].weights[i] + 0.0))
    end
  end
  local edges = {}
  for u = 1, count do
    local lines, fill = layer[u].lines, palette.tint(palette.GREEN, 0.16)
    table.insert(picture.nodes, { lines = lines, small = #lines - 1, shape = "round", column = column, fill = fill })
    added[u] = #picture.nodes
    for i, source in ipairs(sources) do
      local weight = layer[u].weights[i]
      if weight ~= 0 or count == 1 then
        table.insert(edges, { from = source, to = added[u], weight = weight })
      end
    end
  end
  for _, edge in ipairs(edges) do
    local share = largest > 0 and math.abs(edge.weight / largest) or 0
    edge.thickness, edge.colour = 0.7 + 1.9 * share, palette.FAINT
    if edge.weight ~= 0 then
      edge.colour = edge.weight > 0 and palette.BLUE or palette.RED
    end
    edge.plain = #edges > MOST_LABELLED
    if edge.plain then
      edge.colour = palette.tint(edge.colour, 0.25 + 0.75 * share)
      picture.keys = {
        { name = "positive weight", colour = palette.BLUE, kind = "line" },
        { name = "negative weight", colour = palette.RED, kind = "line" },
      }
    else
      edge.label = nodes.number(edge.weight)
    end
    table.insert(picture.edges, edge)
  end
  return added
end

---For a terminal: each unit, and its weights.
---@param inputs string[]
---@param layers moonlab.neural.Wired[][]
---@return string
local function as_text(inputs, layers)
  local tables, sources = {}, {}
  for i = 1, math.min(#inputs, MOST_UNITS) do
    sources[i] = figures.label(inputs[i], 14)
  end
  for l = 1, math.min(#layers, MOST_LAYERS) do
    local rows, names, header = {}, {}, { "layer " .. l, table.unpack(sources) }
    header[#header + 1] = ""
    for u = 1, math.min(#layers[l], MOST_UNITS) do
      names[u] = layers[l][u].name or ("unit " .. u)
      rows[u] = { names[u], table.unpack(layers[l][u].weights, 1, #sources) }
      table.insert(rows[u], table.concat(layers[l][u].lines, "  ", 1, layers[l][u].lines[2] == names[u] and 1 or nil))
    end
    tables[l], sources = text.table(header, rows), names
  end
  return table.concat(tables, "\n\n")
end

---@param inputs string[]
---@param layers moonlab.neural.Wired[][]
---@param outputs any[] A name for each unit of the last layer.
---@return table picture
function M.picture(inputs, layers, outputs)
  local picture = { form = "graph", nodes = {}, edges = {}, sideways = true, unordered = true }
  local sources, cut = {}, #inputs > MOST_UNITS or #layers > MOST_LAYERS
  for i = 1, math.min(#inputs, MOST_UNITS) do
    picture.nodes[i], sources[i] = { lines = { figures.label(inputs[i], 24) }, column = 1 }, i
  end
  for l = 1, math.min(#layers, MOST_LAYERS) do
    sources, cut = add_layer(picture, layers[l], sources, l + 1), cut or #layers[l] > MOST_UNITS
  end
  if #layers <= MOST_LAYERS then
    for i, source in ipairs(sources) do
      table.insert(picture.nodes, { lines = { figures.label(outputs[i], 24) }, column = #layers + 2 })
      table.insert(picture.edges, { from = source, to = #picture.nodes })
    end
  end
  picture.text = as_text(inputs, layers)
  picture.note = cut and ("Cut to %d units a layer, and %d layers."):format(MOST_UNITS, MOST_LAYERS) or nil
  return picture
end

return M
