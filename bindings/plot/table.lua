-- The table of a step, drawn beside its picture.
local figures = require("moonlab.plot.figure")
local palette = require("moonlab.plot.palette")
local text = require("moonlab.support.text")

local M = {}

local MOST_ROWS, ROW, PADDING, SIZE, LONGEST = 20, 22, 8, 13, 40

---@class moonlab.plot.Table
---@field header string[]
---@field rows any[][] A nil cell is left blank. A row with `marked` stands out.
---@field caption? string

---@param step moonlab.plot.Step
---@return moonlab.plot.Table? table Cut to a length that fits beside a picture.
function M.of_step(step)
  local rows = step.rows or {}
  local shown = table.move(rows, 1, math.min(#rows, MOST_ROWS), 1, {})
  if #rows > MOST_ROWS then
    table.insert(shown, { ("and %s more"):format(text.number(#rows - MOST_ROWS)) })
  end
  return step.header and { header = step.header, rows = shown, caption = step.caption }
end

---@param shown moonlab.plot.Table
---@return moonlab.plot.Figure
local function draw(shown)
  local top, words = shown.caption and ROW or 0, figures.new(0, 0)
  local left = 0
  for column, name in ipairs(shown.header) do
    local labels, numeric = {}, false
    for i, row in ipairs(shown.rows) do
      labels[i] = figures.label(row[column] == nil and "" or row[column], LONGEST)
      numeric = numeric or type(row[column]) == "number"
    end
    local width = math.max(figures.widest(labels, SIZE), figures.measure(name, SIZE, true)) + 2 * PADDING
    local x, anchor = numeric and left + width - PADDING or left + PADDING, numeric and 1 or 0
    words:text(x, top + ROW / 2, name, { size = SIZE, bold = true, anchor = anchor })
    for i, label in ipairs(labels) do
      words:text(x, top + (i + 0.5) * ROW, label, { size = SIZE, anchor = anchor })
    end
    left = left + width
  end
  local width = math.max(left, figures.measure(shown.caption or "", SIZE) + 2 * PADDING)
  local figure = figures.new(width, top + (#shown.rows + 1) * ROW)
  if shown.caption then
    figure:text(PADDING, ROW / 2, shown.caption, { size = SIZE, fill = palette.SOFT })
  end
  for i = 0, #shown.rows do
    local bottom = top + (i + 1) * ROW
    if i > 0 and rawget(shown.rows[i], "marked") then
      figure:box(0, bottom - ROW, left, ROW, { fill = palette.tint(palette.ORANGE) })
    end
    figure:path({ 0, bottom, left, bottom }, { stroke = palette.RULE })
  end
  figure:place(words, 0, 0)
  return figure
end

---@param body moonlab.plot.Figure
---@param shown moonlab.plot.Table
---@return moonlab.plot.Figure
function M.beside(body, shown)
  local drawn, margin = draw(shown), figures.MARGIN
  local whole = figures.new(body.width + drawn.width + margin, math.max(body.height, drawn.height + 2 * margin))
  whole:place(body, 0, 0)
  whole:place(drawn, body.width, margin)
  return whole
end

return M
