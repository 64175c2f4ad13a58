-- Small images side by side: examples, filters, feature maps.
local figures = require("moonlab.plot.figure")
local palette = require("moonlab.plot.palette")

local M = {}

---@class moonlab.plot.Image
---@field width integer
---@field height integer
---@field colour fun(x: integer, y: integer): integer
---@field label? string

---@class moonlab.plot.ImagesPicture: moonlab.plot.Picture
---@field images moonlab.plot.Image[]
---@field columns? integer
---@field side? number The largest that an image is drawn.
---@field inked? boolean It is dark on white, so a terminal draws what is dark.

local GAP, LABEL, LARGEST = 8, 18, 200

---@param picture moonlab.plot.ImagesPicture
---@return moonlab.plot.Figure
function M.draw(picture)
  local images = picture.images
  local columns = math.min(#images, picture.columns or (#images <= 8 and 8 or math.ceil(math.sqrt(#images * 2))))
  local width = (picture.width or 680) / (picture.shrink or 1)
  local side, aspect, labelled = math.max(8, math.min(picture.side or LARGEST, width / columns - GAP)), 0, false
  for _, image in ipairs(images) do
    aspect, labelled = math.max(aspect, math.min(1, image.height / image.width)), labelled or image.label ~= nil
  end
  local row_height = side * aspect + GAP + (labelled and LABEL or 0)
  local margin = 2 * figures.MARGIN - GAP
  local figure = figures.new(columns * (side + GAP) + margin, math.ceil(#images / columns) * row_height + margin)
  for i, image in ipairs(images) do
    local scale = side / math.max(image.width, image.height)
    local box = { width = image.width * scale, height = image.height * scale }
    box.x = figures.MARGIN + (i - 1) % columns * (side + GAP) + (side - box.width) / 2
    box.y = figures.MARGIN + (i - 1) // columns * row_height
    figure:image(box, image.width, image.height, image.colour)
    figure:box(box.x, box.y, box.width, box.height, { stroke = palette.FAINT })
    if image.label then
      local label = figures.label(image.label, math.max(2, side // 7.5 | 0))
      figure:text(box.x + box.width / 2, box.y + box.height + 10, label, { size = figures.SMALL, anchor = 0.5 })
    end
  end
  return figure
end

return M
