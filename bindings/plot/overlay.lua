-- Several charts on one pair of axes.
--
-- The picture of a run may have `among_others`: the fields that replace its own when it is drawn with other runs,
-- such as one line that is named after the method, over a unit that all methods share.
-- A picture with no axes may have `as_chart`, a function that gives the one to draw instead.
local errors = require("moonlab.support.errors")
local options = require("moonlab.support.options")

local M = {}

---@param pictures table[] Changed in place.
---@return string? unit Of the x axis, when there are several runs.
local function make_runs_comparable(pictures)
  local places = {}
  for i, picture in ipairs(pictures) do
    if picture.among_others then
      table.insert(places, i)
    end
  end
  if #places < 2 then
    return nil
  end
  local unit = pictures[places[1]].among_others.x_label
  for _, i in ipairs(places) do
    local own = pictures[i].among_others
    if own.x_label ~= unit then
      local format = 'plot.overlay: the x axis of item %d is "%s", and that of item %d is "%s". Use plot.panels.'
      errors.raise(format, places[1], unit, i, own.x_label)
    end
    pictures[i] = options.merge(pictures[i], own)
  end
  return unit
end

---@param pictures table[]
---@return table<any, boolean> names Those that stand in the legends of several pictures.
local function shared_names(pictures)
  local owners, shared = {}, {}
  for i, picture in ipairs(pictures) do
    for _, layer in ipairs(picture.layers) do
      if layer.name then
        owners[layer.name] = owners[layer.name] or i
        shared[layer.name] = owners[layer.name] ~= i
      end
    end
  end
  return shared
end

---@param pictures table[]
---@return table picture The first one's title and labels, and the layers of all.
function M.join(pictures)
  for i, picture in ipairs(pictures) do
    if picture.as_chart then
      pictures[i] = picture.as_chart()
      if picture.own_name then
        require("moonlab.plot.rename").whole(pictures[i], picture.own_name)
      end
    elseif picture.boxed and #pictures > 1 then
      errors.raise("plot.overlay: item %d is a box plot. Give all the lists to one plot.box, or use plot.panels.", i)
    elseif picture.form ~= "chart" then
      errors.raise("plot.overlay: item %d has no axes. To set it beside the others, use plot.panels.", i)
    end
  end
  local unit = make_runs_comparable(pictures)
  local shared, layers = shared_names(pictures), {}
  for i, picture in ipairs(pictures) do
    for _, layer in ipairs(picture.layers) do
      local numbered = shared[layer.name] and options.merge(layer, { name = ("%s (%d)"):format(layer.name, i) })
      table.insert(layers, numbered or layer)
    end
  end
  local whole = options.merge(pictures[1], { form = "chart", layers = layers })
  if #pictures > 1 then
    whole.on_log_x, whole.among_others = nil, unit and { x_label = unit }
  end
  return whole
end

return M
