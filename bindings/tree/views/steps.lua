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

---@param path string[]
---@param length integer
---@return string
local function key_of(path, length)
  return table.concat(path, "\0", 1, length) .. "\0"
end

---The nodes as they grew, each with the step that made it, and the step that pruned it away.
---@param trace table[]
---@param most integer
---@return table[]
local function grown_nodes(trace, most)
  local grown, by_path = {}, {}
  for step, event in ipairs(trace) do
    local key, parent =
      key_of(event.path, #event.path), #event.path > 0 and by_path[key_of(event.path, #event.path - 1)]
    if event.kind == "prune" or event.kind == "raise" then
      for _, node in ipairs(by_path[key] and grown or {}) do
        local below = #node.event.path > #event.path and key_of(node.event.path, #event.path) == key
        node.gone = node.gone
          or (below and node.event.path[#event.path + 1] ~= event.branch and event.kind == "prune" and step or nil)
      end
      (by_path[key] or {})[event.kind] = step
    elseif #grown < most and (parent or #grown == 0) then
      grown[#grown + 1] = { event = event, step = step, parent = parent or nil, place = #grown + 1, looks = {} }
      by_path[key] = grown[#grown]
    end
  end
  return grown
end

---@param tree table
---@param settings table
---@return integer?
---@return function?
function M.Tree(tree, settings)
  if not tree.trace then
    return nil
  end
  local grown, layout = grown_nodes(tree.trace, settings.nodes), {}
  return #tree.trace + 1,
    function(step)
      local event, rows = tree.trace[step], {}
      if not event then
        local sentence = ("The tree is done: %s, depth %d."):format(
          text.count(tree.leaves, "leaf", "leaves"),
          tree.depth
        )
        return { sentence = sentence, picture = things.Tree[1][2](tree, settings) }
      end
      local picture = { form = "graph", nodes = {}, edges = {}, layout = layout }
      for place, node in ipairs(grown) do
        local as_leaf = node.event.kind == "leaf" or step >= (node.prune or math.huge)
        node.looks[as_leaf] = node.looks[as_leaf] or things.node_for(node.event, tree, as_leaf)
        local drawn = options.merge(node.looks[as_leaf])
        drawn.hidden = node.step > step or step >= (node.gone or math.huge)
        drawn.strong, drawn.dashed =
          node.step == step or node.prune == step or node.raise == step, step >= (node.raise or math.huge)
        picture.nodes[place] = drawn
        local condition = node.parent
          and node.event.path[#node.event.path]:sub(#node.parent.event.attribute + 2):gsub("^= ", "")
        picture.edges[place - 1] = node.parent
          and { from = node.parent.place, to = place, label = things.branch_label(condition), hidden = drawn.hidden }
      end
      things.add_keys(picture, tree)
      picture.note = #grown == settings.nodes and nodes.cut_note(#grown) or nil
      for i, candidate in ipairs(event.candidates or {}) do
        rows[i] = {
          candidate.attribute .. (candidate.test and " " .. candidate.test or ""),
          candidate.gain,
          candidate.ratio,
          marked = candidate.attribute == event.attribute,
        }
      end
      local header = rows[1] and { "attribute", "gain", rows[1][3] and "ratio" }
      return { sentence = sentence_for(event), picture = picture, caption = "Candidates", header = header, rows = rows }
    end
end

M.AdaBoost, M.Boost = boosting.adaboost_steps, boosting.boost_steps

return M
