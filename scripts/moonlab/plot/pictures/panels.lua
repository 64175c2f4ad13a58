-- Several pictures in rows.
local figures = require("moonlab.plot.figure")

local M = {}

---@class moonlab.plot.PanelsPicture: moonlab.plot.Picture
---@field panels moonlab.plot.Picture[]
---@field columns? integer

---@param picture moonlab.plot.PanelsPicture
---@return moonlab.plot.Figure
function M.draw(picture)
  local whole, columns, x, y = figures.new(1, 1), picture.columns or 2, 0, 0
  for i, panel in ipairs(picture.panels) do
    local figure = require("moonlab.plot.pictures").figure(panel)
    if (i - 1) % columns == 0 then
      x, y = 0, i > 1 and whole.height or 0
    end
    whole:place(figure, x, y)
    x = x + figure.width
    whole.width, whole.height = math.max(whole.width, x), math.max(whole.height, y + figure.height)
  end
  return whole
end

return M
