-- Made-up tables of any shape, for measuring growth.
local M = {}

-- `shape` has rows, columns of numbers, levels of one more column of words, and classes; no classes make the
-- target a number. With `names`, a first column names each row.
function M.make(shape)
  local numbers, levels = shape.columns or 4, shape.levels or 3
  local columns = { shape.names and "name" or nil }
  for i = 1, numbers do
    table.insert(columns, "x" .. i)
  end
  table.insert(columns, "group")
  table.insert(columns, "target")
  return data.generate(function(random, number)
    local row, first = { shape.names and "row" .. number or nil }, random()
    for i = 1, numbers do
      table.insert(row, i == 1 and first or random())
    end
    table.insert(row, "g" .. number % levels)
    local signal = (first + 0.1 * random()) / 1.1
    table.insert(row, shape.classes and "c" .. math.floor(signal * shape.classes) or signal)
    return row
  end, { rows = shape.rows, columns = columns, seed = 1 })
end

-- A group of the growth benchmark for each way in which a table can grow.
function M.groups(calls, more)
  local ways = {
    { along = "rows", size = 5000, shape = function(n) return { rows = n, classes = 3 } end },
    { along = "named rows", size = 500, shape = function(n) return { rows = n, classes = 3, names = true } end },
    { along = "columns", size = 100, shape = function(n) return { rows = 200, columns = n, classes = 3 } end },
    { along = "levels", size = 100, shape = function(n) return { rows = 5000, levels = n, classes = 3 } end },
    { along = "classes", size = 200, shape = function(n) return { rows = 5000, classes = n } end },
  }
  for _, group in ipairs(ways) do
    group.calls, group.needs = calls, more.needs and more.needs[group.along]
    function group.prepare(size, folder)
      local shape = group.shape(size)
      if more.regress then
        shape.classes = nil
      end
      local d = M.make(shape)
      return more.prepare and more.prepare(d, folder) or d
    end
  end
  if more.regress then
    table.remove(ways)
  end
  return ways
end

-- Several lists of groups as one.
function M.joined(...)
  local all = {}
  for _, groups in ipairs({ ... }) do
    table.move(groups, 1, #groups, #all + 1, all)
  end
  return all
end

return M
