-- Six points: a vote of the nearest neighbours, and three rounds of k-means.
local draws = require("moonlab.exercises.draws")

local NAMES = { "A", "B", "C", "D", "E", "F" }
local SIDE, ROUNDS, PLACES_TRIED = 10, 3, 30
local HEADER = { "round", "points of centre 1", "points of centre 2", "new centre 1", "new centre 2" }

---@param a number[]
---@param b number[]
---@return number
local function squared_distance(a, b)
  return (a[1] - b[1]) ^ 2 + (a[2] - b[2]) ^ 2
end

---@param point number[]
---@return string
local function written(point)
  return ("(%g, %g)"):format(point[1], point[2])
end

---@param points integer[][]
---@param classes string[]
---@param asked integer[]
---@return { nearest: string, voted: string, working: string }? vote Nil when distances tie, or k makes no difference.
local function vote(points, classes, asked)
  local ranked = {}
  for i, point in ipairs(points) do
    ranked[i] = { name = NAMES[i], class = classes[i], squared = squared_distance(point, asked) }
  end
  table.sort(ranked, function(a, b)
    return a.squared < b.squared
  end)
  local terms = {}
  for i, neighbour in ipairs(ranked) do
    if i > 1 and neighbour.squared == ranked[i - 1].squared then
      return nil
    end
    terms[i] = ("%s %g"):format(neighbour.name, neighbour.squared)
  end
  if ranked[2].class == ranked[1].class or ranked[3].class == ranked[1].class then
    return nil
  end
  return { nearest = ranked[1].class, voted = ranked[2].class, working = table.concat(terms, ", ") }
end

---@param points integer[][]
---@param centres number[][]
---@return integer[][]? members The points of each centre. Nil when one is as near to both.
local function assign(points, centres)
  local members = { {}, {} }
  for i, point in ipairs(points) do
    local first, second = squared_distance(point, centres[1]), squared_distance(point, centres[2])
    if first == second then
      return nil
    end
    table.insert(members[first < second and 1 or 2], i)
  end
  return members
end

---@param points integer[][]
---@param members integer[]
---@return number[]? mean Nil unless it is in halves, which are easy by hand.
local function mean_of(points, members)
  local x, y = 0, 0
  for _, i in ipairs(members) do
    x, y = x + points[i][1], y + points[i][2]
  end
  if #members == 0 or 2 * x % #members ~= 0 or 2 * y % #members ~= 0 then
    return nil
  end
  return { x / #members, y / #members }
end

---Few draws are of use, so this gives one up at its first flaw, which `learn.kmeans` cannot do.
---@param points integer[][]
---@return { centres: number[][], members: integer[][], moved: number[][] }[]? rounds Only the last moves nothing.
local function run_kmeans(points)
  local rounds, centres = {}, { points[1], points[2] }
  for round = 1, ROUNDS do
    local members = assign(points, centres)
    if not members then
      return nil
    end
    local moved = { mean_of(points, members[1]), mean_of(points, members[2]) }
    if not (moved[1] and moved[2]) then
      return nil
    end
    local is_at_rest = squared_distance(moved[1], centres[1]) + squared_distance(moved[2], centres[2]) == 0
    if is_at_rest ~= (round == ROUNDS) then
      return nil
    end
    rounds[round], centres = { centres = centres, members = members, moved = moved }, moved
  end
  return rounds
end

---@param points integer[][]
---@param rounds table[]
---@return any[][] worked A row for each round.
---@return any[][] distances A row for each point.
---@return number inertia
local function working_for(points, rounds)
  local worked, distances, inertia = {}, {}, 0
  for number, round in ipairs(rounds) do
    worked[number] = { number }
    for label, members in ipairs(round.members) do
      local names = {}
      for place, i in ipairs(members) do
        names[place] = NAMES[i]
      end
      worked[number][1 + label], worked[number][3 + label] = table.concat(names, " "), written(round.moved[label])
    end
  end
  for i, point in ipairs(points) do
    distances[i] = { NAMES[i] }
    for number, round in ipairs(rounds) do
      local first, second = squared_distance(point, round.centres[1]), squared_distance(point, round.centres[2])
      table.insert(distances[i], ("%g, %g"):format(first, second))
      if number == ROUNDS then
        inertia = inertia + math.min(first, second)
      end
    end
  end
  return worked, distances, inertia
end

---@param random moonlab.exercises.Random
---@param taken table<integer, true> It gains the point's place.
---@return integer[] point
local function free_point(random, taken)
  local place
  repeat
    place = random(0, SIDE * SIDE - 1)
  until not taken[place]
  taken[place] = true
  return { place // SIDE, place % SIDE }
end

---@param random moonlab.exercises.Random
---@return moonlab.exercises.Exercise?
return function(random)
  local points, taken = {}, {}
  for i in ipairs(NAMES) do
    points[i] = free_point(random, taken)
  end
  local run = run_kmeans(points)
  if not run then
    return nil
  end
  local classes, asked, voted = { "oak", "oak", "oak", "elm", "elm", "elm" }, nil, nil
  for _ = 1, PLACES_TRIED do
    asked = free_point(random, taken)
    voted = vote(points, draws.shuffle(random, classes), asked)
    if voted then
      break
    end
  end
  if not (asked and voted) then
    return nil
  end
  local rows, rounds, distances, inertia = {}, working_for(points, run)
  for i, point in ipairs(points) do
    rows[i] = { NAMES[i], point[1], point[2], classes[i] }
  end
  local asks = {
    ("(a) A new tree stands at %s. Its class by the k nearest neighbours, for k = 1 and 3:"):format(written(asked)),
    "(c) The inertia at the end, which is the sum of the squared distances to the nearest centre:",
  }
  return {
    title = "Neighbours and clusters",
    sheet = {
      "Six trees stand in a field. Distance is Euclidean, and it is enough to compare its squares.",
      { header = { "point", "x", "y", "class" }, rows = rows },
      { ask = asks[1] },
      "(b) Now forget the classes and the new tree, and run k-means. Centre 1 starts at A, and centre 2 at B. In a "
        .. "round, each point joins its nearest centre, and then each centre moves to the mean of its points.",
      { header = HEADER, rows = { { 1 }, { 2 }, { 3 } } },
      { ask = asks[2] },
    },
    key = {
      { ask = asks[1], answer = ("%s for k = 1, and %s for k = 3"):format(voted.nearest, voted.voted) },
      ("The squared distances from it are %s."):format(voted.working),
      "(b) The rounds of k-means:",
      { header = HEADER, rows = rounds },
      { ask = asks[2], answer = ("%g"):format(inertia) },
      "These are the squared distances to centre 1 and to centre 2, as each round begins:",
      { header = { "point", "round 1", "round 2", "round 3" }, rows = distances },
    },
  }
end
