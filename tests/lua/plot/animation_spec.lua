local files = require("moonlab.support.files")
local helper = require("support.helper")
local json = require("moonlab.native.json")

local function page_of(animation)
  local path = helper.folder() .. "/run.html"
  plot.save(animation, path)
  local page = files.read(path)
  return page, json.decode(page:match('type="application/json">(.-)</script>'))
end

local function refuses(words, ...)
  local ok, message = pcall(plot.animation, ...)
  assert.is_false(ok)
  assert.matches(words, message, 1, true)
end

describe("an animation", function()
  it("has a frame for each state of a plan", function()
    local plan = search.bfs(search.load("hanoi"))
    local animation = plot.animation(plan)
    assert.equal(#plan.actions + 1, #animation.frames)
    assert.equal(plan.problem.show(plan.states[2]), animation.frames[2])
    assert.matches("This is a goal.", animation.sentences[#animation.frames], 1, true)
  end)

  it("walks over a map, and keeps the walker in view on a large one", function()
    local frames = plot.animation(search.astar(search.grid("S.#\n#.G"):problem())).frames
    assert.same({ "@ #\n# G", "*@#\n# G", "**#\n#@G", "**#\n#*@" }, frames)
    local wide = ("."):rep(150)
    local map = search.grid("S" .. wide .. "\n" .. (wide .. ".\n"):rep(60) .. wide .. "G")
    for _, frame in ipairs(plot.animation(search.astar(map:problem())).frames) do
      assert.same({ true, 35 * 19 + 18 }, { frame:find("@") ~= nil, #frame })
    end
  end)

  it("replays a game from the position where it began, with the moves of chance", function()
    local pig = minimax.load("pig", { goal = 8 })
    local start = { scores = { 3, 0 }, stake = 0, turn = 1, rolling = false }
    local record = minimax.match(pig, { players = { "random", "random" }, games = 1, state = start }).games[1]
    local animation = plot.animation(record)
    assert.equal(pig.show(start), animation.frames[1])
    assert.equal(pig.show(record.state), animation.frames[#record.moves + 1])
    assert.equal(("Chance: %d."):format(record.moves[2]), animation.sentences[3])
  end)

  it("plays the line that a search expects", function()
    assert.equal(10, #plot.animation(minimax.alphabeta(minimax.load("tictactoe"))).frames)
  end)

  it("adds up an episode's rewards", function()
    local episode = rl.episode(rl.grid("S.G", { move = -0.25 }), function()
      return "right"
    end)
    local expected = { "The start.", "right: a reward of -0.25, and -0.25 in all." }
    expected[3] = "right: a reward of 0.75, and 0.5 in all. The end."
    assert.same(expected, plot.animation(episode).sentences)
  end)

  it("takes a list of states, and a show of one's own", function()
    assert.same({ "{1, 2}", "text", "false" }, plot.animation({ { 1, 2 }, "text", false }).frames)
    local function bar(count)
      return ("="):rep(count)
    end
    assert.same({ "=", "==" }, plot.animation({ 1, 2 }, { show = bar }).frames)
  end)

  it("is a page that plays, with every frame", function()
    local states = {}
    for i = 1, 450 do
      states[i] = i
    end
    local page, data = page_of(plot.animation(states, { speed = 12 }))
    assert.equal(450, #data.steps)
    assert.matches('<button id="play" data-speed="12"', page, 1, true)
  end)

  it("draws graphs, grids and mazes with a picture that changes at each step", function()
    local runs = { search.astar(search.load("romania")), search.astar(search.load("pantry")) }
    runs[3] = rl.value_iteration(rl.load("textbook")):episode({ likeliest = true })
    for _, run in ipairs(runs) do
      local _, data = page_of(plot.animation(run))
      assert.equal(#run.states, #data.steps)
      for i = 2, #data.steps do
        assert.are_not.same(data.steps[i - 1].picture, data.steps[i].picture)
      end
    end
  end)

  it("keeps a state's text as text", function()
    local animation = plot.animation({ "</script><b>bold</b>\27[2J\255" }, { title = "<i>" })
    assert.is_nil(animation.frames[1]:find("[\27\255]"))
    local page, data = page_of(animation)
    assert.is_nil((page .. table.concat(data.parts)):find("<[bi]>"))
  end)

  it("says what it cannot play", function()
    refuses("a list of states", 5)
    refuses("no plan", search.astar(search.grid("S#G"):problem()))
    refuses("result:episode()", rl.value_iteration(rl.load("textbook")))
    refuses("result.games[1]", minimax.match(minimax.load("eleven"), { players = { "random", "random" }, games = 1 }))
    refuses("one character", { "a" }, { looks = { wall = {} } })
    refuses('Did you mean "block"?', { "a" }, { looks = { a = { shape = "blok" } } })
    refuses("at most 5,000", { ("a"):rep(5001):byte(1, -1) })
  end)
end)
