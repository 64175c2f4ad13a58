-- The questions of "Neighbours and clusters". To mark your work: moonlab grade assignment.lua neighbours.lua

local AXES, CLASSES = { "x1", "x2", "x3", "x4", "x5", "x6" }, { "oak", "ash", "elm" }

---Its coordinates have so many digits that two distances all but never tie.
local function random_point(axes)
  local point = {}
  for axis = 1, axes do
    point[axis] = math.random(-9999999, 9999999) / 1e6
  end
  return point
end

local function random_points(count, axes)
  local points = {}
  for i = 1, count do
    points[i] = random_point(axes)
  end
  return points
end

---@return moonlab.learn.Clusters
local function run_from(points, start, iterations)
  local columns = { table.unpack(AXES, 1, #points[1]) }
  local options = { columns = columns, start = start, iterations = iterations, identifiers = true, trace = true }
  return learn.kmeans(data.table({ columns = columns, rows = points }), options)
end

---@param centres table<string, number>[] As moonlab has them.
---@return number[][] centres As the brief describes them.
local function as_points(centres)
  local points = {}
  for i, centre in ipairs(centres) do
    points[i] = {}
    for axis, name in ipairs(AXES) do
      points[i][axis] = centre[name]
    end
  end
  return points
end

local function check_distance(student, t, most)
  for axes = 2, most do
    local a, b = random_point(axes), random_point(axes)
    local difference = tensor.new(a) - tensor.new(b)
    local squared = (difference * difference):sum():number()
    local mistakes = {
      ["the square root is left out"] = squared,
      ["that is the Manhattan distance: square each difference"] = difference:abs():sum():number(),
    }
    t.near(student.distance(a, b), math.sqrt(squared), 1e-3, { mistakes = mistakes })
  end
  local x = math.random(9)
  t.near(student.distance({ x }, { -2 }), x + 2)
end

---The points are made from the answer, by stretching and shifting each coordinate.
local function check_rescale(student, t, count)
  local expected, points, lows = {}, {}, { math.random(100, 900), -math.random(20, 90), -math.random(9) }
  local ranges, orders = { 1000 * math.random(9), math.random(2, 9), 20 }, {}
  for axis = 1, 3 do
    orders[axis] = ga.random(ga.permutation(count))
  end
  for i = 1, count do
    expected[i], points[i] = {}, {}
    for axis = 1, 3 do
      expected[i][axis] = ((orders[axis][i] - 1) / (count - 1)) ^ 2
      points[i][axis] = lows[axis] + ranges[axis] * expected[i][axis]
    end
  end
  local together, least, greatest = moonlab.copy(points), lows[2], lows[1] + ranges[1]
  for _, point in ipairs(together) do
    for axis, value in ipairs(point) do
      point[axis] = (value - least) / (greatest - least)
    end
  end
  local mistakes = { ["each coordinate needs its own least and greatest"] = together }
  t.near(student.rescale(points), expected, 1e-9, { mistakes = mistakes })
  t.unchanged(points)
  local level = student.rescale({ { 4, lows[1] }, { 2, lows[1] } })
  local value = type(level) == "table" and type(level[1]) == "table" and level[1][2]
  t.ok(value == value, "A coordinate is not a number.", "when a coordinate is always the same, it divides 0 by 0")
  t.near(level, { { 1, 0 }, { 0, 0 } })
  t.near(student.rescale({ lows }), { { 0, 0, 0 } })
end

---@return string? class Nil when the vote is tied.
local function clear_winner(model, point)
  local shares, class = model:probabilities(point), model:predict(point)
  for other, share in pairs(shares) do
    if other ~= class and share > shares[class] - 1e-9 then
      return nil
    end
  end
  return class
end

local function check_vote(student, t, count, axes, k)
  local examples, rows = {}, {}
  for i, point in ipairs(random_points(count, axes)) do
    examples[i], rows[i] = { point = point, class = CLASSES[i % 3 + 1] }, { table.unpack(point) }
    table.insert(rows[i], examples[i].class)
  end
  local model, nearest = learn.knn(rows, { k = k, scale = "none" }), learn.knn(rows, { k = 1, scale = "none" })
  local missed, follows_nearest = nil, k > 1
  for _, point in ipairs(random_points(30, axes)) do
    local class = clear_winner(model, point)
    if class then
      local answer = student.classify(examples, point, k)
      t.unchanged(examples)
      missed = missed or (answer ~= class and point)
      follows_nearest = follows_nearest and answer == nearest:predict(point)
    end
  end
  if missed then -- It is asked again, so that the feedback shows this call.
    local mistakes = { ["only the nearest example has a say"] = follows_nearest and nearest:predict(missed) or nil }
    t.equal(student.classify(examples, missed, k), model:predict(missed), { mistakes = mistakes })
    t.fail("The same call gave two different answers.")
  end
end

local function check_classify(student, t, count)
  check_vote(student, t, count, 2, 1)
  check_vote(student, t, count, 2, 3)
  check_vote(student, t, count + 5, 3, 4)
  check_vote(student, t, count + 5, 2, 7)
end

local function check_assign(student, t, count)
  for axes = 1, 3 do
    local points, centres = random_points(count, axes), random_points(axes + 2, axes)
    local labels, from_zero, nearest = run_from(points, centres, 1).trace[1].labels, {}, {}
    ---@cast labels integer[]
    for i, label in ipairs(labels) do
      from_zero[i], nearest[i] = label - 1, centres[label]
    end
    local mistakes = {
      ["Lua numbers a list from 1"] = from_zero,
      ["return the centres' numbers, not the centres"] = nearest,
    }
    t.equal(student.assign(points, centres), labels, { mistakes = mistakes })
  end
end

---moonlab moves a centre that has no points, which the brief does not. So a run in which that happens is drawn again.
---@return number[][] points
---@return number[][] start
---@return moonlab.learn.Clusters run
local function long_run(count, axes, k, rounds)
  while true do
    local points, start = random_points(count, axes), random_points(k, axes)
    local run, is_full = run_from(points, start), true
    for _, round in ipairs(run.trace) do
      is_full = is_full and math.min(table.unpack(round.sizes)) > 0
    end
    if is_full and #run.trace > rounds then
      return points, start, run
    end
  end
end

local function check_move(student, t, count)
  for axes = 2, 3 do
    local points, centres, run = long_run(count, axes, axes, 1)
    t.near(student.move(points, run.trace[1].labels, centres), as_points(run.trace[2].centres), 1e-9)
    t.unchanged(centres)
    t.unchanged(points)
  end
  local lonely = random_point(2)
  local moved = student.move({ { 1, 2 }, { 3, 8 }, { 7, 7 } }, { 3, 3, 1 }, { { 6, 6 }, lonely, { 1, 1 } })
  local x = type(moved) == "table" and type(moved[2]) == "table" and moved[2][1]
  t.ok(x == x, "Centre 2 is not a number.", "for a centre that has no points, it divides 0 by 0")
  t.near(moved, { { 7, 7 }, lonely, { 2, 5 } }, 1e-9, {
    mistakes = {
      ["a centre that has no points goes to the origin"] = { { 7, 7 }, { 0, 0 }, { 2, 5 } },
      ["a centre that has no points is lost"] = { { 7, 7 }, { 2, 5 } },
    },
  })
end

local function check_kmeans(student, t, count)
  local small, large = { count = 8, axes = 2, k = 2, rounds = 2 }, { count = count, axes = 3, k = 4, rounds = 11 }
  for _, case in ipairs({ small, large }) do
    t.part(0.5, function()
      local points, start, run = long_run(case.count, case.axes, case.k, case.rounds)
      local answer, expected, mistakes = student.kmeans(points, start), as_points(run.centres), {}
      for _, round in ipairs(run.trace) do
        local centres = as_points(round.centres)
        if round.iteration > 0 and pcall(t.near, answer, centres, 1e-9) then
          mistakes["it stops while labels are still changing"] = centres
        end
      end
      t.near(answer, expected, 1e-9, { mistakes = mistakes })
      t.unchanged(start)
    end)
  end
end

local HEAPS, IN_A_HEAP = { 11, 12, 13 }, 8

---@return number[][] points In any order.
---@return number[][] middles
local function random_map(heaps)
  local places, middles, points = ga.random(ga.permutation(16)), {}, {}
  for heap = 1, heaps do
    middles[heap] = { 10 * (places[heap] % 4) + math.random(), 10 * ((places[heap] - 1) // 4) + math.random() }
  end
  for i, rank in ipairs(ga.random(ga.permutation(heaps * IN_A_HEAP))) do
    local middle, offset = middles[rank % heaps + 1], random_point(2)
    points[i] = { middle[1] + offset[1] / 5, middle[2] + offset[2] / 5 }
  end
  return points, middles
end

local function inertia_beside_best(student, t)
  local sum = 0
  for _, heaps in ipairs(HEAPS) do
    local points, middles = random_map(heaps)
    local answer, centres = student.cluster(points, heaps), {}
    t.ok(type(answer) == "table" and #answer == heaps, ("Return a list of %d centres."):format(heaps))
    for i = 1, heaps do
      centres[i] = {}
      for axis = 1, 2 do
        local value = type(answer[i]) == "table" and answer[i][axis]
        t.ok(type(value) == "number" and math.abs(value) < 1e6, ("Centre %d is no point of the map."):format(i))
        centres[i][axis] = value
      end
    end
    sum = sum + run_from(points, centres, 1).trace[1].inertia / run_from(points, middles).inertia
  end
  return sum / #HEAPS
end

local function check_cluster(student, t)
  local tiers = { { at_most = 1.1, credit = 1 }, { at_most = 3, credit = 0.5 } }
  t.best_of(2, function()
    return inertia_beside_best(student, t)
  end, tiers, "Your inertia, divided by that of a centre in each heap")
end

local function sized(check, size)
  return function(student, t)
    check(student, t, size)
  end
end

return {
  title = "Neighbours and clusters",
  submission = "neighbours.lua",
  withhold = { "learn", "neural" },
  work = 1e8,
  seconds = 20,
  questions = {
    { name = "distance", check = sized(check_distance, 3) },
    { name = "rescale", check = sized(check_rescale, 3) },
    { name = "classify", points = 2, check = sized(check_classify, 7) },
    { name = "assign", check = sized(check_assign, 6) },
    { name = "move", check = sized(check_move, 6) },
    { name = "kmeans", points = 2, check = sized(check_kmeans, 80) },
    { name = "cluster", points = 2, work = 4e8, check = check_cluster },
    -- BEGIN HIDDEN
    { name = "distance, with more coordinates", hidden = true, check = sized(check_distance, 6) },
    { name = "rescale, for more points", hidden = true, check = sized(check_rescale, 20) },
    { name = "classify, with more examples", points = 2, hidden = true, check = sized(check_classify, 25) },
    { name = "assign, for more points", hidden = true, check = sized(check_assign, 40) },
    { name = "move, with more points", hidden = true, check = sized(check_move, 40) },
    { name = "kmeans, on other points", points = 2, hidden = true, check = sized(check_kmeans, 120) },
    { name = "cluster, on other maps", points = 2, hidden = true, work = 4e8, check = check_cluster },
    -- END HIDDEN
  },
}
