-- The questions of "The pantry". To mark your work: moonlab grade assignment.lua mouse.lua

local GAMES, ROUNDS, CHASE = 60, 200, 0.75

---Corridors that cross, with some of the level ones closed. The top one stays open, so every cell can be reached.
---@param across integer The number of upright corridors.
---@param down integer
---@return string picture
local function random_picture(across, down)
  local width = 2 * across + 1
  local rows = { ("#"):rep(width), "#M." .. (" "):rep(width - 4) .. "#" }
  for corridor = 2, down do
    local row = "# "
    for gap = 2, across do
      -- Every maze has a loop, at the top left, and a detour beside it.
      local is_open = math.random() < 0.6
      if corridor == 2 and gap <= 3 then
        is_open = gap == 2
      end
      row = row .. (is_open and "  " or "# ")
    end
    table.insert(rows, ("# "):rep(across) .. "#")
    table.insert(rows, row .. "#")
  end
  table.insert(rows, rows[1])
  return table.concat(rows, "\n")
end

---@param picture string
---@param chase? number
---@return table world
---@return table maze What the submission gets.
---@return integer[] cells
local function pantry_of(picture, chase)
  local world, cells = rl.load("pantry", { maze = picture, chase = chase }), {}
  for cell in pairs(world.maze.moves) do
    table.insert(cells, cell)
  end
  return world, { ways = world.maze.ways, moves = world.maze.moves }, cells
end

