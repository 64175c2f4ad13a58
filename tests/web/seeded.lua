-- Seeded runs of every built-in problem and game, and of the trees. They print the same on every platform.
local embedded = require("moonlab.native.embedded")

local function each(folder, body)
  for _, path in ipairs(embedded.list("scripts/" .. folder .. "/")) do
    local name = path:match("([%w_]+)%.lua$")
    if name then
      print("== " .. name)
      body(name)
    end
  end
end

each("problems/search", function(name)
  for _, algorithm in ipairs({ "bfs", "dfs", "ucs", "astar" }) do
    local problem = search.load(name)
    if algorithm ~= "astar" or problem.heuristic then
      print(search[algorithm](problem, { max_nodes = 2000 }))
    end
  end
end)

each("games", function(name)
  local game = minimax.load(name)
  print(minimax.mcts(game, { playouts = 200, seed = 1 }))
  print(minimax.match(game, { players = { "random", "random" }, games = 4, seed = 1 }))
end)
print(minimax.best(minimax.load("connect4"), { depth = 5 }))

each("problems/ga", function(name)
  if ga.load(name).objectives then
    return print(ga.pareto(ga.load(name), { generations = 25, seed = 1 }))
  end
  for _, selection in ipairs({ "tournament", "roulette" }) do
    print(ga.evolve(ga.load(name), { generations = 25, selection = selection, seed = 1 }))
  end
  print(ga.anneal(ga.load(name), { evaluations = 1000, seed = 1 }))
end)

-- The order in which a tree tries its columns depends on how many there are.
for count = 2, 7 do
  local columns = { table.unpack({ "a", "b", "c", "d", "e", "f", "g" }, 1, count) }
  table.insert(columns, "class")
  local function draw(random)
    local row, sum = {}, 0
    for i = 1, count do
      row[i] = random(9)
      sum = sum + row[i]
    end
    table.insert(row, sum > 5 * count and "high" or "low")
    return row
  end
  print(tree.cart(data.generate(draw, { rows = 200, columns = columns, seed = count })):rules())
end

for _, name in ipairs({ "restaurant", "iris", "moons", "digits", "wave" }) do
  local train, test = data.load(name):split(0.7, { seed = 1 })
  for _, grow in ipairs({ tree.cart, tree.forest, name ~= "wave" and tree.c45 or nil }) do
    moonlab.seed(1)
    local model = grow(train)
    print(model)
    print(model:score(test))
  end
end

-- Dealing these rows takes products of more than 32 bits.
local first, second = data.load("moons", { rows = 100000, seed = 1 }):split(0.8, { seed = 1 })
print(first:count("class"), second:count("class"), first:row(1).class, second:row(#second).class)
