-- Pictures of a dataset.
local charts = require("moonlab.plot.charts")
local scatter = require("moonlab.plot.scatter")

local MOST_SHOWN = 32

---@param d any
---@return table? picture
local function images(d)
  if not d.width then
    return nil
  end
  local shown, columns = {}, d.columns
  for i = 1, math.min(#d, MOST_SHOWN) do
    local row = d:row(i)
    shown[i] = charts.photograph(d, function(place)
      return row[columns[place]]
    end)
    shown[i].label = tostring(row[d.target])
  end
  return shown[1] and { form = "images", images = shown, note = charts.first_of(#shown, #d, "image") }
end

---@param d any
---@return table? picture
local function points(d)
  local inputs, all = scatter.numeric_inputs(d)
  local y = inputs[2] or (d:type(d.target) == "number" and d.target)
  if not (inputs[1] and y) then
    return nil
  end
  local picture = scatter.points(d, inputs[1], y, y ~= d.target and d:column(d.target) or nil)
  picture.note = #all > 2 and ("Two of %d inputs. Choose others with d:select."):format(#all) or nil
  return picture
end

---@param d any
---@return table picture
local function target(d)
  local counts = d:describe()[d.target].counts
  local picture = counts and charts.bar(counts) or charts.histogram(d:column(d.target))
  picture.x_label, picture.y_label = d.target, "rows"
  return picture
end

---@param correlations moonlab.data.Correlations
---@return table picture
local function heatmap(correlations)
  local names, rows = table.move(correlations, 1, #correlations, 1, {}), {}
  for i, name in ipairs(names) do
    rows[i] = {}
    for j, other in ipairs(names) do
      rows[i][j] = (100 * (correlations[name][other] or (0 / 0)) + 0.5) // 1 / 100
    end
  end
  local picture = charts.heatmap(rows, { -1, 1 })
  picture.row_names, picture.column_names = names, names
  return picture
end

return {
  Dataset = {
    { "images", images, needs = "rows that are images" },
    { "scatter", points, needs = "two columns of numbers" },
    { "target", target },
  },
  Correlations = { { "heatmap", heatmap } },
}
