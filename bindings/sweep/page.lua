-- A sweep's report as one web page.
local html = require("moonlab.plot.html")
local pictures = require("moonlab.plot.pictures")
local plan = require("moonlab.sweep.plan")
local summaries = require("moonlab.sweep.summary")
local svg = require("moonlab.plot.svg")
local text = require("moonlab.support.text")
local things = require("moonlab.sweep.views")

local FAILURES_SHOWN = 20

---@param summary moonlab.sweep.Summary
---@return string
return function(summary)
  local parts = {}
  for _, name in ipairs(summary.results) do
    local picture = things.of_result(summary, name)
    local header, rows = summaries.table_of(summary, name)
    parts[#parts + 1] = ('<h2>%s</h2>\n<div class="beside"><div>%s</div><div>%s</div></div>'):format(
      text.markup(name),
      picture and svg.write(pictures.figure(picture)) or "",
      html.table(header, rows, summary.series[name] and "The last value" or nil)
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
