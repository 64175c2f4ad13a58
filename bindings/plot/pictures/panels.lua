-- Several pictures in rows.
local figures = require("moonlab.plot.figure")

local M = {}

---@class moonlab.plot.PanelsPicture: moonlab.plot.Picture
---@field panels moonlab.plot.Picture[]
---@field columns? integer

---@param picture moonlab.plot.PanelsPicture
---@return moonlab.plot.Figure
function M.draw(picture)
  local columns, drawn, lefts, widths = picture.columns or 2, {}, { [0] = 0 }, { [0] = 0 }
  local heights = {}
  for i, panel in ipairs(picture.panels) do
    drawn[i] = require("moonlab.plot.pictures").figure(panel)
    heights[(i - 1) // columns] = math.max(heights[(i - 1) // columns] or 0, drawn[i].height)
    widths[(i - 1) % columns + 1] = math.max(widths[(i - 1) % columns + 1] or 0, drawn[i].width)
  end
  for column = 1, #widths do
    lefts[column] = lefts[column - 1] + widths[column - 1]
  end
  local whole, y = figures.new(math.max(1, lefts[#widths] + widths[#widths]), 1), 0
  for i, figure in ipairs(drawn) do
    local column = (i - 1) % columns + 1
    y = (column == 1 and i > 1) and whole.height or y
    -- Charts line up by their axes, and titles with each other. All else is centred.
    local panel = picture.panels[i]
    local across = panel.form == "chart" and 0 or (widths[column] - figure.width) // 2
    local down = (panel.form == "chart" or (panel.title or "") ~= "") and 0
      or (heights[(i - 1) // columns] - figure.height) // 2
    whole:place(figure, lefts[column] + across, y + down)
    whole.height = math.max(whole.height, y + figure.height)
  end
  return whole
end

return M
