-- It finds each move of the tower from the bits of its number, with no recursion.
local M = require("solution")

function M.hanoi(discs, from, to, spare)
  local pegs, moves = discs % 2 == 1 and { from, spare, to } or { from, to, spare }, {}
  for n = 1, (1 << discs) - 1 do
    moves[n] = { pegs[(n & (n - 1)) % 3 + 1], pegs[((n | (n - 1)) + 1) % 3 + 1] }
  end
  return moves
end

return M
