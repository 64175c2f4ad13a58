-- The engines against a few lines of Lua, on random game graphs.
local core = require("moonlab.native.core")

local GAMES = tonumber(os.getenv("MOONLAB_RANDOM_GAMES")) or 300
local ODDS = { { 1 }, { 0.25, 0.75 }, { 0.5, 0, 0.5 } }

-- Positions are shared, and players are drawn at random, so there are extra turns.
local function random_game(seed, shape)
  local random, positions = core.generator(seed), {}
  local size, top = shape.long and random(40, 90) or random(4, 24), random(3)
  for i = 1, size do
    local ends = i == size or (i > 2 and random(shape.long and 12 or 4) == 1)
    local position = { player = shape.chance and random(4) == 1 and "chance" or random(5) // 2 + 1, moves = {} }
    position.value = ends and random(-top, top) or random(-4 * top, 4 * top) / 4
    for move = 1, ends and 0 or random(3) do
      position.moves[move] = shape.cycles and random(size) or random(i + 1, math.min(size, i + 6))
    end
    positions[i] = position
  end
  return {
    start = 1,
    size = size,
    range = seed % 2 == 0 and { -top, top } or nil,
    player = function(i)
      return positions[i].player
    end,
    actions = function(i)
      return table.move({ 1, 2, 3 }, 1, #positions[i].moves, 1, {})
    end,
    chances = function(i)
      local outcomes = {}
      for move, probability in ipairs(ODDS[#positions[i].moves]) do
        outcomes[move] = { move, probability }
      end
      return outcomes
    end,
    result = function(i, move)
      return positions[i].moves[move]
    end,
    utility = function(i)
      return #positions[i].moves == 0 and positions[i].value or nil
    end,
    evaluate = function(i)
      return positions[i].value
    end,
  }
end

-- Gives a function of a position and a depth, for its value and the moves to the end of a won game.
local function reference(game, estimate)
  local known = {}
  local function haste(value, moves)
    return value > 0 and -moves or value < 0 and moves or 0
  end
  local function solve(i, depth)
    local key, player = i .. " " .. depth, game.player(i)
    if game.utility(i) or depth == 0 then
      return game.utility(i) or estimate(i), 0
    elseif not known[key] then
      local best, distance, sign = player == "chance" and 0 or nil, 0, player == 1 and 1 or -1
      for _, move in ipairs(game.actions(i)) do
        local value, moves = solve(game.result(i, move), depth - 1)
        if player == "chance" then
          best = best + game.chances(i)[move][2] * value
        elseif not best or sign * value > sign * best
          or (value == best and sign * haste(value, moves + 1) > sign * haste(best, distance)) then
          best, distance = value, moves + 1
        end
      end
      known[key] = { best, distance }
    end
    return table.unpack(known[key])
  end
  return solve
end

local function zero()
  return 0
end

local function search(name, game, options)
  options.compile = false
  return minimax[name](game, options)
end

local function expect(condition, what, seed)
  if not condition then
    error(("%s, in game %d"):format(what, seed), 2)
  end
end

local function end_of_line(game, result)
  local position = game.start
  for _, move in ipairs(result.line) do
    position = game.result(position, move)
  end
  return position
end

describe("on random games", function()
  it("every engine finds the value at a depth, and a line that leads to it", function()
    for seed = 1, GAMES do
      local game = random_game(seed, { chance = seed % 3 == 0, cycles = seed % 5 < 2 })
      local depth, solve = seed % 7, reference(game, game.evaluate)
      local value, plain = solve(1, depth), search("plain", game, { depth = depth })
      for _, name in ipairs({ "plain", "alphabeta", "best" }) do
        local result = search(name, game, { depth = depth })
        local last, left = end_of_line(game, result), depth - #result.line
        expect(result.value == value and solve(last, left) == value, name .. " has a wrong value or line", seed)
        expect(left == 0 or game.utility(last) or game.player(last) == "chance", name .. " has a short line", seed)
        expect(name == "best" or result.action == plain.action, name .. " has another move", seed)
      end
    end
  end)

  it("an exact value holds whatever lies beyond the depth", function()
    local proved = 0
    for seed = 1, GAMES do
      local game = random_game(seed, { chance = seed % 3 == 0, cycles = seed % 5 < 2 })
      local most = game.range and game.range[2] or 100
      for _, name in ipairs({ "plain", "alphabeta", "best" }) do
        local result = search(name, game, { depth = seed % 7 })
        for _, beyond in ipairs(result.exact and { -most, most } or {}) do
          proved = proved + 1
          expect(reference(game, function()
            return beyond
          end)(1, seed % 7) == result.value, name .. " claims too much", seed)
        end
      end
    end
    assert.is_true(proved > GAMES)
  end)

  it("every engine solves a game that ends", function()
    for seed = 1, GAMES do
      local game = random_game(seed, { chance = seed % 3 == 0 })
      local solve = reference(game, zero)
      local value = solve(1, game.size)
      for _, name in ipairs({ "plain", "alphabeta", "best" }) do
        local result = search(name, game, {})
        expect(result.value == value and result.exact, name .. " is wrong", seed)
        expect(solve(end_of_line(game, result), game.size) == value, name .. " has a wrong line", seed)
      end
    end
  end)

  it("best is right in long games, where it looks ahead for known cuts", function()
    for seed = 1, GAMES // 3 do
      local game = random_game(seed, { long = true, chance = seed % 5 == 0 })
      local value, distance = reference(game, zero)(1, game.size)
      local solved, limited = search("best", game, {}), search("best", game, { depth = 16 })
      expect(solved.exact and solved.value == value, "a wrong value", seed)
      expect(value == 0 or seed % 5 == 0 or solved.distance == distance, "a wrong distance", seed)
      expect(limited.value == reference(game, game.evaluate)(1, 16), "a wrong value at a depth", seed)
    end
  end)

  it("best hurries to win and delays a loss, where positions repeat too", function()
    local endless = 0
    for seed = 1, 2 * GAMES do
      local game = random_game(seed, { cycles = seed % 3 > 0 })
      local solve = reference(game, zero)
      local value, distance = solve(1, 2 * game.size)
      local result = search("best", game, { max_nodes = seed % 5 == 0 and 1e7 or nil })
      endless = endless + (result.reason == "endless" and 1 or 0)
      expect(result.value == value and result.exact == not result.reason, "a wrong value", seed)
      expect(solve(end_of_line(game, result), 2 * game.size) == value, "a wrong move", seed)
      if value ~= 0 then
        expect(result.exact and result.distance == distance and #result.line == distance, "a wrong distance", seed)
        expect(game.utility(end_of_line(game, result)) == value, "a wrong line", seed)
      end
    end
    assert.is_true(endless > 0)
  end)
end)
