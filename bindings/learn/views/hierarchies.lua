-- A hierarchy as a dendrogram, whole and merge by merge.
local clusters = require("moonlab.learn.views.clusters")
local palette = require("moonlab.plot.palette")
local text = require("moonlab.support.text")

local M = {}

local MOST_LEAVES, MOST_NAMED, ROWS_NAMED = 200, 30, 6

---The leaves from left to right. Of many rows, a leaf is a cluster from below the last merges.
---@param model moonlab.learn.Hierarchy
---@return integer[] leaves
---@return integer first The first merge that is drawn.
local function leaves_of(model)
  local rows, leaves = #model.labels, {}
  local first, waiting = math.max(rows - MOST_LEAVES + 1, 1), { 2 * rows - 1 }
  while waiting[1] do
    local node = table.remove(waiting)
    if node < rows + first then
      table.insert(leaves, node)
    else
      table.insert(waiting, model.merges[node - rows].right)
      table.insert(waiting, model.merges[node - rows].left)
    end
  end
  return leaves, first
end

---@param model moonlab.learn.Hierarchy
---@param row integer
---@return string
local function name_of_row(model, row)
  local d = model.data
  local column = d and (model.ignored[1] or model.left_out)
  local name = d and column and d:row(row)[column]
  if name == nil then
    return tostring(row)
  elseif model.ignored[1] then
    return tostring(name)
  end
  return ("%d %s"):format(row, name)
end

---@param model moonlab.learn.Hierarchy
---@param colour_of fun(merge: integer, label: integer): integer
---@return table picture
local function dendrogram(model, colour_of)
  local rows, places, heights, labels, lines, layers = #model.labels, {}, {}, {}, {}, {}
  local leaves, first = leaves_of(model)
  local names = rows <= MOST_NAMED and {} or nil
  for place, leaf in ipairs(leaves) do
    places[leaf], heights[leaf], labels[leaf] = place, 0, model.labels[model:members(leaf, 1)[1]]
    if names then
      names[place] = name_of_row(model, leaf)
    end
  end
  for i = first, rows - 1 do
    local left, right, height = model.merges[i].left, model.merges[i].right, model.merges[i].height
    places[rows + i], heights[rows + i], labels[rows + i] = (places[left] + places[right]) / 2, height, labels[left]
    local colour = colour_of(i, labels[left])
    if not lines[colour] then
      lines[colour] = { kind = "line", x = {}, y = {}, colour = colour, index = 1, marks = false, in_pieces = true }
      table.insert(layers, lines[colour])
    end
    local line = lines[colour]
    table.move({ places[left], places[left], places[right], places[right], 0 / 0 }, 1, 5, #line.x + 1, line.x)
    table.move({ heights[left], height, height, heights[right], 0 / 0 }, 1, 5, #line.y + 1, line.y)
  end
  local x_label
  if first > 1 then
    x_label = ("the last %d clusters"):format(#leaves)
  elseif not names then
    x_label = "rows, side by side"
  end
  return { form = "chart", layers = layers, names = names, x_label = x_label, y_label = "height" }
end

---@param model moonlab.learn.Hierarchy
---@return table? picture
local function cut_dendrogram(model)
  local made = #model.labels - model.k
  if not model.merges[1] then
    return nil
  end
  local picture = dendrogram(model, function(merge, label)
    return merge <= made and palette.series(label) or palette.SOFT
  end)
  if model.k > 1 then
    local height = (model.merges[made + 1].height + (made > 0 and model.merges[made].height or 0)) / 2
    local x = { 0.6, math.min(#model.labels, MOST_LEAVES) + 0.4 }
    local cut = { kind = "line", x = x, y = { height, height }, colour = palette.FAINT, dashed = true, marks = false }
    table.insert(picture.layers, cut)
  end
  picture.title = "Cut into " .. text.count(model.k, "cluster")
  return picture
end

---@param model moonlab.learn.Hierarchy
---@param cluster integer
---@return string
local function cluster_text(model, cluster)
  local rows = #model.labels
  local size = cluster > rows and model.merges[cluster - rows].size or 1
  if size > ROWS_NAMED then
    return ("a cluster of %s rows"):format(text.number(size))
  end
  return (size == 1 and "row " or "rows ") .. table.concat(model:members(cluster), ", ")
end

---@param model moonlab.learn.Hierarchy
---@return integer?
---@return fun(index: integer): moonlab.plot.Step
function M.steps(model)
  local skipped = math.max(#model.merges - (MOST_LEAVES - 1), 0)
  local function step_at(index)
    local now = skipped + index
    local merge = model.merges[now]
    local sentence = ("Merge %d joins %s with %s, at a height of %s. That leaves %s."):format(
      now,
      cluster_text(model, merge.left),
      cluster_text(model, merge.right),
      text.number(merge.height),
      text.count(#model.labels - now, "cluster")
    )
    local picture = dendrogram(model, function(other)
      if other == now then
        return palette.RED
      end
      return other < now and palette.INK or palette.RULE
    end)
    return { sentence = sentence, picture = picture }
  end
  return model.merges[1] and #model.merges - skipped, step_at
end

M.views = {
  { "dendrogram", cut_dendrogram, needs = "two rows" },
  { "clusters", clusters.picture, needs = "rows with two columns of numbers" },
}

return M
