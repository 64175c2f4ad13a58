local helper = require("support.helper")

local function fails(call, argument, ...)
  helper.raises(function()
    call(argument)
  end, ...)
end

describe("a graph", function()
  local edges = { { "S", "B", 4 }, { "S", "A" }, { "S", "B", 2 }, { "A", "C", 9 } }

  it("runs both ways unless directed, and keeps the cheapest of parallel edges", function()
    assert.equal(12, search.ucs(search.graph({ edges = edges, start = "C", goal = "B" })).cost)
    local one_way = search.graph({ edges = edges, directed = true, start = "C", goal = "B" })
    assert.equal("unsolvable", search.ucs(one_way).status)
    assert.same({ "B", "A" }, search.graph({ edges = edges, start = "S" }).actions("S"))
    assert.same({ "A", "B" }, search.graph({ edges = edges, start = "S", sorted = true }).actions("S"))
  end)

  it("takes several goals, a test, or a goal with no edges", function()
    local function is_c(node)
      return node == "C"
    end
    assert.equal(2, search.ucs(search.graph({ edges = edges, start = "S", goal = { "C", "B" } })).cost)
    assert.equal(10, search.ucs(search.graph({ edges = edges, start = "S", goal = is_c })).cost)
    assert.equal("unsolvable", search.ucs(search.graph({ edges = edges, start = "S", goal = "G" })).status)
  end)

  it("heeds a field that is replaced", function()
    local problem = search.graph({ edges = edges, start = "S", goal = "B" })
    problem.goal = "C"
    assert.equal(10, search.ucs(problem).cost)
    problem.cost = nil
    assert.equal(2, search.ucs(problem).cost)
  end)

  it("explains a slip", function()
    fails(search.graph, { edges = { { "S", "A", -1 } }, start = "S" }, "edge 1, from S to A", "0 or more")
    fails(search.graph, { edges = { { "S", "A", 0 / 0 } }, start = "S" }, "got nan")
    fails(search.graph, { edges = { { "S", "A", cost = 2 } }, start = "S" }, "An edge is { from, to, cost }")
    fails(search.graph, { edges = { S = { "A" } }, start = "S" }, "edges must be a list")
    fails(search.graph, { edges = edges, start = "s" }, 'Did you mean "S"?')
    fails(search.graph, { edges = { { "Arad", "Sibiu" } }, start = "Arad", goal = "Sibu" }, 'Did you mean "Sibiu"?')
    fails(search.graph, { edges = edges, start = "S", heuristic = { a = 1 } }, 'Did you mean "A"?')
    fails(search.graph, { edges = edges, start = "S", heuristic = { A = -1 } }, "the heuristic of A")
  end)
end)

