-- Pictures of a problem, of what a run made of it, and of the tree that a search went through.
local constraints = require("moonlab.csp.constraints")
local models = require("moonlab.csp.model")
local moments = require("moonlab.csp.views.moment")
local nodes = require("moonlab.plot.nodes")
local palette = require("moonlab.plot.palette")
local replay = require("moonlab.csp.replay")
local text = require("moonlab.support.text")

local SOLVED, FAILED = palette.tint(palette.GREEN, 0.35), palette.tint(palette.RED, 0.3)

---@param thing table A problem or a result.
---@return moonlab.csp.Problem
---@return moonlab.csp.Model
---@return moonlab.csp.Scene
local function scene_of(thing)
  local model = thing._model or models.read("plot", thing)
  local scene = { assignment = thing.solution or thing.assignment or {} }
  if thing.conflicts then
    scene.troubled = moments.in_conflict(model, scene.assignment)
  elseif thing.revisions then
    scene.domains = thing.domains
  elseif not thing.solution then
    for variable, name in ipairs(model.names) do
      local values = models.domain_of(model, variable).values
      if #values == 1 then
        scene.assignment[name] = values[1]
      end
    end
  end
  return thing._model and thing.problem or thing, model, scene
end

---@param picture table?
---@param thing table
---@return table? picture
local function titled(picture, thing)
  if picture then
    picture.title = tostring(thing):match("^[^\n]-%f[.\n\0]")
    picture.heading = thing.revisions and "AC-3" or thing.conflicts and "Min-conflicts" or "Backtracking"
  end
  return picture
end

local BOARD = {
  "board",
  function(thing)
    return titled(moments.board(scene_of(thing)), thing)
  end,
  needs = "a problem with a board of up to 100 cells a side",
}

local GRAPH = {
  "graph",
  function(thing, settings)
    local problem, model, scene = scene_of(thing)
    return titled(moments.graph(problem, model, scene, settings.nodes), thing)
  end,
}

---@param result moonlab.csp.Search
---@param settings table
---@return table? picture
local function search_tree(result, settings)
  if not result.trace then
    return nil
  end
  local picture = { form = "graph", nodes = { { lines = { "start" } } }, edges = {} }
  local path = { 1 } -- false stands for a node that is not drawn
  for _, step in ipairs(replay.steps(result.trace)) do
    local kind, parent = step.event.kind, path[#path]
    if kind == "assign" and parent and #picture.nodes < settings.nodes then
      local node = { lines = { nodes.words(replay.assignment(step.event)) } }
      if step.failure then
        local wiped = step.failure.variable
        nodes.annotate(node, wiped and "empties " .. constraints.symbol(wiped) or "too few values")
      end
      table.insert(picture.nodes, node)
      table.insert(picture.edges, { from = parent, to = #picture.nodes })
      table.insert(path, #picture.nodes)
    elseif kind == "assign" then
      table.insert(path, false)
    elseif kind == "backtrack" then
      local node = picture.nodes[table.remove(path)] or {}
      node.fill = node.fill or FAILED
    elseif kind == "solution" then
      for _, number in ipairs(path) do
        local node = picture.nodes[number] or {}
        node.fill = SOLVED
      end
    end
  end
  picture.note = result.assignments >= settings.nodes and nodes.cut_note(settings.nodes, result.assignments + 1) or nil
  picture.keys = { { name = "leads to a solution", colour = SOLVED }, { name = "taken back", colour = FAILED } }
  return titled(picture, result)
end

---@param result moonlab.csp.Repair
---@return table? picture
local function conflicts(result)
  local line = { kind = "line", x = {}, y = {}, index = 1 }
  for _, event in ipairs(result.trace or {}) do
    local place = event.kind == "move" and #line.x + 1 or 1
    line.x[place], line.y[place] = place - 1, event.conflicts
  end
  return line.x[1] and titled({ form = "chart", layers = { line }, x_label = "step", y_label = "conflicts" }, result)
end

---@param results moonlab.csp.Comparison
---@return table picture
local function comparison(results)
  local names, counts = {}, {}
  for i, result in ipairs(results) do
    local values = result.values == "lcv" and ", lcv" or ""
    names[i] = ("%s, %s%s%s"):format(result.inference, result.order, values, result.reason and " (limit)" or "")
    counts[i] = result.assignments
  end
  local picture = require("moonlab.plot.charts").bar({ y = counts, labels = names })
  picture.title = "Assignments for " .. text.count(#results[1]._model.names, "variable")
  return picture
end

local TREE = { "tree", search_tree, needs = "a trace" }

return {
  Problem = { BOARD, GRAPH },
  Result = { BOARD, GRAPH, TREE },
  Count = { TREE, GRAPH },
  Arcs = { BOARD, GRAPH },
  Repair = { BOARD, GRAPH, { "conflicts", conflicts, needs = "a trace" } },
  Comparison = { { "assignments", comparison } },
}
