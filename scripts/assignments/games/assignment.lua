-- The questions of "Games". To mark your work: moonlab grade assignment.lua player.lua

---@class assignments.Shape
---@field depth integer
---@field root? integer Who moves first.
---@field uneven? boolean Some games end early, and a player may move twice.
---@field chance? boolean

---A game on a random tree. A state spells the moves that lead to it, as in "/bac". No two values are equal, so there
---are no ties to break.
---@param shape assignments.Shape
---@return table game
local function random_game(shape)
  local nodes, used = {}, {}
  local function fresh_value()
    local value = math.random(-999, 999)
    if used[value] or used[-value] or value == 0 then
      return fresh_value()
    end
    used[value] = true
    return value
  end
  local function grow(state, player)
    local node = { player = player, estimate = fresh_value(), actions = {}, chances = {} }
    nodes[state] = node
    if #state > shape.depth or (shape.uneven and #state > 2 and math.random() < 0.2) then
      node.utility = fresh_value()
      return ("%d"):format(node.utility)
    end
    local shares, shown = math.random(2) == 1 and { 0.25, 0.75 } or { 0.5, 0.125, 0.375 }, {}
    for i, share in ipairs(shares) do
      local action, follower = ("abc"):sub(i, i), player == 1 and 2 or 1
      follower = shape.uneven and math.random(2) or follower
      node.actions[i], node.chances[i] = action, { action, share }
      shown[i] = grow(state .. action, shape.chance and #state % 2 == 1 and "chance" or follower)
      shown[i] = (player == "chance" and share .. " of " or "") .. shown[i]
    end
    return ("%s[%s]"):format(({ "MAX", "MIN", chance = "CHANCE" })[player], table.concat(shown, ", "))
  end
  ---@type table<string, any>
  local game = { start = "/", about = "The game: " .. grow("/", shape.root or 1) }
  local rules = { player = "player", actions = "actions", chances = "chances", utility = "utility" }
  rules.evaluate = "estimate"
  for rule, field in pairs(rules) do
    game[rule] = function(state)
      return nodes[state][field]
    end
  end
  function game.result(state, action)
    return state .. action
  end
  local known = {}
  function game.worth(state, depth)
    local key = state .. depth
    known[key] = known[key] or minimax.plain(game, { state = state, depth = depth }).value
    return known[key]
  end
  return game
end

---@param game table
---@param rules table Those to replace.
---@return table game
local function altered(game, rules)
  local copy = moonlab.copy(game)
  for name, rule in pairs(rules) do
    copy[name] = rule
  end
  return copy
end

---The values that known mistakes lead to.
---@return table<string, number>
local function wrong_values(game, shape, depth)
  local function value_with(rules, other_depth)
    return minimax.plain(altered(game, rules), { depth = other_depth or depth }).value
  end
  local wrong = {}
  if depth < shape.depth then
    wrong["the depth is off by one: it looks a move too far"] = value_with({}, depth + 1)
  end
  wrong["the depth is off by one: it stops a move too soon"] = value_with({}, depth - 1)
  if shape.root == 2 then
    wrong["the value is the mover's, not player 1's"] = -value_with({})
  end
  if shape.uneven then
    wrong["the players are assumed to take turns"] = value_with({
      player = function(state)
        return (#state + (shape.root or 1)) % 2 + 1
      end,
    })
  end
  if depth == shape.depth then
    wrong["a finished game is estimated at the depth limit: ask utility first"] = value_with({
      utility = function(state)
        return #state <= depth and game.utility(state) or nil
      end,
    })
  end
  if shape.chance then
    wrong["the outcomes of chance are not weighted by their probabilities"] = value_with({
      chances = function(state)
        local even = moonlab.copy(game.chances(state))
        for _, outcome in ipairs(even) do
          outcome[2] = 1 / #even
        end
        return even
      end,
    })
  end
  return wrong
end

---Whether the search had already seen, beside the way to this leaf, another leaf that made it needless. Every kind
---of alpha-beta prunes such a leaf. One that returns only bounds, and stops at α > β, prunes no others.
---@param levels integer How many of the nodes above may supply a bound.
local function is_needless(game, leaf, depth, levels)
  local low, high = -math.huge, math.huge
  for length = math.max(1, #leaf - levels), #leaf - 1 do
    local above = leaf:sub(1, length)
    for place = 1, leaf:byte(length + 1) - ("a"):byte() do
      local earlier = above .. ("abc"):sub(place, place)
      local leaf_value = game.utility(earlier) or (length == depth and game.evaluate(earlier))
      local value = leaf_value or game.worth(earlier, depth - length)
      local maximises = game.player(above) == 1
      if leaf_value and ((maximises and value > high) or (not maximises and value < low)) then
        return true
      elseif maximises then
        low = math.max(low, math.min(value, high))
      else
        high = math.min(high, math.max(value, low))
      end
    end
  end
  return false
end

---A copy of the game that records each position to which it gives a value.
---@return table game
---@return string[] leaves
local function watched(game)
  local leaves, seen = {}, {}
  local function record(state, value)
    if value and not seen[state] then
      seen[state] = true
      table.insert(leaves, state)
    end
    return value
  end
  local rules = {}
  for _, name in ipairs({ "utility", "evaluate" }) do
    rules[name] = function(state)
      return record(state, game[name](state))
    end
  end
  local copy = altered(game, rules)
  copy.about, copy.worth = nil, nil
  return copy, leaves
end

local function leaves_of(solve, game, depth)
  local copy, leaves = watched(game)
  solve(copy, { depth = depth })
  return leaves
end

---Whether every kind of alpha-beta prunes here. In a deep game, it must also need a bound from far above.
local function calls_for_pruning(game, shape, depth)
  local is_deep = depth >= 4 and not shape.uneven
  for _, leaf in ipairs(leaves_of(minimax.plain, game, depth)) do
    if is_needless(game, leaf, depth, depth) and not (is_deep and is_needless(game, leaf, depth, 2)) then
      return true
    end
  end
  return false
end

---A game in which each known mistake gives a value of its own.
---@return table game
---@return table<string, number> mistakes
local function telling_game(name, shape, depth)
  while true do
    local game = random_game(shape)
    local wrong, values, telling = wrong_values(game, shape, depth), moonlab.set({ game.worth("/", depth) }), true
    for _, value in pairs(wrong) do
      telling = telling and values:add(value)
    end
    if telling and (name ~= "alphabeta" or calls_for_pruning(game, shape, depth)) then
      return game, wrong
    end
  end
end

---The leaves must be in order, and lie between the fewest and the most that any kind of alpha-beta reads.
local function check_pruning(t, game, depth, leaves, about)
  local fewest, all = leaves_of(minimax.alphabeta, game, depth), leaves_of(minimax.plain, game, depth)
  local needed, read, allowed = moonlab.set(fewest), moonlab.set(leaves), {}
  for _, leaf in ipairs(all) do
    if needed:has(leaf) or (read:has(leaf) and not is_needless(game, leaf, depth, depth)) then
      table.insert(allowed, leaf)
    end
  end
  t.order(leaves, allowed, {
    hint = "These are the positions that are given a value. Pass both α and β all the way down.\n" .. about,
    mistakes = { ["nothing is pruned"] = all },
  })
end

local ACTION_HINTS = {
  minimax = "",
  alphabeta = "\nThe value from a pruned branch is only a bound, so a later move must not win a tie.",
}

---@class assignments.Case
---@field game table
---@field depth integer
---@field about string
---@field right table What moonlab's own search gives.
---@field wrong table<string, number> The value that each known mistake gives, where it differs.

---The known mistake that gives the student's values in all the games, or nil. One game alone could be chance.
---@param cases assignments.Case[]
local function diagnose(solve, cases)
  local values, candidates = {}, {}
  for i, case in ipairs(cases) do
    values[i] = select(2, pcall(solve, watched(case.game), "/", case.depth))
    for mistake in pairs(case.wrong) do
      candidates[mistake] = true
    end
  end
  for mistake in pairs(candidates) do
    local fits = true
    for i, case in ipairs(cases) do
      local value = case.wrong[mistake] or case.right.value
      fits = fits and type(values[i]) == "number" and math.abs(values[i] - value) <= 1e-6
    end
    if fits then
      return mistake
    end
  end
  return nil
end

---@param name "minimax"|"alphabeta"|"expectiminimax"
---@param case assignments.Case
---@param known string? The mistake that explains its values.
local function check_search(student, t, name, case, known)
  local given, leaves = watched(case.game)
  local value, action = student[name](given, "/", case.depth)
  local mistakes = known and { [known] = case.wrong[known] } or {}
  t.near(value, case.right.value, 1e-6, { hint = "That is the value. " .. case.about, mistakes = mistakes })
  if name ~= "expectiminimax" then
    t.equal(action, case.right.action, "That is the action, your second result. " .. case.about .. ACTION_HINTS[name])
  end
  if name == "alphabeta" then
    check_pruning(t, case.game, case.depth, leaves, case.about)
  end
end

local function check_ends(solve, t)
  local game = random_game({ depth = 1 })
  t.equal({ solve(watched(game), "/", 0) }, { game.evaluate("/") }, "At depth 0, give the estimate and no action.")
  t.equal({ solve(watched(game), "/a", 3) }, { game.utility("/a") }, "At the end, give the utility and no action.")
end

---A question that gives an equal share for each of its cases: a shape, and the depth to search.
local function searching(name, sizes)
  return function(student, t)
    local cases = {}
    for i, size in ipairs(sizes) do
      local shape, depth = size[1], size[2]
      local game, wrong = telling_game(name, shape, depth)
      local about = depth < shape.depth and "Its estimates come from game.evaluate." or game.about
      cases[i] = { game = game, depth = depth, about = about, wrong = wrong }
      cases[i].right = minimax.plain(game, { depth = depth })
    end
    local known = diagnose(student[name], cases)
    for _, case in ipairs(cases) do
      t.part(1 / #cases, function()
        check_search(student, t, name, case, known)
        if name ~= "expectiminimax" then
          check_ends(student[name], t)
        end
      end)
    end
  end
end

local connect4 = minimax.load("connect4")

-- Only wins matter to the marker, and equal estimates let alpha-beta prune the most.
local wins_only = altered(connect4, {
  evaluate = function()
    return 0
  end,
})

---@return boolean wins Whether the player can force a win within so many moves.
local function wins(player, state, depth)
  return minimax.alphabeta(wins_only, { state = state, depth = depth }).value == (player == 1 and 1 or -1)
end

---@param suits fun(state: table, mover: integer): boolean
---@return table state One from a random game.
local function position_where(suits)
  local state = connect4.start
  repeat
    local actions = connect4.actions(state)
    state = connect4.result(state, actions[math.random(#actions)])
    state = connect4.utility(state) and connect4.start or state
  until state.discs > 7 and suits(state, connect4.player(state))
  return state
end

---@return table state After the student's move.
---@return string board
local function after_move(student, t, state)
  local column, mover = student.choose(state), connect4.player(state) == 1 and "X" or "O"
  local board = ("%s to move, and you chose %s:\n%s"):format(mover, moonlab.show(column), connect4.show(state))
  t.ok(moonlab.set(connect4.actions(state)):has(column), "That is no legal move. " .. board)
  return connect4.result(state, math.tointeger(column)), board
end

local function check_win(student, t, moves)
  local state = position_where(function(state, mover)
    if (moves > 1 and wins(mover, state, moves - 2)) or not wins(mover, state, moves) then
      return false
    end
    -- A player that looks less far must not stumble on the win.
    local guess = moves > 1 and minimax.alphabeta(connect4, { state = state, depth = moves - 1 }).action
    return not (guess and wins(mover, connect4.result(state, guess), 4))
  end)
  local after, board = after_move(student, t, state)
  if not wins(connect4.player(state), after, 4) then
    local best = minimax.best(connect4, { state = state, depth = moves }).action
    t.fail(("Column %d forces a win in %d, counting both sides' moves. %s"):format(best, moves, board))
  end
end

local function check_block(student, t)
  local state = position_where(function(state, mover)
    local losing = 0
    for _, column in ipairs(connect4.actions(state)) do
      losing = losing + (wins(3 - mover, connect4.result(state, column), 1) and 1 or 0)
    end
    return losing > 4 and not wins(mover, state, 1) and not wins(3 - mover, state, 6)
  end)
  local after, board = after_move(student, t, state)
  t.ok(not wins(connect4.player(after), after, 1), "Your opponent can now win at once. " .. board)
end

local function check_connect4(student, t)
  for _, moves in ipairs({ 0, 1, 3, 5 }) do
    t.part(0.25, function()
      for _ = 1, 3 do
        (moves == 0 and check_block or check_win)(student, t, moves)
      end
    end)
  end
end

local PUBLIC_CASES = {
  { { depth = 2 }, 2 },
  { { depth = 3, root = 2 }, 3 },
  { { depth = 5 }, 4 },
  { { depth = 3, uneven = true }, 3 },
}

-- BEGIN HIDDEN
local HIDDEN_CASES = {
  { { depth = 5 }, 5 },
  { { depth = 5, root = 2 }, 4 },
  { { depth = 4, root = 2, uneven = true }, 4 },
  { { depth = 5, uneven = true }, 4 },
}

-- END HIDDEN
return {
  title = "Games",
  submission = "player.lua",
  withhold = { "minimax", "search", "rl" },
  allow = { "minimax.load" },
  work = 1e7,
  seconds = 20,
  questions = {
    { name = "minimax", points = 2, check = searching("minimax", PUBLIC_CASES) },
    { name = "alpha-beta", points = 4, check = searching("alphabeta", PUBLIC_CASES) },
    {
      name = "chance",
      points = 2,
      check = searching("expectiminimax", {
        { { depth = 2, chance = true }, 2 },
        { { depth = 4, chance = true, root = 2 }, 3 },
      }),
    },
    { name = "Connect Four", points = 2, work = 6e7, check = check_connect4 },
    -- BEGIN HIDDEN
    { name = "minimax, on other games", points = 2, hidden = true, check = searching("minimax", HIDDEN_CASES) },
    { name = "alpha-beta, on other games", points = 4, hidden = true, check = searching("alphabeta", HIDDEN_CASES) },
    {
      name = "chance, in other games",
      points = 2,
      hidden = true,
      check = searching("expectiminimax", {
        { { depth = 4, chance = true }, 4 },
        { { depth = 5, chance = true, root = 2 }, 4 },
      }),
    },
    { name = "Connect Four, in other positions", points = 2, hidden = true, work = 6e7, check = check_connect4 },
    -- END HIDDEN
  },
}
