-- Reading a large table of numbers, of the same shape and format as the peer's file, and working with a table.
local data = require("moonlab.data")
local files = require("moonlab.support.files")

local ROWS, COLUMNS, BLOCK = 1000000, 20, 50000

local function write_numbers()
  local random, normal = require("moonlab.native.core").generator(0), require("moonlab.data.makers").normal
  local names, lines = {}, {}
  for column = 1, COLUMNS do
    names[column] = "x" .. column - 1
  end
  for line = 1, BLOCK do
    local cells = {}
    for column = 1, COLUMNS do
      cells[column] = ("%.6f"):format(normal(random))
    end
    lines[line] = table.concat(cells, ",") .. "\n"
  end
  local folder, block = files.temporary_folder(), table.concat(lines)
  local path = folder.path .. "/numbers.csv"
  local file <close> = assert(io.open(path, "wb"))
  assert(file:write(table.concat(names, ","), "\n"))
  for _ = 1, ROWS // BLOCK do
    assert(file:write(block))
  end
  return { folder = folder, path = path, megabytes = file:seek() / 1e6 }
end

local function sales()
  return data.generate(function(random)
    return { "t" .. random(1000), random(100000), random(), random() > 0.1 and random() or nil }
  end, { rows = ROWS, columns = { "town", "customer", "x", "y" }, seed = 1 })
end

return {
  {
    name = "Group, sort, join and fill, 1,000,000 rows",
    goal = "under 0.5 s in all",
    prepare = sales,
    run = function(d)
      local started = moonlab.clock()
      local towns = d:group("town", { y = { "mean", "median" } })
      local joined = d:sort("x"):join(d:count("customer"), "customer"):fill({ y = "median" })
      assert(#towns == 1000 and #joined:complete() == ROWS)
      local seconds = moonlab.clock() - started
      return { seconds = seconds, met = seconds < 0.5 }
    end,
  },
  {
    name = "Numeric CSV",
    peer = { "read_csv.py", "numbers", threads = 1 },
    target = 1,
    rate = "mb_per_s",
    prepare = write_numbers,
    run = function(input)
      local d = data.read(input.path)
      assert(#d == ROWS and #d.columns == COLUMNS and d:type(COLUMNS) == "number")
      return { work = input.megabytes, note = "in MB; 1,000,000 × 20" }
    end,
  },
}
