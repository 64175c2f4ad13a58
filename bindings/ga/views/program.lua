-- A program as its tree.
local figures = require("moonlab.plot.figure")
local nodes = require("moonlab.plot.nodes")
local palette = require("moonlab.plot.palette")
local programs = require("moonlab.ga.programs")

---@param program moonlab.ga.Program
---@param settings table
---@return table picture
return function(program, settings)
  local shown, parents, cut = nodes.top_of(programs.tree(program), settings.nodes)
  local picture = { form = "graph", nodes = {}, edges = {}, title = figures.label(tostring(program), 70) }
  for place, node in ipairs(shown) do
    local is_leaf = #node.children == 0
    picture.nodes[place] = {
      lines = { figures.label(node.name, 24) },
      shape = is_leaf and "box" or "round",
      fill = is_leaf and palette.tint(palette.BLUE, 0.2) or nil,
      dashed = cut[node],
    }
    if parents[node] then
      table.insert(picture.edges, { from = parents[node], to = place, plain = true })
    end
  end
  return picture
end
