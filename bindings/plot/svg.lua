-- A figure as SVG. It is written here because cairo's SVG turns text into outlines, which can be
-- neither edited, searched nor read aloud.
local markup = require("moonlab.support.text").markup
local native = require("moonlab.native.plot")

local M = {}

local DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

---@param bytes string
---@return string
local function base64(bytes)
  return (
    bytes:gsub("..?.?", function(group)
      local bits, digits = (">I3"):unpack(group .. "\0\0"), {}
      for i = 1, #group + 1 do
        digits[i] = DIGITS:byte((bits >> 24 - 6 * i & 63) + 1)
      end
      return string.char(table.unpack(digits)) .. ("="):rep(3 - #group)
    end)
  )
end

---@param shape table
---@return string
local function paint(shape)
  return (shape.fill and (' fill="#%06x"'):format(shape.fill) or "")
    .. (shape.stroke and (' stroke="#%06x" stroke-width="%.3g"'):format(shape.stroke, shape.thickness or 1) or "")
    .. (shape.dashed and ' stroke-dasharray="6 4"' or "")
    .. (shape.opacity and (' opacity="%.2f"'):format(shape.opacity) or "")
end

---@type table<string, fun(shape: table): string>
local ELEMENTS = {}

function ELEMENTS.path(shape)
  local steps, points = {}, shape.points
  for i = 1, #points, 2 do
    local command = i == 1 and "M" or (i == 3 and shape.curved and "C" or " ")
    steps[#steps + 1] = ("%s%.1f,%.1f"):format(command, points[i], points[i + 1])
  end
  return ('<path d="%s%s"%s/>'):format(table.concat(steps), shape.closed and "Z" or "", paint(shape))
end

function ELEMENTS.dot(shape)
  return ('<circle cx="%.1f" cy="%.1f" r="%.1f"%s/>'):format(shape.x, shape.y, shape.radius, paint(shape))
end

local ANCHORS = { [0.5] = ' text-anchor="middle"', [1] = ' text-anchor="end"' }

function ELEMENTS.text(shape)
  local place = shape.turned and 'transform="translate(%.1f %.1f) rotate(-90)"' or 'x="%.1f" y="%.1f"'
  local style = (ANCHORS[shape.anchor] or "") .. (shape.bold and ' font-weight="bold"' or "") .. paint(shape)
  style = style .. (shape.text:find("  ") and ' xml:space="preserve"' or "") -- Chromium does not inherit it
  local element = '<text %s font-size="%.3g"%s>%s</text>'
  return element:format(place:format(shape.x, shape.y), shape.size, style, markup(shape.text))
end

function ELEMENTS.image(shape)
  local size = { width = shape.columns, height = shape.rows }
  size[1] = setmetatable({ x = 0, y = 0, width = size.width, height = size.height }, { __index = shape })
  local element = '<image x="%.1f" y="%.1f" width="%.1f" height="%.1f" preserveAspectRatio="none" '
    .. 'image-rendering="optimizeSpeed" style="image-rendering:pixelated" xlink:href="data:image/png;base64,%s"/>'
  return element:format(shape.x, shape.y, shape.width, shape.height, base64(native.render(size, "png", 1)))
end

-- What each group was last written as, and where.
local written = setmetatable({}, { __mode = "k" })

function ELEMENTS.group(shape)
  local last = written[shape.shapes]
  if not (last and last.x == shape.x and last.y == shape.y) then
    local elements = {}
    for i, member in ipairs(shape.shapes) do
      elements[i] = ELEMENTS[member.kind](member)
    end
    local element = ('<g transform="translate(%.1f %.1f)">%s</g>'):format(shape.x, shape.y, table.concat(elements))
    last = { x = shape.x, y = shape.y, element = element }
    written[shape.shapes] = last
  end
  return last.element
end

---The opening tag, an element for each shape, and the closing tag.
---@param figure moonlab.plot.Figure
---@return string[]
function M.parts(figure)
  local opening = '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" role="img" '
    .. 'width="W" height="H" viewBox="0 0 W H" fill="none" stroke-linejoin="round" '
    .. 'font-family="DejaVu Sans,Verdana,sans-serif"><rect width="W" height="H" fill="#fff"/>'
  local parts = { (opening:gsub("[WH]", { W = figure.width, H = figure.height })) }
  for i, shape in ipairs(figure) do
    parts[i + 1] = ELEMENTS[shape.kind](shape)
  end
  parts[#parts + 1] = "</svg>"
  return parts
end

---@param figure moonlab.plot.Figure
---@return string
function M.write(figure)
  return table.concat(M.parts(figure), "\n") .. "\n"
end

return M
