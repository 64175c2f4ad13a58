-- Runs as one tidy table.
local summaries = require("moonlab.sweep.summary")

local M = {}

---Adds a column, with a name that no earlier one has.
---@param columns string[]
---@param name string
local function add_column(columns, name)
  for _, taken in ipairs(columns) do
    if taken == name then
      return add_column(columns, name .. "_")
    end
  end
  columns[#columns + 1] = name
end

---@param runs moonlab.sweep.Run[]
---@param names string[] The columns that follow the parameters and the seed.
---@param add_rows fun(run: moonlab.sweep.Run, add: fun(cells: any[]))
---@return string[] columns
---@return any[][] rows A missing cell is nil, and each row has its length in `n`.
local function tabulate(runs, names, add_rows)
  local parameters, rows = summaries.names(runs, "parameters"), {}
  local columns = { table.unpack(parameters) }
  add_column(columns, "seed")
  for _, name in ipairs(names) do
    add_column(columns, name)
  end
  for _, group in ipairs(summaries.groups(runs)) do
    for _, run in ipairs(group.runs) do
      add_rows(run, function(cells)
        local row = table.move(cells, 1, #names, #parameters + 2, { n = #columns })
        for column, name in ipairs(parameters) do
          row[column] = summaries.cell(run.parameters[name])
        end
        row[#parameters + 1], rows[#rows + 1] = run.seed, row
      end)
    end
  end
  return columns, rows
end

---A row for each run: its parameters, seed, results (a series gives its last value), status and time.
---@param runs moonlab.sweep.Run[]
---@return string[] columns
---@return any[][] rows
function M.by_run(runs)
  local results = summaries.names(runs, "results")
  local names = table.move({ "status", "run_seconds" }, 1, 2, #results + 1, { table.unpack(results) })
  return tabulate(runs, names, function(run, add)
    local cells = { [#results + 1] = run.status, [#results + 2] = run.seconds }
    for i, name in ipairs(results) do
      local value = run.results[name]
      cells[i] = type(value) == "string" and value or summaries.number_of(value)
    end
    add(cells)
  end)
end

---A row for each step of each series.
---@param runs moonlab.sweep.Run[]
---@return string[] columns
---@return any[][] rows
function M.by_step(runs)
  local results = summaries.names(runs, "results")
  return tabulate(runs, { "series", "step", "value" }, function(run, add)
    for _, name in ipairs(results) do
      local series = run.results[name]
      if type(series) == "table" then
        for step, value in ipairs(series) do
          add({ name, step, value })
        end
      end
    end
  end)
end

return M
