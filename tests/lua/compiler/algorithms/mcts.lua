-- Monte Carlo tree search for tic-tac-toe. Nodes link to their parents and their children.
local LINES = {
  { 1, 2, 3 }, { 4, 5, 6 }, { 7, 8, 9 }, { 1, 4, 7 }, { 2, 5, 8 }, { 3, 6, 9 }, { 1, 5, 9 }, { 3, 5, 7 },
}

local State = {}

function State:new(o)
  self.__index = self
  return setmetatable(o, self)
end

function State:clone()
  local cells = {}
  for i = 1, 9 do cells[i] = self.cells[i] end
  return State:new({ cells = cells, moved = self.moved })
end

function State:play(cell)
  self.moved = self.moved == "X" and "O" or "X"
  self.cells[cell] = self.moved
end

function State:winner()
  for _, line in ipairs(LINES) do
    local mark = self.cells[line[1]]
    if mark ~= " " and mark == self.cells[line[2]] and mark == self.cells[line[3]] then return mark end
  end
  return nil
end

function State:moves()
  local moves = {}
  if self:winner() then return moves end
  for cell, mark in ipairs(self.cells) do
    if mark == " " then table.insert(moves, cell) end
  end
  return moves
end

local function new_node(state, move, parent)
  return { move = move, parent = parent, children = {}, wins = 0, visits = 0, untried = state:moves(),
    moved = state.moved }
end

local function most_promising(node)
  local best, best_score = nil, -math.huge
  for _, child in ipairs(node.children) do
    local score = child.wins / child.visits + math.sqrt(2 * math.log(node.visits) / child.visits)
    if score > best_score then best, best_score = child, score end
  end
  return best
end

local function choose(position, playouts)
  local root = new_node(position)
  for _ = 1, playouts do
    local node, state = root, position:clone()
    while #node.untried == 0 and #node.children > 0 do
      node = most_promising(node)
      state:play(node.move)
    end
    if #node.untried > 0 then
      local move = table.remove(node.untried, math.random(#node.untried))
      state:play(move)
      table.insert(node.children, new_node(state, move, node))
      node = node.children[#node.children]
    end
    local moves = state:moves()
    while #moves > 0 do
      state:play(moves[math.random(#moves)])
      moves = state:moves()
    end
    local winner = state:winner()
    repeat
      node.visits = node.visits + 1
      node.wins = node.wins + (winner == nil and 0.5 or winner == node.moved and 1 or 0)
      node = node.parent
    until not node
  end
  table.sort(root.children, function(a, b) return a.visits > b.visits end)
  return root.children[1].move
end

return function(playouts)
  local state = State:new({ cells = { " ", " ", " ", " ", " ", " ", " ", " ", " " }, moved = "O" })
  while #state:moves() > 0 do state:play(choose(state, playouts)) end
  return state:winner() or "draw", table.concat(state.cells)
end
