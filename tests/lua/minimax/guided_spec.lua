local helper = require("support.helper")

local tictactoe = minimax.load("tictactoe")

local function after(...)
  local state = tictactoe.start
  for _, square in ipairs({ ... }) do
    state = tictactoe.result(state, square)
  end
  return state
end

local function column(result, field)
  local values = {}
  for i, move in ipairs(result.moves) do
    values[i] = move[field]
  end
  return values
end

local function rounded(numbers)
  for i, number in ipairs(numbers) do
    numbers[i] = math.floor(1000 * number + 0.5) / 1000
  end
  return numbers
end

local function priors_of(game, state, priors)
  local function evaluate(s)
    return 0, moonlab.equal(s, state) and priors or nil
  end
  return column(minimax.mcts(game, { state = state, playouts = 4, evaluate = evaluate }), "prior")
end

-- PUCT as papers write it, for a game with no chance and a range of -1 to 1.
local function reference(game, evaluate, playouts, exploration)
  local function visit(node)
    local value = game.utility(node.state)
    if not value and not node.children then
      local actions, sum = game.actions(node.state), 0
      local priors
      value, priors = evaluate(node.state)
      node.children = {}
      for _, action in ipairs(actions) do sum = sum + priors[action] end
      for i, action in ipairs(actions) do
        node.children[i] = { state = game.result(node.state, action), prior = priors[action] / sum, n = 0, w = 0 }
      end
    elseif not value then
      local sign, highest, chosen = game.player(node.state) == 1 and 1 or -1, -math.huge, nil
      for _, child in ipairs(node.children) do
        local q = child.n > 0 and child.w / child.n or node.w / node.n
        local bound = (sign * q + 1) / 2 + exploration * child.prior * math.sqrt(node.n) / (1 + child.n)
        if bound > highest then highest, chosen = bound, child end
      end
      value = visit(chosen)
    end
    node.n, node.w = node.n + 1, node.w + value
    return value
  end
  local root = { state = game.start, n = 0, w = 0 }
  for _ = 0, playouts do visit(root) end
  return column({ moves = root.children }, "n")
end