---@param cells integer[]
---@param count integer
---@return integer[] drawn All different.
local function draw(cells, count)
  local left, drawn = { table.unpack(cells) }, {}
  for i = 1, count do
    drawn[i] = table.remove(left, math.random(#left))
  end
  return drawn
end

local function about(world, state)
  return ("The state is %s:\n%s"):format(moonlab.show(state), world.show(state))
end

local function check_distances(student, t, picture)
  local world, maze, cells = pantry_of(picture)
  for _, from in ipairs(draw(cells, 5)) do
    local shown = world.show({ mouse = from, cats = {}, crumbs = {} })
    t.equal(student.distances(maze, from), world.maze.distances[from], "The steps are counted from M:\n" .. shown)
    t.unchanged(maze)
  end
end

local function check_forage(student, t, picture)
  local world, maze, cells = pantry_of(picture)
  for _ = 1, 60 do
    local drawn = draw(cells, math.random(2, 5))
    local state = { mouse = table.remove(drawn), cats = {}, crumbs = drawn }
    table.sort(state.crumbs)
    local function steps_from(cell)
      local least = math.huge
      for _, crumb in ipairs(state.crumbs) do
        least = math.min(least, world.maze.distances[cell][crumb])
      end
      return least
    end
    local way = student.forage(maze, state)
    t.unchanged(state)
    local cell, said = maze.moves[state.mouse][way or ""], "It went " .. moonlab.show(way)
    t.ok(cell, ("%s, which is not one of the ways. %s"):format(said, about(world, state)))
    local nearest = steps_from(state.mouse)
    local message = "%s, but a crumb is %d steps away by another way. %s"
    t.ok(steps_from(cell) == nearest - 1, message:format(said, nearest, about(world, state)))
  end
end

---@return table<integer, number> chances For each cell beside the cat.
---@return table<integer, number> wrong The same, if a wandering cat never came nearer.
local function cat_chances(world, cat, mouse, chase)
  local moves, from_mouse, nearer = world.maze.moves[cat], world.maze.distances[mouse], 0
  for _, beside in pairs(moves) do
    nearer = nearer + (from_mouse[beside] < from_mouse[cat] and 1 or 0)
  end
  local ways, chances, wrong = #world.maze.ways[cat], {}, {}
  for _, beside in pairs(moves) do
    local is_nearer = from_mouse[beside] < from_mouse[cat]
    chances[beside] = (1 - chase) / ways + (is_nearer and chase / nearer or 0)
    wrong[beside] = is_nearer and chase / nearer or (1 - chase) / (ways - nearer)
  end
  return chances, wrong
end

local function check_cat(student, t, picture)
  local world, maze, cells = pantry_of(picture)
  local width = world.maze.width
  local cases = { { width + 4, width + 2 }, { width + 2, 3 * width + 4 } } -- at a fork; with two ways that are as near
  for i = 3, 40 do
    cases[i] = draw(cells, 2)
  end
  for i, case in ipairs(cases) do
    local cat, mouse, chase = case[1], case[2], i == 1 and 0.5 or math.random(0, 10) / 10
    local answer = student.cat_chances(maze, cat, mouse, chase)
    local expected, wrong = cat_chances(world, cat, mouse, chase)
    t.ok(type(answer) == "table", "Return a table with a probability for each cell.")
    for cell, chance in pairs(answer) do
      answer[cell] = (chance ~= 0 or expected[cell]) and chance or nil
    end
    for cell in pairs(expected) do
      answer[cell] = answer[cell] or 0
    end
    t.near(answer, expected, 1e-9, {
      hint = ("chase is %g. %s"):format(chase, about(world, { mouse = mouse, cats = { cat }, crumbs = {} })),
      mistakes = { ["a cat that picks among all its ways may come nearer too"] = wrong },
    })
  end
end

local function check_risk(student, t, picture)
  local world, maze, cells = pantry_of(picture)
  local top, width = world.maze.width + 2, world.maze.width
  local fork, far = top + 2, cells[#cells]
  local cases = {
    { mouse = top + 1, cats = { fork + 1, fork + width }, crumbs = { top, far } }, -- two cats beside one cell
    { mouse = top + 1, cats = { fork + 1 }, crumbs = { fork } }, -- the last crumb
    { mouse = top + 1, cats = { fork + 1 }, crumbs = { fork, far } },
    { mouse = top + 1, cats = { fork + 1 }, crumbs = { far } },
    { mouse = top + 1, cats = { far, fork }, crumbs = { fork } }, -- a cat on the last crumb
  }
  for i = #cases + 1, 60 do
    local drawn = draw(cells, 5)
    cases[i] = { mouse = drawn[1], cats = { drawn[2], drawn[3], drawn[4] }, crumbs = { drawn[5] } }
  end
  for _, state in ipairs(cases) do
    local chase = math.random(2, 8) / 10
    world = pantry_of(picture, chase)
    for _, way in ipairs(maze.ways[state.mouse]) do
      local expected, sum, cell = 0, 0, maze.moves[state.mouse][way]
      for _, outcome in ipairs(world.transitions(state, way)) do
        expected = expected + (moonlab.set(outcome[1].cats):has(cell) and outcome[2] or 0)
      end
      for _, cat in ipairs(expected > 0 and state.cats or {}) do
        sum = sum + (cat == cell and 1 or cat_chances(world, cat, cell, chase)[cell] or 0)
      end
      t.near(student.risk(maze, state, way, chase), expected, 1e-9, {
        hint = ("The way is %s, and chase is %g. %s"):format(way, chase, about(world, state)),
        mistakes = { ["the cats' chances are added, so being caught by two at once counts twice"] = sum },
      })
      t.unchanged(state)
    end
  end
end

---@return number percent Of the games, those that the mouse won.
local function play(student, t)
  local world, maze = pantry_of("medium", CHASE)
  local drive, wins = student.driver(maze, CHASE), 0
  t.ok(type(drive) == "function", "Return a function that is given a state and returns a way.")
  local function policy(state)
    local way = drive(state)
    if not maze.moves[state.mouse][way or ""] then
      t.fail(("It went %s, which is not one of the ways. %s"):format(moonlab.show(way), about(world, state)))
    end
    return way
  end
  for _ = 1, GAMES do
    local states = rl.episode(world, policy, { steps = ROUNDS }).states
    wins = wins + (#states[#states].crumbs == 0 and 1 or 0)
  end
  return 100 * wins / GAMES
end

local function check_driver(student, t)
  local tiers = { { at_least = 55, credit = 1 }, { at_least = 15, credit = 0.5 } }
  t.best_of(2, function()
    return play(student, t)
  end, tiers, "Games won, in percent")
end

local function in_mazes(check, across, down)
  return function(student, t)
    for _ = 1, 2 do
      check(student, t, random_picture(across, down))
    end
  end
end

return {
  title = "The pantry",
  submission = "mouse.lua",
  withhold = { "rl", "search", "minimax" },
  work = 4e8,
  seconds = 30,
  questions = {
    { name = "distances", points = 2, check = in_mazes(check_distances, 4, 3) },
    { name = "forage", points = 2, check = in_mazes(check_forage, 4, 3) },
    { name = "a cat's chances", points = 2, check = in_mazes(check_cat, 4, 3) },
    { name = "risk", points = 2, check = in_mazes(check_risk, 4, 2) },
    { name = "driver", points = 2, check = check_driver },
    -- BEGIN HIDDEN
    { name = "distances, in other mazes", points = 2, hidden = true, check = in_mazes(check_distances, 7, 5) },
    { name = "forage, in other mazes", points = 2, hidden = true, check = in_mazes(check_forage, 6, 4) },
    { name = "a cat's chances, in other mazes", points = 2, hidden = true, check = in_mazes(check_cat, 6, 4) },
    { name = "risk, in other mazes", points = 2, hidden = true, check = in_mazes(check_risk, 4, 3) },
    { name = "driver, in other games", points = 2, hidden = true, check = check_driver },
    -- END HIDDEN
  },
}
