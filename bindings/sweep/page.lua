-- A sweep's report as one web page.
local html = require("moonlab.plot.html")
local pictures = require("moonlab.plot.pictures")
local plan = require("moonlab.sweep.plan")
local statistics = require("moonlab.support.statistics")
local summaries = require("moonlab.sweep.summary")
local svg = require("moonlab.plot.svg")
local text = require("moonlab.support.text")
local views = require("moonlab.sweep.views")

local FAILURES_SHOWN = 20

---Whether the 95% interval of the difference between two configurations holds 0. Runs are paired by their seeds.
---@param first moonlab.sweep.Group
---@param second moonlab.sweep.Group
---@param name string
---@return boolean
local function cannot_be_told_apart(first, second, name)
  local by_seed, differences = {}, {}
  for _, run in ipairs(first.runs) do
    by_seed[run.seed] = summaries.number_of(run.results[name])
  end
  for _, run in ipairs(second.runs) do
    local value = summaries.number_of(run.results[name])
    if value and by_seed[run.seed] then
      table.insert(differences, value - by_seed[run.seed])
    end
  end
  local estimate = differences[2] and statistics.estimate(differences)
  return not (estimate and (estimate.low > 0 or estimate.high < 0))
end

-- An experiment does not say whether more of a result is better, so both ends are marked.
local ENDS = { { sign = 1, word = "highest", alike = "as high" }, { sign = -1, word = "lowest", alike = "as low" } }

---Adds a column that names the extreme means, and those that cannot be told from them.
---@param summary moonlab.sweep.Summary
---@param name string
---@param header string[]
---@param rows table[] One for each configuration.
local function mark_extremes(summary, name, header, rows)
  local column, measured = #header + 1, {}
  for i, group in ipairs(summary.groups) do
    if group.estimates[name] and group.estimates[name].mean == group.estimates[name].mean then
      table.insert(measured, { group = group, mean = group.estimates[name].mean, row = rows[i] })
    end
  end
  if #measured < 2 then
    return
  end
  header[column] = "rank"
  for _, side in ipairs(ENDS) do
    local extreme = measured[1]
    for _, entry in ipairs(measured) do
      if side.sign * entry.mean > side.sign * extreme.mean then
        extreme = entry
      end
    end
    for _, entry in ipairs(measured) do
      local row, is_extreme = entry.row, entry.mean == extreme.mean
      if is_extreme or cannot_be_told_apart(entry.group, extreme.group, name) then
        row[column] = (row[column] and row[column] .. ", " or "") .. (is_extreme and side.word or side.alike)
        row.marked = row.marked or is_extreme
      end
    end
  end
end

local RANKS = '<p class="note">"As high" and "as low" mark the means that these runs cannot tell from the highest or '
  .. "the lowest: the 95% interval of their differences, seed by seed, holds 0.</p>"

---@param summary moonlab.sweep.Summary
---@return string
return function(summary)
  local parts = {}
  for _, name in ipairs(summary.results) do
    local picture = views.of_result(summary, name)
    local header, rows = summaries.table_of(summary, name)
    mark_extremes(summary, name, header, rows)
    parts[#parts + 1] = ('<h2>%s</h2>\n<div class="wrapping"><div>%s</div><div>%s%s</div></div>'):format(
      text.markup(name),
      picture and svg.write(pictures.figure(picture)) or "",
      html.table(header, rows, summary.series[name] and "The last value" or nil),
      header[#header] == "rank" and RANKS or ""
    )
  end
  if summary.failures[1] then
    table.insert(parts, "<h2>Failures</h2>")
  end
  for i = 1, math.min(#summary.failures, FAILURES_SHOWN) do
    local run = summary.failures[i]
    parts[#parts + 1] = ("<p>%s</p><pre>%s</pre>"):format(text.markup(plan.label(run)), text.markup(run.error or ""))
  end
  return html.page(summaries.headline(summary), table.concat(parts, "\n"))
end
