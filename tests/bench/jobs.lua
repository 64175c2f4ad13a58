-- Jobs that no engine was tuned to, as a student types them. Each has statements that prepare, with blank lines
-- between them, and one that is timed. `size` is the small or the large one of `sizes`.
return {
  {
    name = "word ladder",
    sizes = { 3, 6 },
    prepare = [[
local letters = { "a", "b", "c", "d", "e", "f", "g" }

local function changes(word)
  local found = {}
  for i = 1, #word do
    for _, letter in ipairs(letters) do found[#found + 1] = word:sub(1, i - 1) .. letter .. word:sub(i + 1) end
  end
  return found
end

local ladder = { start = ("a"):rep(size), goal = ("g"):rep(size), actions = changes,
  result = function(_, word) return word end }]],
    timed = "search.bfs(ladder)",
  },
  {
    name = "coins game",
    sizes = { 9, 22 },
    prepare = [[
local coins = {}

for i = 1, size do coins[i] = i * 37 % 11 end

local function take(s, side)
  local sign, turn = s.turn == 1 and 1 or -1, 3 - s.turn
  if side == "left" then return { low = s.low + 1, high = s.high, lead = s.lead + sign * coins[s.low], turn = turn } end
  return { low = s.low, high = s.high - 1, lead = s.lead + sign * coins[s.high], turn = turn }
end

local game = { start = { low = 1, high = size, lead = 0, turn = 1 }, result = take,
  player = function(s) return s.turn end, actions = function() return { "left", "right" } end,
  utility = function(s) return s.low > s.high and s.lead or nil end }]],
    timed = "minimax.plain(game)",
  },
  {
    name = "even shares",
    sizes = { 10, 3000 },
    prepare = [[
local weights = {}

for i = 1, 200 do weights[i] = math.sqrt(i) end

local function difference(bits)
  local total = 0
  for i, bit in ipairs(bits) do total = total + (bit == 1 and weights[i] or -weights[i]) end
  return math.abs(total)
end]],
    timed = "ga.evolve({ genome = ga.bits(200), fitness = difference, minimize = true }, { generations = size })",
  },
  {
    name = "own loop",
    sizes = { 10000, 3000000 },
    prepare = "local visits, place, steps = {}, 0, size",
    timed = [[for _ = 1, steps do
  place = (place + math.random(6)) % 40
  visits[place] = (visits[place] or 0) + 1
end]],
  },
  {
    name = "own tables",
    sizes = { 3000, 500000 },
    prepare = "local rows = {}",
    timed = [[do
  for i = 1, size do rows[i] = { id = "row " .. i, x = i * 7919 % 1009 } end
  table.sort(rows, function(a, b) return a.x < b.x end)
end]],
  },
  {
    name = "judging a forest",
    sizes = { 200, 10000 },
    prepare = 'local points = data.load("spirals", { rows = size })',
    timed = "learn.cross_validate(tree.forest, points, { folds = 5 })",
  },
  {
    name = "a net",
    sizes = { 200, 20000 },
    prepare = [[
local points = data.load("moons", { rows = size })

local layers = { neural.dense(48, "tanh"), neural.dense(24, "relu"), neural.dense(2, "softmax") }]],
    timed = "neural.train(points, { layers = layers, epochs = 40 })",
  },
  {
    name = "printing",
    sizes = { 100, 100000 },
    prepare = "",
    timed = 'for i = 1, size do print("step", i, i / 7) end',
  },
}
