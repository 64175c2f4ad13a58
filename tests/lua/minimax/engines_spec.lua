local helper = require("support.helper")

local SEARCHES = { "plain", "alphabeta", "best" }
local ENGINES = { "plain", "alphabeta", "best", "mcts" }
local TEXTBOOK = { { 3, 12, 8 }, { 2, 4, 6 }, { 14, 5, 2 } }

local function with(game, changes)
  for name, value in pairs(changes) do
    game[name] = value or nil
  end
  return game
end

local function chooses(names, game, action, value)
  for _, name in ipairs(names) do
    local result = minimax[name](game)
    assert.same({ name, action, value, true }, { name, result.action, result.value, result.exact })
  end
end

describe("the course's figures", function()
  it("eleven: take 2, then answer x with 4 - x", function()
    local game = minimax.load("eleven")
    chooses(SEARCHES, game, 2, 1)
    for taken = 1, 3 do
      assert.equal(4 - taken, minimax.best(game, { state = { sticks = 9 - taken, turn = 1 } }).action)
    end
    for sticks = 1, 30 do
      assert.equal(sticks % 4 == 1 and -1 or 1, minimax.best(minimax.load("eleven", { sticks = sticks })).value)
    end
  end)

  it("tic-tac-toe is a draw", function()
    local game = minimax.load("tictactoe")
    local plain, pruned = minimax.plain(game), minimax.alphabeta(game)
    assert.same({ 0, 549946, 255168, 9 }, { plain.value, plain.nodes, plain.leaves, plain.depth })
    assert.same({ 0, 18297, plain.line }, { pruned.value, pruned.nodes, pruned.line })
    local best = minimax.best(game)
    assert.same({ 0, true, 9 }, { best.value, best.exact, #best.line })
  end)

  it("pruning reads 7 of the 9 leaves", function()
    local game = minimax.tree(TEXTBOOK)
    chooses(SEARCHES, game, 1, 3)
    assert.same({ 9, 7 }, { minimax.plain(game).leaves, minimax.alphabeta(game).leaves })
  end)
end)

describe("cases that other tools got wrong", function()
  it("pruning at the root", function()
    local game = minimax.tree({ { 4, 6 }, { 3, 9 }, { 4, 1 } })
    chooses(SEARCHES, game, 1, 4)
    local strict = minimax.alphabeta(game, { prune_equal = false })
    assert.same({ 4, 5, 1 }, { minimax.alphabeta(game).leaves, strict.leaves, strict.action })
  end)

  it("a cached bound is no value", function()
    local shared = { 6, 9 }
    local game = minimax.tree({ { 5, shared }, { shared }, 7 })
    assert.equal(game.result(game.result(1, 1), 2), game.result(game.result(1, 2), 1))
    chooses(SEARCHES, game, 2, 9)
  end)

  it("the short win and the long loss", function()
    for _, range in ipairs({ { -1, 1 }, false }) do
      local win = minimax.best(with(minimax.tree({ { { 1 } }, 1 }), { range = range }))
      local loss = minimax.best(with(minimax.tree({ { -1 }, { { { -1 } } } }), { range = range }))
      assert.same({ 2, 1, 2, 4 }, { win.action, win.distance, loss.action, loss.distance })
    end
  end)

  it("an extra turn", function()
    chooses(SEARCHES, minimax.tree({ { 1, 8, player = 1 }, { 4, 6 } }), 1, 8)
  end)

  it("chance", function()
    local game = minimax.tree({ 3, { 20, 0, probabilities = { 0.1, 0.9 } }, { 6, 0, probabilities = { 0.75, 0.25 } } })
    chooses(SEARCHES, game, 3, 4.5)
    assert.equal(3, minimax.mcts(game, { playouts = 5000, seed = 1 }).action)
    chooses(SEARCHES, minimax.tree({ 1, 1, 1, 1, 1, 1, player = "chance" }), nil, 1)
  end)
end)

describe("values", function()
  it("may be infinite", function()
    chooses(SEARCHES, minimax.tree({ { -math.huge }, { math.huge, math.huge } }), 2, math.huge)
    chooses(SEARCHES, minimax.tree({ { -math.huge, 3 } }), 1, -math.huge)
    assert.equal(2, minimax.mcts(minimax.tree({ -math.huge, math.huge, 0 })).action)
  end)

  it("ask utility first, then evaluate, and are 0 without one", function()
    local game = minimax.tree({ -2, { 9, estimate = -1 } })
    for _, name in ipairs(SEARCHES) do
      local result = minimax[name](game, { depth = 1 })
      assert.same({ 2, -1, false }, { result.action, result.value, result.exact })
      assert.equal(0, minimax[name](with(minimax.tree({ -2, { 9 } }), { evaluate = false }), { depth = 1 }).value)
    end
  end)

  it("are not proved by an estimate at the end of the range", function()
    local game = with(minimax.tree({ { 0, estimate = 1 } }), { range = { -1, 1 } })
    for _, name in ipairs(SEARCHES) do
      assert.is_false(minimax[name](game, { depth = 1 }).exact)
    end
  end)

  it("are proved only by the move that is chosen", function()
    local game = minimax.tree({ { -1, estimate = 0 }, 0 })
    for _, name in ipairs(SEARCHES) do
      assert.is_false(minimax[name](game, { depth = 1 }).exact)
    end
    chooses(SEARCHES, game, 2, 0)
  end)

  it("leave no move when the game is over", function()
    for _, name in ipairs(ENGINES) do
      local result = minimax[name](minimax.load("eleven"), { state = { sticks = 0, turn = 2 } })
      assert.same({ -1, true, 1, 0, {} }, { result.value, result.exact, result.nodes, result.depth, result.line })
    end
  end)

  it("cost one call of result for each node but the root", function()
    for _, name in ipairs({ "plain", "alphabeta" }) do
      local game, calls = minimax.load("eleven"), 0
      local result = game.result
      function game.result(...)
        calls = calls + 1
        return result(...)
      end
      local nodes = minimax[name](game).nodes
      assert.equal(nodes - 1, calls)
    end
  end)
end)

describe("best", function()
  it("visits under a fifth of alpha-beta's nodes", function()
    local game = minimax.load("connect4")
    local best, pruned = minimax.best(game, { depth = 7 }), minimax.alphabeta(game, { depth = 7 })
    assert.equal(pruned.value, best.value)
    assert.is_true(best.nodes < pruned.nodes / 5)
  end)

  it("scores Connect Four positions exactly", function()
    local pons = require("support.connect4")
    for name, most_nodes in pairs({ Test_L3_R1 = 300000, Test_L2_R1 = 2000000 }) do
      local wrong, nodes = pons.solve(helper.reference("connect4/" .. name, pending), 1000)
      assert.same({}, wrong)
      assert.is_true(nodes < most_nodes)
    end
  end)

  it("solves a long, narrow game", function()
    local game = minimax.load("eleven", { sticks = 4002 })
    local result = minimax.best(game)
    assert.same({ 1, 1, 2002, 2002 }, { result.action, result.value, result.distance, #result.line })
    assert.equal(1, minimax.best(minimax.load("eleven", { sticks = 102 }), { depth = 102 }).action)
  end)

  it("takes endless play for a draw, which it does not call exact", function()
    local loop = { -1 }
    loop[2] = { 1, loop }
    local result = minimax.best(minimax.tree(loop))
    assert.same({ 2, 0, false, "endless" }, { result.action, result.value, result.exact, result.reason })
  end)

  it("finds the odds in a dice game that can go on for ever", function()
    -- Any roll but a 1 wins, so the first player wins with p = 5/6 + (1 - p)/6 = 6/7.
    assert.near(6 / 7 - 1 / 7, minimax.best(minimax.load("pig", { goal = 2 })).value, 1e-12)
  end)
end)

describe("mcts", function()
  it("takes a win and blocks a loss", function()
    local game = with(minimax.load("tictactoe"), { evaluate = false })
    assert.equal(3, minimax.mcts(game, { state = { board = { 1, 1, 0, 2, 2, 0, 0, 0, 0 }, turn = 1 } }).action)
    assert.equal(3, minimax.mcts(game, { state = { board = { 1, 1, 0, 0, 2, 0, 0, 0, 0 }, turn = 2 } }).action)
  end)

  it("repeats with a seed, and accounts for each playout", function()
    local game = minimax.load("tictactoe")
    local function run(seed)
      return minimax.mcts(game, { playouts = 200, seed = seed, trace = true })
    end
    local result, visits = run(1), 0
    assert.same(result.moves, run(1).moves)
    assert.not_same(result.moves, run(2).moves)
    for _, move in ipairs(result.moves) do
      visits = visits + move.visits
    end
    assert.same({ 200, 200, 200 }, { visits, result.playouts, #result.trace })
  end)

  it("ends a playout at the depth", function()
    local result = minimax.mcts(minimax.tree({ { 9, estimate = 1 }, { 0, estimate = 2 } }), { depth = 1 })
    assert.same({ 2, 2 }, { result.action, result.value })
  end)
end)

describe("limits", function()
  it("max_nodes is kept exactly, and best and mcts still give a move", function()
    for _, name in ipairs(ENGINES) do
      for _, limit in ipairs({ 1, 2, 500 }) do
        local result = minimax[name](minimax.load("connect4"), { max_nodes = limit })
        assert.same({ limit, "max_nodes", false }, { result.nodes, result.reason, result.exact })
        assert.equal(name == "best" or name == "mcts", result.action ~= nil)
        assert.matches("stopped by max_nodes", tostring(result))
      end
    end
    assert.is_nil(minimax.plain(minimax.tree(TEXTBOOK), { max_nodes = 13 }).reason)
  end)

  it("seconds stops every engine", function()
    for _, name in ipairs(ENGINES) do
      assert.equal("seconds", minimax[name](minimax.load("connect4"), { seconds = 0.02 }).reason)
    end
  end)

  it("a long game needs no call stack", function()
    for _, name in ipairs(SEARCHES) do
      assert.equal(50000, #minimax[name](minimax.load("eleven", { sticks = 50000, take = 1 })).line)
    end
  end)
end)

describe("a trace", function()
  it("gives the tree with its bounds and pruned branches", function()
    local root = minimax.alphabeta(minimax.tree(TEXTBOOK), { trace = true }):tree()
    local chosen, cut = root.children[1], root.children[2]
    assert.same({ 3, 1, "B", true }, { root.value, root.player, chosen.label, chosen.best })
    assert.same({ 2, "upper", 3, 2 }, { cut.value, cut.bound, cut.alpha, cut.beta })
    assert.same({ true, 6 }, { cut.children[3].pruned, cut.children[3].value })
    assert.is_nil(cut.children[1].pruned)
  end)

  it("is a worked solution", function()
    assert.equal([[
node        turn  value  α   β  step
A           MAX          -∞  ∞  enter
  move 1          3             the game ends
A           MAX   3      3   ∞  move 1 is the best so far
  B         MIN          3   ∞  enter
    move 1        2             the game ends
  B         MIN   2      3   2  move 1 is the best so far
  B         MIN          3   2  α > β: prune move 2
  B         MIN   ≤ 2           return
A           MAX   3             return]], minimax.alphabeta(minimax.tree({ 3, { 2, 4 } }), { trace = true }):table())
    assert.matches("7 +2 +1 +[%d,]+ +exact$", minimax.best(minimax.load("eleven"), { trace = true }):table())
    helper.raises(function()
      minimax.best(minimax.load("eleven")):table()
    end, "trace = true")
  end)

  it("changes no count, and enters each node once", function()
    for _, name in ipairs({ "plain", "alphabeta" }) do
      local game, entered = minimax.load("pig"), 0
      local result = minimax[name](game, { depth = 5, trace = true })
      for _, event in ipairs(result.trace) do
        entered = entered + (event.kind == "enter" and 1 or 0)
      end
      assert.same({ entered, entered }, { result.nodes, minimax[name](game, { depth = 5 }).nodes })
      assert.equal(1 / 6, result:tree().children[1].children[6].probability)
    end
  end)
end)

describe("mistakes", function()
  local function each_engine_raises(game, ...)
    for _, name in ipairs(ENGINES) do
      helper.raises(function()
        minimax[name](game)
      end, ...)
    end
  end

  it("no utility and no action", function()
    each_engine_raises(with(minimax.load("eleven"), { utility = function() end }), "engines_spec.lua:",
      "returned no action", "sticks = 0", '"pass"')
  end)

  it("a utility outside the range", function()
    each_engine_raises(with(minimax.tree({ 5 }), { range = { -1, 1 } }), "returned 5, outside", "range of {-1, 1}")
  end)

  it("a changed state", function()
    each_engine_raises(with(minimax.load("eleven"), {
      result = function(state, take)
        state.sticks = state.sticks - take
        return state
      end,
    }), "result(state, action) changed the state it was given")
  end)

  it("a search that would never end", function()
    local loop = {}
    loop[1] = { loop }
    helper.raises(function()
      minimax.alphabeta(minimax.tree(loop))
    end, "come back to the same state", "minimax.best")
  end)

  it("an average of both infinities", function()
    for _, name in ipairs(SEARCHES) do
      helper.raises(function()
        minimax[name](minimax.tree({ math.huge, -math.huge, player = "chance" }))
      end, "no average")
    end
  end)

  it("in arguments", function()
    local eleven = minimax.load("eleven")
    for message, call in pairs({
      ['Did you mean "depth"?'] = { minimax.best, eleven, { dpeth = 3 } },
      ['minimax.load("eleven")'] = { minimax.best, "eleven" },
      ['Did you mean "connect4"?'] = { minimax.load, "conect4" },
      ["an even number"] = { minimax.load, "othello", { size = 5 } },
      ['"evalute" but no "evaluate"'] = { minimax.best, with(minimax.load("eleven"), { evalute = print }) },
      ["such as {-1, 1}"] = { minimax.best, with(minimax.load("eleven"), { range = { 1, -1 } }) },
      ['tree[2][1] is "x"'] = { minimax.tree, { 1, { "x" } } },
      ["tree[1] needs 2 probabilities"] = { minimax.tree, { { 1, 2, probabilities = { 0.5, 0.4 } } } },
    }) do
      helper.raises(function()
        call[1](call[2], call[3])
      end, message)
    end
  end)
end)

describe("the binding", function()
  it("passes on an error from any call of any rule", function()
    for _, name in ipairs(ENGINES) do
      for nth = 1, 60 do
        local game, calls = minimax.load("pig"), 0
        for _, rule in ipairs({ "player", "actions", "result", "utility", "evaluate", "chances" }) do
          local inner = game[rule]
          game[rule] = function(...)
            calls = calls + 1
            assert(calls ~= nth, "on purpose")
            return inner(...)
          end
        end
        helper.raises(function()
          minimax[name](game, { depth = 4 })
        end, "on purpose")
      end
    end
  end)

  it("lets a rule search", function()
    local game = minimax.load("eleven")
    function game.evaluate(state)
      return minimax.best(minimax.load("eleven"), { state = state }).value / 2
    end
    local result = minimax.alphabeta(game, { depth = 2 })
    assert.same({ 2, 0.5 }, { result.action, result.value })
  end)

  it("survives the failure of each allocation", function()
    local runs = { alphabeta = { depth = 4, trace = true }, best = {}, mcts = { playouts = 20, seed = 1 } }
    for name, options in pairs(runs) do
      options.compile = false
      local game = minimax.load("pig", { goal = 4 })
      local value = minimax[name](game, options).value
      helper.fail_each_allocation(function()
        return minimax[name](game, options)
      end, function(result)
        assert.equal(value, result.value)
      end)
    end
  end)

  it("survives the failure of each allocation in a guided search and in a match", function()
    local eleven = minimax.load("eleven", { sticks = 4 })
    helper.fail_each_allocation(function()
      return minimax.mcts(eleven, { playouts = 9, compile = false, evaluate = function() return 0 end })
    end, function(result)
      assert.equal(9, result.playouts)
    end)
    local players = { minimax.player("best", { compile = false }), "random" }
    local moves = minimax.match(eleven, { players = players, games = 1, seed = 1 }).games[1].moves
    helper.fail_each_allocation(function()
      return minimax.match(eleven, { players = players, games = 1, seed = 1 })
    end, function(result)
      local game = result.games[1]
      assert.is_true(game.ending == "forfeit" and game.fault:find("memory") ~= nil or moonlab.equal(moves, game.moves))
    end)
  end)

  it("refuses junk", function()
    local solve = require("moonlab.native.minimax").solve
    local eleven, best = minimax.load("eleven"), { algorithm = "best" }
    for _, arguments in ipairs({ {}, { eleven }, { eleven, {} }, { {}, best }, { { start = 1 }, best }, { 1, best },
      { eleven, { algorithm = "best", depth = -2 } }, { eleven, best, 1 } }) do
      assert.is_false((pcall(solve, table.unpack(arguments))))
    end
  end)

  it("works in stock Lua", function()
    assert.equal("2\t2\ttrue\n", helper.stock_lua([[
      local minimax = require("moonlab.minimax")
      local game = minimax.load("eleven")
      local match = minimax.match(game, { players = { "best", "best" }, games = 4 })
      print(minimax.best(game).action, match.wins, minimax.check(game).ok)]]))
  end)
end)
