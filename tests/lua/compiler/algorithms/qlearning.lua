-- Q-learning beside a cliff, written with globals, which reports its progress and draws its policy.
-- luacheck: allow defined, ignore 131
ACTIONS = { "up", "down", "left", "right" }
ARROWS = { up = "^", down = "v", left = "<", right = ">" }
alpha, gamma, epsilon = 0.2, 0.95, 0.1
Q = {}

function values(x, y)
  local key = x .. "_" .. y
  if Q[key] == nil then Q[key] = { up = 0, down = 0, left = 0, right = 0 } end
  return Q[key]
end

function greedy(x, y)
  local q, best = values(x, y), "up"
  for _, a in ipairs(ACTIONS) do
    if q[a] > q[best] then best = a end
  end
  return best, q[best]
end

function step(x, y, a)
  if a == "up" then y = math.min(4, y + 1)
  elseif a == "down" then y = math.max(1, y - 1)
  elseif a == "left" then x = math.max(1, x - 1)
  else x = math.min(12, x + 1) end
  if y == 1 and x > 1 and x < 12 then return 1, 1, -100, false end
  return x, y, -1, x == 12 and y == 1
end

return function(episodes)
  Q = {}
  total = 0
  for episode = 1, episodes do
    local x, y, done = 1, 1, false
    while not done do
      action = math.random() < epsilon and ACTIONS[math.random(4)] or greedy(x, y)
      local q = values(x, y)
      x, y, reward, done = step(x, y, action)
      local _, future = greedy(x, y)
      q[action] = q[action] + alpha * (reward + gamma * future - q[action])
      total = total + reward
    end
    if episode % 100 == 0 then print(string.format("episode %5d: mean reward %.2f", episode, total / episode)) end
  end
  for y = 4, 1, -1 do
    for x = 1, 12 do io.write(ARROWS[greedy(x, y)], " ") end
    io.write("\n")
  end
  return total
end
