-- Missionaries and cannibals, with records as states and as actions.
local N, BOAT = 150, 6

local function safe(m, c)
  return m >= 0 and c >= 0 and m <= N and c <= N and (m == 0 or m >= c) and (N - m == 0 or N - m >= N - c)
end

local problem = { start = { m = N, c = N, boat = "left" } }

function problem.actions(s)
  local sign = s.boat == "left" and -1 or 1
  local list = {}
  for m = 0, BOAT do
    for c = 0, BOAT - m do
      if m + c > 0 and safe(s.m + sign * m, s.c + sign * c) then
        table.insert(list, { m = m, c = c })
      end
    end
  end
  return list
end

function problem.result(s, a)
  if s.boat == "left" then
    return { m = s.m - a.m, c = s.c - a.c, boat = "right" }
  else
    return { m = s.m + a.m, c = s.c + a.c, boat = "left" }
  end
end

function problem.goal(s)
  return s.m == 0 and s.c == 0
end

return problem
