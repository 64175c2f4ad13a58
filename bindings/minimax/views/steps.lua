-- A game search, an event at a time.
local nodes = require("moonlab.plot.nodes")
local things = require("moonlab.minimax.views")

local M = {}

---@param root table
---@return table<integer, table> by_id
---@return table<table, table> parents
local function index_tree(root)
  local by_id, parents, pending = {}, {}, { root }
  for _, node in ipairs(pending) do
    by_id[node.id or 0] = node
    for _, child in ipairs(node.children) do
      pending[#pending + 1], parents[child] = child, node
    end
  end
  return by_id, parents
end

---@param event table
---@param node table
---@param child_value string?
---@return string
local function sentence_for(event, node, child_value)
  local mover = node.player and things.mover(node.player)
  local window = event.alpha and (" α is %s and β is %s."):format(nodes.number(event.alpha), nodes.number(event.beta))
    or ""
  if event.kind == "enter" then
    local way = node.depth == 0 and "The search begins at the root" or "The search tries " .. nodes.words(node.action)
    return ("%s, where %s is to move.%s"):format(way, mover, window)
  elseif event.kind == "leaf" then
    local verb = event.estimate and "is estimated at" or "is worth"
    return ("After %s, the position %s %s."):format(nodes.words(node.action), verb, nodes.number(event.value))
  elseif event.kind == "update" and mover == "chance" then
    return ("The outcome is worth %s, which brings the weighted sum to %s."):format(
      child_value,
      nodes.number(event.value)
    )
  elseif event.kind == "update" then
    local verdict = event.best and "is %s's best so far."
      or "is no better for %s than " .. nodes.number(event.value) .. "."
    return ("The value %s comes back, and "):format(child_value) .. verdict:format(mover) .. window
  elseif event.kind == "prune" then
    local reason = "α = %s has reached β = %s, so play would never come here. The move %s is pruned."
    return reason:format(nodes.number(event.alpha), nodes.number(event.beta), nodes.words(event.action))
  end
  return ("%s is done with this position: its value is %s."):format(mover, things.value_text(event))
end

---@param result table
---@param settings table
---@return integer?
---@return function?
function M.Result(result, settings)
  if not things.has_tree(result) then
    return nil
  end
  local root, moments, layout, known, replayed = result:tree(), {}, {}, {}, 0
  local by_id, parents = index_tree(root)
  for place, event in ipairs(result.trace) do
    if by_id[event.node].player or event.kind == "leaf" then
      table.insert(moments, place)
    end
  end
  local whole = things.tree_picture(root, result.game, settings.nodes)
  whole.layout = layout
  require("moonlab.plot.pictures").figure(whole)

  local function known_of(node)
    known[node] = known[node] or {}
    return known[node]
  end

  local function replay(event)
    local node = by_id[event.node]
    local facts = known_of(node)
    facts.alpha, facts.beta = event.alpha or facts.alpha, event.beta or facts.beta
    facts.value, facts.bound = event.value or facts.value, event.bound
    for _, child in ipairs(node.children) do
      if event.kind == "prune" and child.pruned and not known_of(child).pruned then
        known_of(child).pruned = true
        break
      elseif event.kind == "update" and event.best then
        known_of(child).best = child.id == event.child
      end
    end
  end

  return #moments,
    function(index)
      while replayed < moments[index] do
        replayed = replayed + 1
        replay(result.trace[replayed])
      end
      local event, rows = result.trace[replayed], {}
      local current = by_id[event.node]
      local picture = things.tree_picture(root, result.game, settings.nodes, function(node)
        local facts = known_of(node)
        facts.current, facts.pruned =
          node == current, facts.pruned or (parents[node] and known_of(parents[node]).pruned)
        facts.value = facts.pruned and node.value or facts.value
        return facts
      end)
      picture.layout = layout
      local node = current
      while node do
        local facts = known_of(node)
        local move, mover =
          node.depth > 0 and nodes.words(node.action) or "root", node.player and things.mover(node.player)
        local alpha, beta =
          mover and facts.alpha and nodes.number(facts.alpha), mover and facts.beta and nodes.number(facts.beta)
        table.insert(rows, 1, { move, mover, things.value_text(facts), alpha, beta, marked = node == current })
        node = parents[node]
      end
      return {
        sentence = sentence_for(event, current, event.child and things.value_text(by_id[event.child])),
        picture = picture,
        caption = "The path from the root",
        header = result.trace[1].alpha and { "move", "turn", "value", "α", "β" } or { "move", "turn", "value" },
        rows = rows,
      }
    end
end

return M
