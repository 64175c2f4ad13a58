-- Whole algorithms as students write them, in the Lua that both 5.4 and LuaJIT run.
-- Run it with luajit, or with moonlab, which hands each one to moonlab.compile.
local unpack = table.unpack or rawget(_G, "unpack")
local programs = {}

local WORTH = { { 3, 4, 5, 7, 5, 4, 3 }, { 4, 6, 8, 10, 8, 6, 4 }, { 5, 8, 11, 13, 11, 8, 5 } }
local LINES = { { 1, 0 }, { 0, 1 }, { 1, 1 }, { 1, -1 } }

local function completes_four(board, column, row)
  local disc = board[(column - 1) * 6 + row]
  for _, line in ipairs(LINES) do
    local run = 1
    for way = -1, 1, 2 do
      local x, y = column + way * line[1], row + way * line[2]
      while x >= 1 and x <= 7 and y >= 1 and y <= 6 and board[(x - 1) * 6 + y] == disc do
        run, x, y = run + 1, x + way * line[1], y + way * line[2]
      end
    end
    if run >= 4 then return true end
  end
  return false
end

local function drop(s, column)
  local board, disc, row = { unpack(s.board) }, s.discs % 2 == 0 and 1 or -1, 1
  while board[(column - 1) * 6 + row] ~= 0 do row = row + 1 end
  board[(column - 1) * 6 + row] = disc
  local score = s.score + disc * WORTH[math.min(row, 7 - row)][column]
  return { board = board, discs = s.discs + 1, score = score, won = completes_four(board, column, row) }
end

local nodes = 0
local function negamax(s, depth, alpha, beta)
  nodes = nodes + 1
  if s.won then return -1000 end
  if depth == 0 then return s.discs % 2 == 0 and s.score or -s.score end
  local best = -math.huge
  for column = 1, 7 do
    if s.board[column * 6] == 0 then
      best = math.max(best, -negamax(drop(s, column), depth - 1, -beta, -alpha))
      alpha = math.max(alpha, best)
      if alpha >= beta then break end
    end
  end
  return best
end

function programs.alphabeta()
  local empty = {}
  for i = 1, 42 do empty[i] = 0 end
  nodes = 0
  negamax({ board = empty, discs = 0, score = 0, won = false }, 9, -math.huge, math.huge)
  return nodes
end

local NEIGHBOURS = {
  { 2, 4 }, { 1, 3, 5 }, { 2, 6 }, { 1, 5, 7 }, { 2, 4, 6, 8 }, { 3, 5, 9 }, { 4, 8 }, { 5, 7, 9 }, { 6, 8 },
}

function programs.bfs()
  local start = { 1, 2, 3, 4, 5, 6, 7, 8, 0 }
  local seen, queue, head = { [table.concat(start)] = true }, { start }, 1
  while queue[head] do
    local tiles, blank = queue[head], 1
    head = head + 1
    while tiles[blank] ~= 0 do blank = blank + 1 end
    for _, square in ipairs(NEIGHBOURS[blank]) do
      local moved = { unpack(tiles) }
      moved[blank], moved[square] = moved[square], 0
      local key = table.concat(moved)
      if not seen[key] then seen[key], queue[#queue + 1] = true, moved end
    end
  end
  return #queue
end

function programs.genetic()
  local size, length, population, best = 200, 200, {}, 0
  for i = 1, size do
    population[i] = {}
    for gene = 1, length do population[i][gene] = math.random(0, 1) end
  end
  for _ = 1, 200 do
    local fitness, children = {}, {}
    for i, genes in ipairs(population) do
      local ones = 0
      for gene = 1, length do ones = ones + genes[gene] end
      fitness[i], best = ones, math.max(best, ones)
    end
    local function parent()
      local a, b = math.random(size), math.random(size)
      return population[fitness[a] > fitness[b] and a or b]
    end
    for i = 1, size do
      local mother, father, cut, child = parent(), parent(), math.random(length), {}
      for gene = 1, length do
        child[gene] = gene <= cut and mother[gene] or father[gene]
        if math.random() < 0.005 then child[gene] = 1 - child[gene] end
      end
      children[i] = child
    end
    population = children
  end
  return best
end

local function random_list(length, least)
  local list = {}
  for i = 1, length do list[i] = least + math.random() end
  return list
end

function programs.backprop()
  local inputs, hidden, examples, into, loss = 64, 32, {}, {}, 0
  local out = random_list(hidden, -0.5)
  for unit = 1, hidden do into[unit] = random_list(inputs, -0.5) end
  for i = 1, 500 do examples[i] = random_list(inputs, 0) end
  for _ = 1, 40 do
    loss = 0
    for _, x in ipairs(examples) do
      local active, y = {}, 0
      for unit, weights in ipairs(into) do
        local sum = 0
        for i = 1, inputs do sum = sum + weights[i] * x[i] end
        active[unit] = 1 / (1 + math.exp(-sum))
        y = y + out[unit] * active[unit]
      end
      local miss = y - x[1] * x[2]
      loss = loss + miss * miss
      for unit, weights in ipairs(into) do
        local step = 0.01 * miss * out[unit] * active[unit] * (1 - active[unit])
        out[unit] = out[unit] - 0.01 * miss * active[unit]
        for i = 1, inputs do weights[i] = weights[i] - step * x[i] end
      end
    end
  end
  return loss
end

function programs.queens()
  local size, count, columns, rising, falling = 12, 0, {}, {}, {}
  local function place(row)
    if row > size then
      count = count + 1
      return
    end
    for column = 1, size do
      local up, down = row + column, row - column + size
      if not (columns[column] or rising[up] or falling[down]) then
        columns[column], rising[up], falling[down] = true, true, true
        place(row + 1)
        columns[column], rising[up], falling[down] = false, false, false
      end
    end
  end
  place(1)
  return count
end

for _, name in ipairs({ "alphabeta", "bfs", "genetic", "backprop", "queens" }) do
  local program, best, answer = (moonlab and moonlab.compile or assert)(programs[name]), math.huge, nil
  for _ = 1, 3 do
    math.randomseed(1)
    local start = os.clock()
    answer = program()
    best = math.min(best, os.clock() - start)
  end
  print(('{"workload": "%s", "seconds": %.4f, "quality": %s}'):format(name, best, answer))
end
