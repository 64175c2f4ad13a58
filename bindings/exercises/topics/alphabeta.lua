-- The branches that alpha-beta prunes in a tree of twelve leaves.
local draws = require("moonlab.exercises.draws")
local figures = require("moonlab.plot.figure")
local minimax = require("moonlab.minimax")
local palette = require("moonlab.plot.palette")

local LEFT, LEAF_WIDTH, TOP, LEVEL_HEIGHT = 50, 48, 22, 52
local LEAVES_BELOW, ROLES = { [0] = 12, 4, 2, 1 }, { [0] = "MAX", "MIN", "MAX" }

---Only a node that skipped a child is unsure of its value.
---@param node table
---@return string
local function returned(node)
  local bound = node.children[#node.children].pruned and (node.player == 1 and "≥ " or "≤ ")
  return ("%s%d"):format(bound or "", node.value)
end

---Walks a result's tree, children first, with the centre of each node and of its parent.
---@param node table
---@param visit fun(node: table, x: number, y: number, above: number[]?)
---@param first_leaf? integer
---@param above? number[]
local function walk(node, visit, first_leaf, above)
  first_leaf = first_leaf or 0
  local place = { LEFT + (first_leaf + LEAVES_BELOW[node.depth] / 2) * LEAF_WIDTH, TOP + node.depth * LEVEL_HEIGHT }
  for i, child in ipairs(node.children) do
    walk(child, visit, first_leaf + (i - 1) * LEAVES_BELOW[child.depth], place)
  end
  visit(node, place[1], place[2], above)
end

---@param root table
---@param solved boolean Show the values, and what is pruned.
---@return moonlab.plot.Figure
local function picture(root, solved)
  local figure = figures.new(LEFT + 12 * LEAF_WIDTH, 2 * TOP + 3 * LEVEL_HEIGHT)
  for depth = 0, #ROLES do
    figure:text(0, TOP + depth * LEVEL_HEIGHT, ROLES[depth], { size = figures.SMALL, fill = palette.SOFT })
  end
  walk(root, function(node, x, y, above)
    local pruned = solved and node.pruned
    local ink = pruned and palette.FAINT or palette.INK
    if above then
      figure:path({ above[1], above[2], x, y }, { stroke = ink, dashed = pruned })
    end
    if node.depth == 3 then
      figure:box(x - 15, y - 12, 30, 24, { fill = palette.PAPER, stroke = ink, dashed = pruned })
    else
      figure:marker(x, y, 14, { fill = palette.PAPER, stroke = ink, dashed = pruned })
    end
    figure:text(x, y, node.depth == 3 and node.value or node.label, { anchor = 0.5, fill = ink })
    if solved and node.depth < 3 and not pruned then
      local leftwards = not above or x <= above[1]
      local lettering = { anchor = leftwards and 1 or 0, bold = true, fill = palette.BLUE, size = figures.SMALL }
      figure:text(x + (leftwards and -19 or 19), y - 9, returned(node), lettering)
    end
  end)
  return figure
end

---@param values integer[]
---@return table nested As minimax.tree takes it.
---@return string words
local function nested_from(values)
  local root, lines = { name = "A" }, { "A (MAX) chooses among B, C and D." }
  for i = 1, 3 do
    local parts = {}
    root[i] = { name = ("BCD"):sub(i, i) }
    for j = 1, 2 do
      local pair = 2 * i + j - 2
      root[i][j] = { values[2 * pair - 1], values[2 * pair], name = ("EFGHIJ"):sub(pair, pair) }
      parts[j] = ("%s (MAX) over %d, %d"):format(root[i][j].name, table.unpack(root[i][j]))
    end
    lines[i + 1] = ("  %s (MIN):  %s;  %s"):format(root[i].name, table.unpack(parts))
  end
  return root, table.concat(lines, "\n")
end

---@param random moonlab.exercises.Random
---@return moonlab.exercises.Exercise?
return function(random)
  -- No two leaves are equal, so it does not matter whether a course prunes when α = β.
  local nested, words = nested_from(draws.numbers(random, 20))
  local result = minimax.alphabeta(minimax.tree(nested), { trace = true })
  local root, unread, cut_at, working = result:tree(), {}, {}, {}
  walk(root, function(node)
    if node.pruned and node.depth == 3 then
      table.insert(unread, ("%d"):format(node.value))
    end
    if node.depth < 3 and not node.pruned then
      local last = node.children[#node.children]
      local skipped = last.pruned and (last.depth == 3 and ("the leaf %d"):format(last.value) or last.label)
      local cut = skipped and ("α = %d > β = %d, so skip %s"):format(node.alpha, node.beta, skipped) or ""
      cut_at[node.depth] = cut_at[node.depth] or last.pruned
      table.insert(working, { node.label, ROLES[node.depth], returned(node), cut })
    end
  end)
  if not (cut_at[1] and cut_at[2]) then
    return nil
  end
  local value, pruned = "(a) The value of A, and the best move:", "(b) The leaves that are never read:"
  return {
    title = "Alpha-beta pruning",
    sheet = {
      "Search this game from left to right, with alpha-beta pruning. The leaves are MAX's payoffs. Write beside each "
        .. "node the value or the bound that it returns, and cross out each branch that is pruned.",
      { figure = picture(root, false), instead = words },
      { ask = value },
      { ask = pruned },
    },
    key = {
      { figure = picture(root, true), instead = words },
      { ask = value, answer = ("%d, by moving to %s"):format(result.value, nested[result.action].name) },
      { ask = pruned, answer = table.concat(unread, ", ") },
      { header = { "node, as it finishes", "turn", "returns", "pruning" }, rows = working },
    },
  }
end
