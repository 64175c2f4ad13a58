-- N queens, a column at a time, with global helpers.
-- luacheck: globals QUEENS attacks
QUEENS = 18

function attacks(rows, row)
  local col = #rows + 1
  for c, r in ipairs(rows) do
    if r == row or math.abs(r - row) == col - c then return true end
  end
  return false
end

return {
  start = {},
  actions = function(rows)
    local free = {}
    for row = 1, QUEENS do
      if not attacks(rows, row) then free[#free + 1] = row end
    end
    return free
  end,
  result = function(rows, row)
    local new = table.move(rows, 1, #rows, 1, {})
    new[#new + 1] = row
    return new
  end,
  goal = function(rows) return #rows == QUEENS end,
}
