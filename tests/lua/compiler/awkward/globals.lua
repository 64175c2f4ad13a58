-- The eight-puzzle by someone who has not met `local`, and who counts everything.
-- luacheck: allow defined, ignore 131
GOAL = { 1, 2, 3, 4, 5, 6, 7, 8, 0 }
calls = 0
stats = { results = 0, worst = 0 }

function findBlank(s)
  for i = 1, 9 do
    if s[i] == 0 then blank = i end
  end
  return blank
end

function getActions(s)
  calls = calls + 1
  b = findBlank(s)
  moves = {}
  if b > 3 then table.insert(moves, -3) end
  if b < 7 then table.insert(moves, 3) end
  if b % 3 ~= 1 then table.insert(moves, -1) end
  if b % 3 ~= 0 then table.insert(moves, 1) end
  return moves
end

function doMove(s, m)
  stats.results = stats.results + 1
  new = {}
  for i = 1, #s do new[i] = s[i] end
  b = findBlank(new)
  temp = new[b + m]
  new[b + m] = 0
  new[b] = temp
  return new
end

function misplaced(s)
  total = 0
  for i = 1, 9 do
    if s[i] ~= 0 and s[i] ~= GOAL[i] then total = total + 1 end
  end
  if total > stats.worst then stats.worst = total end
  return total
end

return {
  start = { 8, 6, 7, 2, 5, 4, 3, 0, 1 }, goal = GOAL, actions = getActions, result = doMove, heuristic = misplaced,
}
