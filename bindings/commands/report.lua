local arguments = require("moonlab.support.arguments")

local command = {
  summary = "Print a sweep's results: the mean, deviation and 95% interval for each configuration.",
  usage = [[
moonlab report DIR [--csv | --series]
moonlab report DIR --html [FILE] ]],
  options = {
    { name = "csv", help = "print CSV instead, a row for each run" },
    { name = "series", help = "print CSV instead, a row for each step of each series" },
    { name = "html", help = "write a page with plots, by default DIR/report.html" },
  },
}

---@param words string[]
function command.run(words)
  local sweep = require("moonlab.sweep")
  local given, operands = arguments.parse(command, words)
  local folder = operands[1]
  if not folder or #operands > (given.html and 2 or 1) then
    arguments.refuse("report takes the folder of a sweep: moonlab report DIR")
  elseif (given.csv and given.series) or (given.html and (given.csv or given.series)) then
    arguments.refuse("choose one of --csv, --series and --html.")
  elseif given.html then
    local path = operands[2] or folder .. "/report.html"
    require("moonlab.support.files").write(path, require("moonlab.sweep.page")(sweep.summary(folder)))
    print("Wrote " .. path)
  elseif given.csv or given.series then
    local columns, rows = require("moonlab.sweep.tidy")[given.series and "by_step" or "by_run"](sweep.runs(folder))
    table.insert(rows, 1, columns)
    assert(io.stdout:write(require("moonlab.data.csv").format(rows)))
    assert(io.stdout:flush())
  else
    print(sweep.summary(folder))
  end
end

return command
