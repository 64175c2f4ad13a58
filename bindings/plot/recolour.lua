-- The option `colours`: a list for the series in order or for a colour scale, or a map from the legend's names.
local options = require("moonlab.support.options")
local palette = require("moonlab.plot.palette")

local M = {}

---@param colours table
---@param place integer
---@param name any
---@return integer?
local function chosen(colours, place, name)
  return palette.parse(colours[place] or (name ~= nil and colours[tostring(name)]))
end

---@param picture table
---@param colours table
local function colour_layers(picture, colours)
  local layers, by_series = {}, options.merge(picture.series_colours)
  for place, layer in ipairs(picture.layers) do
    local index = layer.index or place
    local colour = (layer.name or not layer.colour) and chosen(colours, layer.name and place or index, layer.name)
    if colour and not layer.colour then
      by_series[index] = colour
    end
    layers[place] = options.merge(layer, { colour = colour or layer.colour })
  end
  picture.layers, picture.series_colours = layers, by_series
end

---@param items table[]?
---@param change fun(copy: table)
---@return table[]? copies
local function changed(items, change)
  if not items then
    return nil
  end
  local copies = {}
  for i, item in ipairs(items) do
    copies[i] = options.merge(item)
    change(copies[i])
  end
  return copies
end

---Puts new colours in the place of old ones, wherever the picture has them.
---@param picture table
---@param new table<integer, integer> By the old colour.
local function swap(picture, new)
  local function swap_colour(item)
    item.colour = new[item.colour] or item.colour
  end
  picture.keys, picture.marks = changed(picture.keys, swap_colour), changed(picture.marks, swap_colour)
  picture.nodes = changed(picture.nodes, function(node)
    if new[node.fill] then
      node.fill, node.ink = new[node.fill], palette.ink_on(new[node.fill])
    end
  end)
  picture.layers = changed(picture.layers, function(layer)
    local old = layer.colours
    layer.colours = old and {}
    for i, colour in ipairs(old or {}) do
      layer.colours[i] = new[colour] or colour
    end
  end)
  local cell, sides = picture.cell, picture.sides
  picture.cell = cell
    and function(column, row)
      local colour, first, second = cell(column, row)
      return new[colour] or colour, first, second
    end
  picture.sides = sides
    and function(column, row)
      return changed(sides(column, row), swap_colour)
    end
end

---@param picture table
---@param colours string[] The scale runs through them; from white, when there is just one.
local function colour_scale(picture, colours)
  local stops = { #colours == 1 and palette.PAPER or nil }
  for _, word in ipairs(colours) do
    table.insert(stops, palette.parse(word))
  end
  local old, levels, new = picture.shading, palette.levels(stops), {}
  for level = 0, #levels do
    new[old.levels[level]] = levels[level]
  end
  local function colour(value)
    return new[old.colour(value)] or old.colour(value)
  end
  picture.shading = { low = old.low, high = old.high, levels = levels, colour = colour }
  swap(picture, new)
end

---@param picture table A copy, whose fields are replaced.
---@param colours table
---@return boolean coloured False when it has nothing that the option could colour.
function M.apply(picture, colours)
  if picture.shading then
    if colours[1] then
      colour_scale(picture, colours)
    end
  elseif picture.layers then
    colour_layers(picture, colours)
  elseif picture.keys then
    local new = {}
    for place, key in ipairs(picture.keys) do
      new[key.colour] = chosen(colours, place, key.name)
    end
    swap(picture, new)
  else
    return false
  end
  return true
end

return M
