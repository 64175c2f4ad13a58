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

---A game in which each known mistake gives a value of its own, and pruning saves something.
---@return table game
---@return table<string, number> mistakes
local function telling_game(shape, depth)
  while true do
    local game = random_game(shape)
    local right, wrong = minimax.plain(game, { depth = depth }), wrong_values(game, shape, depth)
    local values, telling = moonlab.set({ right.value }), true
    for _, value in pairs(wrong) do
      telling = telling and values:add(value)
    end
    if telling and (shape.chance or minimax.alphabeta(game, { depth = depth }).leaves < right.leaves) then
      return game, wrong
    end
  end
end

---A copy of the game that records each position to which it gives a value.
---@return table game
---@return string[] leaves
local function watched(game)
  local leaves, seen = {}, {}
  local function record(state, value)
    leaves[#leaves + 1] = value and not seen[state] and state or nil
    seen[state] = seen[state] or value ~= nil
    return value
  end
  local rules = {}
  for _, name in ipairs({ "utility", "evaluate" }) do
    rules[name] = function(state)
      return record(state, game[name](state))
    end
  end
  local copy = altered(game, rules)
  copy.about = nil
  return copy, leaves
end

local function leaves_of(solve, game, depth)
  local copy, leaves = watched(game)
  solve(copy, { depth = depth })
  return leaves
end

---@param name "minimax"|"alphabeta"|"expectiminimax"
---@param shape assignments.Shape
local function check_search(student, t, name, shape, depth)
  local game, mistakes = telling_game(shape, depth)
  local about = depth < shape.depth and "Its estimates come from game.evaluate." or game.about
  local right, given, leaves = minimax.plain(game, { depth = depth }), watched(game)
  local value, action = student[name](given, game.start, depth)
  t.near(value, right.value, 1e-6, { hint = "That is the value. " .. about, mistakes = mistakes })
  if name ~= "expectiminimax" then
    local bound = name == "alphabeta" and action ~= nil and action > right.action
    t.equal(action, right.action, {
      hint = "That is the action, your second result. " .. about,
      mistakes = bound and { ["a later move wins a tie, though its value is only a bound"] = action } or nil,
    })
  end
  if name == "alphabeta" then
    t.order(leaves, leaves_of(minimax.alphabeta, game, depth), {
      hint = "These are the positions that are given a value. Pass both α and β all the way down.\n" .. about,
      mistakes = { ["nothing is pruned"] = leaves_of(minimax.plain, game, depth) },
    })
  end
end

local function check_ends(solve, t)
  local game = random_game({ depth = 1 })
  t.equal({ solve(watched(game), "/", 0) }, { game.evaluate("/") }, "At depth 0, give the estimate and no action.")
  t.equal({ solve(watched(game), "/a", 3) }, { game.utility("/a") }, "At the end, give the utility and no action.")
end

---A question that gives an equal share for each of its cases: a shape, and the depth to search.
local function searching(name, cases)
  return function(student, t)
    for _, case in ipairs(cases) do
      t.part(1 / #cases, function()
        check_search(student, t, name, case[1], case[2])
        if name ~= "expectiminimax" then
          check_ends(student[name], t)
        end
      end)
    end
  end
end

local connect4 = minimax.load("connect4")

---@return boolean wins Whether the player can force a win within so many moves.
local function wins(player, state, depth)
  return minimax.best(connect4, { state = state, depth = depth }).value == (player == 1 and 1 or -1)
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
  local best = minimax.best(connect4, { state = state, depth = moves }).action
  local message = ("Column %d forces a win in %d, counting both sides' moves. %s"):format(best, moves, board)
  t.ok(wins(connect4.player(state), after, 4), message)
end

local function check_block(student, t)
  local state = position_where(function(state, mover)
    local losing = 0
    for _, column in ipairs(connect4.actions(state)) do
      losing = losing + (wins(3 - mover, connect4.result(state, column), 1) and 1 or 0)
    end
    return losing > 4 and not wins(3 - mover, state, 6)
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
  { { depth = 4 }, 3 },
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