describe("mcts with evaluate", function()
  it("visits what PUCT does, compiled or not", function()
    for _, name in ipairs({ "tictactoe", "kalah", "connect4" }) do
      local game = minimax.load(name)
      local function evaluate(state)
        return math.sin(99 * game.evaluate(state)) / 2, { 1.1, 2.3, 0.7, 3.1, 1.9, 0.3, 1.3, 2.9, 1.7 }
      end
      local wanted = reference(game, evaluate, 300, 1.5)
      for _, compile in ipairs({ false, name == "tictactoe" }) do
        local result = minimax.mcts(game, { evaluate = evaluate, playouts = 300, exploration = 1.5, compile = compile })
        assert.same(wanted, column(result, "visits"))
        assert.same({ 300, wanted[2] / 300 }, { result.playouts, result.moves[2].share })
      end
    end
  end)

  it("asks once for each new leaf and for the root, and plays no game out", function()
    local calls = 0
    local function evaluate()
      calls = calls + 1
      return 0
    end
    local result = minimax.mcts(minimax.load("connect4"), { evaluate = evaluate, playouts = 50, compile = false })
    assert.equal(51, calls)
    assert.is_true(result.depth <= 3 and result.nodes <= 151)
  end)

  it("finds a win and a defence against its priors, for either side", function()
    local function evaluate() return 0, { 5, 5, 1, 5, 5, 5, 5, 5, 5 } end
    assert.equal(3, minimax.mcts(tictactoe, { state = after(1, 4, 2, 7), evaluate = evaluate }).action)
    assert.equal(3, minimax.mcts(tictactoe, { state = after(1, 5, 2), evaluate = evaluate }).action)
  end)

  it("takes priors by action or in the order of the actions, and scales them", function()
    local state = after(1, 2, 3, 5, 4, 7) -- 6, 8 and 9 are free
    for _, priors in ipairs({ { 1, 0, 3 }, { 9, 9, 9, 9, 9, 1, 9, 0, 3 }, { [6] = 0.5, [9] = 1.5 } }) do
      assert.same({ 0.25, 0, 0.75 }, rounded(priors_of(tictactoe, state, priors)))
    end
    assert.near(1 / 3, priors_of(tictactoe, state, { 0, 0, 0 })[1], 1e-6)
    local pig, nim = minimax.load("pig"), minimax.load("nim", { heaps = { 2 } })
    assert.equal(1, priors_of(pig, pig.start, { roll = 2 })[1])
    assert.same({ 0.75, 0.25 }, rounded(priors_of(nim, nim.start, { 3, 1 })))
  end)

  it("plays chance out, and asks only where a player moves", function()
    local gamble = { { 6, 7 }, { 0, 1 }, probabilities = { 0.75, 0.25 } }
    local game = minimax.tree({ 3, gamble })
    local function evaluate(state)
      assert.not_equal("chance", game.player(state))
      return 3
    end
    local result = minimax.mcts(game, { evaluate = evaluate, playouts = 3000, seed = 1, compile = false })
    assert.equal(2, result.action)
    assert.near(minimax.plain(game).value, result.value, 0.4)
  end)

  it("mixes noise into the first priors, by the seed", function()
    local function priors(seed)
      local function evaluate() return 0, { 0, 0, 0, 0, 1, 0, 0, 0, 0 } end
      local result = minimax.mcts(tictactoe, { evaluate = evaluate, noise = 0.25, seed = seed, playouts = 1 })
      return column(result, "prior")
    end
    local sum = 0
    for _, prior in ipairs(priors(1)) do sum = sum + prior end
    assert.near(1, sum, 1e-6)
    assert.is_true(priors(1)[5] >= 0.75 and priors(1)[1] > 0)
    assert.same(priors(1), priors(1))
    assert.not_same(priors(1), priors(2))
    helper.raises(function() minimax.mcts(tictactoe, { noise = 0.25 }) end, "noise is added to the priors of evaluate")
  end)

  it("stops at a depth, tree and all", function()
    for _, evaluate in ipairs({ tictactoe.evaluate, false }) do
      local result = minimax.mcts(tictactoe, { depth = 1, evaluate = evaluate or nil })
      assert.same({ 5, 1 }, { result.action, result.depth })
      assert.near(0.4, result.value, 1e-9)
    end
  end)

  it("says what is wrong with an answer", function()
    for wanted, answer in pairs({
      ["evaluate(state) returned nil."] = {},
      ['returned "1".'] = { "1" },
      ["It must return a number"] = { 0 / 0 },
      ["do not fit the 9 actions"] = { 0, { 1, 2, 3 } },
      ["priors:  5"] = { 0, 5 },
      ["priors:  {}"] = { 0, {} },
      ["Give a number of 0 or more"] = { 0, { 1, 1, 1, 1, -1, 1, 1, 1, 1 } },
    }) do
      helper.raises(function()
        minimax.mcts(tictactoe, { evaluate = function() return answer[1], answer[2] end })
      end, wanted)
    end
  end)
end)

describe("mcts", function()
  it("tells moves apart when their order changes, but then refuses priors", function()
    local game = moonlab.copy(tictactoe)
    function game.actions(state)
      local free = tictactoe.actions(state)
      table.insert(free, 1, table.remove(free, math.random(#free)))
      return free
    end
    moonlab.seed(1)
    for _, evaluate in ipairs({ false, tictactoe.evaluate }) do
      for _ = 1, 10 do
        local result = minimax.mcts(game, { state = after(1, 5, 2), evaluate = evaluate or nil })
        assert.same({ 3, 7 }, { result.action, result.line[2] })
        for _, move in ipairs(result.moves) do
          assert.equal(move.action == 3, move.share > 0.5)
        end
      end
    end
    local function advise() return 0, { 1, 2, 3, 4, 5, 6, 7, 8, 9 } end
    helper.raises(function() minimax.mcts(game, { evaluate = advise }) end, "in two different orders")
  end)
end)

describe("an evaluate of its own", function()
  it("takes the place of the game's, in a search and in a player", function()
    local function contrary(state) return -tictactoe.evaluate(state) end
    for _, name in ipairs({ "plain", "alphabeta", "best", "mcts" }) do
      assert.equal(5, minimax[name](tictactoe, { depth = 1 }).action)
      assert.equal(0, minimax.player(name, { depth = 1, evaluate = contrary })(tictactoe, tictactoe.start) % 2)
    end
  end)
end)
