-- Simulated annealing on a tour of the library's salesman. It improves the caller's tour in place.
local function reverse(tour, i, j)
  while i < j do
    tour[i], tour[j] = tour[j], tour[i]
    i, j = i + 1, j - 1
  end
end

return function(steps, problem, tour)
  local length = problem.fitness(tour)
  for step = 1, steps do
    local i = math.random(#tour - 1)
    local j = math.random(i + 1, #tour)
    reverse(tour, i, j)
    local tried = problem.fitness(tour)
    if tried < length or math.random() < math.exp((length - tried) / (10 * (1 - step / steps) + 0.01)) then
      length = tried
    else
      reverse(tour, i, j)
    end
    if step % (steps // 5) == 0 then print("step", step, "length", length) end
  end
  return length
end
