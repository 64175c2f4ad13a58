---The results of `moonlab sweep`, read back in Lua. It is no global: `require "moonlab.sweep"`.
---@class moonlab.sweep
local M = {}

local errors = require("moonlab.support.errors")
local options = require("moonlab.support.options")
local records = require("moonlab.sweep.records")

---@param caller string
---@param folder any
---@return moonlab.sweep.Run[] runs
---@return moonlab.sweep.Manifest manifest
local function read(caller, folder)
  local manifest = records.manifest(options.argument(caller, "the folder", folder, options.path))
  if not manifest then
    errors.raise("%s holds no sweep. Make one with: moonlab sweep FILE --out %s", folder, folder)
  end
  local runs, damaged = records.runs(folder)
  for _, path in ipairs(damaged) do
    io.stderr:write(("%s is damaged and is left out. The sweep will do that run again.\n"):format(path))
  end
  return runs, manifest --[[@as moonlab.sweep.Manifest]]
end

---Every finished run, with its series and its error.
---@param folder string
---@return moonlab.sweep.Run[]
function M.runs(folder)
  return (read("sweep.runs", folder))
end

---The mean, deviation and 95% interval of each result for each configuration. `plot` draws it.
---@param folder string
---@return moonlab.sweep.Summary
function M.summary(folder)
  local runs, manifest = read("sweep.summary", folder)
  return require("moonlab.sweep.summary").new(runs, manifest.title or manifest.script)
end

---A dataset with a row for each run, as `moonlab report --csv` prints it. The target is the last result.
---NaN and infinity are missing values there.
---@param folder string
---@return moonlab.Dataset
function M.load(folder)
  local columns, rows = require("moonlab.sweep.tidy").by_run((read("sweep.load", folder)))
  local types = {}
  for _, row in ipairs(rows) do
    rawset(row, "n", nil)
    for column, name in ipairs(columns) do
      local cell = row[column]
      if type(cell) == "string" then
        types[name] = "category"
      elseif cell == math.huge or cell == -math.huge then
        row[column] = nil
      end
    end
  end
  return require("moonlab.data").table({ columns = columns, rows = rows, types = types, target = #columns - 2 })
end

return M
