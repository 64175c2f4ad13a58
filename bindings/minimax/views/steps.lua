-- A game search, an event at a time.
local core = require("moonlab.native.core")
local games = require("moonlab.minimax.games")
local nodes = require("moonlab.plot.nodes")
local views = require("moonlab.minimax.views")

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

---@alias moonlab.minimax.Namer fun(node: table): string

---A position as the picture names it. One that has no name there is found from its parent.
---@param names table<table, string>
---@param parents table<table, table>
---@param written boolean The game is a written tree, whose picture has no moves on its edges.
---@return moonlab.minimax.Namer
local function namer(names, parents, written)
  local function name_of(node)
    local parent = parents[node]
    if names[node] or not parent then
      return names[node] or "the root"
    elseif written then
      local leaf = not node.children[1] and node.value
      return ("the %s under %s"):format(leaf and "leaf " .. nodes.number(leaf) or "position", name_of(parent))
    end
    local way = nodes.words(node.action)
    while not names[parent] and parents[parent] do
      way, parent = nodes.words(parent.action) .. ", " .. way, parents[parent]
    end
    return ("the position after %s from %s"):format(way, name_of(parent))
  end
  return name_of
end

---@param node table
---@param action any
---@return table? child
local function child_by(node, action)
  for _, child in ipairs(node.children) do
    if core.equal(child.action, action) then
      return child
    end
  end
  return nil
end

---@param event table
---@param node table
---@param child table? The one whose value comes back.
---@param name_of moonlab.minimax.Namer
---@return string
local function sentence_for(event, node, child, name_of)
  local mover, name = node.player and games.role(node.player), name_of(node)
  local window = event.alpha and (" α is %s and β is %s."):format(nodes.number(event.alpha), nodes.number(event.beta))
    or ""
  if event.kind == "enter" then
    local verb = node.depth == 0 and "begins at" or "enters"
    return ("The search %s %s, where %s is to move.%s"):format(verb, name, mover, window)
  elseif event.kind == "leaf" and name:find("^the leaf ") then
    return ("The search reads %s."):format(name)
  elseif event.kind == "leaf" then
    local verb = event.estimate and "is estimated at" or "is worth"
    return ("The search reads %s, which %s %s."):format(name, verb, nodes.number(event.value))
  elseif event.kind == "update" and child then
    local back = ("The value %s comes back to %s"):format(views.value_text(child), name)
    local value = nodes.number(event.value)
    if mover == "chance" then
      return ("%s, which brings the weighted sum to %s."):format(back, value)
    end
    local verdict = event.best and ("is %s's best so far"):format(mover)
      or ("is no better for %s than %s"):format(mover, value)
    return ("%s, and %s.%s"):format(back, verdict, window)
  elseif event.kind == "prune" then
    local skipped = child_by(node, event.action)
    return ("At %s, α = %s has reached β = %s, so play would never come here. The search prunes %s."):format(
      name,
      nodes.number(event.alpha),
      nodes.number(event.beta),
      skipped and name_of(skipped) or "the move " .. nodes.words(event.action)
    )
  end
  return ("%s is done with %s: its value is %s."):format(mover, name, views.value_text(event))
end

---@param result table
---@param root table
---@param name_of moonlab.minimax.Namer
---@return string
local function best_move(result, root, name_of)
  local child = result.action ~= nil and child_by(root, result.action)
  if not child then
    return ""
  elseif result.game.written then
    return (" The best move is to %s."):format(name_of(child))
  end
  local target = child.children[1] and ", to " .. name_of(child) or ""
  return (" The best move is %s%s."):format(nodes.words(result.action), target)
end

---@param node table
---@param name? string Its name in the picture.
---@param game table
---@return string
local function row_name(node, name, game)
  if game.written or node.depth == 0 then
    return name or "leaf"
  end
  local move = "after " .. nodes.words(node.action)
  return name and name .. ", " .. move or move
end

---@param result table
---@param settings table
---@return integer?
---@return function?
function M.Result(result, settings)
  if not views.has_tree(result) then
    return nil
  end
  local root, moments, layout, known, replayed = result:tree(), {}, {}, {}, 0
  local by_id, parents = index_tree(root)
  local names = views.names(root, result.game, settings.nodes)
  local name_of = namer(names, parents, result.game.written)
  for place, event in ipairs(result.trace) do
    if by_id[event.node].player or event.kind == "leaf" then
      table.insert(moments, place)
    end
  end
  local whole = views.tree_picture(root, result.game, settings.nodes)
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

  local function path_rows(current)
    local rows, node = {}, current
    while node do
      local facts = known_of(node)
      local row = { row_name(node, names[node], result.game), nil, views.value_text(facts), marked = node == current }
      if node.player then
        row[2] = games.role(node.player)
      end
      if node.player and facts.alpha then
        row[4], row[5] = nodes.number(facts.alpha), nodes.number(facts.beta)
      end
      table.insert(rows, 1, row)
      node = parents[node]
    end
    return rows
  end

  return #moments,
    function(index)
      while replayed < moments[index] do
        replayed = replayed + 1
        replay(result.trace[replayed])
      end
      local event = result.trace[replayed]
      local current = by_id[event.node]
      local picture = views.tree_picture(root, result.game, settings.nodes, function(node)
        local facts = known_of(node)
        facts.current, facts.pruned =
          node == current, facts.pruned or (parents[node] and known_of(parents[node]).pruned)
        facts.value = facts.pruned and node.value or facts.value
        return facts
      end)
      picture.layout = layout
      return {
        sentence = sentence_for(event, current, by_id[event.child], name_of)
          .. (index == #moments and best_move(result, root, name_of) or ""),
        picture = picture,
        caption = "The path from the root",
        header = result.trace[1].alpha and { "at", "turn", "value", "α", "β" } or { "at", "turn", "value" },
        rows = path_rows(current),
      }
    end
end

return M
