-- Reads a trace back: as the tree that was searched, and as a worked solution.
local games = require("moonlab.minimax.games")
local text = require("moonlab.support.text")

local M = {}

---One step of a search. `plain` and `alphabeta` give "enter", "leaf", "update", "prune" and "leave";
---`best` gives "iteration" and "solved"; `mcts` gives "playout".
---@class moonlab.minimax.Event
---@field kind string
---@field node integer The node that it is about, numbered in the order of the visits.
---@field parent? integer
---@field child? integer update: the node whose value has come back.
---@field depth integer
---@field state any
---@field action any The move that leads to the node; for prune, the move that is skipped.
---@field probability? number Of that move, after a chance state.
---@field player? integer|"chance" Who moves at the node; nil at a leaf.
---@field value number For player 1.
---@field alpha? number The highest value that player 1 can force so far.
---@field beta? number The lowest value that the opponent can force so far.
---@field estimate? boolean leaf: the value comes from `evaluate`.
---@field best? boolean update: this child is the best so far.
---@field bound? "lower"|"upper" leave: pruning may have made the value a mere bound.
---@field exact? boolean iteration: the value is proved.
---@field nodes? integer iteration: the nodes so far.
---@field moves? integer playout: its length.

---A node of a searched tree.
---@class moonlab.minimax.Node
---@field id? integer Its `node` in the trace; nil when it was pruned.
---@field depth integer
---@field state any
---@field label string The state as text.
---@field action any The move that leads to it.
---@field probability? number Of that move, after a chance state.
---@field player? integer|"chance" nil at a leaf.
---@field value? number For player 1.
---@field bound? "lower"|"upper" Pruning may have made the value a mere bound.
---@field estimate? boolean The value comes from `evaluate`.
---@field alpha? number When the search left it.
---@field beta? number When the search left it.
---@field best? boolean It is its parent's choice.
---@field pruned? boolean It was never visited. Only a `minimax.tree` shows what lies below such a node.
---@field children moonlab.minimax.Node[]
---@field entered integer The index of the event that entered or pruned it.
---@field left? integer The index of the event that gave it its value.

local MOST_UNVISITED = 1000

---Adds the branch that a prune event skipped.
---@param result moonlab.minimax.Result
---@param parent moonlab.minimax.Node
---@param step integer
local function add_pruned(result, parent, step)
  local game, waiting = result.game, { { parent, result.trace[step].action } }
  for _, branch in ipairs(waiting) do
    local above, action, probability = table.unpack(branch)
    local state = game.result(above.state, action)
    local node = { depth = above.depth + 1, state = state, action = action, probability = probability, children = {} }
    node.label, node.pruned, node.entered = games.show(game, state), true, step
    above.children[#above.children + 1] = node
    if game.written then
      node.value = game.utility(state)
      node.player = not node.value and game.player(state) or nil
    end
    if game.written and #waiting < MOST_UNVISITED then
      for index, next_action in ipairs(game.actions(state)) do
        local odds = node.player == "chance" and game.chances(state)[index][2] or nil
        table.insert(waiting, { node, next_action, odds })
      end
    end
  end
end

---@param result moonlab.minimax.Result
---@return moonlab.minimax.Node
function M.tree(result)
  local nodes, choices = {}, {}
  for step, event in ipairs(result.trace) do
    local node = nodes[event.node]
    if event.kind == "enter" then
      node = { id = event.node, depth = event.depth, state = event.state, action = event.action, children = {} }
      node.player, node.probability, node.entered = event.player, event.probability, step
      node.label = games.show(result.game, event.state)
      nodes[event.node] = node
      if event.parent then
        table.insert(nodes[event.parent].children, node)
      end
    elseif event.kind == "prune" then
      add_pruned(result, node, step)
    elseif event.kind ~= "update" then
      node.value, node.bound, node.estimate, node.left = event.value, event.bound, event.estimate, step
    elseif event.best then
      choices[node] = nodes[event.child]
    end
    node.alpha, node.beta = event.alpha or node.alpha, event.beta or node.beta
  end
  for _, choice in next, choices do
    choice.best = true
  end
  return nodes[1]
end

local DEEPEST_INDENT = 20

---@param value? number
---@return string
local function number(value)
  return value and games.value_text(value) or ""
end

---@param game moonlab.Game
---@param entry moonlab.minimax.Event
---@return string
local function name_of(game, entry)
  local name = game.written and game.show(entry.state) or ""
  if name == "" then
    name = entry.parent and "move " .. games.action_text(entry.action) or "start"
  end
  return ("  "):rep(math.min(entry.depth, DEEPEST_INDENT)) .. name
end

---What an event says in words, and its value; nothing for one that changes nothing.
---@param event moonlab.minimax.Event
---@param entries moonlab.minimax.Event[] By node.
---@return string? step
---@return string? value
local function describe(event, entries)
  local player = entries[event.node].player
  if event.kind == "enter" then
    return player and "enter", ""
  elseif event.kind == "leaf" then
    return event.estimate and "estimate" or "the game ends", number(event.value)
  elseif event.kind == "leave" then
    return "return", (games.BOUND_SIGNS[event.bound] or "") .. number(event.value)
  elseif event.kind == "prune" then
    local relation = event.alpha == event.beta and "=" or ">"
    return ("α %s β: prune move %s"):format(relation, games.action_text(event.action)), ""
  elseif player == "chance" then
    return ("add it with probability %s"):format(number(entries[event.child].probability)), number(event.value)
  elseif event.best then
    return ("move %s is the best so far"):format(games.action_text(entries[event.child].action)), number(event.value)
  end
  return nil
end

---@param result moonlab.minimax.Result
---@return string
local function steps(result)
  local entries, rows, prunes = {}, {}, result.trace[1].alpha ~= nil
  for _, event in ipairs(result.trace) do
    entries[event.node] = entries[event.node] or event
    local entry, step, value = entries[event.node], describe(event, entries)
    if step then
      local row = { name_of(result.game, entry), entry.player and games.role(entry.player) or "", value, step }
      if prunes then
        table.insert(row, 4, number(event.alpha))
        table.insert(row, 5, number(event.beta))
      end
      rows[#rows + 1] = row
    end
  end
  local header = prunes and { "node", "turn", "value", "α", "β", "step" } or { "node", "turn", "value", "step" }
  return text.table(header, rows)
end

---@param result moonlab.minimax.Result
---@return string
local function passes(result)
  local rows = {}
  for i, event in ipairs(result.trace) do
    local move = event.action ~= nil and games.action_text(event.action) or ""
    local depth = event.kind == "solved" and "all" or event.depth
    rows[i] = { depth, move, number(event.value), event.nodes, event.exact and "exact" or "" }
  end
  return text.table({ "depth", "move", "value", "nodes", "" }, rows)
end

---@param result moonlab.minimax.Result
---@return string
local function first_moves(result)
  local rows, head = {}, { "move", "visits", "mean value" }
  for i, move in ipairs(result.moves) do
    rows[i] = { games.action_text(move.action), move.visits, move.value, move.prior }
    head[4] = move.prior and "prior"
  end
  return text.table(head, rows)
end

---@param result moonlab.minimax.Result
---@return string
function M.table(result)
  local cut = result.trace and rawget(result.trace, "cut") and "\n(the trace is too long, and ends here)" or ""
  if result.moves then
    return first_moves(result) .. cut
  elseif result.trace[1] and result.trace[1].kind == "enter" then
    return steps(result) .. cut
  end
  return passes(result) .. cut
end

return M
