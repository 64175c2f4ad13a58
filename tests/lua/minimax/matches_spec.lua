local helper = require("support.helper")
local ratings = require("moonlab.minimax.ratings")

local function first_move(game, state)
  return game.actions(state)[1]
end

describe("a match", function()
  it("alternates the sides", function()
    local result = minimax.match(minimax.load("eleven"), { players = { "best", "alphabeta" }, games = 6 })
    assert.same({ 3, 0, 3, 0.5, 0 }, { result.wins, result.draws, result.losses, result.score, result.elo })
    assert.same({ { "best", "alphabeta" }, { "alphabeta", "best" } }, { result.games[1].names, result.games[2].names })
    assert.equal("best won in 6 moves", tostring(result.games[1]))
  end)

  it("does not take repeated games for evidence", function()
    local game, players = minimax.load("tictactoe"), { minimax.player("best", { depth = 3 }), first_move }
    local repeated = minimax.match(game, { players = players, games = 20 })
    assert.same({ true, ratings.interval(repeated.score, 2) }, { repeated.repeated, repeated.low, repeated.high })
    local varied = minimax.match(game, { players = players, games = 20, opening = 2, seed = 1 })
    assert.same({ false, ratings.interval(varied.score, 20) }, { varied.repeated, varied.low, varied.high })
    assert.same({ table.unpack(varied.games[3].moves, 1, 2) }, { table.unpack(varied.games[4].moves, 1, 2) })
  end)

  it("repeats with a seed, dice and players' own random numbers too", function()
    local function gambler(game, state)
      local actions = game.actions(state)
      return actions[math.random(#actions)]
    end
    local function games(seed)
      return minimax.match(minimax.load("pig"), { players = { gambler, "random" }, games = 4, seed = seed }).games
    end
    assert.same(games(1), games(1))
    assert.not_same(games(1), games(2))
    assert.not_same(games(), games())
  end)

  it("is forfeited by an error, an illegal move or slowness", function()
    local equal_to_all = setmetatable({}, { __eq = next })
    for fault, player in pairs({
      ["an error: oops"] = function()
        error("oops\nand more", 0)
      end,
      ["the illegal move nil"] = function() end,
      ['the illegal move "1"'] = function()
        return "1"
      end,
      ["the illegal move {}"] = function()
        return equal_to_all
      end,
      ["a move took over 1e-12 seconds"] = first_move,
    }) do
      local options = { players = { player, "random" }, games = 1 }
      options.move_seconds = player == first_move and 1e-12 or nil
      local result = minimax.match(minimax.load("eleven"), options)
      assert.same({ 1, 1, fault }, { result.losses, result.players["player 1"].forfeits, result.games[1].fault })
      assert.matches("player 1 forfeited after 0 moves: " .. fault, tostring(result), 1, true)
    end
  end)

  it("cannot be won by changing the state or the game", function()
    local cheat = setmetatable({}, {
      __call = function(_, game, state)
        state.sticks, game.start.sticks, game.range[1] = 2, 1, 0.5
        game.utility = os.exit
        return 1
      end,
    })
    local result = minimax.match(minimax.load("eleven"), { players = { cheat, first_move }, games = 2 })
    assert.same({ 11, 11, 2 }, { #result.games[1].moves, #result.games[2].moves, result.games[1].winner })
  end)

  it("draws a game at the move limit", function()
    local result = minimax.match(minimax.load("eleven"), { players = { "random", "random" }, max_moves = 3 })
    assert.same({ 10, "max_moves", 3 }, { result.draws, result.games[1].ending, #result.games[1].moves })
  end)

  it("blames the rules, not a player, when they are wrong", function()
    local game = minimax.load("eleven")
    game.utility = function() end
    helper.raises(function()
      minimax.match(game, { players = { "best", "random" } })
    end, "returned no action")
  end)

  it("explains its players", function()
    local mistakes = { ["it takes two players, got 1"] = { "best" }, ['mean "random"?'] = { "best", "randon" } }
    for message, players in pairs(mistakes) do
      helper.raises(function()
        minimax.match(minimax.load("eleven"), { players = players })
      end, message)
    end
    helper.raises(function()
      minimax.match(minimax.load("eleven"), first_move, first_move)
    end, "the players are an option")
  end)
end)

describe("a tournament", function()
  it("ranks its players", function()
    local players = { strong = minimax.player("alphabeta", { depth = 3 }), lucky = "random", broken = error }
    local result = minimax.tournament(minimax.load("tictactoe"), { players = players, games = 10, seed = 1 })
    local first, second, last = table.unpack(result.standings)
    assert.same({ "strong", "lucky", "broken", 30 }, { first.name, second.name, last.name, #result.games })
    assert.same({ 20, 20, 0 }, { last.games, last.forfeits, last.score })
    assert.near(0, first.elo + second.elo + last.elo, 1e-6)
    assert.is_true(first.elo > second.elo and second.low < second.score and second.score < second.high)
    assert.matches("^player +games +won +drawn +lost +score %(95%% interval%) +Elo\nstrong", tostring(result))
  end)

  it("uses Wilson's interval and Elo's scale", function()
    local low, high = ratings.interval(0.5, 100)
    assert.near(0.4038, low, 1e-4)
    assert.near(0.5962, high, 1e-4)
    local elo = ratings.elo({ 9.5, 0.5 }, { { 0, 10 }, { 10, 0 } }) -- 10 to 1, with the extra draw
    assert.near(400, elo[1] - elo[2], 1e-4)
  end)
end)

describe("limits", function()
  local tictactoe = minimax.load("tictactoe")

  it("leave every pair about as many games when the time runs out", function()
    local players = { one = "random", two = "random", three = "random" }
    local result = minimax.tournament(tictactoe, { players = players, games = math.huge, seconds = 0.05 })
    assert.same({ "limit", "seconds" }, { result.status, result.reason })
    assert.near(result.players.one.games, result.players.three.games, 1)
    assert.matches("The time ran out after", tostring(result))
  end)

  it("do not pass off a game that was cut short as an ordinary draw", function()
    local result = minimax.match(tictactoe, { players = { "random", "random" }, games = 2, max_moves = 3 })
    assert.same({ "limit", "max_moves", 2 }, { result.status, result.reason, result.draws })
    assert.matches("2 games reached max_moves", tostring(result))
  end)

  it("do not make an unseen position look like a loss", function()
    local game = minimax.tree({ { 0 }, { { 1 } } })
    game.range, game.evaluate = { 0, 1 }, nil
    for _, name in ipairs({ "plain", "alphabeta", "best" }) do
      local result = minimax[name](game, { depth = 2 })
      assert.same({ 2, 0.5 }, { result.action, result.value })
    end
  end)

  it("see a rule that was replaced after an earlier search", function()
    local game = minimax.load("eleven")
    assert.equal(1, minimax.best(game).value)
    game.start = { sticks = 5, turn = 1 }
    assert.equal(-1, minimax.best(game).value)
    game.actions = 3
    assert.is_false((pcall(minimax.best, game)))
  end)
end)
