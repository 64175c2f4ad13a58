local function after(game, moves)
  local state = game.start
  for _, move in ipairs(moves) do
    state = game.result(state, move)
  end
  return state
end

describe("the library's games", function()
  for _, name in ipairs({ "eleven", "nim", "tictactoe", "mnk", "connect4", "othello", "kalah", "pig" }) do
    it(name .. " passes the check, and shows itself", function()
      local game = minimax.load(name)
      assert.same({}, minimax.check(game, { games = 4, seed = 1 }).faults)
      assert.is_string(game.show(game.start))
    end)
  end

  it("Nim is lost just when the heaps' exclusive or is 0", function()
    for a = 0, 4 do
      for b = 1, 4 do
        local lost = a ~ b ~ 2 == 0
        assert.equal(lost and -1 or 1, minimax.best(minimax.load("nim", { heaps = { a, b, 2 } })).value)
      end
    end
    assert.equal(-1, minimax.best(minimax.load("nim", { heaps = { 1, 1, 1 }, misere = true })).value)
  end)

  it("3,3,3 is tic-tac-toe, and 4,3,3 is a win", function()
    local result = minimax.alphabeta(minimax.load("mnk", { columns = 3, rows = 3 }))
    assert.same({ 0, 18297 }, { result.value, result.nodes })
    assert.equal(1, minimax.best(minimax.load("mnk", { columns = 4, rows = 3 })).value)
  end)

  it("Connect Four sees a line in each direction", function()
    local game = minimax.load("connect4")
    assert.equal(1, game.utility(after(game, { 1, 2, 1, 2, 1, 2, 1 })))
    assert.equal(-1, game.utility(after(game, { 1, 4, 1, 5, 1, 7, 2, 6 })))
    assert.equal(1, game.utility(after(game, { 1, 2, 2, 3, 3, 4, 3, 4, 4, 7, 4 })))
    assert.equal(1, game.utility(after(game, { 7, 6, 6, 5, 5, 4, 5, 4, 4, 1, 4 })))
    assert.equal(7 / 277, game.evaluate(after(game, { 4 })))
  end)

  it("Othello has its known counts of positions, and the second player wins on 4 by 4", function()
    local game, counts = minimax.load("othello"), {}
    for depth = 1, 5 do
      counts[depth] = minimax.plain(game, { depth = depth }).leaves
    end
    assert.same({ 4, 12, 56, 244, 1396 }, counts)
    assert.same({ "d3", "c4", "f5", "e6" }, game.actions(game.start))
    assert.equal(-1, minimax.best(minimax.load("othello", { size = 4 })).value)
  end)

  it("Kalah gives an extra turn, captures, and skips the other store", function()
    local game = minimax.load("kalah")
    assert.same({ board = { 4, 4, 0, 5, 5, 5, 1, 4, 4, 4, 4, 4, 4, 0 }, turn = 1 }, after(game, { 3 }))
    game = minimax.load("kalah", { pits = 2 })
    assert.same({ 0, 0, 4, 0, 1, 0 }, game.result({ board = { 1, 0, 0, 3, 1, 0 }, turn = 1 }, 1).board)
    assert.same({ 2, 0, 1, 2, 2, 0 }, game.result({ board = { 1, 4, 0, 1, 1, 0 }, turn = 1 }, 2).board)
    assert.equal(-1, game.utility({ board = { 0, 0, 7, 4, 4, 1 }, turn = 2 }))
  end)

  it("Pig banks a stake, or loses it to a 1", function()
    local game = minimax.load("pig")
    local state = after(game, { "roll", 5, "roll", 3, "hold", "roll", 6, "roll", 1 })
    assert.same({ scores = { 8, 0 }, stake = 0, turn = 1, rolling = false }, state)
  end)
end)

describe("minimax.check", function()
  local function check(changes)
    local game = minimax.load("eleven")
    for name, rule in pairs(changes) do
      game[name] = rule or nil
    end
    return minimax.check(game, { seed = 1, games = 20, max_moves = 30 })
  end

  local function finds(kind, words, changes)
    local result = check(changes)
    assert.same({ false, kind }, { result.ok, result.faults[1].kind })
    assert.matches(words, tostring(result), 1, true)
  end

  it("reports an error in a rule, with the moves that lead to it", function()
    finds("error", "after the moves", {
      player = function(state)
        return state.sticks > 5 and state.turn or state.nothing.here
      end,
    })
    finds("error", "returned no action", { utility = function() end })
  end)

  it("reports estimates that outrank a win, with or without a range", function()
    local function evaluate(state)
      return state.sticks
    end
    finds("estimate", "returned 11, an estimate that outranks a win", { evaluate = evaluate })
    finds("estimate", "is worth only 1", { evaluate = evaluate, range = false })
  end)

  it("reports rules that draw random numbers", function()
    finds("unsteady", "two different answers", {
      actions = function(state)
        return { math.random(math.min(3, state.sticks)) }
      end,
    })
  end)

  it("reports an action that is listed twice", function()
    finds("duplicate", "lists 1 twice", {
      actions = function()
        return { 1, 1 }
      end,
    })
  end)

  it("reports a game that never ends", function()
    finds("endless", "no game ended within 30 moves", { result = moonlab.copy })
  end)

  it("remarks on a payoff that is not player 1's", function()
    local result = check({
      utility = function(state)
        return state.sticks == 0 and 1 or nil
      end,
    })
    assert.is_true(result.ok)
    assert.matches("player 1's payoff", tostring(result))
  end)
end)
