-- A tree's growth and pruning, a node at a time.
local boosting = require("moonlab.tree.views.boosting")
local nodes = require("moonlab.plot.nodes")
local options = require("moonlab.support.options")
local text = require("moonlab.support.text")
local things = require("moonlab.tree.views")

local M = {}

local REASONS = {
  pure = "all its rows agree",
  empty = "no row comes here, so it takes its parent's majority",
  depth = "it is at the depth limit",
  few = "it has too few rows",
  no_split = "no attribute tells its rows apart",
  low_gain = "no split gains enough",
}

---@param event table
---@return string
local function sentence_for(event)
  local place = event.path[1] and "Where " .. table.concat(event.path, " and ") or "At the root"
  if event.kind == "split" then
    local choice = "%s, %s are split by %s, which gains %s."
    return choice:format(place, text.count(event.weight, "row"), event.attribute, text.number(event.gain))
  elseif event.kind == "leaf" then
    return ("%s, a leaf answers %s: %s."):format(place, nodes.words(event.prediction), REASONS[event.reason])
  end
  local change = event.kind == "raise" and "gives way to its branch " .. event.branch or "is pruned"
  local effect = event.before
    and (" (%s: %s with it, %s without)"):format(event.measure, text.number(event.before), text.number(event.after))
  return ("%s, the test of %s %s%s."):format(place, event.attribute, change, effect or "")
end

---A node of the growing tree, with the steps at which it changes.
---@class (private) moonlab.tree.Grown
---@field event moonlab.tree.Event That made it.
---@field place integer Among the nodes, which stand depth first.
---@field parent? moonlab.tree.Grown
---@field step integer At which it appears.
---@field prune? integer At which it becomes a leaf.
---@field raise? integer At which one of its branches takes its place.
---@field gone? integer At which a node above it becomes a leaf.
---@field looks table<boolean, moonlab.plot.Node> As a leaf and as a test, once drawn.

---@param grown moonlab.tree.Grown[]
---@param top moonlab.tree.Grown
---@param step integer
local function remove_subtree(grown, top, step)
  for place = top.place + 1, #grown do
    if grown[place].event.depth <= top.event.depth then
      break
    end
    grown[place].gone = grown[place].gone or step
  end
end

---A path leaves out the conditions that later ones imply. So it names a node, but only the depth tells the parent.
---@param trace moonlab.tree.Event[]
---@param most integer
---@return moonlab.tree.Grown[]
local function grown_nodes(trace, most)
  local grown, by_path, last_at_depth = {}, {}, {}
  for step, event in ipairs(trace) do
    local path = table.concat(event.path, "\0")
    local node = by_path[path]
    if event.kind == "split" or event.kind == "leaf" then
      if #grown < most then
        node = { event = event, place = #grown + 1, parent = last_at_depth[event.depth - 1], step = step, looks = {} }
        grown[node.place], by_path[path], last_at_depth[event.depth] = node, node, node
      end
    elseif node and event.kind == "raise" then
      node.raise = step
    elseif node then
      node.prune = step
      remove_subtree(grown, node, step)
    end
  end
  return grown
end

---@param tree moonlab.tree.Tree
---@param grown moonlab.tree.Grown[]
---@param step integer
---@return table picture
local function picture_at(tree, grown, step)
  ---@param later_step integer?
  ---@return boolean
  local function has_come(later_step)
    return later_step ~= nil and later_step <= step
  end
  local picture = { form = "graph", nodes = {}, edges = {} }
  for place, node in ipairs(grown) do
    local as_leaf = node.event.kind == "leaf" or has_come(node.prune)
    node.looks[as_leaf] = node.looks[as_leaf] or things.node_for(node.event, tree, as_leaf)
    local drawn = options.merge(node.looks[as_leaf])
    drawn.hidden = not has_come(node.step) or has_come(node.gone)
    drawn.strong = node.step == step or node.prune == step or node.raise == step
    drawn.dashed = has_come(node.raise)
    picture.nodes[place] = drawn
    if node.parent then
      local condition = node.event.path[#node.event.path]
      local label = things.branch_label((condition:sub(#node.parent.event.attribute + 2):gsub("^= ", "")))
      table.insert(picture.edges, { from = node.parent.place, to = place, label = label, hidden = drawn.hidden })
    end
  end
  things.add_keys(picture, tree)
  return picture
end

---@param event moonlab.tree.Event
---@return string[]? header
---@return table[] rows
local function candidates_table(event)
  local rows = {}
  for i, candidate in ipairs(event.candidates or {}) do
    local name = candidate.attribute .. (candidate.test and " " .. candidate.test or "")
    rows[i] = { name, candidate.gain, candidate.ratio, marked = candidate.attribute == event.attribute }
  end
  return rows[1] and { "attribute", "gain", rows[1][3] and "ratio" }, rows
end

---@param tree moonlab.tree.Tree
---@param settings table
---@return integer?
---@return function?
function M.Tree(tree, settings)
  local trace = tree.trace
  if not trace then
    return nil
  end
  local grown, layout = grown_nodes(trace, settings.nodes), {}
  local function step_at(step)
    local event = trace[step]
    if not event then
      local sentence = ("The tree is done: %s, depth %d."):format(text.count(tree.leaves, "leaf", "leaves"), tree.depth)
      return { sentence = sentence, picture = things.draw_tree(tree, settings) }
    end
    local picture, header, rows = picture_at(tree, grown, step), candidates_table(event)
    picture.layout = layout
    if #grown == settings.nodes then
      picture.note = nodes.cut_note(#grown)
    end
    return { sentence = sentence_for(event), picture = picture, caption = "Candidates", header = header, rows = rows }
  end
  return #trace + 1, step_at
end

M.AdaBoost, M.Boost = boosting.adaboost_steps, boosting.boost_steps

return M
