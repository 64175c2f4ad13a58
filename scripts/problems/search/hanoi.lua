-- The Tower of Hanoi: move all discs from the first peg to the last, never a larger onto a smaller.
-- A state gives the peg of each disc, smallest first. An action is {from, to}.
local options = require("moonlab.support.options")

local OPTIONS = { discs = options.integer(1, 64, 3), pegs = options.integer(3, 16, 3) }

---@param given? table
---@return moonlab.search.Problem
return function(given)
  given = options.check('search.load("hanoi")', given, OPTIONS)
  local discs, pegs = given.discs, given.pegs
  local hanoi = { start = {}, goal = {}, reversible = true }
  for disc = 1, discs do
    hanoi.start[disc], hanoi.goal[disc] = 1, pegs
  end

  ---The smallest disc on a peg, or one past the largest when the peg is empty.
  ---@param state integer[]
  ---@param peg integer
  ---@return integer
  local function top(state, peg)
    for disc = 1, discs do
      if state[disc] == peg then
        return disc
      end
    end
    return discs + 1
  end

  function hanoi.actions(state)
    local tops, moves = {}, {}
    for peg = 1, pegs do
      tops[peg] = top(state, peg)
    end
    for from = 1, pegs do
      for to = 1, pegs do
        if tops[from] < tops[to] then
          moves[#moves + 1] = { from, to }
        end
      end
    end
    return moves
  end

  function hanoi.result(state, move)
    local moved = { table.unpack(state) }
    moved[top(state, move[1])] = move[2]
    return moved
  end

  -- Each disc that is not on the last peg must move at least once.
  function hanoi.heuristic(state)
    local away = 0
    for disc = 1, discs do
      if state[disc] ~= pegs then
        away = away + 1
      end
    end
    return away
  end

  ---The solution on three pegs, with no search: calls `move(from, to)` for each move, and gives their number.
  ---@param move? fun(from: integer, to: integer)
  ---@return integer
  function hanoi.by_recursion(move)
    local function shift(count, from, to, spare)
      if count == 0 then
        return 0
      end
      local before = shift(count - 1, from, spare, to)
      if move then
        move(from, to)
      end
      return before + 1 + shift(count - 1, spare, to, from)
    end
    return shift(discs, 1, pegs, 2)
  end

  function hanoi.show(state)
    local stacks = {}
    for peg = 1, pegs do
      local stack = {}
      for disc = discs, 1, -1 do
        if state[disc] == peg then
          table.insert(stack, disc)
        end
      end
      stacks[peg] = "[" .. table.concat(stack, " ") .. "]"
    end
    return table.concat(stacks, " ")
  end

  return hanoi
end