describe("a grid", function()
  local function cost(text, options)
    return search.astar(search.grid(text, options):problem()).cost
  end

  it("has terrain, diagonals and corners", function()
    assert.same({ 4, 3 }, { cost("S9G\n..."), cost("S~G\n...", { costs = { ["~"] = 2 } }) })
    assert.equal(math.sqrt(2), cost("S.\n.G", { neighbours = 8 }))
    assert.equal(2, cost("S#\n.G", { neighbours = 8 }))
    assert.equal(math.sqrt(2), cost("S#\n.G", { neighbours = 8, corners = true }))
    assert.is_nil(cost("S#\n#G", { neighbours = 8, corners = true }))
  end)

  it("reads the same however it is typed", function()
    local styles = {
      "S.#.\n..#G\n....",
      "\u{FEFF}S.#.\r\n..#G\r\n....\r\n",
      "\n    S.#.  \n    ..#G\n    ....\n  ",
      "S . # .\n. . # G\n. . . .",
      "S\t.\t#\t.\n.\t.\t#\tG\n.\t.\t.\t.",
      "S █\n  █G\n.",
    }
    for _, text in ipairs(styles) do
      local map = search.grid(text)
      assert.same({ 4, 3, { 1, 1 }, { 4, 2 }, 6 }, { map.width, map.height, map.start, map.goal, cost(text) })
    end
  end)

  it("draws a result", function()
    local map = search.grid("S.#.\n..#G\n....")
    assert.equal("So#.\n*o#G\n****", map:draw(search.bfs(map:problem(), { trace = true })))
  end)

  it("explains a slip", function()
    local function cross(ends)
      search.grid(".#\n.."):problem(ends)
    end
    fails(search.grid, "S..\n.x.", 'row 2, column 2 is "x"', 'walls = "x"')
    fails(search.grid, "S..\n.G", "row 2 has 2 cells, but row 1 has 3")
    fails(search.grid, "SGG", "G at {2, 1} and again at {3, 1}")
    fails(search.grid, " \n", "empty")
    fails(search.grid, "S\xff", "not UTF-8")
    fails(cross, { start = { 0, 0 } }, "off the map", "from 1 to 2")
    fails(cross, { start = { 1, 1 }, goal = { 2, 1 } }, "the goal {2, 1} is a wall")
    fails(cross, {}, "there is no start")
    fails(search.astar, search.grid("SG"), "this is a map", "map:problem")
  end)

  it("is searched as data just as by its Lua rules", function()
    local random = require("moonlab.native.core").generator(3)
    for round = 1, 60 do
      local symbols = round % 3 == 0 and "...#27" or "....#"
      local text = ("........\n"):rep(7):gsub("%.", function()
        local at = random(#symbols)
        return symbols:sub(at, at)
      end)
      local neighbours = round % 2 == 0 and 4 or 8
      local map = search.grid("S" .. text:sub(2, -3) .. "G", { neighbours = neighbours, corners = round % 4 == 1 })
      local problem, plain = map:problem(), map:problem()
      local move = plain.result
      function plain.result(cell, direction)
        return move(cell, direction)
      end
      local truth = search.ucs(plain, { compile = false }).cost or -1
      for _, name in ipairs({ "astar", "ucs", "bidirectional" }) do
        local result, traced = search[name](problem), search[name](problem, { trace = true })
        assert.near(truth, result.cost or -1, 1e-9)
        assert.same(traced.actions, result.actions)
        assert.same({ traced.expanded, traced.generated }, { result.expanded, result.generated })
      end
      assert.near(truth, search.astar(plain, { compile = false }).cost or -1, 1e-9)
      assert.is_true(search.check_heuristic(problem).consistent)
    end
  end)

  it("keeps to max_nodes", function()
    local open = search.grid((("."):rep(40) .. "\n"):rep(40)):problem({ start = { 1, 1 }, goal = { 40, 40 } })
    local result = search.astar(open, { max_nodes = 777 })
    assert.same({ "max_nodes", 777 }, { result.reason, result.expanded })
  end)
end)

describe("Moving AI files", function()
  local MAP = "type octile\nheight 2\nwidth 3\nmap\n.T.\n...\n"

  it("count from 1 once they are read", function()
    local map = search.read_map(helper.file("a.map", (MAP:gsub("\n", "\r\n"))))
    local scenarios = search.read_scenarios(helper.file("a.scen", "version 1\n0\tmy maps/a.map\t3\t2\t0\t0\t2\t0\t4\n"))
    local scenario = { start = { 1, 1 }, goal = { 3, 1 }, cost = 4, bucket = 0, width = 3, height = 2 }
    scenario.map = "my maps/a.map"
    assert.same({ scenario }, scenarios)
    assert.equal(4, search.astar(map:problem(scenarios[1])).cost)
  end)

  it("are refused with the line and the cause", function()
    fails(search.read_map, helper.file("a.map", MAP .. "...\n"), "height 2, but the map has 3 rows")
    fails(search.read_map, helper.file("a.map", (MAP:gsub("T", "TT"))), "a.map:5: the header says width 3")
    fails(search.read_map, helper.file("a.map", "height 99999\nwidth 99999\nmap\n"), "the most is 67,108,864")
    fails(search.read_map, helper.file("a.map", "\n"), "the file is empty")
    fails(search.read_map, helper.file("a.map", "S..G"), "search.grid(text)")
    fails(search.read_scenarios, helper.file("a.scen", "version 1\n\n0 a 3 2 0 0 2 -1 4"), "a.scen:3:", "no scenario")
    fails(search.read_map, helper.folder() .. "/absent.map", "cannot read")
  end)

  it("give the published costs", function()
    for name, stride in pairs({ arena = 1, ["maze512-32-0"] = 600 }) do
      local path = helper.reference("grids/" .. name .. ".map", pending)
      local map, scenarios = search.read_map(path), search.read_scenarios(path .. ".scen")
      assert.is_true(#scenarios >= 160)
      for i = 1, #scenarios, stride do
        assert.near(scenarios[i].cost, search.astar(map:problem(scenarios[i])).cost, 1e-5 * scenarios[i].cost)
      end
    end
  end)
end)

describe("a scenario that is meant for a map of another size", function()
  it("is solved on the map scaled to that size", function()
    local map = search.read_map(helper.file("a.map", "type octile\nheight 2\nwidth 3\nmap\n.@.\n...\n"))
    local scenario = search.read_scenarios(helper.file("a.scen", "version 1\n0 a.map 6 4 1 0 4 0 7\n"))[1]
    local problem = map:problem(scenario)
    assert.same({ "..@@..", "..@@..", "......", "......" }, problem.map.rows)
    assert.equal(7, search.astar(problem).cost)
    assert.equal(3, map.width)
    assert.equal(".S@@G.\n.*@@*.\n.****.\n......", map:draw(search.astar(problem)))
  end)
end)

describe("alphabetical order", function()
  it("is a dictionary's, for sorted neighbours and for ties", function()
    local sorted = { 2, 10, "c", "G", "g", "Örebro", "oslo", "Ștei", "Sulina", "Z", "альфа", "Бета" }
    local edges = {}
    for i, name in ipairs(sorted) do
      edges[#sorted + 1 - i] = { "start", name }
    end
    assert.same(sorted, search.graph({ edges = edges, start = "start", sorted = true }).actions("start"))
    local problem = search.graph({ edges = edges, start = "start", goal = "far away" })
    assert.same({ "start", table.unpack(sorted) }, search.ucs(problem, { ties = "alphabetical", trace = true }).order)
  end)
end)
