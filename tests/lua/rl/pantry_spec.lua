local helper = require("support.helper")

local function load_with(picture, more)
  return rl.load("pantry", require("moonlab.support.options").merge({ maze = picture }, more))
end

describe("the pantry", function()
  it("has a consistent heuristic, so A* finds the shortest round", function()
    local problem = search.load("pantry")
    assert.same({ 16, 16 }, { search.bfs(problem).cost, search.astar(problem).cost })
    local seen, waiting = moonlab.set({ problem.start }), { problem.start }
    for _, state in ipairs(waiting) do
      for _, way in ipairs(problem.actions(state)) do
        local after = problem.result(state, way)
        assert.is_true(problem.heuristic(state) <= 1 + problem.heuristic(after))
        if not seen:has(after) then
          seen:add(after)
          table.insert(waiting, after)
        end
      end
    end
  end)

  it("moves a cat by the stated chances", function()
    local world = load_with("#######\n#M  C.#\n#######", { chase = 0.5 })
    local function state(cat)
      return { mouse = 10, cats = { cat }, crumbs = { 13 } }
    end
    assert.same({ { state(13), 0.25, -1 }, { state(11), 0.75, -1 } }, world.transitions(world.start, "right"))
  end)

  it("ends when the mouse is caught, or has eaten the last crumb", function()
    local function only_outcome(picture)
      local world = load_with(picture, { chase = 1 })
      local outcomes = world.transitions(world.start, "right")
      assert.same({ 1, {} }, { #outcomes, world.actions(outcomes[1][1]) })
      return world.show(outcomes[1][1]), outcomes[1][3]
    end
    assert.same({ "# X.#", -101 }, { only_outcome("#MC.#") })
    assert.same({ "# X .#", -91 }, { only_outcome("#M.C.#") })
    assert.same({ "# MC#", 109 }, { only_outcome("#M.C#") })
  end)

  it("is the same maze as a world and as a game of chance", function()
    local picture, rounds = "######\n#M  .#\n# #  #\n#   C#\n######", 5
    local game = minimax.load("pantry", { maze = picture, chase = 0.6, rounds = rounds })
    local world = load_with(picture, { chase = 0.6 })
    local function value(state, left)
      local best = #world.actions(state) == 0 and (#state.crumbs == 0 and 1 or -1) or left == 0 and 0
      if best then
        return best
      end
      best = -1
      for _, way in ipairs(world.actions(state)) do
        local mean = 0
        for _, outcome in ipairs(world.transitions(state, way)) do
          mean = mean + outcome[2] * value(outcome[1], left - 1)
        end
        best = math.max(best, mean)
      end
      return best
    end
    local expected = value(world.start, rounds)
    assert.is_true(expected ~= 0)
    assert.near(expected, minimax.plain(game).value, 1e-12)
  end)

  it("keeps the rules of a game in every maze", function()
    for _, maze in ipairs({ "small", "medium", "large" }) do
      assert.is_true(minimax.check(minimax.load("pantry", { maze = maze, rounds = 20 }), { games = 3 }).ok)
    end
  end)

  it("refuses a maze that it cannot use", function()
    for picture, words in pairs({
      smal = 'Did you mean "small"?',
      ["#M.#\n###"] = "row 2 of the maze must be as long",
      ["#M?.#"] = "must be made of",
      ["#MM.#"] = "one mouse",
      ["#M #"] = "at least one crumb",
      ["#M#.#"] = "column 4 of row 1",
      ["#M.CCCCC#"] = "4 cats",
    }) do
      helper.raises(function()
        load_with(picture)
      end, words)
    end
  end)
end)
