local bench = require("support.bench")
local text = require("moonlab.support.text")

-- The peer's map: a fifth of the cells are walls, drawn by the Park-Miller generator.
local function walled_problem()
  local size, x, rows = 512, 1, {}
  for row = 0, size - 1 do
    local cells = {}
    for column = 0, size - 1 do
      x = x * 48271 % 2147483647
      local is_open = x % 100 >= 20 or math.max(row, column) < 3 or math.min(row, column) >= size - 3
      cells[column + 1] = is_open and "." or "#"
    end
    rows[row + 1] = table.concat(cells)
  end
  return search.grid(table.concat(rows, "\n")):problem({ start = { 1, 1 }, goal = { size, size } })
end

local function grid_row(name, ties)
  return {
    name = name,
    peer = { "search.py", "grid" },
    target = 3,
    repeats = 10,
    prepare = walled_problem,
    run = function(problem)
      local result = search.astar(problem, { ties = ties })
      return { note = ("%d moves, %s expanded"):format(result.cost, text.number(result.expanded)) }
    end,
  }
end

local function korf(wanted)
  local instances = {}
  local source = require("moonlab.support.files").read(bench.reference("puzzle15/test_full.txt"))
  for id, length, tiles in source:gmatch("(%d+) (%d+) %d+%s*\n([%d ]+)") do
    if wanted[tonumber(id)] then
      local goal = "0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15"
      local problem = search.load("tiles", { start = tiles, goal = goal })
      table.insert(instances, { length = tonumber(length), problem = problem })
    end
  end
  return instances
end

return {
  grid_row("Grid A*", "fifo"),
  grid_row("Grid A*, ties to the low h", "low_h"),
  {
    name = "8-puzzle, all states, interpreted",
    peer = { "search.py", "puzzle" },
    target = 0.4,
    prepare = function()
      return search.load("tiles", { start = "123456780" })
    end,
    run = function(problem)
      return { note = text.count(search.explore(problem, { compile = false }).count, "state") }
    end,
  },
  {
    name = "Korf's instances 79, 12, 42, 55 and 97, interpreted",
    goal = "optimal lengths",
    repeats = 1,
    prepare = function()
      return korf({ [79] = true, [12] = true, [42] = true, [55] = true, [97] = true })
    end,
    run = function(instances)
      local right, generated = 0, 0
      for _, instance in ipairs(instances) do
        local result = search.idastar(instance.problem, { compile = false })
        right, generated = right + (result.cost == instance.length and 1 or 0), generated + result.generated
      end
      return { met = right == 5, note = ("%d of 5, %s generated"):format(right, text.number(generated)) }
    end,
  },
  {
    name = "Every Moving AI scenario",
    goal = "the stated costs",
    repeats = 1,
    long = true,
    run = function()
      local right, all = 0, 0
      for _, name in ipairs({ "arena", "maze512-32-0" }) do
        local path = bench.reference("grids/" .. name .. ".map")
        local map = search.read_map(path)
        for _, scenario in ipairs(search.read_scenarios(path .. ".scen")) do
          local off = math.abs(search.astar(map:problem(scenario)).cost - scenario.cost)
          right, all = right + (off <= 1e-5 * scenario.cost and 1 or 0), all + 1
        end
      end
      return { met = right == all, note = ("%s of %s"):format(text.number(right), text.number(all)) }
    end,
  },
}
