-- One page that steps through a run. Shapes that several steps share are stored once.
local embedded = require("moonlab.native.embedded")
local html = require("moonlab.plot.html")
local json = require("moonlab.native.json")
local pictures = require("moonlab.plot.pictures")
local svg = require("moonlab.plot.svg")
local text = require("moonlab.support.text")

local MOST_STEPS, MOST_ROWS = 400, 20

local BODY = [[
<nav>
<button id="first" title="Home">First</button><button id="back" title="Left arrow">Back</button>
<button id="next" title="Right arrow">Next</button><button id="last" title="End">Last</button>
<input id="slider" type="range" min="0" aria-label="Step"><span id="count"></span>
</nav>
<p id="sentence" aria-live="polite"></p>
<div class="beside"><div id="picture"></div><div id="table"></div></div>
<p class="note">%s</p>
<script id="steps" type="application/json">%s</script>
<script>
%s</script>]]

---@param step moonlab.plot.Step
---@return string
local function table_of(step)
  local rows = step.rows or {}
  local shown = table.move(rows, 1, math.min(#rows, MOST_ROWS), 1, {})
  if #rows > MOST_ROWS then
    table.insert(shown, { ("and %s more"):format(text.number(#rows - MOST_ROWS)) })
  end
  return step.header and html.table(step.header, shown, step.caption) or ""
end

---@param picture table The whole run's.
---@param count integer? Nil gives a page with just the picture.
---@param step_at fun(index: integer): moonlab.plot.Step It is asked in order.
---@return string
return function(picture, count, step_at)
  local title = count and picture.heading or picture.title or "moonlab"
  if not count then
    picture.title = nil
    return html.page(title, svg.write(pictures.figure(picture)))
  end
  local parts, numbers, steps = {}, {}, {}
  for index = 1, math.min(count, MOST_STEPS) do
    local step = step_at(index == MOST_STEPS and count or index)
    step.picture.title = nil
    local used = svg.parts(pictures.figure(step.picture))
    for i, part in ipairs(used) do
      if not numbers[part] then
        numbers[part] = #parts
        table.insert(parts, part)
      end
      used[i] = numbers[part]
    end
    steps[index] = { picture = used, table = table_of(step), sentence = step.sentence }
  end
  local note = count > MOST_STEPS
    and ("The first %d of %s steps, and the last."):format(MOST_STEPS - 1, text.number(count))
  -- No "<" may stand in a script element's text.
  local payload = json.encode({ parts = parts, steps = steps }):gsub("<", "\\u003c")
  return html.page(title, BODY:format(note or "", payload, embedded.read("bindings/plot/stepper.js")))
end
