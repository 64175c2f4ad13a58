local helper = require("support.helper")

local tictactoe = minimax.load("tictactoe")

local function records(result)
  local list = {}
  for i, record in ipairs(result.games) do
    list[i] = { record.names, record.moves, record.state, record.ending, record.winner, record.fault, tostring(record) }
  end
  return list
end

-- The referee cannot see through this, and so asks for each move itself.
local function disguised(player)
  return function(game, state) return player(game, state) end
end

local function slowly(game, state)
  local started = moonlab.clock()
  repeat until moonlab.clock() > started + 0.001
  local actions = game.actions(state)
  return actions[math.random(#actions)]
end

describe("ready-made players", function()
  it("play the games that the referee would get from them", function()
    for _, name in ipairs({ "tictactoe", "kalah", "pig", "nim" }) do
      local game = minimax.load(name)
      local function noisy() return math.random() - 0.5 end
      local ready = {
        minimax.player("random"),
        minimax.player("alphabeta", { depth = 2 }),
        minimax.player("best", { depth = 2, evaluate = noisy }),
        minimax.player("plain", { depth = 9, max_nodes = 2 }),
        minimax.player("mcts", { playouts = 8 }),
        minimax.player("mcts", { playouts = 8, evaluate = noisy, noise = 0.5 }),
        function(_, state) return game.actions(state)[1] end,
      }
      local asked = {}
      for i, player in ipairs(ready) do asked[i] = disguised(player) end
      local function play(players)
        local options = { players = players, games = 2, opening = 1, max_moves = 30, seed = 3 }
        return records(minimax.tournament(game, options))
      end
      assert.same(play(asked), play(ready))
    end
  end)

  it("leave a counter as the interpreter does", function()
    local calls
    local function counting(state)
      calls = calls + 1
      return tictactoe.evaluate(state)
    end
    local function contrary(state) return -counting(state) end
    local function play(compile)
      local first = minimax.player("alphabeta", { depth = 2, evaluate = counting, compile = compile })
      local second = minimax.player("alphabeta", { depth = 3, evaluate = contrary, compile = compile })
      calls = 0
      return { records(minimax.match(tictactoe, { players = { first, second }, opening = 2, seed = 1 })), calls }
    end
    local interpreted = play(false)
    assert.is_true(calls > 1000)
    assert.same(interpreted, play(true))
  end)

  it("forfeit for a fault of their own evaluate, in the position where it came", function()
    for name, fault in pairs({ alphabeta = "late", mcts = "evaluate(state) returned nil" }) do
      local function evaluate(state)
        if #tictactoe.actions(state) > 5 then return 0 end
        assert(name == "mcts", "late")
      end
      local player = minimax.player(name, { depth = 1, evaluate = evaluate })
      local function play(second)
        return minimax.match(tictactoe, { players = { "random", second }, games = 2, seed = 1 })
      end
      local result = play(player)
      assert.same({ 2, 3 }, { result.wins, #result.games[1].moves })
      assert.matches(fault, result.games[1].fault, 1, true)
      assert.same(records(play(disguised(player))), records(result))
    end
  end)

  it("do not forfeit for a fault of the game", function()
    local game = moonlab.copy(tictactoe)
    function game.actions(state)
      local free = tictactoe.actions(state)
      return #free > 6 and free or {}
    end
    for _, name in ipairs({ "random", "alphabeta" }) do
      helper.raises(function() minimax.match(game, { players = { name, name } }) end, "returned no action")
    end
  end)
end)

describe("a match with workers", function()
  local function play(game, players, workers)
    return minimax.tournament(game, { players = players, games = 14, opening = 1, seed = 5, workers = workers })
  end

  it("gives the same games, and leaves the generator the same", function()
    local function outcome(workers)
      moonlab.seed(1)
      local result = play(tictactoe, { slowly, "random", minimax.player("mcts", { playouts = 9 }) }, workers)
      return { records(result), tostring(result), math.random(0) }
    end
    assert.same(outcome(1), outcome(3))
  end)

  it("plays elsewhere, and keeps the metatables of states", function()
    local Board, game, calls = {}, moonlab.copy(tictactoe), 0
    function game.result(state, square) return setmetatable(tictactoe.result(state, square), Board) end
    local function counted(...)
      calls = calls + 1
      return slowly(...)
    end
    local result = play(game, { counted, slowly }, 2)
    assert.equal(Board, getmetatable(result.games[14].state))
    assert.is_true(calls < 14 * 2 or not require("moonlab.process.pool").available)
    assert.is_truthy(plot.animation(result.games[14]))
  end)

  it("raises a fault of the rules as one process does", function()
    local game = moonlab.copy(tictactoe)
    function game.utility(state)
      assert(math.random(60) > 1, "at " .. table.concat(state.board))
      return tictactoe.utility(state)
    end
    local ok, problem = pcall(play, game, { slowly, slowly }, 1)
    assert.is_false(ok)
    assert.same({ false, problem }, { pcall(play, game, { slowly, slowly }, 2) })
  end)

  it("stops in time, with the first games of the same match", function()
    local options = { players = { slowly, slowly }, games = math.huge, seconds = 0.1, workers = 2, seed = 1 }
    local result = minimax.match(tictactoe, options)
    assert.equal("seconds", result.reason)
    options.games, options.seconds, options.workers = math.max(1, #result.games), nil, 1
    assert.same(table.move(records(minimax.match(tictactoe, options)), 1, #result.games, 1, {}), records(result))
  end)
end)
