-- A state as its `show` writes it. With looks, each character is a square cell, and may stand for a shape.
local figures = require("moonlab.plot.figure")
local palette = require("moonlab.plot.palette")

local M = {}

---@class moonlab.plot.Look
---@field shape "block"|"disc"|"dot"|"mouse"|"cat"|"letter"
---@field colour integer

---@class moonlab.plot.ScenePicture: moonlab.plot.Picture
---@field lines string[] Valid text, with no control character.
---@field columns integer The size of the largest frame, so that the picture stays where it is.
---@field rows integer
---@field looks? table<string, moonlab.plot.Look>
---@field layout? table Shared by the steps of a page, whose rows are then drawn once.

local CELL, TEXT_SIZE, LETTER_WIDTH, LINE_HEIGHT, PINK = 32, 18, 12, 26, 0xF2A7B5

-- A small scene is not enlarged until its letters fill a page.
local LEAST_WIDTH, LEAST_HEIGHT = 260, 150

---@param figure moonlab.plot.Figure
---@param x number
---@param y number
---@param colour integer
local function draw_eyes(figure, x, y, colour)
  for side = -1, 1, 2 do
    figure:marker(x + 4.5 * side, y, 2, { fill = colour }, 1)
  end
end

---Each draws around the middle of a cell.
---@type table<string, fun(figure: moonlab.plot.Figure, x: number, y: number, colour: integer, symbol: string)>
local SHAPES = {}

function SHAPES.block(figure, x, y, colour)
  figure:box(x - CELL / 2, y - CELL / 2, CELL, CELL, { fill = colour, stroke = colour, thickness = 0.6 })
end

function SHAPES.dot(figure, x, y, colour)
  figure:marker(x, y, 4.5, { fill = colour }, 1)
end

function SHAPES.letter(figure, x, y, colour, symbol)
  figure:text(x, y, symbol, { size = TEXT_SIZE, anchor = 0.5, bold = true, fill = colour })
end

function SHAPES.disc(figure, x, y, colour, symbol)
  figure:marker(x, y, 13, { fill = colour }, 1)
  SHAPES.letter(figure, x, y, palette.ink_on(colour), symbol)
end

function SHAPES.mouse(figure, x, y, colour)
  for side = -1, 1, 2 do
    figure:marker(x + 8.5 * side, y - 7.5, 6.5, { fill = colour }, 1)
    figure:marker(x + 8.5 * side, y - 7.5, 3.5, { fill = PINK }, 1)
  end
  figure:marker(x, y + 3, 10.5, { fill = colour }, 1)
  draw_eyes(figure, x, y + 2, palette.INK)
  figure:marker(x, y + 9, 2.2, { fill = PINK }, 1)
end

function SHAPES.cat(figure, x, y, colour)
  for side = -1, 1, 2 do
    figure:path({ x + 12 * side, y, x + 11 * side, y - 14, x + side, y - 7 }, { fill = colour }, "closed")
  end
  figure:marker(x, y + 2, 12, { fill = colour }, 1)
  draw_eyes(figure, x, y, palette.PAPER)
  for tilt = -1, 1, 2 do
    figure:path({ x - 15, y + 7 - 2.5 * tilt, x + 15, y + 7 + 2.5 * tilt }, { stroke = palette.INK, thickness = 0.7 })
  end
end

M.SHAPES = { "block", "disc", "dot", "mouse", "cat", "letter" }

---@param figure moonlab.plot.Figure
---@param line string
---@param left number
---@param y number
---@param looks table<string, moonlab.plot.Look>
local function draw_cells(figure, line, left, y, looks)
  local x = left + CELL / 2
  for symbol in line:gmatch(utf8.charpattern) do
    local look = looks[symbol]
    if look or symbol ~= " " then
      SHAPES[look and look.shape or "letter"](figure, x, y, look and look.colour or palette.INK, symbol)
    end
    x = x + CELL
  end
end

---The font's letters differ in width, so each is set in the column that it has in a terminal, unless the line is prose.
---@param figure moonlab.plot.Figure
---@param line string
---@param left number
---@param y number
local function draw_words(figure, line, left, y)
  if line:find("%l%l%l") and line:find("%l[:,]? %w") and not line:find("  ") then
    return figure:text(left, y, line, { size = TEXT_SIZE })
  end
  local x = left + LETTER_WIDTH / 2
  for symbol in line:gmatch(utf8.charpattern) do
    if symbol ~= " " then
      figure:text(x, y, symbol, { size = TEXT_SIZE, anchor = 0.5 })
    end
    x = x + LETTER_WIDTH
  end
end

---@param scene moonlab.plot.ScenePicture
---@return moonlab.plot.Figure
function M.draw(scene)
  local across, down = scene.looks and CELL or LETTER_WIDTH, scene.looks and CELL or LINE_HEIGHT
  local width, height = scene.columns * across, scene.rows * down
  local figure = figures.new(
    math.max(width + 2 * figures.MARGIN, LEAST_WIDTH),
    math.max(height + 2 * figures.MARGIN, LEAST_HEIGHT)
  )
  local left, top = (figure.width - width) / 2, (figure.height - height) / 2
  for row, line in ipairs(scene.lines) do
    figure:group(scene.layout or {}, row .. " " .. line, function(group)
      (scene.looks and draw_cells or draw_words)(group, line, left, top + (row - 0.5) * down, scene.looks)
    end)
  end
  return figure
end

return M
