-- Pictures of game searches and tournaments.
local charts = require("moonlab.plot.charts")
local games = require("moonlab.minimax.games")
local nodes = require("moonlab.plot.nodes")
local palette = require("moonlab.plot.palette")
local text = require("moonlab.support.text")

local M = {}

local MAX, MIN, CHANCE = palette.tint(palette.BLUE), palette.tint(palette.ORANGE, 0.3), palette.tint(palette.GREEN)
local PRUNED = 0xF1F1F1

---@param known { value: number?, bound: string? }
---@return string
function M.value_text(known)
  return known.value and (games.BOUND_SIGNS[known.bound] or "") .. nodes.number(known.value) or "?"
end

local FILLS = { MAX = MAX, MIN = MIN, chance = CHANCE }

---What the picture calls each position that has moves: its own short label, or else A, B, C in reading order.
---@param root table From result:tree().
---@param game table
---@param most integer
---@return table<table, string> names
function M.names(root, game, most)
  local names, count = {}, 0
  for _, node in ipairs((nodes.top_of(root, most))) do
    if game.written then
      names[node] = node.label ~= "" and nodes.words(node.label) or nil
    elseif node.children[1] then
      names[node] = string.char(("A"):byte() + count % 26) .. (count < 26 and "" or count // 26 + 1)
      count = count + 1
    end
  end
  return names
end

---@param node table
---@param known table What is known of it at this moment.
---@param game table
---@param letter? string Its name, when its state does not show that.
---@return moonlab.plot.Node
local function node_for(node, known, game, letter)
  local drawn = node.label ~= "" and node.state ~= nil and nodes.of_state(node.state, game.show) or { lines = {} }
  local value = (node.pruned and not node.value) and "–" or M.value_text(known)
  drawn.lines[#drawn.lines + 1] = letter and letter .. ": " .. value or value
  drawn.bold = #drawn.lines > 1 and #drawn.lines or nil
  if known.alpha and node.player and not node.pruned then
    nodes.annotate(drawn, ("α %s  β %s"):format(nodes.number(known.alpha), nodes.number(known.beta)))
    drawn.room = { "α −∞  β −∞" }
  end
  drawn.fill = known.pruned and PRUNED or (node.player and FILLS[games.role(node.player)])
  drawn.dashed, drawn.ink = known.pruned, known.pruned and 0x8A8A8A or nil
  drawn.stroke = known.pruned and palette.FAINT or nil
  return drawn
end

---How the move that leads to a node is drawn.
---@param node table
---@param known table What is known of it at this moment.
---@param game table
---@return table edge
local function edge_for(node, known, game)
  local edge = { dashed = known.pruned, thickness = known.best and 2.6 or nil }
  if node.probability then
    edge.label = nodes.number(node.probability)
  elseif not game.written then
    edge.label = nodes.words(node.action)
  end
  if known.pruned then
    edge.colour = palette.FAINT
  elseif known.best then
    edge.colour = palette.INK
  end
  return edge
end

---@param root table From result:tree().
---@param game table
---@param most integer
---@param knowledge? fun(node: table): table What is known of a node at some step; by default, all.
---@return table picture
function M.tree_picture(root, game, most, knowledge)
  local shown, parents, cut = nodes.top_of(root, most)
  local picture, seen = { form = "graph", nodes = {}, edges = {}, keys = {} }, {}
  local letters = game.written and {} or M.names(root, game, most)
  for place, node in ipairs(shown) do
    local known = knowledge and knowledge(node) or node
    picture.nodes[place] = node_for(node, known, game, letters[node])
    picture.nodes[place].strong = known.current
    seen[node.pruned and "pruned" or (node.player and games.role(node.player) or "")] = true
    if parents[node] then
      local edge = edge_for(node, known, game)
      edge.from, edge.to = parents[node], place
      table.insert(picture.edges, edge)
    end
  end
  for _, name in ipairs({ "MAX", "MIN", "chance", "pruned" }) do
    if seen[name] then
      table.insert(picture.keys, { name = name, colour = FILLS[name] or PRUNED })
    end
  end
  picture.note = next(cut) and nodes.cut_note(#shown) or nil
  return picture
end

---@param result table
---@return boolean
function M.has_tree(result)
  return result.trace ~= nil and result.trace[1] ~= nil and result.trace[1].kind == "enter"
end

---@param result table
---@return string
local function title_of(result)
  return ("%s: value %s, %s"):format(result.algorithm, M.value_text(result), text.count(result.nodes, "node"))
end

M.Result = {
  {
    "tree",
    function(result, settings)
      if not M.has_tree(result) then
        return nil
      end
      local picture = M.tree_picture(result:tree(), result.game, settings.nodes)
      picture.title = title_of(result)
      return picture
    end,
    needs = "a run of minimax.plain or minimax.alphabeta with trace = true",
  },
  {
    "moves",
    function(result)
      if not result.moves then
        return nil
      end
      local names, visits = {}, {}
      for i, move in ipairs(result.moves) do
        names[i], visits[i] = nodes.words(move.action), move.visits
      end
      local picture = charts.bar({ y = visits, labels = names })
      picture.title, picture.x_label, picture.y_label = title_of(result), "move", "playouts"
      return picture
    end,
    needs = "a run of minimax.mcts",
  },
  {
    "line",
    function(result, settings)
      local state, count = result.state, math.min(#result.line, settings.nodes - 1)
      local picture =
        { form = "graph", nodes = { nodes.of_state(state, result.game.show) }, edges = {}, sideways = count <= 9 }
      for i = 1, count do
        state = result.game.result(state, result.line[i])
        picture.nodes[i + 1] = nodes.of_state(state, result.game.show)
        picture.edges[i] = { from = i, to = i + 1, label = nodes.words(result.line[i]) }
      end
      picture.title = title_of(result)
      picture.note = "The expected play. For the tree, use plain or alphabeta with trace = true."
      return picture
    end,
  },
}

M.Tournament = {
  {
    "scores",
    function(tournament)
      local bars = { y = {}, low = {}, high = {}, labels = {} }
      for i, row in ipairs(tournament.standings) do
        bars.y[i], bars.low[i], bars.high[i], bars.labels[i] = row.score, row.low, row.high, row.name
      end
      local picture = charts.bar(bars)
      picture.y_label = "score, with its 95% interval"
      return picture
    end,
  },
}

return M
