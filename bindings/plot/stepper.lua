-- One page that steps through a run. Shapes that several steps share are stored once.
local chart = require("moonlab.plot.chart")
local embedded = require("moonlab.native.embedded")
local html = require("moonlab.plot.html")
local json = require("moonlab.native.json")
local options = require("moonlab.support.options")
local pictures = require("moonlab.plot.pictures")
local svg = require("moonlab.plot.svg")
local tables = require("moonlab.plot.table")
local text = require("moonlab.support.text")

local MOST_STEPS = require("moonlab.plot.choose").MOST_STEPS

-- A page enlarges its picture to fill the room, words and all. So charts are drawn small, to suit a phone as well.
local CHART_WIDTH, CHART_HEIGHT = 440, 330

-- No picture shrinks so far that its text has fewer pixels than this. It scrolls instead.
local SMALLEST_TEXT = 10

local BODY = [[
<style>
%s</style>
<nav>
<button id="first" title="Home">First</button><button id="back" title="Left arrow">Back</button>
<button id="next" title="Right arrow">Next</button><button id="last" title="End">Last</button>
<input id="slider" type="range" min="0" aria-label="Step" autocomplete="off"><span id="count"></span>
</nav>%s
<div id="words"><p id="sentence" aria-live="polite"></p><p id="longest" aria-hidden="true"></p></div>
<div class="beside"><div id="picture" tabindex="0"></div><div id="table"></div></div>
<label id="fitting" hidden><input id="whole" type="checkbox" autocomplete="off"> Show the whole picture</label>
<p class="note">%s</p>
<script id="steps" type="application/json">%s</script>
<script>
%s</script>]]

local PLAYER = [[
<p id="player"><button id="play" data-speed="%g">Play</button>
<label>Speed <select id="speed" autocomplete="off"><option value="0.25">¼</option>
<option value="0.5">½</option><option selected>1</option><option>2</option><option>4</option></select></label></p>]]

---@param picture table
---@param settings table
---@return table picture A copy that suits a narrow screen, unless the user chose otherwise.
local function compact(picture, settings)
  local copy = options.merge({ legend = "below" }, picture, { legend = settings.legend })
  if picture.form == "chart" then
    copy.width, copy.height = settings.width or picture.width or CHART_WIDTH, settings.height or picture.height
    copy.height = copy.height or (not picture.names and CHART_HEIGHT or nil)
  elseif picture.panels then
    copy.panels = {}
    for i, panel in ipairs(picture.panels) do
      copy.panels[i] = compact(panel, settings)
    end
  end
  return copy
end

local smallest_in_group = setmetatable({}, { __mode = "k" })

---@param figure moonlab.plot.Figure
---@return number size Of its smallest text.
local function smallest_text(figure)
  local smallest = math.huge
  for _, shape in ipairs(figure) do
    local group = shape.shapes
    if group and not smallest_in_group[group] then
      smallest_in_group[group] = smallest_text(group)
    end
    smallest = math.min(smallest, shape.size or smallest_in_group[group] or math.huge)
  end
  return smallest
end

---@param step moonlab.plot.Step
---@param settings table
---@param layout table Shared by the steps, when the user gave positions.
---@return moonlab.plot.Figure
local function figure_of(step, settings, layout)
  local picture = compact(step.picture, settings)
  picture.title = nil
  if settings.positions then
    picture = require("moonlab.plot.positions").apply("plot.save", picture, settings.positions)
    picture.layout = picture.layout and layout
  end
  -- A list of names fits the legend of the whole run, and may not fit that of a step.
  local names = settings.names and not settings.names[1] and settings.names or nil
  chart.name_and_colour(picture, { colours = settings.colours, names = names })
  return pictures.grouped(picture)
end

---@param picture table The whole run's.
---@param count integer? Nil gives a page with just the picture.
---@param step_at fun(index: integer): moonlab.plot.Step It is asked in order.
---@param settings? table The user's options.
---@return string
return function(picture, count, step_at, settings)
  local title = count and picture.heading or picture.title or "moonlab"
  if not count then
    picture.title = nil
    return html.page(title, svg.write(pictures.figure(picture)))
  end
  local parts, numbers, steps, layout = {}, {}, {}, {}
  -- An animation has a limit of its own, and its frames are cheap.
  local most = picture.speed and count or MOST_STEPS
  for index = 1, math.min(count, most) do
    local step = step_at(index == most and count or index)
    local figure, shown = figure_of(step, settings or {}, layout), tables.of_step(step)
    local used, focus = svg.parts(figure), figure.focus
    for i, part in ipairs(used) do
      if not numbers[part] then
        numbers[part] = #parts
        table.insert(parts, part)
      end
      used[i] = numbers[part]
    end
    steps[index] = {
      picture = used,
      table = shown and html.table(shown.header, shown.rows, shown.caption) or "",
      sentence = step.sentence,
      narrowest = math.ceil(figure.width * SMALLEST_TEXT / smallest_text(figure)),
      focus = focus and { focus[1] / figure.width, focus[2] / figure.height },
    }
  end
  local note = count > most
    and ("The first %d of %s steps, and the last."):format(MOST_STEPS - 1, text.number(count))
  -- No "<" may stand in a script element's text.
  local payload = json.encode({ parts = parts, steps = steps }):gsub("<", "\\u003c")
  local style, script = embedded.read("bindings/plot/stepper.css"), embedded.read("bindings/plot/stepper.js")
  local player = picture.speed and PLAYER:format(picture.speed) or ""
  script = picture.speed and script .. embedded.read("bindings/plot/player.js") or script
  return html.page(title, BODY:format(style, player, note or "", payload, script))
end
